import { type AttributeName, type AttributeValue, attributeSpec, setAttribute } from '../../il/attributes.js';
import type { StructuredType } from '../../il/compile-type.js';
import type { DartValue } from '../../il/dart-value.js';
import type { Instruction } from '../../il/instruction.js';
import { asRepresentation } from '../../il/vocabulary.js';
import { exactInteger, type Json, type JsonObject } from './parse.js';

/** Reads an instruction's `T`. */
export function typeFrom({ c, t, n, s }: JsonObject): StructuredType {
  return {
    kind: 'structured',
    nullable: n === true,
    canBeSentinel: s === true,
    ...(typeof c === 'string' && { className: c }),
    ...(typeof t === 'string' && { typeName: t }),
  };
}

function constantFrom(json: Json, { type }: Instruction): DartValue | undefined {
  if (json === null) return { kind: 'null' };
  if (typeof json === 'boolean') return { kind: 'bool', value: json };
  if (typeof json === 'string') {
    const isString = type?.kind === 'structured' && type.className?.endsWith('ByteString') === true;
    return json.startsWith('Instance of ') && !isString
      ? { kind: 'printed', text: json }
      : { kind: 'string', value: json };
  }
  const value = exactInteger(json);
  return value === undefined || BigInt.asIntN(64, value) !== value ? undefined : { kind: 'int', value };
}

function attributeFrom(
  name: AttributeName,
  json: Json,
  instruction: Instruction,
): AttributeValue | undefined {
  switch (attributeSpec(name).kind) {
    case 'dartValue':
      return constantFrom(json, instruction);
    case 'flag':
      return typeof json === 'boolean' ? json : undefined;
    case 'integer':
      return typeof json === 'number' && Number.isSafeInteger(json) ? json + 0 : undefined;
    case 'slot':
      return typeof json === 'string' ? { name: json } : undefined;
    default:
      return typeof json === 'string' ? json : undefined;
  }
}

/** Dart 2 names each value by its C++ getter: `&slot()`. */
function plainName(name: string): string {
  return name.replace(/^&|\(\)$|_$/g, '');
}

/** Sets an instruction's attributes from its `d`, named by its row of `desc`. Returns the values that have no place. */
export function applyData(
  instruction: Instruction,
  names: readonly Json[],
  values: readonly Json[],
): string[] {
  const columns = instruction.opcode.spec.json ?? {};
  const unplaced: string[] = [];
  values.forEach((json, index) => {
    const described = names[index];
    const key = typeof described === 'string' ? plainName(described) : `d${index}`;
    if (key === 'representation' && typeof json === 'string') {
      if (json !== 'tagged') instruction.representation = asRepresentation(json);
      return;
    }
    const name = Object.hasOwn(columns, key) ? columns[key] : undefined;
    const value = name === undefined ? undefined : attributeFrom(name, json, instruction);
    if (name !== undefined && value !== undefined) setAttribute(instruction.attributes, name, value);
    else
      unplaced.push(
        `${key}=${exactInteger(json) ?? (typeof json === 'object' && json !== null ? '…' : JSON.stringify(json))}`,
      );
  });
  return unplaced;
}
