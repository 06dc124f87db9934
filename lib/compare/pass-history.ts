import { increment } from '../common/maps.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { type Change, diffGraphs, type GraphDiff, isMove } from './diff.js';

/** What one pass did to the instructions that a filter accepts. */
export interface PassStep {
  /** The later graph's pass, as the dump spells it. */
  readonly pass: string;
  /** The whole difference from the graph before, whatever the filter. */
  readonly diff: GraphDiff;
  readonly added: readonly Instruction[];
  readonly removed: readonly Instruction[];
  readonly moved: readonly Change<Instruction>[];
  /** Those that stayed where they were, with other attributes, inputs or successors. */
  readonly changed: readonly Change<Instruction>[];
}

/** Says which instructions a history is about. */
export type InstructionFilter = (instruction: Instruction) => boolean;

/** Compares a graph with the one printed before it in its compilation. */
export function passStep(
  before: FlowGraph,
  after: FlowGraph,
  filter: InstructionFilter = () => true,
): PassStep {
  const diff = diffGraphs(before, after, { sameNumbering: true });
  const changes = diff.changed.filter((change) => filter(change.before) || filter(change.after));
  return {
    pass: after.pass ?? '',
    diff,
    added: diff.added.filter(filter),
    removed: diff.removed.filter(filter),
    moved: changes.filter(isMove),
    changed: changes.filter((change) => !isMove(change)),
  };
}

/** Whether the pass did nothing to the instructions in question. */
export function isQuiet({ added, removed, moved, changed }: PassStep): boolean {
  return added.length + removed.length + moved.length + changed.length === 0;
}

/** The passes that did something, given one compilation's graphs in order. */
export function passHistory(graphs: readonly FlowGraph[], filter?: InstructionFilter): PassStep[] {
  return graphs
    .slice(1)
    .map((graph, place) => passStep(graphs[place]!, graph, filter))
    .filter((step) => !isQuiet(step));
}

/** How many there are of each opcode, in alphabetical order. */
export function countByOpcode(instructions: readonly Instruction[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const name of instructions.map(({ opcode }) => opcode.name).sort()) increment(counts, name);
  return counts;
}
