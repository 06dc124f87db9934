/* What an instruction or a block's header states, apart from its operands and edges, as comparable text. */
import { printDartValue } from '../formats/vm-text/values.js';
import type { Attributes } from '../il/attributes.js';
import type { Block } from '../il/block.js';
import { exactClassOf } from '../il/compile-type.js';
import { type DartValue, resolveConstant } from '../il/dart-value.js';
import { classMadeBy, hiddenPartsOf } from '../il/hidden.js';
import { type Instruction, type Node, type Use } from '../il/instruction.js';
import { Value } from '../il/value.js';
import type { Details } from './details.js';
import type { Distance } from '../vm/dialect.js';
import { stableAttributes, stableData, stableName } from '../vm/stable.js';

/** What two graphs are compared by. */
export interface View {
  readonly details: Details;
  readonly distance: Distance;
  /** The only firm facets to keep, each as its item's key and its own name. See `sharedFacets`. */
  readonly shared?: ReadonlySet<string> | undefined;
  /** The graph's constants that name its checkout. See `assertionUrisOf`. */
  readonly assertionUris?: ReadonlySet<Instruction> | undefined;
}

export interface Facets {
  /** To lack one of these is to differ. */
  readonly firm: Map<string, string>;
  /** These are compared only when both sides state them. */
  readonly optional: Map<string, string>;
  /** The values that the facets name, in order. Their text says only `v`. */
  readonly mentions: Value[];
}

/** The attributes that every format spells alike, besides the names of members. */
const PORTABLE: ReadonlySet<string> = new Set(
  [
    'operator kind index from to element_size if_true if_false lower upper mask lane',
    'num_variables type_args_len stack_depth loop_depth',
  ].flatMap((names) => names.split(' ')),
);

/** A name in the text of a Constraint. */
export const VALUE_NAME = /\bv(\d+)/g;

const LITERAL_KINDS: ReadonlySet<DartValue['kind']> = new Set(['null', 'sentinel', 'bool', 'int', 'double']);

const noHash = (): bigint => 0n;

function textOf(data: unknown, mentions: Value[]): string {
  if (typeof data === 'string') return JSON.stringify(data);
  if (typeof data !== 'object' || data === null) return Object.is(data, -0) ? '-0' : String(data);
  if (data instanceof Value) {
    mentions.push(data);
    return 'v';
  }
  if (Array.isArray(data)) return `[${data.map((part) => textOf(part, mentions)).join()}]`;
  if (data instanceof Set) return textOf([...(data as Set<string>)].sort(), mentions);
  const entries = data instanceof Map ? [...(data as Map<string, unknown>)] : Object.entries(data);
  return textOf(
    entries.sort(([a], [b]) => (a < b ? -1 : 1)),
    mentions,
  );
}

/** A literal as the text dump prints it, so that `#1` without a type is no different from the integer. */
function literalText(value: DartValue): string | undefined {
  if (value.kind === 'string') return value.value;
  return LITERAL_KINDS.has(value.kind) ? printDartValue(value) : undefined;
}

function addConstant(facets: Facets, value: DartValue, { distance }: View): void {
  const literal = literalText(value);
  if (distance !== 'other-format') {
    const text = literal ?? (value.kind === 'printed' ? value.text : textOf(value, facets.mentions));
    // Dart 2 prints a type parameter's bound, and Dart 3 does not.
    facets.firm.set(
      'value',
      distance === 'same' || literal !== undefined ? text : text.replace(/; bound: [^\]]*/g, ''),
    );
  } else if (literal !== undefined) {
    // The text dump stops at a string's first LF or NUL, and cannot hold a lone surrogate.
    const [shown = ''] = literal.replaceAll('\0', '\n').split(/\n|\\n\.\.\.$/, 1);
    // JSON gives no value for these, and the labels of one constant should be equal.
    const isUnspoken = value.kind === 'double' || value.kind === 'sentinel';
    (isUnspoken ? facets.optional : facets.firm).set('value', shown.replace(/\p{Surrogate}/gu, '\ufffd'));
  }
  if (literal !== undefined) facets.optional.set('kind of value', value.kind);
}

