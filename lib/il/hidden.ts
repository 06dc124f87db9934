/*
 * What a dump does not show of an instruction. A reader records this by leaving the attribute out, or by giving a
 * name with no owner or a constant only as printed. Every judge asks here, so that none of them takes two
 * instructions that print alike for the same. The answers come from attributes and facts alone: once something
 * fills one in, its part is no longer hidden.
 */
import type { AttributeName } from './attributes.js';
import { callArguments, calleeOf, classOfAllocation, selectorOf } from './calls.js';
import { viewOfType } from './compile-type.js';
import { type DartValue, resolveConstant } from './dart-value.js';
import type { FlowGraph } from './graph.js';
import type { Instruction } from './instruction.js';
import { isNativeSlot, placeOf } from './places.js';
import type { Value } from './value.js';

/** Each kind of hidden part, with the words that a report uses for it. */
export const HIDDEN_PARTS = {
  callee: "a callee's class",
  'argument-names': "the names of a call's arguments",
  static: 'which static of that name',
  field: 'which field of that name',
  'record-field': 'which record field',
  'record-shape': "a record's shape",
  'index-scale': 'the unit of an index',
  element: 'the kind of an element',
  operator: 'which operation, such as min or max',
  negation: 'whether a test is negated',
  class: 'which class or type',
  library: 'which library declares that name',
  'class-id': 'which class a number stands for',
  'jump-table': "a jump table's order",
  string: 'the rest of a string that may be cut',
  object: 'the contents of a constant object',
  constant: 'a constant that is left out',
  attribute: 'an offset, a size or a variable',
  flags: 'a flag, such as a write barrier',
  cut: 'the rest of a cut line',
  unknown: 'an instruction that dartil does not understand',
  missing: 'a missing part of the graph',
} as const;

/** A kind of thing that a dump may leave out. */
type HiddenPart = keyof typeof HIDDEN_PARTS;

/** What is hidden when an attribute of a row's `identity` is absent. For any other, it is the operation. */
const PART_BY_ATTRIBUTE: Partial<Record<AttributeName, HiddenPart>> = {
  value: 'constant',
  slot: 'field',
  field: 'static',
  array_class: 'element',
  type: 'class',
  cids: 'class',
  first_cid: 'class',
  cid_results: 'class',
};

/** Instructions that are never merged have no `identity` in their row. Each needs one of these attributes. */
const NEEDS: readonly (readonly [opcodes: string, oneOf: readonly AttributeName[], part: HiddenPart])[] = [
  ['StoreField StoreInstanceField', ['slot'], 'field'],
  ['StoreStaticField InitStaticField', ['field'], 'static'],
  ['StoreIndexed', ['array_class', 'cid'], 'element'],
  ['MemoryCopy', ['dest_cid'], 'element'],
  ['LoadCodeUnits', ['element_size'], 'element'],
  ['CalculateElementAddress', ['index_scale'], 'index-scale'],
  ['AllocateRecord AllocateSmallRecord', ['slot_names'], 'record-shape'],
  ['AllocateContext AllocateUninitializedContext', ['num_variables'], 'attribute'],
  ['LoadUntagged StoreUntagged RawStoreField LoadIndexedUnsafe StoreIndexedUnsafe', ['offset'], 'attribute'],
  ['LoadLocal StoreLocal', ['local'], 'attribute'],
  ['Parameter', ['index'], 'attribute'],
  ['SpecialParameter', ['kind'], 'attribute'],
  ['NativeParameter', ['location'], 'attribute'],
  ['FfiCall', ['native_locations'], 'attribute'],
  ['Call1ArgStub Suspend', ['kind'], 'operator'],
  ['NativeCall', ['name'], 'callee'],
  ['TailCall', ['code'], 'callee'],
];

const NEEDS_BY_OPCODE = new Map(
  NEEDS.flatMap(([opcodes, oneOf, part]) =>
    opcodes.split(' ').map((name) => [name, { oneOf, part }] as const),
  ),
);

