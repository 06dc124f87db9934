import { expect } from 'chai';
import fc from 'fast-check';
import { computeLoops } from '../../lib/analysis/loops.js';
import { anyGraph, graphOfEdges, reach } from './shapes.js';

const ids = (blocks) => [...blocks].map((block) => block.id).sort((a, b) => a - b);

/** The definition: loops are the cyclic components, and inner loops those that remain without the header. */
function expectLoops(forest, loops, region) {
  const inside = (block) => region.has(block);
  const after = (block) => reach(block.entrySuccessors, inside);
  const cyclic = [...region].filter((block) => after(block).has(block));
  expect(ids(loops.flatMap((loop) => forest.blocksOf(loop)))).to.deep.equal(ids(cyclic));
  for (const loop of loops) {
    const members = [...after(loop.header)].filter((block) => after(block).has(loop.header));
    expect(ids(forest.blocksOf(loop))).to.deep.equal(ids(members));
    expect(ids([...region].filter((block) => forest.contains(loop, block)))).to.deep.equal(ids(members));
    const body = members.filter((block) => block !== loop.header);
    const { order } = forest;
    const root = order.roots.find((start) =>
      order.isAncestor(order.numberOf(start), order.numberOf(loop.header)),
    );
    const isOutside = (block) =>
      !members.includes(block) && order.isAncestor(order.numberOf(root), order.numberOf(block));
    expect(loop.isIrreducible).to.equal(body.some((block) => block.predecessors.some(isOutside)));
    expectLoops(forest, loop.children, new Set(body));
  }
}

describe('the loop forest', () => {
  it('matches its definition on random graphs and fragments', () => {
    const property = fc.property(anyGraph, (graph) => {
      const forest = computeLoops(graph);
      expectLoops(forest, forest.outermost, new Set(graph.blocks));
    });
    fc.assert(property, { seed: 2, numRuns: 1500 });
  });

  it('leaves exits and throw paths out, and counts depth', () => {
    const graph = graphOfEdges([[1], [2, 6], [3, 4], [2, 5], [1], [], []]);
    const forest = computeLoops(graph);
    expect(graph.blocks.map((block) => forest.depthOf(block))).to.deep.equal([0, 1, 2, 2, 1, 0, 0]);
    expect(forest.isBackEdge(graph.blocks[4], graph.blocks[1])).to.equal(true);
    expect(forest.isBackEdge(graph.blocks[1], graph.blocks[2])).to.equal(false);
  });

  it('takes a nest of 50,000 loops that are all entered in the middle', () => {
    const depth = 50_000;
    const edges = Array.from({ length: 2 * depth + 1 }, (_, id) =>
      id <= depth ? [id + 1] : [2 * depth + 1 - id, id + 1],
    );
    edges[0] = [depth, 1];
    const forest = computeLoops(graphOfEdges(edges));
    expect(forest.loops.at(-1).depth).to.equal(depth);
    expect(forest.loops.filter((loop) => loop.isIrreducible)).to.have.length(depth - 1);
  });
});
