import { Item, isForward, type Level, Port } from './level.js';

/**
 * Gives each link that skips ranks a trunk, and fills in every item's `feeders`. Returns the level's items and
 * the trunks, in the order that settles ties within a rank.
 */
export function addTrunks(level: Level, bundlesBySource: boolean): Item[] {
  const ends = new Map<Port, Port>();
  for (const link of level.links.filter(isForward)) {
    const { from, to } = link;
    const rank = from.item.rank + 1;
    if (rank === to.item.rank) {
      to.item.feeders.push(from);
      continue;
    }
    const shared = bundlesBySource || from.isFan ? from : to;
    const end = ends.get(shared) ?? new Port(new Item('trunk'));
    const trunk = end.item;
    if (!ends.has(shared) || rank < trunk.rank) {
      trunk.rank = rank;
      trunk.feeders.length = 0;
    }
    if (rank === trunk.rank) trunk.feeders.push(from);
    if (shared === to) trunk.incoming.push(link);
    trunk.lastRank = Math.max(trunk.lastRank, to.item.rank - 1);
    to.item.feeders.push(end);
    link.trunk = trunk;
    ends.set(shared, end);
  }
  const trunks = (ofFans: boolean): Item[] =>
    [...ends].filter(([shared]) => shared.isFan === ofFans).map(([, end]) => end.item);
  return [...trunks(true), ...level.items, ...trunks(false)];
}
