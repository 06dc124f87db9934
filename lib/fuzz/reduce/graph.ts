import { cloneGraph } from '../../il/clone.js';
import type { FlowGraph } from '../../il/graph.js';
import { removeChunks, type ReductionTest } from './chunks.js';
import { EDIT_PASSES } from './edits.js';
import { GraphEditor } from './editor.js';

/**
 * Shrinks a graph by blocks, edges, instructions, operands and attributes until no edit passes the test. The
 * test must refuse a graph that it has seen, since replacing one constant by another could otherwise loop forever.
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
          const editor = new GraphEditor(cloneGraph(best));
          for (const edit of pass(editor.graph).slice(from, to)) edit(editor);
          editor.finish();
          if (!(await test(editor.graph))) return false;
          best = editor.graph;
          editCount = pass(best).length;
          return true;
        },
      );
    }
  }
  return best;
}
