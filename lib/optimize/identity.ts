/* What an instruction computes, apart from its inputs and the heap. */
import type { AttributeName } from '../il/attributes.js';
import { resolveConstant } from '../il/dart-value.js';
import { isOpaque } from '../il/effects.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { placeOf } from '../il/places.js';
import { Value } from '../il/value.js';

/** Whether the dump says all that the instruction computes. One that it does not is never merged or moved. */
export function isFullyDescribed(instruction: Instruction): boolean {
  const { opcode, attributes, inputs } = instruction;
  if (isOpaque(instruction)) return false;
  const { identity } = opcode.spec;
  if (identity === undefined) {
    // An operand that is an input today was once an attribute, which the dump may lack.
    const lacksInput = inputs.length < opcode.maxInputs && opcode.maxInputs !== Infinity;
    if (lacksInput && attributes.type === undefined) return false;
  }
  for (const choice of identity ?? []) {
    if (![choice].flat().some((name) => attributes[name] !== undefined)) return false;
  }
  if (opcode.is.load && !opcode.is['unchecked-index']) {
    return placeOf(instruction)?.key !== undefined;
  }
  // A constant's value may be opaque and the constant still be movable: it is the same object each time.
  return attributes.type?.kind !== 'printed';
}

/** Text that is equal for two instructions only if they compute the same from the same inputs and heap. */
export function identityOf(instruction: Instruction, graph: FlowGraph): string | undefined {
  if (!isFullyDescribed(instruction)) return undefined;
  const { opcode, attributes, representation } = instruction;
  const hidesRepresentation =
    representation === undefined &&
    opcode.is['any-representation'] &&
    !graph.facts.has('representations_stated');
  if (opcode.is.constant) {
    const literal = hidesRepresentation ? undefined : spellLiteral(instruction);
    return literal && `${opcode.name} ${representation} ${literal}`;
  }
  let text = `${opcode.name} ${representation}`;
  // The type is the only hint left.
  if (hidesRepresentation) text += spell(instruction.type);
  for (const name of (Object.keys(attributes) as AttributeName[]).sort()) {
    if (!opcode.spec.incidental?.includes(name)) text += ` ${name}=${spell(attributes[name])}`;
  }
  return text;
}

/** Strings are left out because the text cuts them at a NUL, and NaNs because they differ in their bits. */
function spellLiteral(constant: Instruction): string | undefined {
  const value = resolveConstant(constant.attributes.value);
  switch (value?.kind) {
    case 'null':
      return 'null';
    case 'bool':
    case 'int':
      return `${value.value}`;
    case 'double':
      return Number.isNaN(value.value)
        ? undefined
        : `double ${Object.is(value.value, -0) ? '-0' : value.value}`;
    default:
      return undefined;
  }
}

/** Any immutable data of the model, as text that differs whenever the data does. */
export function spell(data: unknown): string {
  return JSON.stringify(data ?? null, (_key, part: unknown) => {
    if (part instanceof Value) return part.name;
    if (part instanceof Map) return [...(part as Map<unknown, unknown>)];
    return typeof part === 'bigint' || typeof part === 'number'
      ? `${Object.is(part, -0) ? '-0' : part}`
      : part;
  });
}
