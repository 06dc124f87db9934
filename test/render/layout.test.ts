import { expect } from 'chai';
import fc from 'fast-check';
import { computeLayout, type LayoutEdge, type LayoutInput } from '../../lib/render/layout/layout.js';
import { layoutFaults } from './layout-faults.js';

const box = { width: 100, height: 40 };

/** `0>1 1>2` as a graph of equal boxes; each edge has a port of its own. */
function graphOf(edgeList: string, groupOf: Record<number, number> = {}): LayoutInput {
  const edges = edgeList.split(' ').map((edge): LayoutEdge => {
    const [from, to] = edge.split('>').map(Number) as [number, number];
    return { from, to, port: edge };
  });
  const count = Math.max(...edges.flatMap(({ from, to }) => [from, to])) + 1;
  const nodes = Array.from({ length: count }, (_, node) => ({ ...box, group: groupOf[node] }));
  return { nodes, edges, groups: [...new Set(Object.values(groupOf))].map(() => ({})) };
}

const anyInput = fc.integer({ min: 1, max: 14 }).chain((count) => {
  const node = fc.nat(count - 1);
  return fc
    .record({
      sizes: fc.array(
        fc.record({ width: fc.constantFrom(72, 100, 131, 400), height: fc.integer({ min: 22, max: 200 }) }),
        { minLength: count, maxLength: count },
      ),
      memberships: fc.array(fc.nat(5), { minLength: count, maxLength: count }),
      parents: fc.array(fc.nat(3), { maxLength: Math.min(4, count) }),
      edges: fc.array(
        fc.record({ from: node, to: node, port: fc.constantFrom('a', 'b', 'c'), isAside: fc.boolean() }),
        { maxLength: 30, size: 'max' },
      ),
      bundle: fc.constantFrom('source' as const, 'target' as const),
    })
    .map(({ sizes, memberships, parents, edges, bundle }): LayoutInput => {
      const groups = parents.map((parent, index) => ({ parent: parent < index ? parent : undefined }));
      const nodes = sizes.map((size, index) => {
        const group = index < groups.length ? index : memberships[index]!;
        return { ...size, group: group < groups.length ? group : undefined };
      });
      return { nodes, edges, groups, bundle };
    });
});

describe('computeLayout', () => {
  it('keeps its promises on any graph with any groups', () => {
    fc.assert(
      fc.property(anyInput, (input) => {
        expect(layoutFaults(input, computeLayout(input))).to.deep.equal([]);
      }),
      { seed: 6, numRuns: 1500 },
    );
  });

  it('is checked by an oracle that sees faults', () => {
    const input = graphOf('0>1 1>2 0>2');
    const layout = computeLayout(input);
    const [first, second, third] = layout.nodes;
    const moved = { ...layout, nodes: [first!, { ...second!, y: first!.y + 30 }, third!] };
    expect(layoutFaults(input, moved)).to.include.members(['nodes 0 and 1 overlap', 'edge 0 crosses node 1']);
  });

  it('lays out nothing', () => {
    expect(computeLayout({ nodes: [], edges: [] }).nodes).to.deep.equal([]);
  });

  it('draws a chain as a straight line', () => {
    const { nodes, edges } = computeLayout(graphOf('0>1 1>2'));
    expect(new Set(nodes.map(({ x }) => x)).size).to.equal(1);
    expect(edges.map(({ points }) => points.length)).to.deep.equal([2, 2]);
  });

  it("puts a loop's exit below its whole body, and its back edge on its left", () => {
    const { nodes, edges, groups } = computeLayout(graphOf('0>1 1>4 1>2 2>3 3>1', { 1: 0, 2: 0, 3: 0 }));
    expect(nodes[4]!.y).to.be.above(groups[0]!.y + groups[0]!.height);
    expect(edges.map(({ isBack }) => isBack)).to.deep.equal([false, false, false, false, true]);
    expect(Math.min(...edges[4]!.points.map(({ x }) => x))).to.be.within(groups[0]!.x + 1, nodes[1]!.x - 1);
  });

  it('keeps a chain of tests two columns wide', () => {
    const tests = Array.from({ length: 20 }, (_, test) => test * 2 + 1);
    const edges = tests.map((test) => `${test}>${test + 1} ${test + 1}>0 ${test}>${test + 2}`);
    expect(computeLayout(graphOf(`${edges.join(' ')} 41>0`)).width).to.be.below(3 * box.width);
  });

  it('lists the cases of a wide switch in a few columns', () => {
    const cases = Array.from({ length: 40 }, (_, index) => index + 2);
    const wide = graphOf(cases.map((target) => `0>${target} ${target}>1`).join(' '));
    const input = { ...wide, edges: wide.edges.map(({ from, to }) => ({ from, to })) };
    const layout = computeLayout(input);
    expect(layoutFaults(input, layout)).to.deep.equal([]);
    expect(layout.width).to.be.below(5 * box.width);
  });

  it('moves nothing sideways, and nothing above it, when a block is put into a chain', () => {
    const before = computeLayout(graphOf('0>1 0>2 1>3 2>3 3>4 4>5 4>6 5>7 6>7')).nodes;
    const after = computeLayout(graphOf('0>1 0>2 1>3 2>3 3>8 8>4 4>5 4>6 5>7 6>7')).nodes;
    expect(after.slice(0, 4)).to.deep.equal(before.slice(0, 4));
    expect(after.slice(0, 8).map(({ x }) => x)).to.deep.equal(before.map(({ x }) => x));
  });

  it('nests the long edges of 200 nested tests without a fault', () => {
    const edges = Array.from(
      { length: 200 },
      (_, at) => `${at}>${at + 1} ${at}>${400 - at} ${at + 200}>${at + 201}`,
    );
    const input = graphOf(edges.join(' '));
    expect(layoutFaults(input, computeLayout(input))).to.deep.equal([]);
  });

  it('takes a chain of 100,000 nodes, and groups nested 10,000 deep', () => {
    const chain = (length: number) =>
      Array.from({ length: length - 1 }, (_, from) => ({ from, to: from + 1 }));
    const long = computeLayout({ nodes: Array.from({ length: 100_000 }, () => box), edges: chain(100_000) });
    expect(long.nodes.at(-1)!.y).to.be.above(99_999 * box.height);
    const deep = computeLayout({
      nodes: Array.from({ length: 10_000 }, (_, group) => ({ ...box, group })),
      groups: Array.from({ length: 10_000 }, (_, group) => ({ parent: group > 0 ? group - 1 : undefined })),
      edges: chain(10_000),
    });
    expect(deep.groups[0]!.width).to.be.above(deep.groups.at(-1)!.width + 10_000);
  });
});
