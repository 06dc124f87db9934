// The files that one run writes. None may be one of the run's inputs or another of its outputs, and none is put in
// place before the run is known to have an answer.

import { type BigIntStats, existsSync, fstatSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { getOrAdd } from '../common/maps.js';
import { aboutInput, type Diagnostic } from '../diagnostics/diagnostic.js';
import { isDartFile, STANDARD_INPUT } from './files.js';
import { AtomicFile, writeFileAtomically } from './output.js';
import { watchInputs } from './read-log.js';

/** An output would overwrite something. This is not a `FileError`, since a run continues after one of those. */
export class OutputClash extends Error {
  readonly diagnostic: Diagnostic;

  constructor(output: string, occupant: string) {
    super(`will not write to ${output}: it is ${occupant}`);
    const notes = ['name another output'];
    this.diagnostic = aboutInput(output, {
      severity: 'error',
      rule: 'overwrite',
      message: this.message,
      notes,
    });
  }
}

/** The path with its links followed, as far as it exists. */
function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const folder = dirname(path);
    return folder === path ? resolve(path) : join(realPathOf(folder), basename(path));
  }
}

/** A key that is equal for all paths to one file. A device or a pipe has none, since writing to it replaces nothing. */
function identityOf(file: string | number): string | undefined {
  let stats: BigIntStats | undefined;
  try {
    stats = typeof file === 'number' ? fstatSync(file, { bigint: true }) : statSync(file, { bigint: true });
  } catch {
    // The file is yet to be made, or opening it will say what is wrong.
  }
  if (stats?.isFile() === false) return undefined;
  // Some network file systems give every file the number 0.
  if (stats !== undefined && stats.ino !== 0n) return `${stats.dev}:${stats.ino}`;
  return typeof file === 'number' ? undefined : realPathOf(file);
}

/** An output that is being written, and is not in place yet. */
export type Draft = Pick<AtomicFile, 'write'>;

/** Any method may throw `OutputClash`, and so may any reader until `commit` or `discard` is called. */
export class RunOutputs {
  /** What messages call each input and each output, by its identity. */
  readonly #inputs = new Map<string, string>();
  readonly #outputs = new Map<string, string>();
  readonly #drafts = new Map<string, AtomicFile>();
  readonly #stopWatching = watchInputs((path) => this.protect(path));

  /** Declares an input. Readers do so by themselves; doing it sooner gives the refusal before any work. */
  protect(path: string): void {
    const identity = identityOf(path === STANDARD_INPUT ? 0 : path);
    if (identity === undefined) return;
    const occupant = path === STANDARD_INPUT ? 'the file on standard input' : `the input ${path}`;
    const output = this.#outputs.get(identity);
    if (output !== undefined) throw new OutputClash(output, occupant);
    this.#inputs.set(identity, occupant);
  }

  /** Declares an output, once. */
  reserve(path: string): void {
    this.#claim(identityOf(path), path);
    // Only the compiler knows which sources a program imports, and dartil never writes Dart.
    if (existsSync(path) && [path, realPathOf(path)].some(isDartFile))
      throw new OutputClash(path, 'Dart source');
  }

  /** Declares standard output, which the shell may have pointed at an input. */
  reserveStandardOutput(): void {
    this.#claim(identityOf(1), 'standard output');
  }

  /** The draft of a reserved output. The first call makes it. */
  draftOf(path: string): Draft {
    return getOrAdd(this.#drafts, path, () => new AtomicFile(path));
  }

  /** Reserves an output, and writes all of its draft. */
  add(path: string, data: string | Uint8Array): void {
    this.reserve(path);
    const draft = new AtomicFile(path);
    this.#drafts.set(path, draft);
    draft.write(data);
    // A folder may get more files than a process can hold open.
    draft.close();
  }

  /** Puts a file in place at once, for what must outlive a run that is killed. */
  saveNow(path: string, data: string | Uint8Array): void {
    const occupant = this.#inputs.get(identityOf(path) ?? '');
    if (occupant !== undefined) throw new OutputClash(path, occupant);
    writeFileAtomically(path, data);
  }

  /** Puts every draft in place. */
  commit(): void {
    this.#stopWatching();
    for (const draft of this.#drafts.values()) draft.commit();
    this.#drafts.clear();
  }

  /**
   * Ends a run that failed, and returns the paths of the drafts that were dropped. A draft among `reports` describes
   * the failure itself, so it is still put in place if that replaces nothing.
   */
  discard(reports: readonly string[] = []): string[] {
    this.#stopWatching();
    const dropped: string[] = [];
    for (const [path, draft] of this.#drafts) {
      if (reports.includes(path) && !existsSync(path)) draft.commit();
      else if (!draft.isDirect) dropped.push(path);
      draft.discard();
    }
    this.#drafts.clear();
    return dropped;
  }

  #claim(identity: string | undefined, name: string): void {
    if (identity === undefined) return;
    const other = this.#outputs.get(identity);
    const occupant = other === undefined ? this.#inputs.get(identity) : `already an output, as ${other}`;
    if (occupant !== undefined) throw new OutputClash(name, occupant);
    this.#outputs.set(identity, name);
  }
}
