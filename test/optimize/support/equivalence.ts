import type { FlowGraph } from '../../../lib/il/graph.js';
import type { OptimizeOptions, Pass } from '../../../lib/optimize/pass.js';
import { optimizeGraph, type Remark } from '../../../lib/optimize/pipeline.js';
import { evaluate, type Run } from './evaluator.js';
import { World } from './world.js';

interface Trial {
  /** The first way in which a pass changed what the graph does. */
  problem: string | undefined;
  /** How many runs of the original ended in a return or an exception, so that all of the run was compared. */
  wholeRuns: number;
  remarks: Remark[];
}

function isWhole({ end }: Run): boolean {
  return end === 'returns' || end === 'throws';
}

/** Where the original stops short, the result need only have done the same until then. */
function behavesAs(original: Run, optimized: Run): boolean {
  if (original.events.some((event, at) => event !== optimized.events[at])) return false;
  const isSame = optimized.end === original.end && optimized.events.length === original.events.length;
  if (isWhole(original)) return isSame && optimized.detail === original.detail;
  return isSame || optimized.end !== 'faults' || original.end === 'faults';
}

/** Runs the graph in several worlds before the passes and after each. Passes that trust names meet no namesakes. */
export function tryPasses(
  original: FlowGraph,
  passes: readonly Pass[],
  worlds: number,
  options: OptimizeOptions = {},
): Trial {
  const trial: Trial = { problem: undefined, wholeRuns: 0, remarks: [] };
  const runAll = (graph: FlowGraph) =>
    Array.from({ length: worlds }, (_, seed) =>
      evaluate(graph, new World(seed, original, !options.trustNames && seed % 2 === 1)),
    );
  let expected: Run[] | undefined;
  let graph = original;
  for (const pass of passes) {
    const result = optimizeGraph(graph, [pass], options);
    if (result.outcome === 'skipped') break;
    if (result.outcome === 'failed')
      return { ...trial, problem: result.diagnostics.map(({ message }) => message).join('\n') };
    graph = result.graph;
    trial.remarks = trial.remarks.concat(result.remarks);
    if (result.remarks.every(({ action }) => action === 'kept')) continue;
    expected ??= runAll(original);
    trial.wholeRuns = expected.filter(isWhole).length;
    const actual = runAll(graph);
    const seed = expected.findIndex((run, at) => !behavesAs(run, actual[at]!));
    if (seed < 0) continue;
    const runs = `${JSON.stringify(expected[seed])}\nbecame\n${JSON.stringify(actual[seed])}`;
    return {
      ...trial,
      problem: `${original.name} ${original.pass}, after ${pass.name}, in world ${seed}:\n${runs}`,
    };
  }
  return trial;
}