/** Instructions that are told apart by the class of their result, which may stand only in their type. */
const MAKES_A_CLASS = new Set(['AllocateObject', 'AllocateTypedData', 'MaterializeObject']);
const BIT_TESTS = new Set(['TestInt', 'TestSmi']);
const TYPE_CLASSES = new Set(['_Type', '_FunctionType', '_RecordType', '_TypeParameter']);

/** The VM's markers, and types: their printed form says all that there is to them. */
const PRINTED_IN_FULL =
  /^(?:<optimized out>$|sentinel$|Instance of Sentinel$|Type(?:Arguments|Parameter|Ref)?: )/;
const TAKES_NO_NAMES = /^(?:dyn:)?(?:[gs]et:|unary-|[^\w$]+$)/;

/** Whether the constant is a string, though the dump may give only the start of it. */
export function isStringConstant({ attributes, type }: Instruction): boolean {
  return (
    resolveConstant(attributes.value)?.kind === 'string' ||
    viewOfType(type).exactClass?.endsWith('ByteString') === true
  );
}

function hiddenPartOfConstant(constant: Instruction, graph: FlowGraph | undefined): HiddenPart | undefined {
  return constant.attributes.contents === undefined ? hiddenPartOfValue(constant, graph) : undefined;
}

/** Whether the constant's printed form leaves open what it is, though its contents may have been found. */
export function isOpaqueConstant(constant: Instruction): boolean {
  return hiddenPartOfValue(constant, undefined) !== undefined;
}

function hiddenPartOfValue(constant: Instruction, graph: FlowGraph | undefined): HiddenPart | undefined {
  const type = viewOfType(constant.type);
  const value = resolveConstant(constant.attributes.value);
  if (value === undefined) return 'constant';
  if (value.kind === 'string') {
    // The text stops at a NUL and leaves no mark, so any string in it may go on.
    const isFromText = constant.type === undefined ? graph?.functionKind !== undefined : type.isFromText;
    return isFromText && graph?.facts.has('whole_strings') !== true ? 'string' : undefined;
  }
  if (value.kind !== 'printed') return undefined;
  if (isStringConstant(constant)) return 'string';
  if (constant.isCut) return 'cut';
  const isType = type.isFromText && TYPE_CLASSES.has(type.name!);
  return isType || PRINTED_IN_FULL.test(value.text) ? undefined : 'object';
}

function* hiddenPartsOfPlace(instruction: Instruction): Generator<HiddenPart> {
  const { slot, offset, scale } = instruction.attributes;
  const place = placeOf(instruction);
  if (place === undefined) return;
  if (place.key === undefined && (slot?.byteOffset ?? offset) === undefined) yield 'record-field';
  // The first element is the same in any unit.
  const index = resolveConstant(instruction.inputs[1]?.value.definition?.attributes.value);
  const isFirst = index?.kind === 'int' && index.value === 0n;
  const hasScale = place.hides === 'index-scale' && (scale !== undefined || isFirst);
  if (place.hides !== undefined && !hasScale) yield place.hides;
}

function* absentParts({ opcode, attributes }: Instruction): Generator<HiddenPart> {
  const lacksAll = (names: readonly AttributeName[]): boolean =>
    names.every((name) => attributes[name] === undefined);
  // The text names a test of a double and not its sense. JSON gives the sense alone.
  if (attributes.test !== undefined) {
    if (lacksAll(['kind', 'operator'])) yield 'negation';
    return;
  }
  for (const choice of opcode.spec.identity ?? []) {
    const names = [choice].flat();
    if (!lacksAll(names)) continue;
    yield BIT_TESTS.has(opcode.name) ? 'negation' : (PART_BY_ATTRIBUTE[names[0]!] ?? 'operator');
  }
  const need = NEEDS_BY_OPCODE.get(opcode.name);
  if (need !== undefined && lacksAll(need.oneOf)) yield need.part;
}

