import { expect } from 'chai';
import fc from 'fast-check';
import { computeDominators } from '../../lib/analysis/dominators.js';
import { computeOrder } from '../../lib/analysis/order.js';
import { textGraph } from '../support/text.js';
import { anyGraph, graphOfEdges, reach } from './shapes.js';

const names = (blocks) => blocks.map((block) => block.name).join(' ');

describe('block order', () => {
  it('puts a true branch before the false one, and dead blocks last', () => {
    const order = computeOrder(graphOfEdges([[2], [5], [4, 3], [5], [5], []]));
    expect(names(order.reversePostorder)).to.equal('B0 B2 B4 B3 B5 B1');
    expect(names(order.preorder.filter((block) => !order.isReachable(block)))).to.equal('B1');
  });

  it('starts a fragment at blocks without predecessors, then at any that is left', () => {
    const order = computeOrder(graphOfEdges([[], [2], [1], [9], [3]], true));
    expect(names(order.roots)).to.equal('B4 B1');
  });
});

describe('dominators', () => {
  it('match their definition on random graphs and fragments', () => {
    const property = fc.property(anyGraph, (graph) => {
      const tree = computeDominators(graph);
      const entries = graph.entry.isDefined ? [graph.entry] : [];
      const live = reach(entries, () => true);
      const deadRoots = tree.order.roots.filter((root) => !live.has(root));
      for (const above of graph.blocks) {
        const liveWithout = reach(entries, (block) => block !== above);
        const deadWithout = reach(deadRoots, (block) => block !== above);
        const expected = graph.blocks.filter(
          (block) => !(live.has(block) ? liveWithout : deadWithout).has(block),
        );
        expect(names(graph.blocks.filter((block) => tree.dominates(above, block)))).to.equal(names(expected));
        for (const child of tree.children(above)) expect(tree.immediateDominator(child)).to.equal(above);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1500 });
  });

  it('order two instructions strictly, within a block and across blocks', () => {
    const graph = textGraph('B1[target]\nv1 <- LoadThread()\ngoto: B2\nB2[join]\nDartReturn(v1)');
    const tree = computeDominators(graph);
    const all = graph.blocks.flatMap((block) => block.body);
    expect(
      all.map((first) => all.map((second) => Number(tree.precedes(first, second))).join('')),
    ).to.deep.equal(['011', '001', '000']);
  });

  it('gives the join of two roots no dominator', () => {
    const graph = graphOfEdges([[], [3], [3], [4], []], true);
    const tree = computeDominators(graph);
    const parents = graph.blocks.map((block) => tree.immediateDominator(block)?.name);
    expect(parents).to.deep.equal([undefined, undefined, undefined, 'B3']);
  });
});
