import { groupBy } from '../common/maps.js';
import { writeSexp } from '../formats/sexp/write.js';
import type { FlowGraph } from '../il/graph.js';
import { bindCalls } from './bind.js';
import type { Entity } from './program.js';
import type { Reachability } from './reach.js';
import { type GraphHeading, TracedGraphs } from './traced-graphs.js';
import { findUndecided } from './undecided.js';

/** The graphs of a program that may run, and what pruning did to them. */
export interface PrunedGraphs {
  readonly graphs: readonly FlowGraph[];
  /** Graphs that were left out because an equal one of the same function came before. */
  readonly duplicates: number;
  readonly boundCalls: number;
  /** Graphs that no chain reaches, and that were kept because the input does not prove them dead. */
  readonly undecided: number;
}

/** A graph that need not be in memory until its turn. */
export interface PrunableGraph extends GraphHeading {
  load(): FlowGraph;
}

/** The outcome of `pruneLazily`. The count of bound calls is complete once the graphs have been taken. */
interface Pruning extends Omit<PrunedGraphs, 'graphs'> {
  readonly keptCount: number;
  readonly graphs: Iterable<FlowGraph>;
}

/** `pruneGraphs`, with one graph in memory at a time. `digestOf` shortens a text, and keeps two texts apart. */
export function pruneLazily(
  all: readonly PrunableGraph[],
  reachability: Reachability,
  digestOf: (text: string) => string,
): Pruning {
  const { program } = reachability;
  const traced = program.source === 'trace' ? new TracedGraphs(program, all) : undefined;
  const isTraceOfGraphs = traced !== undefined && traced.findUntracedGraph() === undefined;
  const undecided = findUndecided(reachability).functions;
  const functionsOf = (graph: PrunableGraph): readonly Entity[] => {
    if (traced !== undefined) return isTraceOfGraphs ? traced.functionsOf(graph) : [];
    return [program.find('function', graph.name) ?? []].flat();
  };

  const counts = { duplicates: 0, boundCalls: 0, undecided: 0 };
  const namesakes = groupBy(all, ({ name }) => name);
  // Of two equal graphs of a constructor the last is in the binary, so it is the one whose calls can be bound.
  const kept = new Map<PrunableGraph | string, PrunableGraph>();
  for (const graph of all) {
    if (isTraceOfGraphs && traced.isUnusedConstructor(graph)) continue;
    const functions = functionsOf(graph);
    const isLive = functions.some((entity) => reachability.isLive(entity));
    if (!isLive && functions.length > 0 && !functions.some((entity) => undecided.has(entity))) continue;
    // The S-expression form is lossless, so equal texts are equal graphs.
    const key = namesakes.get(graph.name)!.length > 1 ? digestOf(writeSexp(graph.load(), 'compact')) : graph;
    if (kept.has(key)) counts.duplicates++;
    else if (!isLive) counts.undecided++;
    kept.set(key, graph);
  }
  function* bound(): Generator<FlowGraph> {
    for (const each of kept.values()) {
      const graph = each.load();
      if (isTraceOfGraphs && traced.isInBinary(each)) counts.boundCalls += bindCalls(graph, traced);
      yield graph;
    }
  }
  return Object.assign(counts, { keptCount: kept.size, graphs: bound() });
}

/**
 * Leaves out exact duplicates and the graphs that are proved dead. If `reachability` is over the precompiler trace
 * of the compilation that printed the graphs, calls with one possible target are bound too, in place.
 */
export function pruneGraphs(graphs: Iterable<FlowGraph>, reachability: Reachability): PrunedGraphs {
  const all = Array.from(graphs, (graph): PrunableGraph => {
    const { name, functionKind, facts, missing } = graph;
    return { name, functionKind, facts, missing, load: () => graph };
  });
  const pruning = pruneLazily(all, reachability, (text) => text);
  const kept = [...pruning.graphs];
  const { duplicates, boundCalls, undecided } = pruning;
  return { graphs: kept, duplicates, boundCalls, undecided };
}
