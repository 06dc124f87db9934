// How the verifier's time grows with a graph's size. A ratio near 1 is linear; a quadratic step would make it 8.
import { verifyGraph } from '../lib/verify/verify.js';
import type { FlowGraph } from '../lib/il/graph.js';
import { LARGE_GRAPHS } from '../test/verify/large-graphs.js';

const SMALL = 12_500;
const LARGE = 100_000;

/** The best of several runs, in milliseconds. */
function timeOf(graph: FlowGraph): number {
  const times = Array.from({ length: 7 }, () => {
    const start = performance.now();
    verifyGraph(graph);
    return performance.now() - start;
  });
  return Math.min(...times);
}

for (const [shape, make] of Object.entries(LARGE_GRAPHS)) {
  const [large, small] = [timeOf(make(LARGE)), timeOf(make(SMALL))];
  const ratio = large / LARGE / (small / SMALL);
  console.log(
    `${shape}: ${large.toFixed(0)} ms for ${LARGE} blocks; each costs ${ratio.toFixed(2)} times one of ${SMALL}`,
  );
}
