import type { Instruction, Use } from './instruction.js';

/** The inputs that a call passes, its type-argument vector first. Undefined unless it is a Dart call. */
export function callArguments(call: Instruction): readonly Use[] | undefined {
  const after = call.opcode.spec.inputsAfterArguments;
  return after === undefined ? undefined : call.inputs.slice(0, Math.max(0, call.inputs.length - after));
}
