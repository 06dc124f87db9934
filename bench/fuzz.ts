/*
 * Measures the fuzzer and the reducer.
 *
 *   npm run bench -- fuzz           the cost of a run, as a ratio to only reading and verifying its case
 *   npm run bench -- fuzz DUMP      plants faults in the dump's graphs of 200 to 1,000 instructions, and reduces each
 */
import { caseOf } from '../lib/fuzz/cases.js';
import { canTakeFaults, plantFault } from '../lib/fuzz/faults/plant.js';
import { FORMATS } from '../lib/fuzz/formats.js';
import { judgeRecipe } from '../lib/fuzz/oracles.js';
import { Random, repeat } from '../lib/common/random.js';
import { diagnosticsOf, reduceInput, ruleTest } from '../lib/fuzz/reduce/reduce.js';
import { instructionsOf } from '../lib/il/block.js';
import type { FlowGraph } from '../lib/il/graph.js';
import { encodeUtf8 } from '../lib/common/bytes.js';
import { readGraphs } from '../lib/dump/read.js';
import { readText } from '../lib/node/files.js';
import { startCpuClock } from './timed.js';

const RUNS = 10_000;
/** Making a case and asking every oracle may cost this many times what reading and verifying it does. */
const MOST_RATIO = 6;
const MOST_INSTRUCTIONS_LEFT = 12;

async function cpuSeconds(work: () => unknown): Promise<number> {
  const clock = startCpuClock();
  await work();
  return clock();
}

async function measureRuns(): Promise<boolean> {
  const plan = { seed: 1 };
  const campaign = (): unknown => repeat(RUNS, (run) => judgeRecipe(plan, { run }));
  campaign();
  const inputs = repeat(RUNS, (run) => caseOf(plan, { run }).input);
  const [whole, baseline] = [
    await cpuSeconds(campaign),
    await cpuSeconds(() => inputs.forEach(diagnosticsOf)),
  ];
  console.log(
    `${Math.round(RUNS / whole)} runs a CPU second, ${(whole / baseline).toFixed(1)} times the cost of reading`,
  );
  return whole / baseline <= MOST_RATIO;
}

const sizeOf = (graph: FlowGraph): number => graph.blocks.flatMap(instructionsOf).length;

async function measureReductions(dump: string): Promise<boolean> {
  const graphs = readGraphs(await readText(dump)).graphs.filter(
    (graph) => sizeOf(graph) >= 200 && sizeOf(graph) <= 1000 && canTakeFaults(graph),
  );
  const results: { left: number; seconds: number }[] = [];
  for (const [index, graph] of graphs.entries()) {
    const fault = plantFault(Random.seeded(index), graph);
    if (fault === undefined) continue;
    // Text cannot hold every fault.
    const inputs = [FORMATS.text, FORMATS.sexp].map(({ write }) => encodeUtf8(write(graph)));
    const input = inputs.find((each) => ruleTest(each, fault.rule) !== undefined);
    if (input === undefined) continue;
    let reduced = input;
    const seconds = await cpuSeconds(
      async () => (reduced = await reduceInput(input, ruleTest(input, fault.rule)!)),
    );
    const left = sizeOf(readGraphs(reduced).graphs[0]!);
    console.log(
      `${fault.rule.padEnd(30)} ${sizeOf(graph)} -> ${left} instructions in ${seconds.toFixed(1)} s`,
    );
    results.push({ left, seconds });
  }
  const [left, seconds] = [
    Math.max(...results.map((each) => each.left)),
    Math.max(...results.map((each) => each.seconds)),
  ];
  console.log(
    `${results.length} graphs; at most ${left} instructions left, and ${seconds.toFixed(1)} s of CPU`,
  );
  return left <= MOST_INSTRUCTIONS_LEFT;
}

const dump = process.argv[2];
if (!(await (dump === undefined ? measureRuns() : measureReductions(dump)))) process.exitCode = 1;
