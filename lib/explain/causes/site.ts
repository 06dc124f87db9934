import type { Loop } from '../../analysis/loops.js';
import type { FlowGraph } from '../../il/graph.js';
import type { Instruction } from '../../il/instruction.js';
import type { Callees } from '../../query/allocating-calls.js';
import type { Costs } from '../../query/costs.js';
import { isSdkFunction } from '../../vm/function-name.js';
import type { Cause } from '../remark.js';
import type { Values } from '../values.js';

/** One costly instruction, and all that may tell why it is there. */
export interface Site {
  readonly instruction: Instruction;
  /** The innermost loop around it. */
  readonly loop: Loop | undefined;
  readonly costs: Costs;
  readonly values: Values;
  readonly callees: Callees;
}

/** `what` says what the instruction does. */
export function unknownCause(what: string): Cause {
  return { reason: 'unknown', message: `${what}; the cause is not known` };
}

/** The graphs of what a call runs, if they are known and none is the SDK's. */
export function changeableTargetsOf({ callees }: Site, call: Instruction): readonly FlowGraph[] | undefined {
  const targets = call.opcode.classes.has('dynamic-call') ? 'several' : callees.targetsOf(call);
  return typeof targets === 'string' || targets.some(({ name }) => isSdkFunction(name)) ? undefined : targets;
}

/** Whether the loop around the site makes this value anew on each turn. */
export function changesInLoop({ loop, costs }: Site, producer: Instruction | undefined): boolean {
  return loop !== undefined && producer?.block !== undefined && costs.loops.contains(loop, producer.block);
}
