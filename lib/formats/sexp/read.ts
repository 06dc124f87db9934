import type { Source } from '../../diagnostics/source.js';
import type { ReadResult } from '../../il/graph.js';
import { diagnoseScanError } from '../../sexp/diagnose.js';
import { scanSexps } from '../../sexp/scan.js';
import { type SExp, tagOf, valueAt } from '../../sexp/tree.js';
import { FORMAT_VERSION, Malformed, Reader, VERSION_KEY } from './context.js';
import { describeFault } from './describe.js';
import { buildGraph } from './deserialize.js';

/** Reads one graph, in any dialect. Comments may stand around it. */
export function readSexp(source: Source): ReadResult {
  const { nodes, error } = scanSexps(source.text);
  const [root, surplus] = nodes;
  if (error === undefined && root !== undefined && surplus === undefined)
    return deserializeGraph(root, source);
  const message =
    root === undefined ? 'expected a graph, found nothing' : 'expected nothing more after the graph';
  const found = error ?? { rule: 'syntax', message, offset: surplus?.offset ?? source.text.length };
  return { graph: undefined, diagnostics: [diagnoseScanError(source, found)] };
}

/** The graph that a tree spells, and what the tree shows of its dialect. */
export interface DeserializeResult extends ReadResult {
  /** Whether the tree has nothing older than the late-2020 dialect, and no extension. */
  readonly isLate2020: boolean;
}

/** Builds the graph that a tree spells. `source` is what the tree's offsets point into. */
export function deserializeGraph(root: SExp, source?: Source): DeserializeResult {
  const version = root.kind === 'list' ? valueAt(root, VERSION_KEY) : undefined;
  const reader = new Reader(version !== undefined);
  const { graph } = reader.builder;
  if (root.kind !== 'list' || (tagOf(root) !== 'FlowGraph' && tagOf(root) !== 'function')) {
    reader.faults.push(new Malformed(root, { expected: 'a graph, (FlowGraph name …)' }));
  } else if (version !== undefined && (version.kind !== 'integer' || version.value < 1)) {
    reader.faults.push(new Malformed(version, { expected: `a version such as ${FORMAT_VERSION}` }));
  } else if (version !== undefined && version.value > FORMAT_VERSION) {
    const problem = `this graph has format version ${version.value}, and this dartil reads up to ${FORMAT_VERSION}: use a later dartil`;
    reader.faults.push(new Malformed(version, { problem }));
  } else {
    buildGraph(root, reader);
  }
  graph.source = source;
  const faults = reader.faults.sort((a, b) => a.node.offset - b.node.offset);
  return {
    graph: faults.length === 0 ? graph : undefined,
    diagnostics: faults.map((fault) => describeFault(fault, root, graph.name, source)),
    isLate2020: !reader.isVersioned && !reader.leavesLate2020,
  };
}
