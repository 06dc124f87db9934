/*
 * The fuzzing loop: it hands cases to a judge, groups the failures by cause, and shrinks the first case of each cause.
 */
import type { InputFormat } from '../input/piece.js';
import { caseOf, type FuzzCase, type Mutation, makeCase, type FuzzPlan, type CaseRecipe } from './cases.js';
import { crash, type FuzzFailure, NEEDS_EXPECTATION } from './failure.js';
import { Random, repeat } from '../common/random.js';
import { shrinkList } from './reduce/chunks.js';
import { reduceInput } from './reduce/reduce.js';

/** Runs cases against the code under test, and says which of them fail. */
export interface Judge {
  /** How many recipes a call should bring. */
  readonly batchSize: number;
  /** How many calls may be under way at once. */
  readonly jobs: number;
  /** How many candidates may be tried to shrink one finding. */
  readonly shrinkBudget: number;
  /** For each recipe, its failure or undefined. */
  judge(recipes: readonly CaseRecipe[]): Promise<(FuzzFailure | undefined)[]>;
}

/** Judges by a function of your own, in this thread: whatever it throws is a failure. */
export function judgeBy(plan: FuzzPlan, check: (fuzzCase: FuzzCase) => unknown): Judge {
  async function judge(recipes: readonly CaseRecipe[]): Promise<(FuzzFailure | undefined)[]> {
    const failures: (FuzzFailure | undefined)[] = [];
    for (const recipe of recipes) {
      try {
        await check(caseOf(plan, recipe));
        failures.push(undefined);
      } catch (error) {
        failures.push(crash(error));
      }
    }
    return failures;
  }
  return { batchSize: 100, jobs: 1, shrinkBudget: 5000, judge };
}

/** One cause of failure, with the smallest case found for it. */
export interface FuzzFinding extends FuzzFailure {
  /** The first run that showed it. With the plan, it makes the case again. */
  readonly run: number;
  readonly mutation: Mutation;
  readonly format: InputFormat;
  readonly input: Uint8Array;
  /** How many runs showed it. */
  count: number;
}

/** Which runs of a plan to make, when to stop, and who hears of progress and findings. */
export interface CampaignOptions {
  readonly firstRun?: number | undefined;
  /** May be Infinity, with a `signal`. */
  readonly runs: number;
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((runs: number) => void) | undefined;
  readonly onFinding?: ((finding: FuzzFinding) => void) | undefined;
}

/** Judges the plan's cases. Batches are taken in order, so the findings do not depend on the number of jobs. */
export async function runCampaign(
  plan: FuzzPlan,
  judge: Judge,
  { firstRun = 0, runs, signal, onProgress, onFinding }: CampaignOptions,
): Promise<{ runs: number; findings: FuzzFinding[] }> {
  const findings = new Map<string, FuzzFinding>();
  const pending: Promise<(FuzzFailure | undefined)[]>[] = [];
  let [started, done] = [0, 0];
  while (done < runs && !signal?.aborted) {
    while (started < runs && pending.length < judge.jobs) {
      const recipes = repeat(Math.min(judge.batchSize, runs - started), () => ({
        run: firstRun + started++,
      }));
      pending.push(judge.judge(recipes));
      // Avoid an unhandled rejection. The error is thrown below, when this batch is awaited.
      pending.at(-1)!.catch(() => {});
    }
    for (const failure of (await unlessAborted(pending.shift()!, signal)) ?? []) {
      const run = firstRun + done++;
      if (failure === undefined) continue;
      const key = `${failure.oracle} ${failure.signature}`;
      if (!findings.has(key)) {
        findings.set(key, await shrinkFailure(plan, judge, run, failure, signal));
        onFinding?.(findings.get(key)!);
      } else findings.get(key)!.count++;
    }
    onProgress?.(done);
  }
  return { runs: done, findings: [...findings.values()] };
}

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const stop = (): void => resolve(undefined);
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', stop));
  });
}

/** A candidate that runs out of time or memory is slow to judge, so it takes this share of the budget. */
const RUNAWAY_SHARE = 1 / 16;
const RUNAWAYS: ReadonlySet<string> = new Set(['hang', 'memory', 'target-hang']);

async function shrinkFailure(
  plan: FuzzPlan,
  judge: Judge,
  run: number,
  first: FuzzFailure,
  signal: AbortSignal | undefined,
): Promise<FuzzFinding> {
  const random = Random.seeded(plan.seed, run);
  let smallest: FuzzCase;
  try {
    smallest = makeCase(random, plan);
  } catch {
    // The exception is the finding: it came from reading a seed or writing a graph, so there is no input.
    return { ...first, run, mutation: 'none', format: 'sexp', input: new Uint8Array(), count: 1 };
  }
  let failure = first;
  let budget = judge.shrinkBudget;
  const stop = new AbortController();

  async function failsAlike(recipe: CaseRecipe): Promise<boolean> {
    if (budget <= 0 || signal?.aborted) stop.abort();
    if (stop.signal.aborted) return false;
    const [found] = (await unlessAborted(judge.judge([recipe]), signal)) ?? [];
    budget -= found !== undefined && RUNAWAYS.has(found.oracle) ? judge.shrinkBudget * RUNAWAY_SHARE : 1;
    if (found?.oracle !== first.oracle || found.signature !== first.signature) return false;
    failure = found;
    return true;
  }

  if (NEEDS_EXPECTATION.has(first.oracle)) {
    // Only the generator knows the right answer, so its choices are shrunk, and not its text.
    await shrinkChoices(random.choices, async (choices) => {
      if (stop.signal.aborted) return false;
      const candidate = caseOf(plan, { choices });
      if (candidate.input.length >= smallest.input.length || !(await failsAlike({ choices }))) return false;
      smallest = candidate;
      return true;
    });
  } else {
    const bare = { ...smallest, expectation: undefined };
    // Reducing by graph parses the input in this thread with no time limit, so it would hang on these too.
    const by = first.oracle === 'hang' || first.oracle === 'memory' ? 'tokens' : 'all';
    const test = (input: Uint8Array): Promise<boolean> => failsAlike({ ...bare, input });
    smallest = { ...bare, input: await reduceInput(bare.input, test, { by, signal: stop.signal }) };
  }
  const { mutation, format, input } = smallest;
  return { ...failure, run, mutation, format, input, count: 1 };
}

/** Shrinks the random choices that made a case, by dropping some and setting others to 0, the simplest. */
async function shrinkChoices(
  choices: readonly number[],
  test: (choices: readonly number[]) => Promise<boolean>,
): Promise<void> {
  let best = choices;
  for (let before: readonly number[] | undefined; best !== before; ) {
    before = best;
    best = await shrinkList(best, test);
    for (let place = 0; place < best.length; place++) {
      const simpler = best.with(place, 0);
      if (best[place] !== 0 && (await test(simpler))) best = simpler;
    }
  }
}
