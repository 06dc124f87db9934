import { Worker } from 'node:worker_threads';
import { packageFile } from '../package-files.js';
import type { Task } from './body.js';
import type { Examination, Outcome } from './examination.js';
import { pack } from './parcel.js';

type Outcomes = (Outcome | undefined)[];

/** Enough for a worker to stay busy while the main thread does a batch of its own. */
const MOST_TASKS = 4;

/** A thread that examines batches in the order given. */
export class ExaminationWorker {
  readonly #thread: Worker;
  readonly #tasks: { resolve(outcomes: Outcomes): void; reject(error: unknown): void }[] = [];
  /** One task until it has answered: starting takes long, and the input may end meanwhile. */
  #capacity = 1;
  /** It may fail before it has a task. */
  #failure: { readonly error: unknown } | undefined = undefined;

  constructor(examination: Examination) {
    this.#thread = new Worker(packageFile('dist/lib/node/examine/worker.js'), {
      workerData: examination.name,
    });
    this.#thread.on('message', (outcomes: Outcomes) => {
      this.#capacity = MOST_TASKS;
      this.#tasks.shift()!.resolve(outcomes);
    });
    this.#thread.on('error', (error) => {
      this.#capacity = 0;
      this.#failure = { error };
      for (const task of this.#tasks.splice(0)) task.reject(error);
    });
  }

  /** How many more tasks it will take now. */
  get room(): number {
    return this.#capacity - this.#tasks.length;
  }

  examine(tasks: readonly Task[]): Promise<Outcomes> {
    if (this.#failure !== undefined) return Promise.reject(this.#failure.error);
    const parcel = pack(tasks);
    this.#thread.postMessage(parcel, [parcel.bytes.buffer]);
    return new Promise((resolve, reject) => this.#tasks.push({ resolve, reject }));
  }

  async stop(): Promise<void> {
    await this.#thread.terminate();
  }
}
