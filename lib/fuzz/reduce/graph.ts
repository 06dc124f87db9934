import { cloneGraph } from '../../il/clone.js';
import type { FlowGraph } from '../../il/graph.js';
import { removeChunks, type ReductionTest } from './chunks.js';
import { EDIT_PASSES } from './edits.js';
import { Surgery } from './surgery.js';

/**
 * Shrinks a graph by blocks, edges, instructions, operands and attributes until no edit passes the test. The
 * test must refuse a graph that it has seen, since putting a constant in another's place may go round in a circle.
 */
export async function shrinkGraph(graph: FlowGraph, test: ReductionTest<FlowGraph>): Promise<FlowGraph> {
  let best = graph;
  for (let before: FlowGraph | undefined; best !== before; ) {
    before = best;
    for (const pass of EDIT_PASSES) {
      let editCount = pass(best).length;
      await removeChunks(
        () => editCount,
        async (from, to) => {
          const surgery = new Surgery(cloneGraph(best));
          for (const edit of pass(surgery.graph).slice(from, to)) edit(surgery);
          surgery.finish();
          if (!(await test(surgery.graph))) return false;
          best = surgery.graph;
          editCount = pass(best).length;
          return true;
        },
      );
    }
  }
  return best;
}
