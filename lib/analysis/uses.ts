import { append } from '../common/maps.js';
import type { Block } from '../il/block.js';
import { eachUse, type FlowGraph } from '../il/graph.js';
import type { Instruction, Use } from '../il/instruction.js';
import type { Value } from '../il/value.js';

/** A use, and the instruction or block that holds it. */
export interface UseSite {
  readonly use: Use;
  /** A block uses the values in its header's environment. */
  readonly user: Instruction | Block;
  readonly inEnvironment: boolean;
}

/**
 * The uses of every value that has any, defined or not, in the graph's order. A range's bound is not a use,
 * nor is a pool name inside a constant. It is a snapshot: compute it again after changing the graph.
 */
export function computeUses(graph: FlowGraph): Map<Value, UseSite[]> {
  const uses = new Map<Value, UseSite[]>();
  eachUse(graph, (use, user, inEnvironment) => append(uses, use.value, { use, user, inEnvironment }));
  return uses;
}
