import { Worker } from 'node:worker_threads';
import type { RawPiece } from '../../input/piece.js';
import type { Examination, Outcome } from './examination.js';

type Outcomes = (Outcome | undefined)[];

/** Enough for a worker to stay busy while the main thread does a batch of its own. */
const MOST_TASKS = 4;

/** Copies the pieces' bytes into one buffer. As they are, each would take its whole chunk to the other thread. */
function packed(pieces: readonly RawPiece[]): { copies: RawPiece[]; buffer: ArrayBuffer } {
  const size = pieces.reduce(
    (sum, { content }) => sum + (content instanceof Uint8Array ? content.length : 0),
    0,
  );
  const bytes = new Uint8Array(size);
  let at = 0;
  const copies = pieces.map(({ format, file, line, name, functionKind, pass, content }) => {
    if (content instanceof Uint8Array) bytes.set(content, at);
    const copy = content instanceof Uint8Array ? bytes.subarray(at, (at += content.length)) : content;
    return { format, file, line, name, functionKind, pass, content: copy };
  });
  return { copies, buffer: bytes.buffer };
}

/** A thread that examines batches in the order given. */
export class ExaminationWorker {
  readonly #thread: Worker;
  readonly #tasks: { resolve(outcomes: Outcomes): void; reject(error: unknown): void }[] = [];
  /** One task until it has answered: starting takes long, and the input may end meanwhile. */
  #capacity = 1;

  constructor(examination: Examination) {
    this.#thread = new Worker(new URL('./worker.js', import.meta.url), { workerData: examination.name });
    this.#thread.on('message', (outcomes: Outcomes) => {
      this.#capacity = MOST_TASKS;
      this.#tasks.shift()!.resolve(outcomes);
    });
    this.#thread.on('error', (error) => {
      this.#capacity = 0;
      for (const task of this.#tasks.splice(0)) task.reject(error);
    });
  }

  /** How many more tasks it will take now. */
  get room(): number {
    return this.#capacity - this.#tasks.length;
  }

  examine(pieces: readonly RawPiece[]): Promise<Outcomes> {
    const { copies, buffer } = packed(pieces);
    this.#thread.postMessage(copies, [buffer]);
    return new Promise((resolve, reject) => this.#tasks.push({ resolve, reject }));
  }

  async stop(): Promise<void> {
    await this.#thread.terminate();
  }
}
