import fc from 'fast-check';
import { GraphBuilder } from '../../lib/il/builder.js';

/** A graph of empty blocks, where `edges[n]` lists the successors of Bn. A fragment lacks B0. */
export function graphOfEdges(edges: number[][], isFragment = false) {
  const builder = new GraphBuilder();
  edges.forEach((successors, id) => {
    if (id === 0 && isFragment) return;
    const block = builder.defineBlock(id, id === 0 ? 'graph' : 'join', -1);
    block.entrySuccessors = successors.map((successor) => builder.block(successor));
  });
  return builder.finish();
}

/** Any shape: irreducible, with dead blocks, repeated edges, and edges to one undefined block. */
export const anyGraph = fc
  .integer({ min: 1, max: 24 })
  .chain((size) =>
    fc.tuple(
      fc.array(fc.array(fc.integer({ min: 1, max: size }), { maxLength: 3 }), {
        minLength: size,
        maxLength: size,
      }),
      fc.boolean(),
    ),
  )
  .map(([edges, isFragment]) => graphOfEdges(edges, isFragment));

/** The defined blocks that can be reached from `starts` through blocks that `allows` accepts. */
export function reach(starts, allows) {
  const seen = new Set(starts.filter(allows));
  for (const block of seen) {
    for (const next of block.entrySuccessors) if (next.isDefined && allows(next)) seen.add(next);
  }
  return seen;
}
