/* Times our layout against Graphviz's (as `@viz-js/viz`) on the same boxes and edges: `npm run bench -- layout`. */
import { instance } from '@viz-js/viz';
import { generateGraph } from '../lib/fuzz/generate/graph.js';
import type { FlowGraph } from '../lib/il/graph.js';
import { layoutInputOf, measureNodes } from '../lib/render/drawing.js';
import { computeLayout, type LayoutEdge, type LayoutInput } from '../lib/render/layout/layout.js';
import { diagramOf, writeSvg } from '../lib/render/write.js';
import { bestOf } from './timed.js';

const POINTS_PER_INCH = 72;
const RUNS = 3;

const time = (work: () => unknown): number => bestOf(RUNS, work) * 1000;

/** The generator's first graph of about this size. */
function graphOfSize(blocks: number): FlowGraph {
  for (let seed = 1; ; seed++) {
    const graph = generateGraph(seed, { blocks: blocks * 1.25, style: 'printed' });
    if (graph.blocks.length >= blocks && graph.blocks.length <= blocks * 1.1) return graph;
  }
}

function inputOf(graph: FlowGraph): LayoutInput {
  const diagram = diagramOf(graph);
  return layoutInputOf(diagram, measureNodes(diagram, 0));
}

/** Graphviz is spared the text and the loops' frames. */
function bareDot({ nodes, edges }: LayoutInput): string {
  return [
    'digraph { node [shape=box, fixedsize=true, label=""];',
    ...nodes.map(
      ({ width, height }, n) =>
        `${n} [width=${width / POINTS_PER_INCH}, height=${height / POINTS_PER_INCH}];`,
    ),
    ...edges.map(({ from, to }) => `${from} -> ${to};`),
    '}',
  ].join('\n');
}

/** Each `if` lies in the one before, so half of the edges are long and none can share a stroke. */
function nestedIfs(blocks: number): LayoutInput {
  const edges: LayoutEdge[] = [];
  for (let from = 0; from < blocks - 1; from++) {
    edges.push({ from, to: from + 1 });
    if (from < blocks / 2 - 1) edges.push({ from, to: blocks - 1 - from, port: 'false' });
  }
  return { nodes: Array.from({ length: blocks }, () => ({ width: 300, height: 60 })), edges };
}

const viz = await instance();
const medium = inputOf(graphOfSize(500));
const large = graphOfSize(3000);
const largeInput = inputOf(large);
const ours = time(() => computeLayout(medium));
const graphviz = time(() => viz.renderString(bareDot(medium), { format: 'plain' }));
const rows = {
  [`layout, ${medium.nodes.length} blocks`]: ours,
  [`Graphviz, ${medium.nodes.length} blocks`]: graphviz,
  [`layout, ${large.blocks.length} blocks`]: time(() => computeLayout(largeInput)),
  [`graph to SVG text, ${large.blocks.length} blocks`]: time(() => writeSvg(large)),
  'layout, 3000 blocks of nested ifs': time(() => computeLayout(nestedIfs(3000))),
};
for (const [name, milliseconds] of Object.entries(rows)) {
  console.log(`${name.padEnd(36)}${milliseconds.toFixed(0).padStart(6)} ms`);
}
console.log(`Graphviz takes ${(graphviz / ours).toFixed(0)} times as long`);
