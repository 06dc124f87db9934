/*
 * What two whole dumps say about each other's class ids. A build gives a class one id in all its functions. So if most
 * functions that had 228 now have 230, one that has 231 in its place tests for another class.
 */
import { getOrAdd, increment } from '../common/maps.js';
import type { GraphDiff } from './diff.js';

/** How many functions pair each number with each of the other side's. */
type Votes = Map<string, Map<string, number>>;

/** The ends of a range move when a class gains a subclass, so only single ids say anything. */
const isSingle = (number: string): boolean => /^(?:class|shape) \d+$/.test(number);

export class Renumbering {
  readonly #forward: Votes = new Map();
  readonly #backward: Votes = new Map();

  /** Takes a function whose code is otherwise the same. */
  add({ numbers }: GraphDiff): void {
    for (const [before, after] of new Map(numbers)) {
      if (!isSingle(before)) continue;
      increment(
        getOrAdd(this.#forward, before, () => new Map<string, number>()),
        after,
      );
      increment(
        getOrAdd(this.#backward, after, () => new Map<string, number>()),
        before,
      );
    }
  }

  /** Whether another pairing of either number is better attested. A number that stays wins a tie. */
  readonly isOtherClass = (before: string, after: string): boolean => {
    const isOutvoted = (votes: Votes, from: string, to: string): boolean => {
      const counts = votes.get(from) ?? new Map<string, number>();
      const own = (counts.get(to) ?? 0) + (from === to ? 0.5 : 0);
      return [...counts].some(([rival, count]) => rival !== to && count >= own);
    };
    return isOutvoted(this.#forward, before, after) || isOutvoted(this.#backward, after, before);
  };
}