/** How many arguments are put on the stack just before the call. */
function countMovedArguments(call: Instruction): number {
  const { body = [], initialDefinitions = [], phis = [] } = call.block ?? {};
  let moved = 0;
  for (let at = call.index - initialDefinitions.length - phis.length - 1; at >= 0; at--) {
    const classes = body[at]?.opcode.classes;
    if (classes?.has('argument')) moved++;
    else if (!classes?.has('move')) break;
  }
  return moved;
}

/** Only S-expressions give a call's descriptor. Elsewhere `f(a: 1)` prints like `f(b: 1)`. */
function hidesArgumentNames(call: Instruction, graph: FlowGraph | undefined): boolean {
  const { opcode, attributes } = call;
  if ((attributes.args_len ?? attributes.arg_names) !== undefined) return false;
  if (opcode.spec.hidesInputs === true || TAKES_NO_NAMES.test(selectorOf(call) ?? '')) return false;
  const moved = countMovedArguments(call);
  // A named argument never travels in a register.
  if (moved === 0 && graph?.facts.has('registers_allocated') === true) return false;
  const unnamed = (opcode.classes.has('dynamic-call') ? 1 : 0) + (attributes.type_args_len ? 1 : 0);
  return Math.max(moved, callArguments(call)!.length) > unnamed;
}

function hidesCallee(call: Instruction): boolean {
  const { opcode, attributes } = call;
  if (opcode.classes.has('anonymous-call')) return false;
  if (opcode.classes.has('dynamic-call')) return selectorOf(call) === undefined;
  if ((attributes.function ?? attributes.qualified_name ?? attributes.recognized_kind) !== undefined)
    return false;
  // A constructor's name holds its class, and an extension member's name holds its extension.
  return !/[\w$][.|]/.test(attributes.function_name ?? '');
}

/** Whether it has a flag that changes its code, and that a dump with no flags would not give. */
function hasFlags({ opcode, attributes: { slot } }: Instruction): boolean {
  if (opcode.classes.has('load') && slot !== undefined && isNativeSlot(slot)) return false;
  return opcode.attributes.some((name) => ['calls_initializer', 'emit_barrier', 'is_phantom'].includes(name));
}

/** The class that an allocation makes, from its attribute or else its type. An id when the dump has no name. */
export function classMadeBy(instruction: Instruction): string | number | undefined {
  if (!MAKES_A_CLASS.has(instruction.opcode.name)) return undefined;
  return classOfAllocation(instruction) ?? viewOfType(instruction.type).exactClass;
}

/** The names in a printed type that need no library: the commonest classes of the SDK, and type parameters. */
const COMMON_TYPE_NAME =
  /^(?:Object|Null|Never|String|List|Map|Set|Iterable|Future|FutureOr|Function|Type\w*|[A-Z]\d+|H[\da-f]+)$/;

/** Whether a type, as the text prints it, has a public class that another library may have a namesake of. */
function printsBareClass(value: DartValue | undefined): boolean {
  const names = value?.kind === 'printed' ? (value.text.match(/(?<![\w$])[A-Z][\w$]*/g) ?? []) : [];
  return names.some((name) => !COMMON_TYPE_NAME.test(name));
}

/** Text and JSON name no library. A private name needs none, since its key stands for one. */
function hidesLibrary(instruction: Instruction): boolean {
  const { opcode, attributes } = instruction;
  if (attributes.declaration !== undefined) return false;
  const isStaticCall = opcode.inputsAfterArguments !== undefined && !opcode.classes.has('anonymous-call');
  const isNamed =
    isStaticCall &&
    (attributes.function ?? attributes.recognized_kind) === undefined &&
    !hidesCallee(instruction);
  const name = isNamed ? calleeOf(instruction) : classMadeBy(instruction);
  return (typeof name === 'string' && !/^(?:new )?_|[:@]/.test(name)) || printsBareClass(attributes.type);
}

