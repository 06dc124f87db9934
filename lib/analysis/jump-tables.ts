import { computeLoops, type LoopForest } from './loops.js';
import { computeOrder } from './order.js';
import { type Block, successorsOf, terminatorOf } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';

/** The VM starts each loop of the source with a check for interrupts. */
function startsSourceLoop(block: Block): boolean {
  return block.body.some(({ attributes }) => (attributes.loop_depth ?? 0) > 0);
}

/** The blocks that lead to `jump` without going round a loop. None of them can be its target. */
function blocksAhead(jump: Block): Set<Block> {
  const ahead = new Set([jump]);
  for (const block of ahead) {
    if (!startsSourceLoop(block)) for (const predecessor of block.predecessors) ahead.add(predecessor);
  }
  return ahead;
}

/** The blocks that end in a jump table whose targets are not known, and the targets that no edge leads to. */
export function unlistedJumps(graph: FlowGraph): { jumps: Block[]; unowned: Block[] } {
  const jumps = graph.blocks.filter((block) => {
    const jump = terminatorOf(block);
    return jump?.opcode.successorCount === 'any' && jump.successors.length === 0;
  });
  const unowned = graph.blocks.filter((block) => block.kind === 'target' && block.predecessors.length === 0);
  return { jumps, unowned };
}

/**
 * A graph's loops, those through jump tables included. With several tables the text dump does not say which
 * owns which target. To leave the edges out would hide a `switch` in a loop from every guard, so each table
 * is given all the targets that can be its own.
 */
export function loopsOf(graph: FlowGraph): LoopForest {
  const { jumps, unowned } = unlistedJumps(graph);
  const targets = new Map(
    jumps.map((jump) => {
      const ahead = blocksAhead(jump);
      return [jump, unowned.filter((target) => !ahead.has(target))];
    }),
  );
  return computeLoops(
    graph,
    computeOrder(graph, (block) => targets.get(block) ?? successorsOf(block)),
  );
}
