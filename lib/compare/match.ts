/*
 * Finds each item's partner in the other graph. Instructions whose data flow is unique on both sides are paired
 * first. From each pair, candidates spread along inputs, edges and neighbours, and the surest is always taken next.
 * A poor guess makes a diff longer and never hides a change, since `PairChecker` checks every pair.
 */
import { append } from '../common/maps.js';
import { differingProperties, isHiddenOnOneSide, alignInputs } from './agreement.js';
import { labelColours, refineByInputs } from './colours.js';
import type { Distance } from '../vm/dialect.js';
import type { Item } from './item.js';
import type { Outline } from './outline.js';

/** Ratings of a candidate pair, the surest first. Each has a queue, and the first that is not empty is served. */
const EXACT = 0;
const LIKELY = 1;
/** This queue holds no candidates, but finished pairs whose unpaired neighbours are still to be searched. */
const SURROUNDINGS = 2;
const HINTED = 3;
const CHANGED = 4;
const SAME_KEY = 5;
const NEVER = 6;

/** How far along a block, or through a list of users or predecessors, candidates are looked for. */
const SEARCH_LIMIT = 24;
const DEEP_ROUNDS = 4;

/** Says whether two items may be partners at all. */
export type PairFilter = (a: Item, b: Item) => boolean;

function unpairedRun(from: Item, direction: 'next' | 'previous'): Item[] {
  const run: Item[] = [];
  for (let item = from[direction]; item && !item.partner && run.length < SEARCH_LIMIT; item = item[direction])
    run.push(item);
  return run;
}

function isUnpaired(item: Item): boolean {
  return item.partner === undefined;
}

/**
 * Maps each colour to its one unpaired instruction, or to undefined if it has several. A goto is too plain to count.
 */
function uniqueByColour(items: readonly Item[], colours: Int32Array): Map<number, Item | undefined> {
  const unique = new Map<number, Item | undefined>();
  for (const item of items) {
    if (!isUnpaired(item) || item.instruction === undefined) continue;
    if (item.inputs.length === 0 && item.successors.length > 0) continue;
    const colour = colours[item.index]!;
    unique.set(colour, unique.has(colour) ? undefined : item);
  }
  return unique;
}

export class Matcher {
  readonly #queues = Array.from({ length: NEVER }, () => ({ pairs: [] as Item[], taken: 0 }));

  constructor(
    readonly a: Outline,
    readonly b: Outline,
    readonly distance: Distance,
    readonly mayPair: PairFilter = () => true,
  ) {}

