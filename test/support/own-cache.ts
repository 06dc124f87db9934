/*
 * Mocha loads this first, so that no test reads or fills the user's cache. Its workers load it again, and keep the
 * folder that they inherit, so a program is compiled once for the whole run.
 */
import { makeTemporaryFolder } from '../../lib/node/cleanup.js';

if (process.env.MOCHA_WORKER_ID === undefined) process.env.DARTIL_CACHE_DIR = makeTemporaryFolder().path;
