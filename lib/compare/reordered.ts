/* Which moves within a block only put independent instructions in another order. */
import { cellsRead, cellsWritten } from '../analysis/heap.js';
import { groupBy } from '../common/maps.js';
import { oncePer } from '../common/memoize.js';
import { effectsOf } from '../il/effects.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import type { Change, GraphDiff } from './diff.js';

/** A block with more pairs to try than this keeps its moves on show. */
const MOST_PAIRS = 1_000_000;

interface Footprint {
  /** It may leave the function, or its place counts for another reason. */
  readonly isBarrier: boolean;
  /** It is right only while a check or a call before it has run. */
  readonly mayBeGuarded: boolean;
  readonly reads: readonly string[];
  readonly writes: readonly string[];
}

function footprintOf(instruction: Instruction, graph: FlowGraph): Footprint {
  const effects = effectsOf(instruction, graph);
  const { classes } = instruction.opcode;
  const writes = cellsWritten(instruction, effects);
  // The optimizer never moves a store, but all that one depends on is its place in the heap.
  const isPlainStore = classes.has('store') && effects === instruction.opcode.effects;
  const isBarrier =
    effects.throws || effects.deoptimizes || (!isPlainStore && (effects.pinned || effects.kept));
  const reads = isBarrier ? [] : cellsRead(instruction);
  const mayBeGuarded = reads.length + writes.length > 0 || classes.has('load') || classes.has('class-id');
  return { isBarrier, mayBeGuarded, reads, writes };
}

function dependenceTest(graph: FlowGraph): (a: Instruction, b: Instruction) => boolean {
  const footprint = oncePer((instruction: Instruction) => footprintOf(instruction, graph));
  const binds = (one: Instruction, other: Instruction): boolean => {
    const [own, its] = [footprint(one), footprint(other)];
    if (other.inputs.some(({ value }) => value === one.result)) return true;
    if (!own.isBarrier)
      return own.writes.some((cell) => its.reads.includes(cell) || its.writes.includes(cell));
    // A check vouches for its inputs, so even arithmetic on one of them may rest on it.
    const sharesInput = one.inputs.some((use) => other.inputs.some(({ value }) => value === use.value));
    return its.isBarrier || its.mayBeGuarded || sharesInput;
  };
  return (a, b) => binds(a, b) || binds(b, a);
}

/** The changes that are only a move within a block, past nothing that the instruction depends on or that depends on it. */
export function findReordered(diff: GraphDiff): Change<Instruction>[] {
  const { instructionPartners: partners, blockPartners } = diff;
  const moves = diff.changed.filter(
    ({ before, after, aspects }) =>
      aspects.join() === 'place' && blockPartners.get(before.block!) === after.block,
  );
  const areDependent = dependenceTest(diff.before);
  return [...groupBy(moves, ({ before }) => before.block!)].flatMap(([block, changes]) => {
    if (changes.length * block.body.length > MOST_PAIRS) return [];
    return changes.filter(({ before, after }) =>
      block.body.every((other) => {
        const partner = partners.get(other);
        if (partner === undefined || partner.block !== after.block) return true;
        return other.index < before.index === partner.index < after.index || !areDependent(before, other);
      }),
    );
  });
}
