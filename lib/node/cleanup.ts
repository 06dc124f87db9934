/* Removes temporary files and stops child processes even when dartil exits early. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const pending = new Set<() => void>();

function runPending(): void {
  // Latest first, so that a process is stopped before its folder is removed.
  for (const cleanUp of [...pending].reverse()) cleanUp();
}

/** Returns a function that runs `cleanUp` once. If the process exits before that is called, it runs then. */
export function cleanUpAtExit(cleanUp: () => void): () => void {
  const once = (): void => {
    if (!pending.delete(once)) return;
    if (pending.size === 0) process.off('exit', runPending);
    cleanUp();
  };
  if (pending.size === 0) process.on('exit', runPending);
  pending.add(once);
  return once;
}

export interface TemporaryFolder {
  readonly path: string;
  readonly remove: () => void;
}

/** A new folder that does not outlive the process. Its path starts with `prefix`. */
export function makeTemporaryFolder(prefix = join(tmpdir(), 'dartil-')): TemporaryFolder {
  const path = mkdtempSync(prefix);
  return { path, remove: cleanUpAtExit(() => rmSync(path, { recursive: true, force: true, maxRetries: 3 })) };
}
