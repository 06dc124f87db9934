/* Runs the two graphs of a step on input after input, until they part or enough has been seen. */
import type { Block } from '../il/block.js';
import type { Instruction } from '../il/instruction.js';
import type { Input } from '../interpret/input.js';
import type { Program } from '../interpret/program.js';
import { TESTS_ARE_NEGATED } from '../interpret/semantics/arithmetic.js';
import type { Doubts } from './doubts.js';
import type { Search } from './search.js';
import { runTrial } from './trial.js';

/** How hard to try. Work is counted in instructions. Past the least, a campaign stops once each change has had its runs, or
 * when nothing new is reached. */
export const EFFORT = {
  code: { runsPerChange: 48, leastWork: 6000, patience: 64, mostTrials: 600, mostWork: 60_000 },
  claims: { runsPerChange: 16, leastWork: 2000, patience: 16, mostTrials: 100, mostWork: 10_000 },
} as const;

/** What a trial costs beside its instructions. */
const WORK_OF_STARTING = 20;

interface Campaign {
  /** An input on which the graphs part, with nothing hidden to explain it. */
  witness?: Input;
  /** What may explain why they parted on some other input. */
  doubt?: string | undefined;
  /** Why some run got stuck. */
  obstacle?: string | undefined;
  /** Some input ran a watched instruction, and both graphs to their end. */
  isReached: boolean;
}

/** To reach the last watched instruction of a block is to reach them all. */
function lastOfEachBlock(watched: ReadonlySet<Instruction>): Instruction[] {
  const last = new Map<Block, Instruction>();
  for (const each of watched)
    if (each.index > (last.get(each.block!)?.index ?? -1)) last.set(each.block!, each);
  return [...last.values()];
}

export function runCampaign(
  [old, now]: readonly [Program, Program],
  watched: ReadonlySet<Instruction>,
  {
    search,
    doubts,
    effort,
  }: { search: Search; doubts: Doubts; effort: (typeof EFFORT)[keyof typeof EFFORT] },
): Campaign {
  const campaign: Campaign = { isReached: false };
  const runsLeft = new Map(lastOfEachBlock(watched).map((each) => [each, effort.runsPerChange as number]));
  const senses = new Set<unknown>();
  let [idle, spent] = [0, 0];
  search.start(old.setting);
  for (let count = 0; count < effort.mostTrials && spent < effort.mostWork; count++) {
    const input = search.next();
    const trial = runTrial(old, now, input);
    const runs = trial.after === undefined ? [trial.before] : [trial.before, trial.after];
    if (trial.divergence !== undefined) {
      // Where the text hides the sense of a test, a fault must show whichever it is.
      const isGuessed =
        input.asked.has(TESTS_ARE_NEGATED) && senses.add(input.answers.get(TESTS_ARE_NEGATED)).size < 2;
      const doubt = doubts.about(runs);
      if (doubt !== undefined) senses.clear();
      else if (!isGuessed) return { ...campaign, witness: input };
      campaign.doubt ??= doubt ?? 'whether a test is negated';
    }
    campaign.obstacle ??= runs.find(({ ending }) => ending === 'is stuck')?.detail;
    const reached = trial.isWhole ? runs.flatMap((run) => [...run.reached]) : [];
    const needed = trial.divergence === undefined ? reached.filter((each) => runsLeft.has(each)) : [];
    campaign.isReached ||= reached.length > 0;
    for (const each of needed)
      if (runsLeft.set(each, runsLeft.get(each)! - 1).get(each) === 0) runsLeft.delete(each);
    idle = search.learn(input, trial, reached.length > 0) || needed.length > 0 ? 0 : idle + 1;
    spent += WORK_OF_STARTING + trial.before.length + (trial.after?.length ?? 0);
    if (
      input.asked.size === 0 ||
      (spent >= effort.leastWork && (runsLeft.size === 0 || idle >= effort.patience))
    )
      break;
  }
  return campaign;
}
