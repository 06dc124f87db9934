/* What changed between two graphs, renumbering aside. */
import type { Block } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { haveBareNumbers, PairChecker, mayBeCutFromOther } from './agreement.js';
import { findBlindSpots, type HiddenCounts } from './blind-spots.js';
import { chooseDetails, type DetailOptions, type Details, NO_DETAILS } from './details.js';
import { type Distance, dialectOf, distanceBetween } from '../vm/dialect.js';
import type { Item } from './item.js';
import { Matcher } from './match.js';
import { findMoved } from './moved.js';
import { hasOrderedTables, type Outline, outlineOf, sharedProperties } from './outline.js';
import { keepsName, pairByName } from './same-numbering.js';

/** What a diff compares beyond instructions, operands and edges, which by default is nothing. */
export interface DiffOptions extends DetailOptions {
  /** The graphs are two passes of one compilation, so that `v7` is the same value in both. */
  readonly sameNumbering?: boolean | undefined;
}

/** The options with the one that only a diff of whole programs has. */
export interface PairOptions extends DiffOptions {
  /** Whether other functions show that two numbers, as `GraphDiff.numbers` spells them, stand for two classes. */
  readonly isOtherClass?: ((before: string, after: string) => boolean) | undefined;
}

/** An instruction or a block's header in the first graph, and the same one in the second. */
export interface Change<Subject> {
  readonly before: Subject;
  readonly after: Subject;
  /** What differs: the names of attributes, `inputs`, `successors`, and `place` when it moved. */
  readonly aspects: readonly string[];
}

/** What changed between two graphs. `unifiedLines` turns it into lines to read. */
export interface GraphDiff {
  readonly before: FlowGraph;
  readonly after: FlowGraph;
  /** No difference was found. The graphs are known to be the same only if `hidden` is empty too. */
  readonly isSame: boolean;
  /** What could not be compared, by kind. */
  readonly hidden: HiddenCounts;
  /** How far apart the two printers are. Unless it is `same`, only what both sides state was compared. */
  readonly distance: Distance;
  readonly details: Details;
  readonly added: readonly Instruction[];
  readonly removed: readonly Instruction[];
  /** Those that moved are among them. */
  readonly changed: readonly Change<Instruction>[];
  readonly addedBlocks: readonly Block[];
  readonly removedBlocks: readonly Block[];
  readonly changedBlocks: readonly Change<Block>[];
  /** Each matched instruction and block of either graph, to its partner in the other. */
  readonly instructionPartners: ReadonlyMap<Instruction, Instruction>;
  readonly blockPartners: ReadonlyMap<Block, Block>;
  /** Each graph's blocks in canonical order. */
  readonly blockOrders: readonly [before: readonly Block[], after: readonly Block[]];
  /** The class ids and record shapes that were paired without their names, such as `class 228` and `class 230`. */
  readonly numbers: readonly (readonly [before: string, after: string])[];
  /** `hidden.constant`, or 0: constants that a dump leaves out, and values cut from a header. */
  readonly unseenOperands: number;
  /** `hidden.object`, or 0: objects that print alike without being known to be equal, as `_ImmutableList len:5`. */
  readonly opaqueOperands: number;
}

/** The same block or instruction in the diff's other graph. */
export function partnerOf(
  node: Block | Instruction,
  diff: GraphDiff | undefined,
): Block | Instruction | undefined {
  return 'body' in node ? diff?.blockPartners.get(node) : diff?.instructionPartners.get(node);
}

/** Whether a change is, or includes, a move to another place. */
export function isMove({ aspects }: Change<Instruction>): boolean {
  return aspects.includes('place');
}

/** Pairs items by their place in canonical order if that shows no difference, as it does for any renumbering. */
function pairIfSame(a: Outline, b: Outline, checker: PairChecker): boolean {
  const defined = a.items.filter((item) => item.role !== 'dangling');
  const other = b.items.filter((item) => item.role !== 'dangling');
  const isSameShape =
    defined.length === other.length &&
    defined.every(({ key, role, index }) => key === other[index]!.key && role === other[index]!.role);
  if (!isSameShape) return false;
  for (const item of defined) {
    item.partner = other[item.index]!;
    item.partner.partner = item;
  }
  if (defined.every((item) => checker.differences(item, item.partner!).length === 0)) return true;
  for (const item of defined.concat(other)) item.partner = undefined;
  return false;
}