/** `get:length`, `List.length` and `dart:core:List:get:length` are all `length`; any constructor is `new`. */
function memberName(name: string): string {
  const member = name.slice(name.lastIndexOf(':') + 1).replace(/=$/, '');
  return member.slice(member.search(/[^.|#]*$/)) || 'new';
}

function nameIn(value: DartValue | undefined): string | undefined {
  const resolved = resolveConstant(value);
  if (resolved?.kind === 'printed') return resolved.text;
  return resolved?.kind === 'function' || resolved?.kind === 'field' || resolved?.kind === 'class'
    ? resolved.name && stableName(resolved.name)
    : undefined;
}

function addPortableAttributes(facets: Facets, attributes: Attributes): void {
  const { slot, function_name, qualified_name } = attributes;
  const names = {
    callee: function_name ?? qualified_name?.replace(/^new [^.]*$/, '') ?? nameIn(attributes.function),
    slot: slot?.name ?? nameIn(slot?.field),
    field: nameIn(attributes.field),
    class: nameIn(attributes.class),
  };
  for (const [facet, name] of Object.entries(names))
    if (name !== undefined) facets.firm.set(facet, memberName(name));
  for (const [name, data] of Object.entries(attributes)) {
    if (PORTABLE.has(name) && data !== '') facets.firm.set(name, textOf(data, facets.mentions));
  }
}

function addAttributes(facets: Facets, instruction: Instruction, view: View): void {
  const attributes = stableAttributes(instruction, noHash, view.assertionUris);
  if (attributes.value?.kind === 'reference') {
    attributes.value = stableData(resolveConstant(attributes.value), noHash) ?? attributes.value;
  }
  if (attributes.value !== undefined) addConstant(facets, attributes.value, view);
  if (view.distance === 'other-format') return addPortableAttributes(facets, attributes);
  for (const [name, data] of Object.entries(attributes)) {
    if (name === 'value' || (name === 'moves' && !view.details.moves)) continue;
    if (name === 'result_type' && !view.details.types) continue;
    if (name.startsWith('location') && view.distance !== 'same') continue;
    const text = textOf(data, facets.mentions);
    facets.firm.set(name, name === 'constraint' ? text.replace(VALUE_NAME, 'v') : text);
  }
}

function addEnvironment(facets: Facets, node: Node, { details }: View): void {
  if (!details.environments || node.environment === undefined) return;
  let text = facets.firm.get('environment') ?? '';
  for (let frame: Node['environment'] = node.environment; frame !== undefined; frame = frame.outer) {
    const entries = frame.entries.map(({ value, location }) => [
      value.kind === 'ssa' ? value : value.name,
      details.moves ? location : undefined,
    ]);
    text += textOf(entries, facets.mentions);
  }
  facets.firm.set('environment', text);
}

function addData(facets: Facets, name: string, data: unknown): void {
  if (data !== undefined) facets.firm.set(name, textOf(stableData(data, noHash), facets.mentions));
}

/** Each printer has its own way with types. */
function comparesTypes({ details, distance }: View): boolean {
  return details.types && distance === 'same';
}

/** Whether only its type says what the instruction makes: which typed list, or which kind of object or number. */
export function isToldByType(instruction: Instruction): boolean {
  const { opcode, attributes, representation } = instruction;
  if (opcode.classes.has('constant'))
    return attributes.value?.kind === 'printed' && hiddenPartsOf(instruction).length > 0;
  if (opcode.name === 'Unbox') return representation === undefined;
  return attributes.class === undefined && classMadeBy(instruction) !== undefined;
}

/** Early passes print no types, so this is compared only when both sides state it. */
function addResultClass(facets: Facets, instruction: Instruction, { distance }: View): void {
  const { opcode, type } = instruction;
  let name = classMadeBy(instruction);
  if (name === undefined && distance === 'same' && isToldByType(instruction)) {
    // JSON gives a constant's type arguments too.
    name =
      (opcode.classes.has('constant') && type?.kind === 'structured' ? type.typeName : undefined) ??
      exactClassOf(type);
  }
  if (typeof name !== 'string') return;
  facets.optional.set('class', distance === 'same' ? stableName(name) : memberName(stableName(name)));
}

function noFacets(): Facets {
  return { firm: new Map(), optional: new Map(), mentions: [] };
}

export function instructionFacets(instruction: Instruction, view: View): Facets {
  const facets = noFacets();
  const { comparison, result } = instruction;
  addAttributes(facets, instruction, view);
  addResultClass(facets, instruction, view);
  addEnvironment(facets, instruction, view);
  if (comparison !== undefined) {
    facets.firm.set('comparison', comparison.opcode.name);
    addAttributes(facets, comparison, view);
    addEnvironment(facets, comparison, view);
  }
  addData(facets, 'representation', instruction.representation);
  addData(facets, 'unknown keys', instruction.unknownKeys);
  if (result?.kind === 'temporary') facets.firm.set('result', result.name);
  if (view.details.ranges) addData(facets, 'range', instruction.range);
  if (comparesTypes(view)) addData(facets, 'type', instruction.type ?? comparison?.type);
  return facets;
}

/**
 * What each use says beyond its definition: its own type, and whether it is the second half of a pair.
 * Empty when none says anything. These are no facets, because a phi's inputs have no fixed order.
 */
export function useNotes({ inputs }: Instruction, view: View): string[] {
  const noteOf = ({ value, type }: Use): string => {
    const half = (value.definition?.result ?? value) === value ? '' : 'second half';
    return type === undefined || !comparesTypes(view) ? half : half + textOf(stableData(type, noHash), []);
  };
  const notes = inputs.map(noteOf);
  return notes.some((note) => note !== '') ? notes : [];
}

export function blockFacets(block: Block, view: View): Facets {
  const facets = noFacets();
  addData(facets, 'try index', block.tryIndex);
  addData(facets, 'catch try index', block.catchTryIndex);
  addData(facets, 'stack depth', block.stackDepth);
  addData(facets, 'unknown keys', block.unknownKeys);
  if (view.details.moves) addData(facets, 'moves', block.moves);
  addEnvironment(facets, block, view);
  return facets;
}
