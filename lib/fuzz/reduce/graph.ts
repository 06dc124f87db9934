import { cloneGraph } from '../../il/clone.js';
import type { FlowGraph } from '../../il/graph.js';
import { type Items, type ReductionTest, removeChunks } from './chunks.js';
import { EDIT_PASSES, type EditPass } from './edits.js';
import { GraphEditor } from './editor.js';

/**
 * Shrinks a graph by blocks, edges, instructions, operands and attributes until no edit passes the test. The
 * test must refuse a graph that it has seen, since replacing one constant by another could otherwise loop forever.
 */
export async function shrinkGraph(graph: FlowGraph, test: ReductionTest<FlowGraph>): Promise<FlowGraph> {
  let best = graph;
  for (let before: FlowGraph | undefined; best !== before; ) {
    before = best;
    for (const pass of EDIT_PASSES) best = await removeChunks(best, (each) => editsOf(each, pass), test);
  }
  return best;
}

function editsOf(graph: FlowGraph, pass: EditPass): Items<FlowGraph> {
  return {
    count: pass(graph).length,
    without(from, to) {
      const editor = new GraphEditor(cloneGraph(graph));
      for (const edit of pass(editor.graph).slice(from, to)) edit(editor);
      editor.finish();
      return editor.graph;
    },
  };
}
