import { once } from 'node:events';
import type { AtomicFile } from '../lib/node/output.js';
import { forTerminal, type StatusLine } from './terminal.js';

const BUFFER_SIZE = 256 * 1024;

/** Where a command's results go: standard output, or the file of `-o`. */
export class Results {
  #buffer = '';
  #isDiscarded = false;
  #file: AtomicFile | undefined;

  /** `openFile` is called at the first write, so that a run with no result leaves an older file alone. */
  constructor(
    private readonly status: StatusLine,
    private openFile: (() => AtomicFile) | undefined,
  ) {}

  get goesToFile(): boolean {
    return this.openFile !== undefined;
  }

  get isTerminal(): boolean {
    return !this.goesToFile && process.stdout.isTTY;
  }

  /** Opens the file and gives it away. What is written from now on goes to standard output. */
  takeFile(): AtomicFile | undefined {
    const file = this.openFile?.();
    this.openFile = undefined;
    return file;
  }

  write(data: string | Uint8Array): void {
    if (typeof data !== 'string') {
      this.flush();
      this.#send(this.isTerminal ? Buffer.from(data).toString() : data);
      return;
    }
    this.#buffer += data;
    if (this.isTerminal || this.#buffer.length >= BUFFER_SIZE) this.flush();
  }

  flush(): void {
    const text = this.#buffer;
    this.#buffer = '';
    if (text !== '') this.#send(text);
  }

  /** Sends what is buffered, and waits while a slow reader catches up. */
  async drain(): Promise<void> {
    this.flush();
    for (const stream of [process.stdout, process.stderr]) {
      if (stream.writableNeedDrain) await once(stream, 'drain');
    }
  }

  /** `evenIfEmpty` says that no output is a result too, so that the file is made all the same. */
  async commit(evenIfEmpty: boolean): Promise<void> {
    await this.drain();
    if (evenIfEmpty && !this.#isDiscarded && this.#file === undefined && this.openFile !== undefined)
      this.#send('');
    this.#file?.commit();
  }

  /** Forgets what has not been shown yet. */
  discard(): void {
    if (this.openFile === undefined) return this.flush();
    this.#buffer = '';
    this.#isDiscarded = true;
    this.#file?.discard();
    this.#file = undefined;
  }

  #send(data: string | Uint8Array): void {
    if (this.openFile !== undefined) {
      this.#file ??= this.openFile();
      this.#file.write(data);
      return;
    }
    // A pipe may lead to the terminal too, as with `| head`.
    this.status.clear();
    process.stdout.write(this.isTerminal ? forTerminal(data as string) : data);
  }
}
