/* Fills in what the VM's text hides of a graph, from the compiler's other output. What is not certain stays absent. */
import type { FlowGraph } from '../../il/graph.js';
import type { FunctionRecord, ProgramRecords } from '../records.js';

/**
 * `final` is the function's final graph with its machine code and inlining ids. The result changes a graph of any
 * pass of that compilation in place.
 */
export function hiddenPartFiller(
  _record: FunctionRecord,
  _program: ProgramRecords,
  _final: FlowGraph,
): (graph: FlowGraph) => void {
  return () => {};
}
