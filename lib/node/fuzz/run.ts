/* A whole run of the fuzzer: its seeds, its judge, and the files that it leaves. */
import { availableParallelism } from 'node:os';
import { counted } from '../../common/counted.js';
import { type CampaignOptions, runCampaign } from '../../fuzz/campaign.js';
import { caseOf, type FuzzPlan, type Seed } from '../../fuzz/cases.js';
import { FORMATS } from '../../fuzz/formats.js';
import { sourceOfPiece } from '../../input/piece.js';
import type { InputReader } from '../input-reader.js';
import { SandboxJudge } from './sandbox.js';
import { TargetJudge } from './target.js';

/** Each thread has its own copy of the seeds, so their size is limited. */
const MOST_SEED_CHARACTERS = 32e6;

export async function readSeeds(reader: InputReader): Promise<Seed[]> {
  const seeds: Seed[] = [];
  let size = 0;
  for await (const pieces of reader.batches()) {
    for (const piece of pieces) {
      const { text } = sourceOfPiece(piece);
      seeds.push({ format: piece.format, text });
      size += text.length;
    }
    if (size <= MOST_SEED_CHARACTERS) continue;
    reader.listener.onRemark(
      `taking only the first ${counted(seeds.length, 'graph')} as seeds; select with --function or --pass`,
    );
    break;
  }
  return seeds;
}

/** Which cases a run takes. It ends early when `seconds` have passed or the user interrupts it. */
interface Extent {
  readonly firstRun: number;
  readonly runs: number;
  readonly seconds: number | undefined;
  readonly interruption: AbortSignal;
}

function stopSignal({ seconds, interruption }: Extent): AbortSignal {
  const stop = new AbortController();
  interruption.addEventListener('abort', () => stop.abort());
  if (seconds !== undefined) setTimeout(() => stop.abort(), seconds * 1000).unref();
  return stop.signal;
}

/** The cases of a plan, each with a file name that says what was done to it. */
export async function* namedCases(
  plan: FuzzPlan,
  extent: Extent,
): AsyncGenerator<{ name: string; input: Uint8Array }> {
  const signal = stopSignal(extent);
  for (let run = extent.firstRun; run < extent.firstRun + extent.runs && !signal.aborted; run++) {
    const { input, format, mutation, expectation } = caseOf(plan, { run });
    const label = expectation?.kind === 'fault' ? expectation.fault.rule : mutation;
    yield { name: `${String(run).padStart(6, '0')}-${label}${FORMATS[format].extension}`, input };
    // Timers and signals are handled only between turns of the event loop.
    await new Promise(setImmediate);
  }
}

interface FuzzOptions extends Extent, Pick<CampaignOptions, 'onProgress' | 'onFinding'> {
  /** The shell command to test. Without one, dartil's own readers are tested. */
  readonly target: string | undefined;
  /** The target's exit codes that are not crashes. */
  readonly orderlyCodes: number[];
  readonly timeoutSeconds: number;
  readonly jobs: number | undefined;
}

/** Runs the cases. With a target, it returns the number of cases on which that exited with 0. */
export async function fuzz(plan: FuzzPlan, options: FuzzOptions): Promise<number | undefined> {
  const { target, timeoutSeconds, orderlyCodes, jobs } = options;
  const judge =
    target === undefined
      ? new SandboxJudge(plan, { timeoutSeconds, jobs: jobs ?? Math.min(4, availableParallelism()) })
      : new TargetJudge(plan, target, { timeoutSeconds, orderlyCodes, jobs: jobs ?? 1 });

  try {
    const { findings } = await runCampaign(plan, judge, { ...options, signal: stopSignal(options) });
    if (!(judge instanceof TargetJudge)) return undefined;
    if (findings.length === 0 && !options.interruption.aborted) await judge.checkAcceptsSomething();
    return judge.accepted;
  } finally {
    await judge.close();
  }
}
