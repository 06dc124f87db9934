import {
  closeSync,
  fchmodSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { cleanUpAtExit } from './cleanup.js';
import { FileError, toFileError } from './errors.js';

let temporaryCount = 0;

/**
 * A file that appears whole or not at all: it is written beside its target and renamed by `commit`. A name that
 * ends in `.gz` is compressed. Failures are thrown as `FileError`.
 */
export class AtomicFile {
  readonly #descriptor: number;
  /** Absent for a device or a pipe, which cannot be replaced and is written directly. */
  readonly #move: { from: string; to: string } | undefined;
  #isOpen = true;
  /** Removes what was written, unless it was committed. */
  readonly discard: () => void;

  constructor(readonly path: string) {
    try {
      const existing = statSync(path, { throwIfNoEntry: false });
      if (existing?.isDirectory() === true)
        throw new FileError(path, 'io', `cannot write ${path}: it is a folder`);
      if (existing === undefined || existing.isFile()) {
        const to = existing === undefined ? path : realpathSync(path);
        mkdirSync(dirname(to), { recursive: true });
        this.#move = { from: join(dirname(to), `.dartil-${process.pid}-${temporaryCount++}.tmp`), to };
      }
      this.#descriptor = this.#move === undefined ? openSync(path, 'w') : openSync(this.#move.from, 'wx');
      this.discard = cleanUpAtExit(() => {
        this.close();
        if (this.#move !== undefined) rmSync(this.#move.from, { force: true });
      });
      if (existing?.isFile() === true) fchmodSync(this.#descriptor, existing.mode);
    } catch (error) {
      throw toFileError(error, path, 'write');
    }
  }

  /** Whether what is written arrives at once, and cannot be taken back. */
  get isDirect(): boolean {
    return this.#move === undefined;
  }

  write(data: string | Uint8Array): void {
    // Gzip members may follow one another, so each write can be compressed by itself.
    this.#attempt(() => writeFileSync(this.#descriptor, /\.gz$/i.test(this.path) ? gzipSync(data) : data));
  }

  commit(): void {
    this.#attempt(() => {
      this.close();
      if (this.#move !== undefined) renameSync(this.#move.from, this.#move.to);
    });
    this.discard();
  }

  /** Ends the writing. The file can still be committed or discarded. */
  close(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    closeSync(this.#descriptor);
  }

  #attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.discard();
      throw toFileError(error, this.path, 'write');
    }
  }
}

/** Writes a file whole or not at all, and makes its folder if need be. */
export function writeFileAtomically(path: string, data: string | Uint8Array): void {
  const file = new AtomicFile(path);
  file.write(data);
  file.commit();
}
