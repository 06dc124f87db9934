import { writeSexp } from '../formats/sexp/write.js';
import type { FlowGraph } from '../il/graph.js';
import { CallBinder } from './bind.js';
import type { Reachability } from './reach.js';

/** The live graphs of a program, and what pruning did to them. */
export interface PrunedGraphs {
  readonly graphs: readonly FlowGraph[];
  /** Graphs that were left out because an equal one of the same function came before. */
  readonly duplicates: number;
  readonly boundCalls: number;
}

/** The graphs of the live functions, exact duplicates once. Calls with one possible target are bound, in place. */
export function pruneGraphs(graphs: Iterable<FlowGraph>, reachability: Reachability): PrunedGraphs {
  const binder = new CallBinder(reachability);
  const written = new Set<string>();
  const pruned = { graphs: [] as FlowGraph[], duplicates: 0, boundCalls: 0 };
  for (const graph of graphs) {
    const entity = reachability.program.find('function', graph.name);
    if (entity === undefined || !reachability.isLive(entity)) continue;
    // The S-expression form is lossless, so equal texts are equal graphs.
    const text = writeSexp(graph, 'compact');
    if (written.has(text)) {
      pruned.duplicates++;
      continue;
    }
    written.add(text);
    pruned.boundCalls += binder.bind(graph);
    pruned.graphs.push(graph);
  }
  return pruned;
}
