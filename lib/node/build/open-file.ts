/* A file that is held open, and so can still be read after another run has evicted it from the cache. */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { crc32 } from 'node:zlib';

const CHUNK_SIZE = 1024 * 1024;

// Graphs are read on demand for as long as a caller keeps their build, so nobody knows when to close.
const closer = new FinalizationRegistry(closeSync);

export class OpenFile {
  readonly #descriptor: number;
  readonly #stampAtOpening: string;
  readonly size: number;

  constructor(path: string) {
    this.#descriptor = openSync(path, 'r');
    closer.register(this, this.#descriptor, this);
    this.size = fstatSync(this.#descriptor).size;
    this.#stampAtOpening = this.#stamp();
  }

  /** Opens a file for one piece of work. */
  static with<Result>(path: string, work: (file: OpenFile) => Result): Result {
    const file = new OpenFile(path);
    try {
      return work(file);
    } finally {
      file.close();
    }
  }

  get isUntouched(): boolean {
    return this.#stamp() === this.#stampAtOpening;
  }

  read(offset = 0, length = this.size, into = Buffer.allocUnsafe(length)): Buffer {
    return into.subarray(0, readSync(this.#descriptor, into, 0, length, offset));
  }

  *chunks(): Generator<Buffer> {
    for (let at = 0; at < this.size; at += CHUNK_SIZE) yield this.read(at, CHUNK_SIZE);
  }

  /** It guards against accidents only, and is several times as fast as a digest. */
  checksum(): string {
    const buffer = Buffer.allocUnsafe(CHUNK_SIZE);
    let sum = 0;
    for (let at = 0; at < this.size; at += CHUNK_SIZE) sum = crc32(this.read(at, CHUNK_SIZE, buffer), sum);
    return `${this.size}:${sum}`;
  }

  close(): void {
    if (closer.unregister(this)) closeSync(this.#descriptor);
  }

  #stamp(): string {
    const { size, ctimeMs } = fstatSync(this.#descriptor);
    return `${size}:${ctimeMs}`;
  }
}
