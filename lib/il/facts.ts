/** What a reader could tell about a graph from the VM's printer. Rules read these, never the pass's name. */
export const GRAPH_FACTS = [
  'aot',
  'jit',
  /** No later pass changes a representation, and the dump states each one that is not tagged. */
  'representations_final',
  'registers_allocated',
  /** The dump leaves deopt ids out, so an instruction without one may still have had one. */
  'no_deopt_ids',
] as const;

export type GraphFact = (typeof GRAPH_FACTS)[number];
