import { type CompileType, printedTypeText } from '../../il/compile-type.js';
import type { DartValue } from '../../il/dart-value.js';
import type { Instruction, Use } from '../../il/instruction.js';
import type { Value } from '../../il/value.js';
import { asRepresentation } from '../../il/vocabulary.js';
import { doubleText } from '../../sexp/flat.js';
import { REPRESENTATION_WORD } from './line-end.js';
import { parseInt64 } from './range.js';

/** How the VM marks a string that it printed only up to its first line feed. */
const MORE_LINES = '\\n...';

const REPRESENTATION_INSIDE = new RegExp(`^(\\S+) (${REPRESENTATION_WORD})$`);

/**
 * Turns a constant's printed form into a value where the rest of the line tells its kind: `#1` is an integer
 * or a string only by its type. Without that it stays opaque.
 */
export function refineConstant(constant: Instruction): void {
  const { attributes } = constant;
  if (attributes.value?.kind !== 'printed' || constant.isCut) return;
  let { text } = attributes.value;
  // Dart 2 writes `UnboxedConstant(#0 int64)`.
  const inside = constant.opcode.classes.has('any-representation') ? REPRESENTATION_INSIDE.exec(text) : null;
  if (inside !== null && constant.representation === undefined) {
    text = inside[1]!;
    constant.representation = asRepresentation(inside[2]);
  }
  attributes.value = literalOf(text, constant) ?? { kind: 'printed', text };
}

function literalOf(text: string, { type, representation, range }: Instruction): DartValue | undefined {
  const className = type?.kind === 'printed' && type.relation === '' ? type.name : undefined;
  if (className === '_OneByteString' || className === '_TwoByteString') {
    return text.endsWith(MORE_LINES) ? undefined : { kind: 'string', value: text };
  }
  if (className === 'Null' && text === 'null') return { kind: 'null' };
  if (className === 'bool' && (text === 'true' || text === 'false'))
    return { kind: 'bool', value: text === 'true' };
  if (className === '_Smi' || className === '_Mint' || representation !== undefined || range !== undefined) {
    const value = parseInt64(text);
    if (value !== undefined) return { kind: 'int', value };
  }
  if (className === '_Double' || representation !== undefined) {
    const value = Number(text);
    if (doubleText(value) === text) return { kind: 'double', value };
  }
  return undefined;
}

/** Keeps text on one line, as the VM does. */
export function firstLineOf(text: string): string {
  const end = text.indexOf('\n');
  return end < 0 ? text : text.slice(0, end) + MORE_LINES;
}

/** A Dart value as a text dump shows it after `#`. */
export function printDartValue(value: DartValue): string {
  switch (value.kind) {
    case 'null':
    case 'sentinel':
      return value.kind;
    case 'bool':
    case 'int':
      return String(value.value);
    case 'double':
      return doubleText(value.value);
    case 'string':
      return firstLineOf(value.value);
    case 'printed':
      return firstLineOf(value.text);
    case 'reference':
      return value.value.name;
    case 'class':
      return firstLineOf(value.name ?? `cid ${value.cid ?? '?'}`);
    case 'field':
      return firstLineOf(value.name);
    case 'function':
      return `Function '${firstLineOf(value.name)}'`;
    case 'type':
    case 'typeRef':
      return `Type: ${typeNameOf(value)}`;
    case 'typeParameter':
      return `TypeParameter: ${firstLineOf(value.name)}`;
    case 'typeArguments':
      return `TypeArguments: ${value.types.map((type) => `[${printDartValue(type)}]`).join(', ')}`;
    case 'closure':
      return `Closure from ${printDartValue(value.function)}`;
    case 'context':
      return `Context num_variables: ${value.variables.length}`;
    case 'list':
      return `_ImmutableList len:${value.elements.length}`;
    case 'code':
      return typeof value.owner === 'string' ? firstLineOf(value.owner) : printDartValue(value.owner);
    case 'instance':
      return `Instance of '${printDartValue(value.class ?? { kind: 'class', cid: value.cid })}'`;
  }
}

function typeNameOf(value: DartValue): string {
  if (value.kind === 'typeParameter') return firstLineOf(value.name);
  if (value.kind === 'typeRef') return value.target === undefined ? 'TypeRef' : typeNameOf(value.target);
  if (value.kind !== 'type') return printDartValue(value);
  return value.class === undefined
    ? firstLineOf(value.name ?? '*').replace(/^Type: /, '')
    : typeNameOf(value.class);
}

/** `T{<:int?}`. */
export function printType(type: CompileType): string {
  if (type.kind === 'printed') return `T{${firstLineOf(printedTypeText(type))}}`;
  const exact = type.className ?? (type.cid === undefined ? undefined : `cid ${type.cid}`);
  const name = exact ?? type.typeName ?? (type.type === undefined ? '*' : typeNameOf(type.type));
  return printType({ ...type, kind: 'printed', relation: exact === undefined ? '<:' : '', name });
}

/** `v7` or `(v7, v8)`. */
export function printValue(value: Value): string {
  return value.isPair ? `(${value.name}, v${value.id + 1})` : value.name;
}

export function printUse(use: Use, withType: boolean): string {
  const name = printValue(use.value);
  return withType && typeof use.type === 'object' ? `${name} ${printType(use.type)}` : name;
}
