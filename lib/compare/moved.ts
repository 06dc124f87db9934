/* Which paired instructions stand in another place. */
import { countLeading } from '../common/search.js';
import { type Item, tailOf } from './item.js';
import type { Outline } from './outline.js';

/**
 * Whether two headers stand for the same place. A block that was split or merged shares its header or its jump with its
 * counterpart, or has lost both.
 */
function isSamePlace(from: Item, to: Item): boolean {
  if (from.partner === to || tailOf(from).partner === tailOf(to)) return true;
  const isDissolved = (header: Item): boolean =>
    header.partner === undefined && tailOf(header).partner === undefined;
  return isDissolved(from) || isDissolved(to);
}

/** The longest run of items whose partners are in the same order, by patience sorting. */
function longestInOrder(items: readonly Item[]): Set<Item> {
  const tops: Item[] = [];
  const below = new Map<Item, Item | undefined>();
  for (const item of items) {
    const pile = countLeading(tops, (top) => top.partner!.index < item.partner!.index);
    below.set(item, tops[pile - 1]);
    tops[pile] = item;
  }
  const run = new Set<Item>();
  for (let item = tops.at(-1); item !== undefined; item = below.get(item)) run.add(item);
  return run;
}

/** The instructions of the first graph that went to another block, or past another instruction of their own. */
export function findMoved({ headers }: Outline): Set<Item> {
  const moved = new Set<Item>();
  for (const header of headers) {
    const stayed: Item[] = [];
    for (const item of header.members) {
      const { partner } = item;
      if (partner === undefined || partner.role === 'dangling') continue;
      if (item.role !== partner.role) moved.add(item);
      else if (item.role === 'head') {
        if (header.partner !== partner.header && (header.partner ?? partner.header.partner)) moved.add(item);
      } else if (item.instruction!.opcode.isControl) {
        // A jump ends up in another block whenever its own is split, but two may not trade places.
        if (tailOf(partner.header) === partner && isTraded(header, partner.header)) moved.add(item);
        else stayed.push(item);
      } else if (isSamePlace(header, partner.header)) stayed.push(item);
      else moved.add(item);
    }
    const inOrder = longestInOrder(stayed);
    for (const item of stayed) if (!inOrder.has(item)) moved.add(item);
  }
  return moved;
}

/** Whether a jump went from one block to another that both graphs have. */
function isTraded(from: Item, to: Item): boolean {
  return from.partner !== undefined && to.partner !== undefined && from.partner !== to;
}