  #isAlike(a: Item, b: Item): boolean {
    return a.label === b.label || (a.key === b.key && differingProperties(a, b, this.distance).length === 0);
  }

  #rateHeaders(a: Item, b: Item): number {
    const { predecessors } = a;
    // A jump table's join has too many to check each time that one of them is paired.
    if (predecessors.length > SEARCH_LIMIT) return HINTED;
    const shared = predecessors.filter(({ partner }) => partner?.successors.includes(b)).length;
    if (shared === predecessors.length && shared === b.predecessors.length)
      return shared > 0 ? EXACT : HINTED;
    return shared > 0 || (predecessors.some(isUnpaired) && b.predecessors.some(isUnpaired))
      ? HINTED
      : SAME_KEY;
  }

  #rate(a: Item, b: Item): number {
    if (!isUnpaired(a) || !isUnpaired(b)) return NEVER;
    if (isHiddenOnOneSide(a, b)) return CHANGED;
    if (a.key !== b.key || (a.role === 'dangling') !== (b.role === 'dangling') || !this.mayPair(a, b))
      return NEVER;
    if (a.role === 'block') return this.#rateHeaders(a, b);
    let rating = a.inputs.length === b.inputs.length ? EXACT : CHANGED;
    const aligned = alignInputs(a, b, b.inputs);
    const rateLink = (link: Item, other: Item | undefined): void => {
      if (other === undefined || link.partner === other) return;
      const isOpen = isUnpaired(link) && isUnpaired(other) && link.key === other.key;
      rating = Math.max(rating, isOpen ? LIKELY : CHANGED);
    };
    a.inputs.forEach((input, place) => rateLink(input, aligned[place]));
    if (!a.hasUnorderedSuccessors)
      a.successors.forEach((target, place) => rateLink(target, b.successors[place]));
    if (this.#isAlike(a, b)) return rating;
    return rating === CHANGED ? SAME_KEY : CHANGED;
  }

  #propose(a: Item | undefined, b: Item | undefined, atBest = EXACT): void {
    if (a !== undefined && b !== undefined)
      this.#queues[Math.max(atBest, this.#rate(a, b))]?.pairs.push(a, b);
  }

  /** Proposes every pairing of two short lists, the nearest first, or of long ones those at the same place. */
  #proposeAmong(left: readonly Item[], right: readonly Item[], atBest: number): void {
    if (left.length > SEARCH_LIMIT || right.length > SEARCH_LIMIT) {
      left.forEach((item, place) => this.#propose(item, right[place], atBest));
      return;
    }
    // Where everything changed, every pairing is a weak candidate, and only the nearest are worth keeping.
    let weakLeft = Math.max(left.length, right.length);
    for (let sum = 0; sum < left.length + right.length - 1; sum++) {
      for (let place = Math.max(0, sum - right.length + 1); place <= sum && place < left.length; place++) {
        const [a, b] = [left[place]!, right[sum - place]!];
        if (weakLeft <= 0 && a.label !== b.label) continue;
        const rating = this.#rate(a, b);
        if (rating < CHANGED || (rating < NEVER && weakLeft-- > 0))
          this.#queues[Math.max(atBest, rating)]!.pairs.push(a, b);
      }
    }
  }

  pair(a: Item, b: Item): void {
    a.partner = b;
    b.partner = a;
  }

  #spreadFrom(a: Item, b: Item): void {
    // A phi's inputs line up only once its edges are paired, so they get a lower rating.
    const aligned = alignInputs(a, b, b.inputs);
    a.inputs.forEach((input, place) => this.#propose(input, aligned[place], a.isWholePhi ? HINTED : EXACT));
    this.#propose(a.previous, b.previous);
    this.#propose(a.next, b.next);
    if (!a.hasUnorderedSuccessors) {
      a.successors.forEach((target, place) => this.#propose(target, b.successors[place], LIKELY));
    }
    this.#queues[SURROUNDINGS]!.pairs.push(a, b);
  }

  #searchAround(a: Item, b: Item): void {
    for (const direction of ['next', 'previous'] as const) {
      this.#proposeAmong(unpairedRun(a, direction), unpairedRun(b, direction), EXACT);
    }
    const among = (left: readonly Item[], right: readonly Item[]): void =>
      this.#proposeAmong(left.filter(isUnpaired), right.filter(isUnpaired), HINTED);
    if (a.hasUnorderedSuccessors) among(a.successors, b.successors);
    if (a.role === 'block') {
      among(a.predecessors, b.predecessors);
      // Constants are matched by their uses.
      const isInHead = (item: Item): boolean => item.role === 'head' && item.header.block!.kind !== 'graph';
      among(a.members.filter(isInHead), b.members.filter(isInHead));
    } else if (a.role === 'head') {
      this.#propose(a.header, b.header, HINTED);
    }
  }

  #takeUpTo(worst: number): void {
    for (let rating = EXACT; rating <= worst; rating++) {
      const queue = this.#queues[rating]!;
      if (queue.taken === queue.pairs.length) continue;
      const a = queue.pairs[queue.taken++]!;
      const b = queue.pairs[queue.taken++]!;
      if (rating === SURROUNDINGS) this.#searchAround(a, b);
      else if (this.#rate(a, b) > rating) this.#propose(a, b);
      else {
        this.pair(a, b);
        this.#spreadFrom(a, b);
      }
      rating = EXACT - 1;
    }
  }

  /** Candidates that are unique by their inputs, `rounds` levels deep. */
  #uniquePairs(rounds: number): [Item, Item][] {
    const [left, right] = [this.a, this.b].map(({ items }) => {
      let colours = labelColours(items);
      for (let round = 0; round < rounds; round++) colours = refineByInputs(items, colours);
      return uniqueByColour(items, colours);
    });
    return [...left!].flatMap(([colour, a]): [Item, Item][] => {
      const b = right!.get(colour);
      return a !== undefined && b !== undefined && a.label === b.label && this.mayPair(a, b) ? [[a, b]] : [];
    });
  }

  /** Pairs instructions that compute the same from the same inputs, wherever they stand. */
  #pairMoved(): void {
    const waiting = new Map<string, Item[]>();
    const keyOf = (item: Item, inputs: readonly (Item | undefined)[]): string =>
      `${this.distance === 'same' ? item.label : item.key} ${inputs.map((input) => input?.index).join()}`;
    const mayMove = (item: Item): boolean => isUnpaired(item) && item.instruction?.opcode.isControl === false;
    for (const b of this.b.items.filter(mayMove).reverse()) append(waiting, keyOf(b, b.inputs), b);
    for (const a of this.a.items) {
      if (!mayMove(a)) continue;
      const partners = a.inputs.map((input) => input.partner);
      const list = waiting.get(keyOf(a, partners)) ?? [];
      while (list.at(-1)?.partner !== undefined) list.pop();
      const exact = list.slice(-SEARCH_LIMIT).findLast((b) => this.#rate(a, b) === EXACT);
      this.#propose(a, exact);
      this.#takeUpTo(HINTED);
    }
  }

  /** Completes the matching. Pairs that were made beforehand stay. */
  run(): void {
    const [entry, otherEntry] = [this.a.headers[0], this.b.headers[0]];
    if (entry && otherEntry && this.#rate(entry, otherEntry) !== NEVER) this.pair(entry, otherEntry);
    for (const [a, b] of this.#uniquePairs(DEEP_ROUNDS)) this.pair(a, b);
    for (const a of this.a.items) if (a.partner !== undefined) this.#spreadFrom(a, a.partner);
    this.#takeUpTo(HINTED);
    for (const [a, b] of this.#uniquePairs(1)) if (this.#rate(a, b) <= LIKELY) this.#propose(a, b);
    this.#takeUpTo(HINTED);
    this.#pairMoved();
    this.#takeUpTo(SAME_KEY);
    this.#pairMoved();
    this.#takeUpTo(SAME_KEY);
  }
}
