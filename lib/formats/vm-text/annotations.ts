import { sourceOf } from '../../diagnostics/source.js';
import type { FlowGraph } from '../../il/graph.js';
import { readVmText } from './read.js';
import { writePlainVmText } from './write.js';

/** The graph as the VM's text alone gives it, without what dartil found out by running the compiler. */
export function withoutAnnotations(graph: FlowGraph): FlowGraph {
  if (!graph.facts.has('annotated')) return graph;
  return readVmText(sourceOf(writePlainVmText(graph))).graph ?? graph;
}
