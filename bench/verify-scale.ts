// How the verifier's time grows with a graph's size. A ratio near 1 is linear; a quadratic step would make it 8.
import { verifyGraph } from '../lib/verify/verify.js';
import type { FlowGraph } from '../lib/il/graph.js';
import { LARGE_GRAPHS } from '../test/verify/large-graphs.js';
import { bestOf } from './timed.js';

const SMALL = 12_500;
const LARGE = 100_000;

const timeOf = (graph: FlowGraph): number => bestOf(7, () => verifyGraph(graph)) * 1000;

for (const [shape, make] of Object.entries(LARGE_GRAPHS)) {
  const [large, small] = [timeOf(make(LARGE)), timeOf(make(SMALL))];
  const ratio = large / LARGE / (small / SMALL);
  console.log(
    `${shape}: ${large.toFixed(0)} ms for ${LARGE} blocks; each costs ${ratio.toFixed(2)} times one of ${SMALL}`,
  );
}
