/* The entry point of `dartil/chai`. */
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { makeChaiPlugin } from '../testing/chai.js';
import { writeFileAtomically } from './output.js';

export type { GoldenOptions } from '../testing/chai.js';

/** `chai.use(dartilChai)`. With `DARTIL_UPDATE=1` in the environment, `matchGolden` rewrites its files. */
export const dartilChai = makeChaiPlugin({
  read: (path) => (existsSync(path) ? readFileSync(path) : undefined),
  write: (path, text) => writeFileAtomically(typeof path === 'string' ? path : fileURLToPath(path), text),
  shouldUpdate: () => process.env.DARTIL_UPDATE === '1',
  warn: (message) => process.stderr.write(`dartil: ${message}\n`),
});

export default dartilChai;
