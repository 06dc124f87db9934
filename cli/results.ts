import { once } from 'node:events';
import type { Draft } from '../lib/node/run-outputs.js';
import { forTerminal, type StatusLine } from './terminal.js';

const BUFFER_SIZE = 256 * 1024;

/** Where a command's results go: standard output, or the file of `-o`. */
export class Results {
  #buffer = '';
  #isEmpty = true;

  /** `draft` is not called before the first write, so that a run with no result touches no folder. */
  constructor(
    private readonly status: StatusLine,
    private draft: (() => Draft) | undefined,
  ) {}

  get goesToFile(): boolean {
    return this.draft !== undefined;
  }

  get isTerminal(): boolean {
    return !this.goesToFile && process.stdout.isTTY;
  }

  /** What is written from now on goes to standard output. */
  release(): void {
    this.draft = undefined;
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

  /** Makes the file even if nothing was written, since an empty result is a result too. */
  makeFile(): void {
    if (this.#isEmpty) this.draft?.().write('');
  }

  /** Sends nothing more to the file, which may be the very thing that failed. */
  abandonFile(): void {
    if (this.draft !== undefined) this.draft = () => ({ write() {} });
  }

  #send(data: string | Uint8Array): void {
    this.#isEmpty = false;
    if (this.draft !== undefined) return this.draft().write(data);
    // The status line is cleared even for a pipe, which may end at the same terminal, as with `| head`.
    this.status.clear();
    process.stdout.write(this.isTerminal ? forTerminal(data as string) : data);
  }
}
