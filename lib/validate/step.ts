/* Judges one step of the compiler: whether the graph after a pass does what the graph before it did. */
import type { Block } from '../il/block.js';
import { type FlowGraph, isUnoptimized } from '../il/graph.js';
import type { DartObject } from '../interpret/data.js';
import { Program } from '../interpret/machine.js';
import { Setting, type Target, targetOf } from '../interpret/setting.js';
import { parsePassName } from '../vm/passes.js';
import { blocksWithNewClaims, type Changes, changesBetween } from './changes.js';
import { Doubts } from './doubts.js';
import { findingOfDivergence, findingOfMotion, type StepFinding } from './finding.js';
import { findBadMotion } from './motion.js';
import { Search } from './search.js';
import { runTrial } from './trial.js';

/** What came of a step. `agrees` is testing and not proof: no input that reached a change told the graphs apart. */
export type StepVerdict =
  | { readonly outcome: 'unchanged' | 'agrees' }
  | { readonly outcome: 'unchecked'; readonly reason: string }
  | { readonly outcome: 'wrong'; readonly finding: StepFinding };

/** How hard to try. A step stops early once each changed block has had its runs, or when nothing new is reached. */
const EFFORT = {
  code: { runsPerBlock: 48, patience: 64, mostTrials: 600, mostInstructions: 60_000 },
  claims: { runsPerBlock: 16, patience: 16, mostTrials: 100, mostInstructions: 10_000 },
} as const;

const unchecked = (reason: string): StepVerdict => ({ outcome: 'unchecked', reason });

function whyNotRun(before: FlowGraph, after: FlowGraph): string | undefined {
  if (parsePassName(after.pass ?? '').landmark === 'inliner') return 'inlining';
  if (isUnoptimized(before) || isUnoptimized(after)) return 'unoptimized code';
  if (before.missing.length + after.missing.length > 0) return 'an incomplete graph';
  return before.facts.has('no_flags') || after.facts.has('no_flags')
    ? 'hidden: the flags that JSON leaves out'
    : undefined;
}

/** Judges the steps of one compilation in their order. Inputs that proved useful for one serve the next. */
export class StepJudge {
  readonly #search = new Search();
  readonly #constants = new Map<string, DartObject>();

  constructor(private readonly target: Target) {}

  judge(before: FlowGraph, after: FlowGraph): StepVerdict {
    const changes = changesBetween(before, after);
    const isChanged = changes.changed.size > 0;
    const blocks = isChanged ? changes.blocks : blocksWithNewClaims(after, changes);
    if (blocks.size === 0) return { outcome: 'unchanged' };
    const obstacle = whyNotRun(before, after);
    const verdict = obstacle === undefined ? this.#test(before, after, changes, blocks) : unchecked(obstacle);
    // New ranges and types are put on trial, but they alone are no change to the code.
    return isChanged || verdict.outcome === 'wrong' ? verdict : { outcome: 'unchanged' };
  }

  #test(before: FlowGraph, after: FlowGraph, changes: Changes, blocks: ReadonlySet<Block>): StepVerdict {
    const setting = new Setting([before, after], this.target, this.#constants);
    const [old, now] = [new Program(before, setting), new Program(after, setting, true)];
    const doubts = new Doubts(setting, changes, parsePassName(after.pass ?? '').replacesCalls === true);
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
