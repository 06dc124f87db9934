/* Assigns items to ranks, which are the rows of the layout, and orders the ports by which links leave each item. */
import { type Item, isForward, type Level, type Link, type Port } from './level.js';

/** How far from a node's left side edges enter, and the first one leaves. */
export const NODE_SPINE = 20;
const PORT_SPACING = 28;
/** The most targets of one port that stand side by side. */
const MAX_FAN_WIDTH = 5;

/**
 * Gives each item a rank, so that every link but the back links leads down, and orders each item's bottom
 * ports. Rank 0 is for entries and the last rank for exits. Returns the number of ranks.
 */
export function rankItems(level: Level): number {
  const postorder = breakCycles(level.items);
  let lastBoxRank = 0;
  for (const item of postorder.toReversed()) {
    if (item.kind === 'entry' || item.kind === 'exit') continue;
    item.rank = Math.max(1, item.rank);
    lastBoxRank = Math.max(lastBoxRank, item.rank);
    pushDown(item);
  }
  for (const item of postorder) {
    if (item.kind === 'exit') item.rank = lastBoxRank + 1;
    else if (item.kind !== 'entry') lowerSource(item);
    item.lastRank = item.rank;
  }
  orderPorts(postorder);
  return lastBoxRank + 2;
}

/** Puts what an item leads to below it. The cases of a wide switch go in several ranks, like a list. */
function pushDown(item: Item): void {
  const cases = new Map<Port, Item[]>();
  for (const { from, to } of item.outgoing.filter(isForward)) {
    to.item.rank = Math.max(to.item.rank, item.rank + 1);
    if (!cases.has(from)) cases.set(from, []);
    if (to.item.kind !== 'exit' && to.item.incoming.length === 1) cases.get(from)!.push(to.item);
  }
  for (const [port, targets] of cases) {
    port.isFan = targets.length > MAX_FAN_WIDTH;
    if (!port.isFan) continue;
    const perRank = Math.ceil(Math.sqrt(targets.length / MAX_FAN_WIDTH));
    targets.forEach((target, index) => {
      target.rank += Math.floor(index / perRank);
    });
  }
}

/** Marks the links that a depth-first search finds retreating, and returns its postorder. */
function breakCycles(items: readonly Item[]): Item[] {
  const postorder: Item[] = [];
  const isOpen = new Map<Item, boolean>();
  for (const root of [...items.filter((item) => item.kind === 'entry'), ...items]) {
    if (isOpen.has(root)) continue;
    isOpen.set(root, true);
    const stack = [{ item: root, next: 0 }];
    for (let top = stack.at(-1); top !== undefined; top = stack.at(-1)) {
      const link = top.item.outgoing[top.next++];
      if (link === undefined) {
        isOpen.set(top.item, false);
        postorder.push(top.item);
        stack.pop();
      } else if (isOpen.get(link.to.item) === true) {
        link.isBack = true;
      } else if (!link.isBack && !isOpen.has(link.to.item)) {
        isOpen.set(link.to.item, true);
        stack.push({ item: link.to.item, next: 0 });
      }
    }
  }
  return postorder;
}

/** An item that nothing leads to stands just above the first one that it leads to. */
function lowerSource(item: Item): void {
  if (item.incoming.some(isForward)) return;
  let below = Infinity;
  for (const { to } of item.outgoing.filter(isForward)) below = Math.min(below, to.item.rank);
  if (below < Infinity) item.rank = below - 1;
}

/** What lies beyond a link, which decides how far left its port goes. */
interface Continuation {
  /** The last rank that it reaches. */
  readonly depth: number;
  /** The rank at which it rejoins the flow, if it does so before it branches; otherwise 0. */
  readonly rejoins: number;
}

const BACK: Continuation = { depth: Number.MAX_SAFE_INTEGER, rejoins: 0 };
const ASIDE: Continuation = { depth: -1, rejoins: 0 };
const OUT_OF_GROUP: Continuation = { depth: 0, rejoins: 0 };

const leftFirst = (a: Continuation, b: Continuation): number => b.depth - a.depth || a.rejoins - b.rejoins;

/**
 * The main line of flow, which reaches the deepest rank, goes on the left. Side paths go to its right, and the later
 * they rejoin it the further right. Long edges then nest without crossing, and a chain of tests stays two columns wide.
 */
function orderPorts(postorder: readonly Item[]): void {
  const continuations = new Map<Item, Continuation>();
  const continuationOf = (link: Link): Continuation =>
    link.isBack ? BACK : link.isAside ? ASIDE : continuations.get(link.to.item)!;
  for (const item of postorder) {
    const { incoming, outgoing, rank } = item;
    const onward = outgoing.filter(isForward).map(continuationOf);
    const depth = onward.reduce((deepest, next) => Math.max(deepest, next.depth), rank);
    const isJoin = incoming.filter(isForward).length > 1;
    const rejoins = isJoin ? rank : onward.length === 1 ? onward[0]!.rejoins : 0;
    continuations.set(item, item.kind === 'exit' ? OUT_OF_GROUP : { depth, rejoins });

    const ways = outgoing.toSorted(
      (a, b) => leftFirst(continuationOf(a), continuationOf(b)) || a.from.offset - b.from.offset,
    );
    const ports = [...new Set(ways.map((link) => link.from))];
    const spacing = Math.min(PORT_SPACING, Math.floor((item.width - item.spine) / ports.length));
    ports.forEach((port, index) => {
      port.order = index;
      if (item.kind === 'node') port.offset = item.spine + index * spacing;
    });
  }
}
