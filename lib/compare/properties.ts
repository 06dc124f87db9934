/* The properties of an instruction or a block's header: all that it states besides operands and edges, as text. */
import { withClassIds } from '../analysis/program-numbers.js';
import { printDartValue } from '../formats/vm-text/values.js';
import type { Attributes } from '../il/attributes.js';
import type { Block } from '../il/block.js';
import { viewOfType } from '../il/compile-type.js';
import { type DartValue, resolveConstant } from '../il/dart-value.js';
import type { FlowGraph } from '../il/graph.js';
import { classMadeBy, isOpaqueConstant } from '../il/hidden.js';
import { type Instruction, type Node, type Use } from '../il/instruction.js';
import { Value } from '../il/value.js';
import { foundNamesOf, foundPropertiesOf } from './found.js';
import { type ShiftingNumbers, standInsFor } from './shifting-numbers.js';
import type { Details } from './details.js';
import type { Distance } from '../vm/dialect.js';
import { stableAttributes, stableData, stableName } from '../vm/stable.js';
import { lastWordOf } from '../vm/members.js';

/** What two graphs are compared by. */
export interface Criteria {
  readonly details: Details;
  readonly distance: Distance;
  /** If given, only these required properties are kept, each named by its item's key and its own name. */
  readonly shared?: ReadonlySet<string> | undefined;
  /** The graph's constants that name its checkout. See `assertionUrisOf`. */
  readonly assertionUris?: ReadonlySet<Instruction> | undefined;
  /** The graph that holds the items. Without it, what dartil found is compared like all else. */
  readonly graph?: FlowGraph | undefined;
  /** The other graph may come from another build, which numbers its classes anew. */
  readonly isOfAnyBuild?: boolean | undefined;
  /** The graph's numbers that are compared by their meaning. Without it, all are compared as they are. */
  readonly shifting?: ShiftingNumbers | undefined;
  /** The other graph does not list its jump tables in order. */
  readonly ignoresTableOrder?: boolean | undefined;
}

export interface Properties {
  /** An item that lacks one of these differs from an item that has it. */
  readonly required: Map<string, string>;
  /** These are compared only when both sides state them. */
  readonly optional: Map<string, string>;
  /** The values that the properties name, in order. Their text says only `v`. */
  readonly mentions: Value[];
}

/** The attributes that every format spells alike, besides the names of members. */
const PORTABLE: ReadonlySet<string> = new Set(
  [
    'operator kind index from to element_size if_true if_false lower upper mask lane',
    'num_variables type_args_len stack_depth loop_depth',
  ].flatMap((names) => names.split(' ')),
);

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

function addConstant(properties: Properties, value: DartValue, { distance }: Criteria): void {
  const literal = literalText(value);
  if (distance !== 'other-format') {
    const text = literal ?? (value.kind === 'printed' ? value.text : textOf(value, properties.mentions));
    // Dart 2 prints a type parameter's bound, and Dart 3 does not.
    properties.required.set(
      'value',
      distance === 'same' || literal !== undefined ? text : text.replace(/; bound: [^\]]*/g, ''),
    );
  } else if (literal !== undefined) {
    // The text dump stops at a string's first LF or NUL, and cannot hold a lone surrogate.
    const [shown = ''] = literal.replaceAll('\0', '\n').split(/\n|\\n\.\.\.$/, 1);
    // JSON gives no value for a double or the sentinel. As optional properties they stay out of the label, which must
    // be equal for one constant in both formats.
    const isAbsentFromJson = value.kind === 'double' || value.kind === 'sentinel';
    (isAbsentFromJson ? properties.optional : properties.required).set(
      'value',
      shown.replace(/\p{Surrogate}/gu, '\ufffd'),
    );
  }
  if (literal !== undefined) properties.optional.set('kind of value', value.kind);
}

function nameIn(value: DartValue | undefined): string | undefined {
  const resolved = resolveConstant(value);
  if (resolved?.kind === 'printed') return resolved.text;
  return resolved?.kind === 'function' || resolved?.kind === 'field' || resolved?.kind === 'class'
    ? resolved.name && stableName(resolved.name)
    : undefined;
}

function addPortableAttributes(properties: Properties, attributes: Attributes): void {
  const { slot, function_name, qualified_name } = attributes;
  const names = {
    callee: function_name ?? qualified_name?.replace(/^new [^.]*$/, '') ?? nameIn(attributes.function),
    slot: slot?.name ?? nameIn(slot?.field),
    field: nameIn(attributes.field),
    class: nameIn(attributes.class),
  };
  for (const [property, name] of Object.entries(names))
    if (name !== undefined) properties.required.set(property, lastWordOf(name));
  for (const [name, data] of Object.entries(attributes)) {
    if (PORTABLE.has(name) && data !== '') properties.required.set(name, textOf(data, properties.mentions));
  }
}

