/* Tells whether the files that a build was made from are still what they were. Only their contents count. */
import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, statSync } from 'node:fs';

/** Each absolute path, and the digest of what was in it. */
export type SourceDigests = readonly (readonly [path: string, digest: string | undefined])[];

/** Some file systems round a time down to a second or two. */
const COARSEST_TIME_MS = 2000;

export function digestOf(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex').slice(0, 32);
}

/** Undefined for a file that cannot be read. */
export function digestOfFile(path: string): string | undefined {
  try {
    return digestOf(readFileSync(path));
  } catch {
    return undefined;
  }
}

/** It goes by the change time, which an editor or `touch` cannot set back. */
function mayHaveChangedSince(path: string, time: number): boolean {
  return [statSync, lstatSync].some((stat) => {
    const changed = stat(path, { throwIfNoEntry: false })?.ctimeMs ?? Infinity;
    return Math.floor(changed) + (changed % 1000 === 0 ? COARSEST_TIME_MS : 0) > time;
  });
}

/** A file that was touched after the compiler `started` gets no digest, since it may have read either version. */
export function digestSources(paths: readonly string[], started: number): SourceDigests {
  return paths.map((path) => {
    const digest = digestOfFile(path);
    return [path, digest === undefined || mayHaveChangedSince(path, started) ? undefined : digest];
  });
}