function partnersOf<Subject>(
  items: readonly Item[],
  of: (item: Item) => Subject | undefined,
): Map<Subject, Subject> {
  const partners = new Map<Subject, Subject>();
  for (const item of items) {
    const [before, after] = [of(item), item.partner && of(item.partner)];
    if (before !== undefined && after !== undefined) partners.set(before, after).set(after, before);
  }
  return partners;
}

function findChanges(a: Outline, checker: PairChecker): Pick<GraphDiff, 'changed' | 'changedBlocks'> {
  const changed: Change<Instruction>[] = [];
  const changedBlocks: Change<Block>[] = [];
  const moved = findMoved(a);
  for (const item of a.items) {
    const { partner } = item;
    if (partner === undefined || item.role === 'dangling' || partner.role === 'dangling') continue;
    const aspects = checker.differences(item, partner);
    if (moved.has(item)) aspects.push('place');
    if (aspects.length === 0) continue;
    if (item.role === 'block') changedBlocks.push({ before: item.block!, after: partner.block!, aspects });
    else changed.push({ before: item.instruction!, after: partner.instruction!, aspects });
  }
  return { changed, changedBlocks };
}

/**
 * Matches two graphs by structure and data flow. By default moves, environments, types and ranges are not
 * compared. Between formats or major SDK versions, only what both sides state is.
 */
export function diffGraphs(before: FlowGraph, after: FlowGraph, options: DiffOptions = {}): GraphDiff {
  return diffPair(before, after, options);
}

export function diffPair(before: FlowGraph, after: FlowGraph, options: PairOptions): GraphDiff {
  const dialects = [dialectOf(before), dialectOf(after)] as const;
  const distance = options.sameNumbering ? 'same' : distanceBetween(...dialects);
  const criteria = { details: chooseDetails(NO_DETAILS, options), distance };
  const shared = distance === 'same' ? undefined : sharedProperties(before, after, criteria);
  const ignoresTableOrder = hasOrderedTables(before, dialects[0]) !== hasOrderedTables(after, dialects[1]);
  const outlining = { ...criteria, shared, ignoresTableOrder, isOfAnyBuild: !options.sameNumbering };
  const a = outlineOf(before, outlining, dialects[0]);
  const b = outlineOf(after, outlining, dialects[1]);
  const newChecker = (): PairChecker => new PairChecker(distance, options.isOtherClass);
  if (!pairIfSame(a, b, newChecker())) {
    const matcher = new Matcher(a, b, distance, options.sameNumbering ? keepsName : undefined);
    if (options.sameNumbering) pairByName(matcher);
    matcher.run();
  }

  const [gone, fresh] = [a, b].map(({ items }) =>
    items.filter((item) => !item.partner && item.role !== 'dangling' && !mayBeCutFromOther(item)),
  );
  const changes = findChanges(a, newChecker());
  const hidden = findBlindSpots(a, before, after, criteria);
  return {
    before,
    after,
    ...criteria,
    isSame: gone!.length + fresh!.length + changes.changed.length + changes.changedBlocks.length === 0,
    added: fresh!.flatMap((item) => item.instruction ?? []),
    removed: gone!.flatMap((item) => item.instruction ?? []),
    addedBlocks: fresh!.flatMap((item) => item.block ?? []),
    removedBlocks: gone!.flatMap((item) => item.block ?? []),
    ...changes,
    instructionPartners: partnersOf(a.items, (item) => item.instruction),
    blockPartners: partnersOf(a.items, (item) => item.block),
    blockOrders: [a.headers.map((header) => header.block!), b.headers.map((header) => header.block!)],
    numbers: a.items.flatMap((item) =>
      item.partner && haveBareNumbers(item, item.partner)
        ? [[item.numbers!, item.partner.numbers!] as const]
        : [],
    ),
    hidden,
    unseenOperands: hidden.constant ?? 0,
    opaqueOperands: hidden.object ?? 0,
  };
}

/** What a diff could not see of a graph that both sides have, word for word. */
export function blindSpotsOf(graph: FlowGraph): HiddenCounts {
  const criteria = { details: NO_DETAILS, distance: 'same', isOfAnyBuild: true } as const;
  const outline = outlineOf(graph, criteria, dialectOf(graph));
  for (const item of outline.items) item.partner = item;
  return findBlindSpots(outline, graph, graph, criteria);
}
