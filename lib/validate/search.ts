/*
 * Chooses inputs that reach what a pass changed. As in a fuzzer, an input that enters a new block is kept and varied, and
 * the operands of comparisons say how. The inputs that are kept serve the next pass too.
 */
import { Random } from '../common/random.js';
import { DartObject, type Datum } from '../interpret/data.js';
import { Input, type InputSpace } from '../interpret/input.js';
import type { Trial } from './trial.js';

const MOST_KEPT = 24;

interface Kept {
  readonly input: Input;
  readonly asked: readonly string[];
  readonly comparisons: Trial['before']['comparisons'];
}

export class Search {
  readonly #random = Random.seeded(1);
  #inherited: Input[] = [];
  #kept: Kept[] = [];
  /** Those of the kept inputs that reached a change. */
  #reaching: Kept[] = [];
  readonly #covered = new Set<number>();
  #space: InputSpace = { integers: [], doubles: [], hasLargeSmis: false };

  /** Begins on another pair of graphs. */
  start(space: InputSpace): void {
    this.#inherited = [...this.#kept.map(({ input }) => input), ...this.#inherited]
      .slice(0, MOST_KEPT)
      .reverse();
    [this.#kept, this.#reaching, this.#space] = [[], [], space];
    this.#covered.clear();
    this.#random.choices.length = 0;
  }

  next(): Input {
    const random = this.#random;
    const inherited = this.#inherited.pop();
    if (inherited !== undefined) return Object.assign(inherited, { space: this.#space });
    const parent = random.oneIn(4)
      ? undefined
      : random.pickOrNone(this.#reaching.length > 0 && random.oneIn(2) ? this.#reaching : this.#kept);
    return parent === undefined ? new Input(random, this.#space) : parent.input.with(this.#varied(parent));
  }

  /** Returns whether the input entered a block that none had. */
  learn(input: Input, { before, after }: Trial, reachesChange: boolean): boolean {
    const count = this.#covered.size;
    // An input that is of no use may be one step from a good one, so its blocks count apart.
    for (const { id } of before.blocks) this.#covered.add(after === undefined ? ~id : id);
    const isNew = this.#covered.size > count || (reachesChange && this.#reaching.length === 0);
    if (!isNew || input.asked.size === 0) return false;
    const kept = { input, asked: [...input.asked], comparisons: before.comparisons };
    this.#kept.push(kept);
    if (reachesChange) this.#reaching.push(kept);
    return true;
  }

  #varied({ input, asked, comparisons }: Kept): Map<string, Datum> {
    const random = this.#random;
    const answers = new Map(asked.map((key): [string, Datum] => [key, input.answers.get(key) ?? null]));
    const operands = random.oneIn(2) ? random.pickOrNone(comparisons) : undefined;
    if (operands === undefined) {
      do answers.delete(random.pick(asked));
      while (random.oneIn(2));
      return answers;
    }
    const [from, to] = random.oneIn(2) ? operands : [operands[1], operands[0]];
    const holders = asked.filter((key) => answers.get(key) === from);
    if (typeof from === 'bigint' && typeof to === 'bigint') {
      // Where no answer is the operand itself, it may be one plus a constant.
      const key =
        random.pickOrNone(holders) ??
        random.pickOrNone(asked.filter((each) => typeof answers.get(each) === 'bigint'));
      if (key !== undefined)
        answers.set(
          key,
          BigInt.asIntN(64, (answers.get(key) as bigint) + to - from + random.pick([0n, 0n, 1n, -1n])),
        );
    } else if (holders.length > 0) {
      const isInput = !(to instanceof DartObject) || to.nature !== 'made';
      if (from === to || !isInput) answers.delete(random.pick(holders));
      else answers.set(random.pick(holders), to);
    }
    return answers;
  }
}
