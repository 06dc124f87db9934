import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { makeTemporaryFolder } from '../../lib/node/cleanup.js';
import { ROOT } from './docs.js';

/** The built command line. `npx tsc` makes it. */
export const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

interface CliOptions {
  /** Standard input. */
  input?: string | Uint8Array;
  /** The project's root by default, so that `corpus/…` names a file. */
  cwd?: string;
  /** Added to this process's environment. `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
}

interface CliResult {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Runs `dartil` with these arguments, to its end. */
export function dartil(args: readonly string[], { input, cwd = ROOT, env }: CliOptions = {}): CliResult {
  const { status, stdout, stderr, error } = spawnSync(process.execPath, [CLI, ...args], {
    cwd,
    input,
    // dartil makes no TLS connection, and loading extra certificates triples Node's start-up.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env },
    encoding: 'utf8',
    maxBuffer: 1 << 29,
    stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
  });
  if (error !== undefined && status === null) throw error;
  return { status, stdout, stderr };
}

/** A new empty folder, removed when the tests end. */
export function scratchFolder(): string {
  return makeTemporaryFolder().path;
}
