/*
 * Orders each rank from left to right and gives every item its x. One sweep from the top puts each item under
 * the leftmost port that feeds it, so a change to the graph disturbs little above or to the left of it. Items
 * that continue each other form a column, as in Brandes and Köpf, "Fast and Simple Horizontal Coordinate
 * Assignment", and the columns are packed to the left.
 */
import type { Item, Port } from './level.js';
import { Row } from './row.js';

const BOX_GAP = 28;
const TRUNK_GAP = 14;

/** Items that move together. While it is being built, their `x` is relative to the column's. */
class Column {
  readonly items: Item[] = [];
  /** Columns that must stand at least `distance` to the right. */
  readonly rightward: { column: Column; distance: number }[] = [];
  unplacedToTheLeft = 0;
  x = -Infinity;
}

/** Returns the items that begin in each rank, from left to right. */
export function placeItems(items: readonly Item[], rankCount: number, left: number): Item[][] {
  const starting = Array.from({ length: rankCount }, (): Item[] => []);
  const ended = Array.from({ length: rankCount + 1 }, (): Item[] => []);
  for (const item of items) {
    starting[item.rank]!.push(item);
    ended[item.lastRank + 1]!.push(item);
  }
  const columns = new Map<Item, Column>();
  const row = new Row();
  starting.forEach((fresh, rank) => {
    insertItems(row, fresh);
    fresh.sort((a, b) => a.position - b.position);
    formColumns(fresh, columns);
    const withNewNeighbours = new Set(fresh);
    for (const item of ended[rank]!) {
      row.remove(item);
      withNewNeighbours.add(item.left!);
    }
    for (const item of fresh) withNewNeighbours.add(item.left!);
    for (const item of withNewNeighbours) if (item.lastRank >= rank) keepApart(item, columns);
  });
  packColumns(new Set(columns.values()), left);
  return starting;
}

const leftFirst = (a: Port, b: Port): number => a.item.position - b.item.position || a.order - b.order;

function leftmostFeeder({ feeders }: Item): Port | undefined {
  return feeders.length === 0 ? undefined : feeders.reduce((a, b) => (leftFirst(b, a) < 0 ? b : a));
}

function insertItems(row: Row, items: readonly Item[]): void {
  const fed = items.filter(isFed).map((item) => ({ item, feeder: leftmostFeeder(item)! }));
  fed.sort((a, b) => leftFirst(a.feeder, b.feeder));
  for (const { item, feeder } of fed.reverse()) row.insert(item, feeder.item);
  // An item that nothing feeds goes beside another that leads to the same place, or else last.
  for (const item of items) {
    if (isFed(item)) continue;
    const target = item.outgoing.find((link) => link.to.item.rank === item.rank + 1)?.to.item;
    row.insert(item, target?.feeders.find((port) => port.item.left !== undefined)?.item);
  }
}

const isFed = (item: Item): boolean => item.feeders.length > 0;

/** Where an item has ended, the leftmost item that it feeds continues its column. */
function formColumns(items: readonly Item[], columns: Map<Item, Column>): void {
  let lastContinued: Item | undefined;
  for (const item of items) {
    const feeder = leftmostFeeder(item);
    // A trunk with several sources starts its own column. It must stand clear of them all, and would otherwise drag its
    // first source aside.
    const isFree = feeder === undefined || (item.kind === 'trunk' && item.incoming.length > 1);
    const continues = !isFree && feeder.item !== lastContinued && feeder.item.lastRank < item.rank;
    if (continues) {
      lastContinued = feeder.item;
      // Following a group's exit, which is on its right, would make a staircase of successive loops.
      const followsSpine = feeder.item.kind === 'group' && item.kind !== 'trunk' && item.kind !== 'exit';
      item.x = (followsSpine ? feeder.item.x + feeder.item.spine : feeder.x) - item.spine;
    }
    const column = continues ? columns.get(feeder.item)! : new Column();
    column.items.push(item);
    columns.set(item, column);
  }
}

function keepApart(item: Item, columns: ReadonlyMap<Item, Column>): void {
  const neighbour = item.right;
  // The row's head is in no column.
  if (neighbour === undefined || !columns.has(item)) return;
  const gap = item.width > 0 && neighbour.width > 0 ? BOX_GAP : TRUNK_GAP;
  const column = columns.get(neighbour)!;
  columns.get(item)!.rightward.push({ column, distance: item.x + item.width + gap - neighbour.x });
  column.unplacedToTheLeft++;
}

/** Columns never cross, so "to the left of" has no cycle, and each goes as far left as its neighbours allow. */
function packColumns(columns: ReadonlySet<Column>, left: number): void {
  const ready = [...columns].filter((column) => column.unplacedToTheLeft === 0);
  for (const column of ready) {
    for (const item of column.items) column.x = Math.max(column.x, left - item.x);
    for (const item of column.items) item.x += column.x;
    for (const { column: next, distance } of column.rightward) {
      next.x = Math.max(next.x, column.x + distance);
      if (--next.unplacedToTheLeft === 0) ready.push(next);
    }
  }
}
