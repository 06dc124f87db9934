import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';

/** What a pass did to an instruction. `kept` says why it did nothing. The pipeline takes any other word too. */
export type RemarkAction = 'merged' | 'forwarded' | 'hoisted' | 'removed' | 'kept' | (string & {});

/** Settings that every pass is given. */
export interface OptimizeOptions {
  /**
   * Take two accesses that print alike for one place, though the dump hides the field's owner or the index's unit.
   * Where they are two places, the rewritten graph is wrong.
   */
  readonly trustNames?: boolean | undefined;
  /** After each pass, run the graph against the one before it, as `dartil validate` does. */
  readonly validate?: boolean | undefined;
}

/** What the pipeline gives a pass besides the graph. */
export interface PassContext {
  readonly options: OptimizeOptions;
  /** Records a remark. Call it while the instruction is still in its block. */
  explain(action: RemarkAction, instruction: Instruction, message: string): void;
}

/** A transformation. It is given a valid, linked graph to change in place; the pipeline links and verifies the result. */
export interface Pass {
  readonly name: string;
  /** It calls `explain` for every change, so a run without one need not be verified. */
  readonly explainsEveryChange?: boolean;
  run(graph: FlowGraph, context: PassContext): void;
}

/** `v7`, or `the CheckSmi in B3` for an instruction with no result. */
export function mention({ result, opcode, block }: Instruction): string {
  return result?.name ?? `the ${opcode.name} in ${block?.name}`;
}
