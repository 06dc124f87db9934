import { expect } from 'chai';
import type { FlowGraph } from '../../lib/il/graph.js';
import { readGraphs } from '../../lib/dump/read.js';
import { generateGraph } from '../../lib/fuzz/generate/graph.js';
import { type Diagram, textOf } from '../../lib/render/diagram.js';
import { drawDiagram } from '../../lib/render/drawing.js';
import { wrapRow } from '../../lib/render/lines.js';
import { diagramOf, type PictureOptions, VIEWS } from '../../lib/render/write.js';
import { corpusBytes, corpusFiles, corpusGraph, corpusGraphs } from '../support/corpus.js';
import { layoutFaults } from './layout-faults.js';
import { irreducibleGraph } from './samples.js';

const tour = (name: string) => corpusGraph('dumps/dart-3.12.1/aot.txt', { function: name });

function expectSound(graphs: readonly FlowGraph[], options?: PictureOptions) {
  expect(graphs.length).to.be.above(0);
  for (const graph of graphs) {
    const { diagram, layout } = drawDiagram(diagramOf(graph, options));
    expect(layoutFaults(diagram, layout), diagram.title).to.deep.equal([]);
  }
}

/** `B1>B2 true`, or `v1>v2` for data flow. */
function edgesOf({ nodes, edges }: Diagram): string[] {
  const name = (node: number) => {
    const { spans } = nodes[node]!.title;
    return (spans.find(({ style }) => style === 'definition') ?? spans[0]!).text;
  };
  return edges.map(({ from, to, kind }) => `${name(from)}>${name(to)}${kind === 'plain' ? '' : ` ${kind}`}`);
}

const rowsOf = ({ nodes }: Diagram) => nodes.flatMap(({ rows }) => rows.map(({ spans }) => textOf(spans)));

describe('the drawings of real graphs', () => {
  it('have no overlap and no edge through a block, over a whole program', () => {
    const graphs = corpusGraphs('dumps/dart-3.12.1/whole.txt.gz');
    expect(graphs).to.have.length(1597);
    expectSound(graphs);
  });

  it('are sound for jump tables, regular expressions, OSR and both kinds of catch', () => {
    for (const file of ['aot-3.12.1', 'jit-2.17.6', 'jit-regexp-2.17.6']) {
      expectSound(corpusGraphs(`dumps/corners/${file}.txt.gz`));
    }
  });

  for (const view of VIEWS) {
    it(`are sound as ${view} for fragments, faults, stack code and generated graphs`, () => {
      const files = [
        ...corpusFiles('faults'),
        ...corpusFiles('pastes'),
        'dumps/dart-3.12.1/jit-unoptimized.txt',
      ];
      const graphs = files.flatMap((file) => readGraphs(corpusBytes(file)).graphs);
      const generated = Array.from({ length: 30 }, (_, seed) => generateGraph(seed));
      expectSound([...graphs, ...generated], { view, show: ['environments'] });
    });
  }
});

describe('the control-flow view', () => {
  it('frames nested loops, and tells true from false', () => {
    const diagram = diagramOf(tour('tourNestedLoops'));
    expect(diagram.groups).to.deep.equal([
      { label: 'loop B14, depth 1', parent: undefined },
      { label: 'loop B13, depth 2', parent: 0 },
    ]);
    expect(edgesOf(diagram)).to.include.members(['B14>B3 true', 'B14>B4 false']);
    expect(edgesOf({ ...diagram, edges: diagram.edges.filter(({ isBack }) => isBack) })).to.have.members([
      'B8>B13',
      'B11>B14',
    ]);
  });

  it('makes the edges to catch blocks exceptional, in both designs', () => {
    const exceptional = (graph: FlowGraph) =>
      edgesOf(diagramOf(graph)).filter((edge) => edge.endsWith('exceptional'));
    expect(exceptional(tour('tourTryCatch'))).to.have.members(
      ['B3>B19', 'B6>B15', 'B9>B12'].map((edge) => `${edge} exceptional`),
    );
    const old = exceptional(corpusGraph('dumps/dart-2.17.6/aot.txt', { function: 'tourTryCatch' }));
    expect(old.map((edge) => edge.split('>')[0])).to.deep.equal(['B0', 'B0', 'B0']);
  });

  it('frames an irreducible loop and says so', () => {
    expect(diagramOf(irreducibleGraph()).groups[0]!.label).to.match(/^irreducible loop/);
    expectSound([irreducibleGraph()]);
  });

  it('does not guess which of two jump tables owns a target, and keeps the cases in their loop', () => {
    const graph = corpusGraph('dumps/corners/aot-3.12.1.txt.gz', { function: 'cornerTwoJumpTables' });
    const { nodes, edges } = diagramOf(graph);
    const hub = nodes.findIndex(({ isMissing }) => isMissing);
    const cases = edges.filter(({ from }) => from === hub);
    expect(edges.filter(({ to }) => to === hub)).to.have.length(2);
    expect(cases.map(({ to, kind }) => [kind, nodes[to]!.group])).to.deep.equal(Array(32).fill(['weak', 0]));
  });

  it('draws the blocks that a fragment names and lacks', () => {
    const { nodes, title } = diagramOf(corpusGraph('pastes/incomplete-loop-only.txt'));
    expect(title).to.contain('incomplete');
    expect(nodes.filter(({ isMissing }) => isMissing).map((node) => textOf(node.title.spans))).to.include(
      'B1 is not in the input',
    );
  });

  it('shows only the details that are asked for', () => {
    const graph = corpusGraphs('dumps/dart-3.12.1/jit.txt', { function: 'tourTryCatch' })[0]!;
    const signs = {
      moves: /ParallelMove/,
      environments: /env=/,
      ranges: / \[-?\d+, \d+\]/,
      constants: /v\d+ #/,
    };
    for (const detail of Object.keys(signs) as (keyof typeof signs)[]) {
      const text = rowsOf(diagramOf(graph, { show: [detail] })).join('\n');
      expect(Object.entries(signs).flatMap(([name, sign]) => (sign.test(text) ? name : []))).to.deep.equal([
        detail,
      ]);
    }
  });
});

describe('the other views', () => {
  it('draw the dominator tree', () => {
    expect(edgesOf(diagramOf(tour('tourLoop'), { view: 'dominators' }))).to.have.members([
      'B0>B1',
      'B1>B5',
      'B5>B3',
      'B5>B4',
    ]);
  });

  it('draw an edge from each definition to each use', () => {
    const graph = tour('tourNestedLoops');
    const diagram = diagramOf(graph, { view: 'dataflow' });
    expect(edgesOf(diagram)).to.include.members(['v2>v19', 'v20>v22', 'v21>v22', 'v6>v13', 'v13>v6']);
    expect(edgesOf(diagram)).to.not.include('v42>v19');
    expect(edgesOf(diagramOf(graph, { view: 'dataflow', show: [] }))).to.include('v42>v19');
  });
});

describe('wrapRow', () => {
  it('keeps all of a long row, within the width', () => {
    const text = `${'word, '.repeat(50)}${'x'.repeat(500)}${'😀'.repeat(99)}${')'.repeat(300)}`;
    const lines = wrapRow({ spans: [{ text, style: 'plain' }] }, 96).map(textOf);
    expect(lines.map((line) => line.trimStart()).join('')).to.equal(text);
    expect(Math.max(...lines.map((line) => line.length))).to.be.at.most(99);
  });
});
