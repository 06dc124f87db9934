import { counted } from '../../common/counted.js';
import { declaredArgumentCount } from '../../il/calls.js';
import type { Instruction } from '../../il/instruction.js';
import type { Opcode } from '../../il/opcodes/row.js';
import { type Representation, asRepresentation } from '../../il/vocabulary.js';
import { choice } from './codec.js';

/** A Parameter's `representation` in the VM's dialect, with the text dump's spelling, which the model keeps. */
export const VM_REPRESENTATIONS: ReadonlyMap<string, Representation | undefined> = new Map([
  ['Tagged', undefined],
  ['Untagged', 'untagged'],
  ...['Double', 'Float', 'Uint8', 'Int32', 'Uint32', 'Int64', 'Float32x4', 'Int32x4', 'Float64x2'].map(
    (name) => [`Unboxed${name}`, asRepresentation(name.toLowerCase())] as const,
  ),
  ['PairOfTagged', 'tagged_pair'],
  ['NoRepresentation', 'none'],
]);

export const VM_REPRESENTATION = choice(VM_REPRESENTATIONS);

/** Whether the VM writes `representation` on the instruction, beside `param_offset`. */
export function statesRepresentation(opcode: Opcode): boolean {
  return opcode.attributes.includes('param_offset');
}

/** Whether the VM writes `emit_barrier`, so that its absence means false and not unknown. */
export function statesBarrier({ attributes }: Opcode): boolean {
  return attributes.includes('emit_barrier') && attributes.includes('slot');
}

/** Throw and ReThrow. Their rows let inputs go only because older dumps pushed them. */
export function isThrow(opcode: Opcode): boolean {
  return opcode.isControl && opcode.effects.throws;
}

function inputFault(instruction: Instruction): string | undefined {
  const { opcode, inputs, attributes } = instruction;
  const found = `but has ${inputs.length}`;
  const after = opcode.inputsAfterArguments;
  if (after !== undefined) {
    const count = declaredArgumentCount(instruction) + after;
    if (inputs.length !== count)
      return `takes ${counted(count, 'input')} by its args_len and type_args_len, ${found}`;
    return (attributes.arg_names?.length ?? 0) > (attributes.args_len ?? 0)
      ? 'has more arg_names than arguments'
      : undefined;
  }
  // AssertAssignable's type was an attribute before it was an input.
  const needsType = opcode.operands.some(({ name }) => name === 'type') && attributes.type === undefined;
  const least = isThrow(opcode) || needsType ? opcode.maxInputs : opcode.minInputs;
  if (inputs.length >= least && inputs.length <= opcode.maxInputs) return undefined;
  const bound = least === opcode.maxInputs ? '' : inputs.length < least ? 'at least ' : 'at most ';
  const names = opcode.operands.map(({ name }) => name).join(', ');
  const count = counted(inputs.length < least ? least : opcode.maxInputs, 'input');
  return `takes ${bound}${count}${names === '' ? '' : ` (${names})`}, ${found}`;
}

/**
 * Why the VM cannot have written this instruction, as a phrase to follow its name. The reader refuses such a
 * one in a graph without a version, and the writer gives a version to a graph that has one.
 */
export function vmFault(instruction: Instruction): string | undefined {
  const { opcode, attributes, comparison, successors } = instruction;
  const missing = opcode.spec.required?.find((name) => attributes[name] === undefined);
  if (missing !== undefined)
    return `lacks its ${missing}${opcode.spec.sexp?.includes(missing) ? ' operand' : ' key'}`;
  if (opcode.successorCount !== 'any' && successors.length !== opcode.successorCount) {
    return `takes ${counted(opcode.successorCount, 'block')} to go to, but has ${successors.length}`;
  }
  if (opcode.successorCount === 2 && comparison === undefined) return 'lacks its comparison';
  if (opcode.isKnown && instruction.unknownKeys?.has('ic_data') && !opcode.classes.has('call')) {
    return 'is not a call, so it cannot have ic_data';
  }
  return inputFault(instruction);
}
