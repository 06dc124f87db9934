/* What an instruction computes, apart from its inputs and the heap. */
import type { AttributeName } from '../il/attributes.js';
import { resolveConstant } from '../il/dart-value.js';
import { isOpaque, mayOmitItsCheck } from '../il/effects.js';
import type { FlowGraph } from '../il/graph.js';
import { hiddenPartsOf } from '../il/hidden.js';
import type { Instruction } from '../il/instruction.js';
import { placeOf } from '../il/places.js';
import { Value } from '../il/value.js';

/**
 * Whether the dump shows enough of the instruction to merge or move it. A field's name without its class is enough: the
 * load reads the same field wherever it stands, and `gvn` checks `HeapPlace.hides` before it merges two loads.
 */
export function isFullyDescribed(instruction: Instruction): boolean {
  const { opcode, attributes, inputs } = instruction;
  if (isOpaque(instruction)) return false;
  // Whatever a constant holds, it is the same object each time.
  if (opcode.classes.has('constant')) return true;
  const place = placeOf(instruction);
  if (hiddenPartsOf(instruction).some((part) => part !== place?.hides)) return false;
  // Without a place, there is no telling which stores change what it reads.
  if (opcode.classes.has('load') && !opcode.classes.has('unchecked-index')) return place !== undefined;
  // Older dumps give a type as an attribute, if at all. As with constants, two that print alike may be two types.
  const lacksInput = inputs.length < opcode.maxInputs && opcode.maxInputs !== Infinity;
  if (lacksInput && opcode.spec.identity === undefined && attributes.type === undefined) return false;
  return attributes.type?.kind !== 'printed';
}

/** Text that is equal for two instructions only if they compute the same from the same inputs and heap. */
export function identityOf(instruction: Instruction, graph: FlowGraph): string | undefined {
  if (!isFullyDescribed(instruction) || mayOmitItsCheck(instruction, graph)) return undefined;
  const { opcode, attributes, representation } = instruction;
  const hidesRepresentation =
    representation === undefined &&
    opcode.classes.has('any-representation') &&
    !graph.facts.has('representations_stated');
  if (opcode.classes.has('constant')) {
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
