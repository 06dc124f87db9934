/*
 * What a change did to each loop. Totals over a function mislead: a loop that is split in four has four copies of each
 * cost, though no turn does more. So every new loop is set against the old one that it came from.
 */
import type { Loop, LoopForest } from '../analysis/loops.js';
import { increment } from '../common/maps.js';
import { detached } from '../common/memoize.js';
import { type Block, successorsOf } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { chainOf, hasWholeChain, type Origin } from '../il/origin.js';
import { COST_CLASSES, type CostClass, Costs } from '../query/costs.js';
import { describePlaces, usersPlace } from '../vm/describe-origin.js';

/** What one loop holds, without the loops inside it. */
export interface LoopContents {
  /** `md5.dart:92`, or the name of its header. */
  readonly place: string;
  /** 1 for an outermost loop. */
  readonly depth: number;
  /** The instructions on the shortest and on the longest way round. */
  readonly turn: readonly [least: number, most: number];
  /** How many instructions of each cost class it has, how many branches, and how many that may be a cost. */
  readonly counts: Readonly<Partial<Record<CostClass | 'branch' | 'cannot tell', number>>>;
}

/** A loop that is gone, one that is new, or one that became another. Several may come from one. */
export interface LoopChange {
  readonly before?: LoopContents | undefined;
  readonly after?: LoopContents | undefined;
}

/** Two loops are not taken for one unless the opcodes that they share make up this much of a turn. */
const LEAST_LIKENESS = 0.7;
/** Past this many pairings, only the loops that the diff paired are compared. */
const MOST_PAIRINGS = 10_000;

interface Surveyed {
  readonly header: Block;
  readonly contents: LoopContents;
  readonly opcodes: Map<string, number>;
}

/** Moves and jumps are the register allocator's and the layout's business. */
function doesWork({ opcode }: Instruction): boolean {
  return !opcode.classes.has('move') && !opcode.classes.has('constant') && opcode.successorCount !== 1;
}

type Span = LoopContents['turn'];

function widen<Key>(spans: Map<Key, Span>, key: Key, [least, most]: Span): void {
  const known = spans.get(key) ?? [least, most];
  spans.set(key, [Math.min(known[0], least), Math.max(known[1], most)]);
}

/** The shortest and the longest way round each loop. It passes through an inner loop at no cost. */
function lengthsOfTurns(forest: LoopForest): Map<Loop, Span> {
  const turns = new Map<Loop, Span>();
  // How far a block is from its own loop's header, and a loop from that of the loop around it.
  const distances = new Map<Block | Loop, Span>();
  for (const block of forest.order.reversePostorder) {
    const [least, most] = distances.get(block) ?? [0, 0];
    const own = block.body.filter(doesWork).length;
    for (const next of successorsOf(block)) {
      let [loop, inner] = [forest.loopOf(block), forest.loopOf(next)];
      let distance: Span = [least + own, most + own];
      for (; loop !== undefined && !loop.encloses(inner); loop = loop.parent)
        distance = distances.get(loop) ?? [0, 0];
      if (loop === undefined) continue;
      while (inner !== loop && inner!.parent !== loop) inner = inner!.parent;
      if (next === loop.header) widen(turns, loop, distance);
      else widen(distances, inner === loop ? next : inner!, distance);
    }
  }
  return turns;
}

/** The loop is written in the function of its least inlined instruction, and the first of those is its test. */
function placeOf({ header, ownBlocks }: Loop): string {
  let [outermost, least]: [Origin | undefined, number] = [undefined, Infinity];
  for (const { origin } of ownBlocks.flatMap(({ body }) => body)) {
    const depth = origin?.line !== undefined && hasWholeChain(origin) ? chainOf(origin).length : Infinity;
    if (depth < least) [outermost, least] = [origin, depth];
  }
  const place = usersPlace(outermost);
  return place === undefined ? header.name : detached(describePlaces([place])[0]!);
}

function surveyLoops(graph: FlowGraph | undefined): Surveyed[] {
  if (graph === undefined) return [];
  const costs = new Costs(graph);
  const turns = lengthsOfTurns(costs.loops);
  return costs.loops.loops.map((loop) => {
    const work = loop.ownBlocks.flatMap(({ body }) => body.filter(doesWork));
    const [counts, opcodes] = [new Map<string, number>(), new Map<string, number>()];
    for (const instruction of work) {
      const { classes, isInDoubt } = costs.inLoop(instruction);
      for (const name of classes) increment(counts, name);
      if (isInDoubt) increment(counts, 'cannot tell');
      if (instruction.opcode.isControl) increment(counts, 'branch');
      increment(opcodes, instruction.opcode.name);
    }
    const names = [...COST_CLASSES, 'branch', 'cannot tell'].filter((name) => counts.has(name));
    const contents: LoopContents = {
      place: placeOf(loop),
      depth: loop.depth,
      turn: turns.get(loop) ?? [work.length, work.length],
      counts: Object.fromEntries(names.map((name) => [name, counts.get(name)!])),
    };
    return { header: loop.header, contents, opcodes };
  });
}

function likeness(a: Surveyed, b: Surveyed): number {
  let shared = 0;
  for (const [name, count] of a.opcodes) shared += Math.min(count, b.opcodes.get(name) ?? 0);
  return shared / Math.max(1, a.contents.turn[0], b.contents.turn[0]);
}

/** The loops whose costs or length differ. `partners` are the blocks that the diff of the two graphs paired. */
export function compareLoops(
  before: FlowGraph | undefined,
  after: FlowGraph | undefined,
  partners?: ReadonlyMap<Block, Block>,
): LoopChange[] {
  const [olds, news] = [surveyLoops(before), surveyLoops(after)];
  const byHeader = new Map<Block | undefined, Surveyed>(olds.map((loop) => [loop.header, loop]));
  const sources = new Map(news.map((loop) => [loop, byHeader.get(partners?.get(loop.header))]));
  const paired = new Set(sources.values());
  const said = ({ contents: { turn, counts, depth } }: Surveyed): string =>
    JSON.stringify([turn, counts, depth]);
  // A loop that stays as it was has not been split, so a new one that looks like it is new work.
  const kept = new Set(
    [...sources].flatMap(([loop, source]) =>
      source !== undefined && said(source) === said(loop) ? source : [],
    ),
  );
  const candidates = olds.length * news.length > MOST_PAIRINGS ? [] : olds.filter((loop) => !kept.has(loop));
  for (const loop of news) {
    if (sources.get(loop) !== undefined) continue;
    const [best] = candidates
      .filter((old) => old.contents.depth === loop.contents.depth && likeness(old, loop) >= LEAST_LIKENESS)
      .sort((a, b) => Number(paired.has(a)) - Number(paired.has(b)) || likeness(b, loop) - likeness(a, loop));
    sources.set(loop, best);
    paired.add(best);
  }
  const uses = new Map<Surveyed | undefined, number>();
  for (const source of sources.values()) increment(uses, source);
  return [
    ...olds.filter((loop) => !paired.has(loop)).map(({ contents }) => ({ before: contents })),
    ...[...sources]
      .filter(
        ([loop, source]) => source === undefined || said(source) !== said(loop) || uses.get(source)! > 1,
      )
      .map(([loop, source]) => ({ before: source?.contents, after: loop.contents })),
  ];
}