function* eachHiddenPart(instruction: Instruction, graph: FlowGraph | undefined): Generator<HiddenPart> {
  const { opcode, attributes, comparison } = instruction;
  if (instruction.isCut) yield 'cut';
  if (opcode.classes.has('gap') || !opcode.isKnown || attributes.text !== undefined) {
    yield opcode.classes.has('gap') ? 'missing' : 'unknown';
    return;
  }
  if (comparison !== undefined) yield* eachHiddenPart(comparison, graph);
  yield* hiddenPartsOfPlace(instruction);
  yield* absentParts(instruction);
  if (MAKES_A_CLASS.has(opcode.name) && classMadeBy(instruction) === undefined) yield 'class';
  if (hidesLibrary(instruction)) yield 'library';
  if (opcode.inputsAfterArguments !== undefined) {
    if (hidesCallee(instruction)) yield 'callee';
    if (hidesArgumentNames(instruction, graph)) yield 'argument-names';
  }
  if (opcode.successorCount === 'any' && !(graph !== undefined && ordersJumpTables(graph)))
    yield 'jump-table';
  if (graph?.facts.has('no_flags') === true && hasFlags(instruction)) yield 'flags';
}

/** Whether each jump table lists its targets in order. JSON, the one format with no flags, always does. */
function ordersJumpTables({ facts }: FlowGraph): boolean {
  return facts.has('ordered_tables') || facts.has('no_flags');
}

/**
 * The parts of an instruction that its dump hides, its operands aside. Empty when all that it computes can be
 * seen. `graph` is the one that holds it, whose facts tell what its format shows.
 */
export function hiddenPartsOf(instruction: Instruction, graph?: FlowGraph): HiddenPart[] {
  if (!instruction.opcode.classes.has('constant')) return [...new Set(eachHiddenPart(instruction, graph))];
  const part = hiddenPartOfConstant(instruction, graph);
  return part === undefined ? [] : [part];
}

/** What is hidden of an operand: its whole definition, or some of the constant that it is. */
export function hiddenPartOfOperand(value: Value, graph?: FlowGraph): HiddenPart | undefined {
  const { kind, definition, omission } = value;
  if (definition?.opcode.classes.has('constant') === true) {
    const { value, contents } = definition.attributes;
    const isBareType = contents === undefined && printsBareClass(resolveConstant(value));
    return hiddenPartOfConstant(definition, graph) ?? (isBareType ? 'library' : undefined);
  }
  if (omission === 'constant' || omission === 'cut') return 'constant';
  return kind === 'unnamed' || (kind === 'ssa' && definition === undefined) ? 'missing' : undefined;
}

/** Whether instructions may be absent from the graph, or misread. */
export function hidesInstructions({ missing, facts }: FlowGraph): boolean {
  return missing.length > 0 || facts.has('garbled') || facts.has('hides_stack_constants');
}

/** The VM puts at most an unboxing and a change of width between a class id and its test. */
const MOST_CONVERSIONS = 3;

function isClassId(value: Value): boolean {
  let { definition } = value;
  for (
    let step = 0;
    step < MOST_CONVERSIONS && definition?.opcode.classes.has('conversion') === true;
    step++
  ) {
    definition = definition.inputs[0]?.value.definition;
  }
  return definition?.opcode.name === 'LoadClassId';
}

/**
 * Whether the instruction knows some class only by its number. Within one program that hides nothing, so it is not
 * among `hiddenPartsOf`. In another program the same number may be another class.
 */
export function namesClassById(instruction: Instruction): boolean {
  const { opcode, attributes, inputs } = instruction.comparison ?? instruction;
  const { cids, targets, cid_results, first_cid, last_cid } = attributes;
  // A range names only one of its classes.
  const isUnnamed = [...(cids ?? []), ...(targets ?? [])].some(
    (range) => range.className === undefined || range.lastCid > range.firstCid,
  );
  if (isUnnamed || cid_results !== undefined || first_cid !== last_cid) return true;
  if (typeof classMadeBy(instruction) === 'number') return true;
  if (opcode.classes.has('call') || opcode.classes.has('conversion') || attributes.class !== undefined)
    return false;
  // To compare two objects' class ids needs no number.
  const classIds = inputs.filter((use) => isClassId(use.value)).length;
  return classIds === 1 && !opcode.classes.has('argument');
}
