/* The worker threads, which are started only when there is work enough for them. */
import { availableParallelism } from 'node:os';
import type { Tinypool } from 'tinypool';
import { packageFile } from '../package-files.js';
import type * as work from './worker.js';

/** Each thread has a heap of its own, and with more than this the reading cannot keep up. */
export const MOST_DEFAULT_JOBS = 4;

const IDLE_WORKER_MS = 60_000;

/** The first batches are slow while V8 compiles the code, so they say little about the rest. */
const LEAST_MS_TO_JUDGE_BY = 2000;
/** V8 compiles the code anew for each thread, and on few cores that holds the work up. Less does not repay it. */
const LEAST_MS_LEFT = 4000;

type Work = typeof work;

/** Whether workers would shorten a run that has computed for `busyMs`, and has `leftPerDone` times as much to do. */
export function repaysWorkers(busyMs: number, leftPerDone: number): boolean {
  return busyMs >= LEAST_MS_TO_JUDGE_BY && busyMs * leftPerDone >= LEAST_MS_LEFT;
}

export class Workers {
  #pool: Tinypool | undefined;
  #error: Error | undefined;
  #running = 0;
  #busyMs = 0;
  readonly #most: number;
  /** Whether threads were asked for, or there are cores to spare. Workers then need not wait for proof of long work. */
  readonly areWelcome: boolean;

  /** `jobs` counts the calling thread. `backlog` is how many tasks keep a worker busy while that thread runs one of its own. */
  constructor(
    jobs: number | undefined,
    private readonly backlog: number,
  ) {
    this.#most = (jobs ?? Math.min(availableParallelism(), MOST_DEFAULT_JOBS)) - 1;
    this.areWelcome = jobs !== undefined || availableParallelism() >= MOST_DEFAULT_JOBS;
  }

  /** How many have been started. */
  get count(): number {
    return this.#pool?.threads.length ?? 0;
  }

  get isStarted(): boolean {
    return this.#pool !== undefined;
  }

  get hasRoom(): boolean {
    return this.isStarted && this.#running < this.#most * this.backlog;
  }

  /** Does work on the calling thread, and notes how long it took. */
  runHere<Result>(work: () => Result): Result {
    const start = performance.now();
    const result = work();
    this.#busyMs += performance.now() - start;
    return result;
  }

  /** Where the size of the work is not known, as much is taken to be left as has been done. */
  async startIfItRepays(leftPerDone = 1): Promise<void> {
    if (repaysWorkers(this.#busyMs, leftPerDone)) await this.start();
  }

  async start(): Promise<void> {
    if (this.#pool !== undefined || this.#most === 0) return;
    const { Tinypool } = await import('tinypool');
    const pool = new Tinypool({
      filename: packageFile('dist/lib/node/parallel/worker.cjs').href,
      minThreads: 1,
      maxThreads: this.#most,
      concurrentTasksPerWorker: this.backlog,
      idleTimeout: IDLE_WORKER_MS,
    });
    this.#pool = pool;
    // A worker that cannot start would leave its tasks waiting for ever. Destroying the pool rejects them.
    pool.on('error', (error: Error) => {
      this.#error ??= error;
      void pool.destroy();
    });
  }

  async run<Name extends keyof Work>(
    name: Name,
    task: Parameters<Work[Name]>[0],
  ): Promise<ReturnType<Work[Name]>> {
    if (this.#error !== undefined) throw this.#error;
    this.#running++;
    try {
      return (await this.#pool!.run(task, { name })) as ReturnType<Work[Name]>;
    } catch (error) {
      throw this.#error ?? error;
    } finally {
      this.#running--;
    }
  }

  async stop(): Promise<void> {
    await this.#pool?.destroy();
  }
}
