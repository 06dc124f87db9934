/*
 * Chooses inputs that reach what a pass changed. As in a directed fuzzer, the input that came nearest to a change is varied at
 * the branch or the check that turned it away. The inputs that are kept serve the next pass too.
 */
import { Random } from '../common/random.js';
import { type Block, terminatorOf } from '../il/block.js';
import type { Instruction } from '../il/instruction.js';
import type { Datum } from '../interpret/data.js';
import { Input } from '../interpret/input.js';
import type { Run } from '../interpret/machine.js';
import type { Program } from '../interpret/program.js';
import type { Trial } from './trial.js';
import { Variation } from './vary.js';

const MOST_INHERITED = 24;
/** How many of the blocks that are nearest to a change have their inputs varied. */
const FRONTIER = 3;

interface Kept {
  readonly input: Input;
  readonly asked: readonly string[];
  /** Of the graph before. */
  readonly run: Run;
}

/** Only a run that comes to its end is compared in full. Of those that throw, the longest has got furthest. */
function isFurther(run: Run, other: Run): boolean {
  if (run.ending === 'returns' || other.ending === 'returns') return run.ending === 'returns';
  return run.ending === 'throws' && (other.ending !== 'throws' || run.length >= other.length);
}

export class Search {
  readonly #random = Random.seeded(1);
  #program: Program | undefined;
  #inherited: Input[] = [];
  #kept: Kept[] = [];
  /** Those on which the graphs computed different values, though nothing that can be seen differed. */
  #promising: Kept[] = [];
  /** For each block of the graph before, the best input that enters it. */
  readonly #entering = new Map<Block, Kept>();

  /** Begins on another step, with the graph before it. */
  start(program: Program): void {
    this.#inherited = [...this.#kept.map(({ input }) => input), ...this.#inherited]
      .slice(0, MOST_INHERITED)
      .reverse();
    [this.#kept, this.#promising, this.#program] = [[], [], program];
    this.#entering.clear();
    this.#random.choices.length = 0;
  }

  /** `goals` are instructions of the graph before that still need runs. */
  next(goals: readonly Instruction[]): Input {
    const random = this.#random;
    const { setting } = this.#program!;
    const inherited = this.#inherited.pop();
    if (inherited !== undefined) return Object.assign(inherited, { space: setting, stamina: 1 });
    if (this.#kept.length === 0 || random.oneIn(6)) return new Input(random, setting);
    const goal = random.pickOrNone(goals);
    const nearest = goal && random.pickOrNone(this.#frontierOf(goal.block!));
    const promising = random.oneIn(2) ? random.pickOrNone(this.#promising) : undefined;
    const { input, asked, run } =
      promising ??
      (nearest === undefined || random.oneIn(6) ? random.pick(this.#kept) : this.#entering.get(nearest)!);
    const turn = nearest === undefined || nearest === goal!.block ? goal : terminatorOf(nearest);
    const anyBranch = random.pickOrNone([...run.blocks].filter((block) => terminatorOf(block)?.comparison));
    const stop = run.thrower ?? (run.ending === 'returns' ? turn : run.last);
    const answers = new Map(asked.map((key): [string, Datum] => [key, input.answers.get(key) ?? null]));
    new Variation(answers, run, setting, random).aimAt(
      random.pick([turn, turn, turn, stop, stop, anyBranch && terminatorOf(anyBranch), undefined]),
    );
    return input.with(answers);
  }

  /** Returns whether the input got anywhere that none had. */
  learn(input: Input, { before: run }: Trial, isPromising: boolean): boolean {
    if (input.asked.size === 0) return false;
    const kept = { input, asked: [...input.asked], run };
    let isNew = false;
    for (const block of run.blocks) {
      const best = this.#entering.get(block)?.run;
      const isBetter = best === undefined || isFurther(run, best);
      isNew ||= best === undefined || (isBetter && best.ending !== run.ending);
      if (isBetter) this.#entering.set(block, kept);
    }
    if (isNew) this.#kept.push(kept);
    if (isPromising) this.#promising.push(kept);
    return isNew;
  }

  /** The block itself once it has been entered, and until then the nearest ones that have been and that lead to it. */
  #frontierOf(goal: Block): Block[] {
    const frontier: Block[] = [];
    const leading = new Set([goal]);
    for (const block of leading) {
      if (frontier.length === FRONTIER) break;
      if (this.#entering.has(block)) frontier.push(block);
      else for (const source of this.#sourcesOf(block)) leading.add(source);
    }
    return frontier;
  }

  #sourcesOf({ catchTryIndex, predecessors }: Block): readonly Block[] {
    return catchTryIndex === undefined
      ? predecessors
      : this.#program!.graph.blocks.filter(({ tryIndex }) => tryIndex === catchTryIndex);
  }
}
