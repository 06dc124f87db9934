import { Tinypool } from 'tinypool';
import type { Judge } from '../../fuzz/campaign.js';
import type { FuzzPlan, CaseRecipe } from '../../fuzz/cases.js';
import { type FuzzFailure, failure } from '../../fuzz/failure.js';
import { errorCode } from '../errors.js';
import { packageFile } from '../package-files.js';
import type { Batch } from './worker.js';

/** How many cases run at once, and how long each may take. */
export interface JudgeOptions {
  readonly jobs: number;
  /** For one case. */
  readonly timeoutSeconds: number;
}

const HEAP_MEGABYTES = 512;
/** The same as the main thread's, so that a case overflows here if it would there. */
const STACK_MEGABYTES = 1.2;
const CHECKS_PER_TIMEOUT = 10;

/** Judges dartil's own readers in threads, where a case that hangs or fills the heap can be stopped. */
export class SandboxJudge implements Judge {
  readonly batchSize = 100;
  readonly shrinkBudget = 5000;
  readonly jobs: number;
  readonly #pool: Tinypool;

  constructor(
    plan: FuzzPlan,
    private readonly options: JudgeOptions,
    worker = packageFile('dist/lib/node/fuzz/worker.js'),
  ) {
    this.jobs = options.jobs;
    this.#pool = new Tinypool({
      filename: worker.href,
      workerData: plan,
      minThreads: options.jobs,
      maxThreads: options.jobs,
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MEGABYTES, stackSizeMb: STACK_MEGABYTES },
    });
  }

  async judge(recipes: readonly CaseRecipe[]): Promise<(FuzzFailure | undefined)[]> {
    if (recipes.length === 0) return [];
    const batch: Batch = { recipes, begun: new Int32Array(new SharedArrayBuffer(4)) };
    const result = await this.#runWatched(batch);
    if (Array.isArray(result)) return result;
    // The thread is gone, and with it the verdicts on the cases before the culprit.
    const culprit = Atomics.load(batch.begun, 0) - 1;
    const before = await this.judge(recipes.slice(0, culprit));
    return [...before, result, ...(await this.judge(recipes.slice(culprit + 1)))];
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }

  async #runWatched(batch: Batch): Promise<(FuzzFailure | undefined)[] | FuzzFailure> {
    const { timeoutSeconds } = this.options;
    const hang = new AbortController();
    // Count checks instead of reading the clock, so that a process that was suspended does not report a hang.
    let [lastBegun, checks] = [0, 0];
    const watchdog = setInterval(
      () => {
        const begun = Atomics.load(batch.begun, 0);
        checks = begun > 0 && begun === lastBegun ? checks + 1 : 0;
        lastBegun = begun;
        if (checks >= CHECKS_PER_TIMEOUT) hang.abort();
      },
      (timeoutSeconds * 1000) / CHECKS_PER_TIMEOUT,
    );
    try {
      return (await this.#pool.run(batch, { signal: hang.signal })) as (FuzzFailure | undefined)[];
    } catch (error) {
      if (hang.signal.aborted) return failure('hang', `no answer in ${timeoutSeconds} s`);
      if (errorCode(error) !== 'ERR_WORKER_OUT_OF_MEMORY' || Atomics.load(batch.begun, 0) === 0) throw error;
      return failure('memory', `more than ${HEAP_MEGABYTES} MB of heap`);
    } finally {
      clearInterval(watchdog);
    }
  }
}
