/* Judges one step of the compiler: whether the graph after a pass does what the graph before it did. */
import { isError } from '../diagnostics/diagnostic.js';
import { type FlowGraph, isUnoptimized } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import type { DartObject } from '../interpret/data.js';
import { Program } from '../interpret/program.js';
import { Setting, type Target, targetOf } from '../interpret/setting.js';
import { verifyGraph } from '../verify/verify.js';
import { parsePassName } from '../vm/passes.js';
import { EFFORT, runCampaign } from './campaign.js';
import { findSlotClash } from './catch-slots.js';
import { type Changes, changesBetween, newClaimsIn } from './changes.js';
import { Doubts } from './doubts.js';
import {
  findingOfClash,
  findingOfDivergence,
  findingOfFault,
  findingOfMotion,
  type StepFinding,
} from './finding.js';
import { findBadMotion } from './motion.js';
import { Search } from './search.js';

/** What came of a step. `agrees` is testing and not proof: no input that reached a change told the graphs apart. */
export type StepVerdict =
  | { readonly outcome: 'unchanged' }
  | { readonly outcome: 'agrees' }
  | { readonly outcome: 'unchecked'; readonly reason: string }
  | { readonly outcome: 'wrong'; readonly finding: StepFinding };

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
    const allocates = after.facts.has('registers_allocated') && !before.facts.has('registers_allocated');
    const clash = allocates ? findSlotClash(after) : undefined;
    if (clash !== undefined) return { outcome: 'wrong', finding: findingOfClash(clash, after) };
    const changes = changesBetween(before, after);
    const isChanged = changes.changed.size > 0;
    const watched = isChanged ? changes.changed : newClaimsIn(after, changes);
    if (watched.size === 0) return { outcome: 'unchanged' };
    const [from, to] = [before, after].map(({ pass = '' }) => parsePassName(pass));
    const replacesCalls = to!.replacesCalls === true || (maySpanPasses && from!.isLate !== true);
    const verdict =
      (isChanged ? verdictOnForm(before, after) : undefined) ??
      verdictOnKind(before, after) ??
      this.#test(before, after, changes, watched, replacesCalls);
    // New ranges and types are put on trial, but they alone are no change to the code.
    return isChanged || verdict.outcome === 'wrong' ? verdict : { outcome: 'unchanged' };
  }

  #test(
    before: FlowGraph,
    after: FlowGraph,
    changes: Changes,
    watched: ReadonlySet<Instruction>,
    replacesCalls: boolean,
  ): StepVerdict {
    const setting = new Setting([before, after], this.target, this.#constants);
    const programs = [
      new Program(before, setting, { watched }),
      new Program(after, setting, { watched, isOnTrial: true }),
    ] as const;
    const doubts = new Doubts(setting, changes, replacesCalls);
    const effort = changes.changed.size > 0 ? EFFORT.code : EFFORT.claims;
    const { witness, doubt, obstacle, isReached } = runCampaign(programs, watched, {
      search: this.#search,
      doubts,
      changes,
      effort,
    });
    if (witness !== undefined)
      return { outcome: 'wrong', finding: findingOfDivergence(...programs, witness, changes, doubts) };
    const motion = findBadMotion(before, after, changes, setting);
    if (motion !== undefined) return { outcome: 'wrong', finding: findingOfMotion(motion, before, after) };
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
