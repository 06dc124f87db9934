/* Mocha loads this first, so that no test reads or fills the user's cache. Child processes inherit the setting. */
import { makeTemporaryFolder } from '../../lib/node/cleanup.js';

process.env.DARTIL_CACHE_DIR = makeTemporaryFolder().path;
