/*
 * Orders each rank from left to right and gives every item its x. One sweep from the top puts each item under
 * the leftmost port that feeds it, so a change to the graph disturbs little above or to the left of it. Items
 * that continue each other form a column, as in Brandes and Köpf, "Fast and Simple Horizontal Coordinate
 * Assignment", and the columns are packed to the left.
 */
import type { Item, Port } from './level.js';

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
  const ranks = Array.from({ length: rankCount }, (): Item[] => []);
  for (const item of items) ranks[item.rank]!.push(item);

  const columns = new Map<Item, Column>();
  const rightNeighbours = new Map<Item, Item>();
  let row: Item[] = [];
  const ordered = ranks.map((starting, rank) => {
    const passing = row.filter((item) => item.lastRank >= rank);
    row = orderRow(passing, starting);
    let lastContinued: Item | undefined;
    for (const item of row) {
      if (item.rank < rank) continue;
      const feeder = leftmostFeeder(item);
      // A trunk that others will join stands clear of them, and would take its first source along.
      const isFree = feeder === undefined || (item.kind === 'trunk' && item.incoming.length > 1);
      const continues = !isFree && feeder.item !== lastContinued && feeder.item.lastRank < rank;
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
    row.forEach((item, position) => {
      item.position = position;
      const neighbour = row[position + 1];
      if (neighbour === undefined || rightNeighbours.get(item) === neighbour) return;
      rightNeighbours.set(item, neighbour);
      const gap = item.width > 0 && neighbour.width > 0 ? BOX_GAP : TRUNK_GAP;
      const column = columns.get(neighbour)!;
      columns.get(item)!.rightward.push({ column, distance: item.x + item.width + gap - neighbour.x });
      column.unplacedToTheLeft++;
    });
    return row.filter((item) => item.rank === rank);
  });
  packColumns(new Set(columns.values()), left);
  return ordered;
}

const placeOf = (port: Port): number => port.item.position + port.order;

function leftmostFeeder({ feeders }: Item): Port | undefined {
  return feeders.length === 0 ? undefined : feeders.reduce((a, b) => (placeOf(b) < placeOf(a) ? b : a));
}

function orderRow(passing: readonly Item[], starting: readonly Item[]): Item[] {
  const keyed = passing.map((item) => ({ item, key: item.position }));
  const sources: Item[] = [];
  const keys = new Map<Item, number>();
  for (const item of starting) {
    const feeder = leftmostFeeder(item);
    if (feeder === undefined) sources.push(item);
    else keys.set(item, placeOf(feeder));
  }
  // An item that nothing feeds goes beside another that leads to the same place, or else last.
  const besides = sources.map((item) => {
    const target = item.outgoing.find((link) => link.to.item.rank === item.rank + 1)?.to.item;
    const mate = target?.feeders.find((port) => keys.has(port.item) || port.item.rank < item.rank)?.item;
    return { item, key: mate === undefined ? Infinity : (keys.get(mate) ?? mate.position) };
  });
  for (const [item, key] of keys) keyed.push({ item, key });
  return keyed
    .concat(besides)
    .sort((a, b) => a.key - b.key || 0)
    .map(({ item }) => item);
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