function addAttributes(
  properties: Properties,
  instruction: Instruction,
  criteria: Criteria,
  classIds?: readonly number[],
): void {
  const stable = stableAttributes(instruction, noHash, criteria.assertionUris);
  const attributes = classIds === undefined ? stable : withClassIds(stable, classIds);
  if (attributes.value?.kind === 'reference') {
    attributes.value = stableData(resolveConstant(attributes.value), noHash) ?? attributes.value;
  }
  if (attributes.value !== undefined) addConstant(properties, attributes.value, criteria);
  if (criteria.distance === 'other-format') return addPortableAttributes(properties, attributes);
  for (const name of foundNamesOf(instruction, criteria.graph)) delete attributes[name];
  for (const [name, data] of Object.entries(attributes)) {
    if (name === 'value' || (name === 'moves' && !criteria.details.moves)) continue;
    if (name === 'result_type' && !criteria.details.types) continue;
    if (name.startsWith('location') && criteria.distance !== 'same') continue;
    properties.required.set(name, textOf(data, properties.mentions));
  }
}

function addEnvironment(properties: Properties, node: Node, { details }: Criteria): void {
  if (!details.environments || node.environment === undefined) return;
  let text = properties.required.get('environment') ?? '';
  for (let frame: Node['environment'] = node.environment; frame !== undefined; frame = frame.outer) {
    const entries = frame.entries.map(({ value, location }) => [
      value.kind === 'ssa' ? value : value.name,
      details.moves ? location : undefined,
    ]);
    text += textOf(entries, properties.mentions);
  }
  properties.required.set('environment', text);
}

function addData(properties: Properties, name: string, data: unknown): void {
  if (data !== undefined)
    properties.required.set(name, textOf(stableData(data, noHash), properties.mentions));
}

/** Types are compared only between graphs of one printer, since each spells them differently. */
function comparesTypes({ details, distance }: Criteria): boolean {
  return details.types && distance === 'same';
}

/** Whether only its type says what the instruction makes: which typed list, or which kind of object or number. */
export function isIdentifiedByType(instruction: Instruction): boolean {
  const { opcode, attributes, representation } = instruction;
  if (opcode.classes.has('constant'))
    return attributes.value?.kind === 'printed' && isOpaqueConstant(instruction);
  if (opcode.name === 'Unbox') return representation === undefined;
  return attributes.class === undefined && classMadeBy(instruction) !== undefined;
}

/** Early passes print no types, so this is compared only when both sides state it. */
function addResultClass(properties: Properties, instruction: Instruction, { distance }: Criteria): void {
  const { opcode, type } = instruction;
  let name = classMadeBy(instruction);
  if (name === undefined && distance === 'same' && isIdentifiedByType(instruction)) {
    // JSON gives a constant's type arguments too.
    const { staticTypeName, exactClass } = viewOfType(type);
    name = (opcode.classes.has('constant') ? staticTypeName : undefined) ?? exactClass;
  }
  if (typeof name !== 'string') return;
  properties.optional.set('class', distance === 'same' ? stableName(name) : lastWordOf(stableName(name)));
}

export function noProperties(): Properties {
  return { required: new Map(), optional: new Map(), mentions: [] };
}

export function instructionProperties(instruction: Instruction, criteria: Criteria): Properties {
  const properties = noProperties();
  const { comparison, result } = instruction;
  const found = criteria.shifting?.byUser.get(instruction);
  const classIds = found?.places.length === 0 ? standInsFor(found) : undefined;
  addAttributes(properties, instruction, criteria, comparison === undefined ? classIds : undefined);
  addResultClass(properties, instruction, criteria);
  if (criteria.graph !== undefined)
    for (const [name, text] of foundPropertiesOf(instruction, criteria.graph))
      properties.optional.set(name, text);
  addEnvironment(properties, instruction, criteria);
  if (comparison !== undefined) {
    properties.required.set('comparison', comparison.opcode.name);
    addAttributes(properties, comparison, criteria, classIds);
    addEnvironment(properties, comparison, criteria);
  }
  addData(properties, 'representation', instruction.representation);
  addData(properties, 'unknown keys', instruction.unknownKeys);
  if (result?.kind === 'temporary') properties.required.set('result', result.name);
  if (criteria.details.ranges && !(result && criteria.shifting?.derived.has(result)))
    addData(properties, 'range', instruction.range);
  if (comparesTypes(criteria)) addData(properties, 'type', instruction.type ?? comparison?.type);
  return properties;
}

/**
 * What each use says beyond its definition: its own type, and whether it is the second half of a pair.
 * Empty when none says anything. These are kept apart from the properties, because a phi's inputs have no fixed order.
 */
export function useNotes({ inputs }: Instruction, criteria: Criteria): string[] {
  const noteOf = ({ value, type }: Use): string => {
    const half = (value.definition?.result ?? value) === value ? '' : 'second half';
    return type === undefined || !comparesTypes(criteria)
      ? half
      : half + textOf(stableData(type, noHash), []);
  };
  const notes = inputs.map(noteOf);
  return notes.some((note) => note !== '') ? notes : [];
}

export function blockProperties(block: Block, criteria: Criteria): Properties {
  const properties = noProperties();
  addData(properties, 'try index', block.tryIndex);
  addData(properties, 'catch try index', block.catchTryIndex);
  addData(properties, 'stack depth', block.stackDepth);
  addData(properties, 'unknown keys', block.unknownKeys);
  if (criteria.details.moves) addData(properties, 'moves', block.moves);
  addEnvironment(properties, block, criteria);
  return properties;
}
