import { sourceOf } from '../../../lib/diagnostics/source.js';
import { readSexp } from '../../../lib/formats/sexp/read.js';
import type { FlowGraph } from '../../../lib/il/graph.js';

export interface Parts {
  pool?: string;
  parameters?: string;
  body?: string;
  end?: string;
  blocks?: string;
  keys?: string;
}

/** A small late-2020 graph, in which v0 is null and v2 a parameter, with these parts added. */
export function graphText({
  pool = '',
  parameters = '',
  body = '',
  end = '(Return v0)',
  blocks = '',
  keys = '',
}: Parts): string {
  return `(FlowGraph a:b::f
 (Constants (def v0 null) ${pool})
 (Entries (Normal B1 (def v2 (Parameter 0 { param_offset 0, representation Tagged })) ${parameters}))
 (Block B1 ${body} ${end} { block_type Normal })
 ${blocks}
 { deopt_id 0, ${keys} })`;
}

export function sexpGraph(text: string): FlowGraph {
  const { graph, diagnostics } = readSexp(sourceOf(text));
  if (graph === undefined) throw new Error(diagnostics.map(({ message }) => message).join('\n'));
  return graph;
}
