import { writeSexp } from '../formats/sexp/write.js';
import type { FlowGraph } from '../il/graph.js';
import { bindCalls } from './bind.js';
import type { Entity } from './program.js';
import type { Reachability } from './reach.js';
import { TracedGraphs } from './traced-graphs.js';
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

/**
 * Leaves out exact duplicates and the graphs that are proved dead. If `reachability` is over the precompiler trace
 * of the compilation that printed the graphs, calls with one possible target are bound too, in place.
 */
export function pruneGraphs(graphs: Iterable<FlowGraph>, reachability: Reachability): PrunedGraphs {
  const { program } = reachability;
  const all = [...graphs];
  const traced = program.source === 'trace' ? new TracedGraphs(program, all) : undefined;
  const isTraceOfGraphs = traced !== undefined && traced.findUntracedGraph() === undefined;
  const undecided = findUndecided(reachability).functions;
  const functionsOf = (graph: FlowGraph): readonly Entity[] => {
    if (traced !== undefined) return isTraceOfGraphs ? traced.functionsOf(graph) : [];
    return [program.find('function', graph.name) ?? []].flat();
  };

  const pruned = { graphs: [] as FlowGraph[], duplicates: 0, boundCalls: 0, undecided: 0 };
  // Of two equal graphs of a constructor the last is in the binary, so it is the one whose calls can be bound.
  const texts = new Map<string, FlowGraph>();
  for (const graph of all) {
    if (isTraceOfGraphs && traced.isUnusedConstructor(graph)) continue;
    const functions = functionsOf(graph);
    const isLive = functions.some((entity) => reachability.isLive(entity));
    if (!isLive && functions.length > 0 && !functions.some((entity) => undecided.has(entity))) continue;
    // The S-expression form is lossless, so equal texts are equal graphs.
    const text = writeSexp(graph, 'compact');
    if (texts.has(text)) pruned.duplicates++;
    else if (!isLive) pruned.undecided++;
    texts.set(text, graph);
  }
  for (const graph of texts.values()) {
    if (isTraceOfGraphs) pruned.boundCalls += bindCalls(graph, traced);
    pruned.graphs.push(graph);
  }
  return pruned;
}
