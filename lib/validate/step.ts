/* Judges one step of the compiler: whether the graph after a pass does what the graph before it did. */
import { isError } from '../diagnostics/diagnostic.js';
import type { Block } from '../il/block.js';
import { type FlowGraph, isUnoptimized } from '../il/graph.js';
import type { DartObject } from '../interpret/data.js';
import { Program } from '../interpret/machine.js';
import { Setting, type Target, targetOf } from '../interpret/setting.js';
import { verifyGraph } from '../verify/verify.js';
import { parsePassName } from '../vm/passes.js';
import { blocksWithNewClaims, type Changes, changesBetween } from './changes.js';
import { Doubts } from './doubts.js';
import { findingOfDivergence, findingOfFault, findingOfMotion, type StepFinding } from './finding.js';
import { findBadMotion } from './motion.js';
import { Search } from './search.js';
import { runTrial } from './trial.js';

/** What came of a step. `agrees` is testing and not proof: no input that reached a change told the graphs apart. */
export type StepVerdict =
  | { readonly outcome: 'unchanged' }
  | { readonly outcome: 'agrees' }
  | { readonly outcome: 'unchecked'; readonly reason: string }
  | { readonly outcome: 'wrong'; readonly finding: StepFinding };

/** How hard to try. A step stops early once each changed block has had its runs, or when nothing new is reached. */
const EFFORT = {
  code: { runsPerBlock: 48, patience: 64, mostTrials: 600, mostInstructions: 60_000 },
  claims: { runsPerBlock: 16, patience: 16, mostTrials: 100, mostInstructions: 10_000 },
} as const;

const unchecked = (reason: string): StepVerdict => ({ outcome: 'unchecked', reason });

/** A graph that is not even good SSA is not worth running. */
function verdictOnForm(before: FlowGraph, after: FlowGraph): StepVerdict | undefined {
  const fault = verifyGraph(after).diagnostics.find(isError);
  if (fault === undefined) return undefined;
  return verifyGraph(before).verdict === 'valid'
    ? { outcome: 'wrong', finding: findingOfFault(fault, after) }
    : unchecked('an invalid graph');
}

function verdictOnKind(before: FlowGraph, after: FlowGraph): StepVerdict | undefined {
  const { landmark, when } = parsePassName(after.pass ?? '');
  if (landmark === 'inliner' && when === 'after') return unchecked('inlining');
  if (isUnoptimized(before) || isUnoptimized(after)) return unchecked('unoptimized code');
  if (before.missing.length + after.missing.length > 0) return unchecked('an incomplete graph');
  return before.facts.has('no_flags') || after.facts.has('no_flags')
    ? unchecked('hidden: the flags that JSON leaves out')
    : undefined;
}

/** Judges the steps of one compilation in their order. Inputs that proved useful for one serve the next. */
export class StepJudge {
  readonly #search = new Search();
  readonly #constants = new Map<string, DartObject>();

  constructor(private readonly target: Target) {}

  /** `maySpanPasses`: the dump may have left out passes between the two graphs. */
  judge(before: FlowGraph, after: FlowGraph, maySpanPasses = false): StepVerdict {
    const changes = changesBetween(before, after);
    const isChanged = changes.changed.size > 0;
    const blocks = isChanged ? changes.blocks : blocksWithNewClaims(after, changes);
    if (blocks.size === 0) return { outcome: 'unchanged' };
    const [from, to] = [before, after].map(({ pass = '' }) => parsePassName(pass));
    const replacesCalls = to!.replacesCalls === true || (maySpanPasses && from!.isLate !== true);
    const verdict =
      (isChanged ? verdictOnForm(before, after) : undefined) ??
      verdictOnKind(before, after) ??
      this.#test(before, after, changes, blocks, replacesCalls);
    // New ranges and types are put on trial, but they alone are no change to the code.
    return isChanged || verdict.outcome === 'wrong' ? verdict : { outcome: 'unchanged' };
  }

  #test(
    before: FlowGraph,
    after: FlowGraph,
    changes: Changes,
    blocks: ReadonlySet<Block>,
    replacesCalls: boolean,
  ): StepVerdict {
    const setting = new Setting([before, after], this.target, this.#constants);
    const [old, now] = [new Program(before, setting), new Program(after, setting, true)];
    const doubts = new Doubts(setting, changes, replacesCalls);
    const effort = changes.changed.size > 0 ? EFFORT.code : EFFORT.claims;
    const runs = new Map([...blocks].map((block) => [block, 0]));
    let [doubt, obstacle]: (string | undefined)[] = [];
    let [isReached, idle, spent] = [false, 0, 0];
    this.#search.start(setting);
    for (
      let count = 0;
      count < effort.mostTrials && idle < effort.patience && spent < effort.mostInstructions;
      count++
    ) {
      const input = this.#search.next();
      const trial = runTrial(old, now, input);
      const both = [trial.before, ...(trial.after === undefined ? [] : [trial.after])];
      if (trial.divergence !== undefined) {
        const hidden = doubts.about(both);
        if (hidden === undefined)
          return { outcome: 'wrong', finding: findingOfDivergence(old, now, input, changes, doubts) };
        doubt ??= hidden;
      }
      const reached = both.flatMap((run) => [...run.blocks].filter((block) => runs.has(block)));
      obstacle ??= both.find(({ ending }) => ending === 'is stuck')?.detail;
      const counts = trial.isWhole && trial.divergence === undefined && reached.length > 0;
      isReached ||= counts;
      const isNeeded = counts && reached.some((block) => runs.get(block)! < effort.runsPerBlock);
      if (counts) for (const block of reached) runs.set(block, runs.get(block)! + 1);
      idle = this.#search.learn(input, trial, counts) || isNeeded ? 0 : idle + 1;
      spent += trial.before.length + (trial.after?.length ?? 0);
      if (input.asked.size === 0 || [...runs.values()].every((each) => each >= effort.runsPerBlock)) break;
    }
    const motion = findBadMotion(before, after, changes, setting);
    if (motion !== undefined) return { outcome: 'wrong', finding: findingOfMotion(motion, after) };
    if (doubt !== undefined) return unchecked(`hidden: ${doubt}`);
    if (isReached) return { outcome: 'agrees' };
    if (obstacle === undefined) return unchecked('no input reached the change');
    return unchecked(obstacle.startsWith('the opcode') ? `unknown: ${obstacle}` : `hidden: ${obstacle}`);
  }
}

/** Judges one step by itself, as for a pass of your own. The pass must keep the names of the values and blocks that stay. */
export function validateStep(before: FlowGraph, after: FlowGraph): StepVerdict {
  return new StepJudge(targetOf(after)).judge(before, after);
}
