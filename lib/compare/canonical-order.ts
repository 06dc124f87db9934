/* An order of blocks and constants that depends on neither their numbers nor their places in the dump. */
import { computeOrder } from '../analysis/order.js';
import type { Block, BlockKind } from '../il/block.js';
import { FlowGraph } from '../il/graph.js';
import { labelColours, refineByAllLinks } from './colours.js';
import { type Item, jumpOf } from './item.js';

/** Blocks that this many rounds of colour refinement cannot tell apart keep the order of the dump. */
const MAX_ROUNDS = 100;

/** The order in which the VM lists the graph entry's successors. Other kinds come after. */
const ENTRY_ORDER: readonly BlockKind[] = ['normal', 'unchecked', 'native', 'osr', 'catch'];

function kindRank({ block }: Item): number {
  const rank = ENTRY_ORDER.indexOf(block!.kind);
  return rank < 0 ? ENTRY_ORDER.length : rank;
}

/** Sorts each group of headers by kind, and then by the nearest thing that tells two apart. */
function sortGroups(groups: readonly Item[][], items: readonly Item[]): void {
  const keys = new Map(groups.flat().map((header) => [header, [kindRank(header)]]));
  const compare = (a: Item, b: Item): number => {
    const [left, right] = [keys.get(a)!, keys.get(b)!];
    const round = left.findIndex((colour, index) => colour !== right[index]);
    return round < 0 ? 0 : left[round]! - right[round]!;
  };
  const isTied = (group: readonly Item[]): boolean =>
    new Set(group.map((header) => keys.get(header)!.at(-1))).size < group.length;
  let colours: Int32Array | undefined;
  for (let round = 0, distinct = 0; round < MAX_ROUNDS && groups.some(isTied); round++) {
    colours = refineByAllLinks(items, colours ?? labelColours(items));
    for (const [header, key] of keys) key.push(colours[header.index]!);
    const count = new Set(colours).size;
    if (count <= distinct) break;
    distinct = count;
  }
  for (const group of groups) group.sort(compare);
}

/**
 * The headers in reverse postorder. Where the graph leaves a choice (among catch blocks, the targets of a
 * jump table, the pieces of a fragment) the blocks' contents decide. Unordered `successors` end up sorted.
 */
export function orderHeaders(graph: FlowGraph, headers: readonly Item[], items: readonly Item[]): Item[] {
  const unordered = items.filter((item) => item.hasUnorderedSuccessors && item.successors.length > 1);
  const successors = (block: Block): Block[] => {
    const header = headers[block.index]!;
    return [...header.successors, ...(jumpOf(header)?.successors ?? [])].map((successor) => successor.block!);
  };
  const reached = computeOrder(graph, successors);
  const unreached = headers.filter((header) => !reached.isReachable(header.block!));
  sortGroups([...unordered.map((item) => item.successors), unreached], items);

  // Roots come first, since a search may start only at a block that nothing leads to.
  const isRoot = (header: Item): boolean => header.predecessors.length === 0;
  const blocks = [...unreached.filter(isRoot), ...unreached.filter((header) => !isRoot(header))]
    .map((header) => header.block!)
    .concat(graph.blocks.filter((block) => reached.isReachable(block)));
  const reordered = Object.assign(new FlowGraph(graph.entry), { blocks });
  return computeOrder(reordered, successors).reversePostorder.map((block) => headers[block.index]!);
}

/** Puts each header's predecessors in the order of `headers`, and its phis' inputs with them. */
export function orderPredecessors(headers: readonly Item[]): void {
  const ranks = new Map(headers.map((header, rank) => [header, rank]));
  for (const header of headers) {
    const { predecessors } = header;
    if (predecessors.length < 2) continue;
    const rank = (place: number): number => ranks.get(predecessors[place]!.header) ?? headers.length;
    const places = predecessors.map((_, place) => place).sort((a, b) => rank(a) - rank(b));
    header.predecessors = places.map((place) => predecessors[place]!);
    for (const phi of header.members.filter((member) => member.isWholePhi)) {
      phi.inputs = places.map((place) => phi.inputs[place]!);
      if (phi.notes.length > 0) phi.notes = places.map((place) => phi.notes[place]!);
    }
  }
}

/** Puts the graph entry's constants in the order of their first use, and the unused ones last, by label. */
export function orderPool(entry: Item, headers: readonly Item[]): void {
  const isPooled = (item: Item): boolean => item.header === entry && item.role === 'head';
  const ordered = new Set<Item>();
  const addNamedBy = (item: Item): void => {
    for (const named of item.inputs) if (isPooled(named)) ordered.add(named);
    for (const named of item.mentions) if (isPooled(named)) ordered.add(named);
  };
  for (const header of headers) {
    addNamedBy(header);
    for (const member of header.members) if (!isPooled(member)) addNamedBy(member);
  }
  // A Set's iterator also visits what is added on the way.
  for (const constant of ordered) addNamedBy(constant);
  const unused = entry.members.filter((member) => isPooled(member) && !ordered.has(member));
  unused.sort((a, b) => (a.label < b.label ? -1 : a.label > b.label ? 1 : 0));
  entry.members = [...ordered, ...unused, ...entry.members.filter((member) => !isPooled(member))];
}
