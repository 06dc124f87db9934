/* Runs the two graphs of a step on input after input, until they part or enough has been seen. */
import { groupBy } from '../common/maps.js';
import type { Block } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import type { Input } from '../interpret/input.js';
import type { Program } from '../interpret/program.js';
import { TESTS_ARE_NEGATED } from '../interpret/semantics/arithmetic.js';
import type { Changes } from './changes.js';
import type { Doubts } from './doubts.js';
import type { Search } from './search.js';
import { runTrial, type Trial } from './trial.js';

/** How hard to try. Work is counted in instructions. Past the least, a campaign stops once each change has had its runs, or
 * when nothing new is reached. */
export const EFFORT = {
  code: { runsPerChange: 48, leastWork: 6000, patience: 64, mostTrials: 600, mostWork: 60_000 },
  claims: { runsPerChange: 16, leastWork: 2000, patience: 16, mostTrials: 100, mostWork: 10_000 },
} as const;

/** What a trial costs beside its instructions. */
const WORK_OF_STARTING = 20;

/** Until a change is reached, a campaign tries this many times as hard. */
const BOOST = 4;
/** Its runs may then be this many times as long, which is enough for a few loops over 64 elements. */
const STAMINA = 12;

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

/** Where in the graph before to aim, so as to reach an instruction of either graph. */
function goalFor(
  instruction: Instruction,
  before: FlowGraph,
  { partners }: Changes,
): Instruction | undefined {
  const { index, id } = instruction.block!;
  if (before.blocks[index] === instruction.block) return instruction;
  return partners.get(instruction) ?? before.blocks.find((block) => block.id === id)?.body[0];
}

/** Whether a changed instruction took or gave another number in one run than in the other, or branched another way. */
function isInfected({ before, after }: Trial, { partners }: Changes): boolean {
  return [...(after?.reached ?? [])].some((now) => {
    const old = partners.get(now);
    if (old === undefined || !before.reached.has(old) || old.representation !== now.representation)
      return false;
    const [was, is] = [old.result ?? old.inputs.at(-1)?.value, now.result ?? now.inputs.at(-1)?.value];
    const [a, b] = [was && before.datumOf(was), is && after!.datumOf(is)];
    const hasMoved = old.block!.id !== now.block!.id;
    return now.comparison === undefined
      ? !hasMoved && typeof a === typeof b && typeof a !== 'object' && !Object.is(a, b)
      : now.successors.some(
          ({ id }, at) =>
            id === old.successors[at]?.id &&
            after!.blocks.has(now.successors[at]!) !== before.blocks.has(old.successors[at]),
        );
  });
}

interface CampaignOptions {
  readonly search: Search;
  readonly doubts: Doubts;
  readonly changes: Changes;
  readonly effort: (typeof EFFORT)[keyof typeof EFFORT];
}

export function runCampaign(
  [old, now]: readonly [Program, Program],
  watched: ReadonlySet<Instruction>,
  { search, doubts, changes, effort }: CampaignOptions,
): Campaign {
  const campaign: Campaign = { isReached: false };
  const runsLeft = new Map(lastOfEachBlock(watched).map((each) => [each, effort.runsPerChange as number]));
  const aims = groupBy(watched, ({ block }) => block);
  const goals = new Map(
    [...runsLeft.keys()].map((last) => [
      last,
      aims.get(last.block)!.flatMap((each) => goalFor(each, old.graph, changes) ?? []),
    ]),
  );
  const senses = new Set<unknown>();
  let [idle, spent, isPromising, isShortOfFuel] = [0, 0, false, false];
  const boost = (): number => (campaign.isReached ? 1 : BOOST);
  search.start(old);
  for (let count = 0; count < effort.mostTrials && spent < effort.mostWork * boost(); count++) {
    const wanted = [...(runsLeft.size > 0 ? runsLeft : goals).keys()];
    const input = search.next(goals.get(wanted[count % wanted.length]!)!);
    if (isShortOfFuel && !campaign.isReached) input.stamina = STAMINA;
    const trial = runTrial(old, now, input);
    isShortOfFuel ||= trial.before.ending === 'runs out of fuel';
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
    const hasInfection = trial.divergence === undefined ? isInfected(trial, changes) : senses.size > 0;
    isPromising ||= hasInfection;
    idle = search.learn(input, trial, hasInfection) || needed.length > 0 ? 0 : idle + 1;
    spent += WORK_OF_STARTING + trial.before.length + (trial.after?.length ?? 0);
    const isExhausted = runsLeft.size === 0 || idle >= effort.patience * boost();
    if (input.asked.size === 0 || (spent >= effort.leastWork && isExhausted && !isPromising)) break;
  }
  return campaign;
}
