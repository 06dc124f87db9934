/*
 * The numbers in a function that the rest of the program decides. The compiler numbers all classes and all lists of
 * record field names, and tells an assertion where in its file it stands. They print like any other integer, so they
 * are recognized by what they are compared with or passed to.
 */
import { append } from '../common/maps.js';
import type { Attributes } from '../il/attributes.js';
import { callArguments, selectorOf } from '../il/calls.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import type { Value } from '../il/value.js';

/** Every SDK gives at least the ids below this to the VM's own classes, the same in every program. */
const FIRST_FREE_CLASS_ID = 140;
const CLASS_ID_LIMIT = 2 ** 20;
/** A record's shape is its count of fields, plus this times the number of its list of names. */
export const SHAPE_UNIT = 2 ** 16;

/** The initializer of a static in which the SDK keeps a class's id, such as `cidSymbol`. */
const SDK_CLASS_ID = /^dart:.*[_:]init[_:]cid[A-Z]\w*$/;

type NumberKind = 'class' | 'shape' | 'position';

/** The numbers of one instruction. */
export interface ProgramNumbers {
  readonly kind: NumberKind;
  /** They are in order, and do not each pick out one thing: the ends of a range, or the bound of a `<`. */
  readonly areBounds: boolean;
  readonly numbers: readonly number[];
  /** The input that holds each number. Empty when the instruction's attributes hold them. */
  readonly places: readonly number[];
}

/** Whether another program may have another number for the same thing. */
export function mayShift(kind: NumberKind, number: number): boolean {
  if (kind === 'class') return number >= FIRST_FREE_CLASS_ID && number < CLASS_ID_LIMIT;
  return kind === 'position' || number >= SHAPE_UNIT;
}

/** A copy of the attributes that hold class ids, with others in their place. */
export function withClassIds(attributes: Attributes, ids: readonly number[]): Attributes {
  const { cid_results } = attributes;
  return cid_results === undefined
    ? { ...attributes, lower: BigInt(ids[0]!), upper: BigInt(ids[1]!) }
    : { ...attributes, cid_results: cid_results.map((each, place) => ({ ...each, cid: ids[place]! })) };
}

const isConstant = ({ definition }: Value): boolean => definition?.opcode.classes.has('constant') === true;

/** The value of a constant that is small enough to be one of these numbers. */
export function smallIntegerOf(constant: Instruction | undefined): number | undefined {
  const value = constant?.opcode.classes.has('constant') ? constant.attributes.value : undefined;
  return value?.kind === 'int' && value.value >= 0n && value.value < 2n ** 31n
    ? Number(value.value)
    : undefined;
}

function passesOn({ opcode }: Instruction): boolean {
  return opcode.classes.has('conversion') || opcode.classes.has('phi') || opcode.spec.redefines !== undefined;
}

type Users = ReadonlyMap<Value, readonly Instruction[]>;

/** The sources, and the results of all instructions that `carries` and that they flow into. */
function flowFrom(sources: readonly Value[], users: Users, carries: typeof passesOn): Set<Value> {
  const reached = new Set(sources);
  for (const value of reached)
    for (const user of users.get(value) ?? []) if (user.result && carries(user)) reached.add(user.result);
  return reached;
}

/** The values that are one of the sources on every path, or else a constant. */
function copiesOf(sources: readonly Value[], users: Users): Set<Value> {
  const copies = flowFrom(sources, users, passesOn);
  const isMixed = ({ definition }: Value): boolean =>
    definition?.opcode.classes.has('phi') === true &&
    definition.inputs.some(({ value }) => !copies.has(value) && !isConstant(value));
  for (const value of flowFrom([...copies].filter(isMixed), users, passesOn)) copies.delete(value);
  return copies;
}

function constantsAmong(
  user: Instruction,
  kind: NumberKind,
  areBounds: boolean,
  isWanted: (place: number) => boolean = () => true,
): ProgramNumbers | undefined {
  const values = user.inputs.map(({ value }) => smallIntegerOf(value.definition));
  const places = [...values.keys()].filter((place) => values[place] !== undefined && isWanted(place));
  return places.length === 0
    ? undefined
    : { kind, areBounds, places, numbers: places.map((place) => values[place]!) };
}

function numbersBeside(value: Value, user: Instruction, kind: NumberKind): ProgramNumbers | undefined {
  const { opcode, attributes } = user.comparison ?? user;
  const { operator = '', lower, upper } = attributes;
  if (opcode.classes.has('phi')) return constantsAmong(user, kind, false);
  if (opcode.classes.has('comparison') || opcode.classes.has('condition')) {
    if (lower !== undefined && upper !== undefined && kind === 'class')
      return { kind, areBounds: true, places: [], numbers: [Number(lower), Number(upper)] };
    if (/^(?:[=!]==?|[<>]=?)$/.test(operator)) return constantsAmong(user, kind, /[<>]/.test(operator));
  }
  // A jump table, and a range test that is spelled out, first subtract the lowest id.
  const isOffset =
    opcode.classes.has('integer-operation') && operator === '-' && user.inputs[0]?.value === value;
  return isOffset && kind === 'class' ? constantsAmong(user, kind, true) : undefined;
}

/** A failed assertion is told its line and column, or in Dart 2 its offsets, both directly and by the moves before. */
function* positionsPassedTo(call: Instruction): Generator<[Instruction, ProgramNumbers | undefined]> {
  const count = callArguments(call)!.length;
  // The message is last.
  const isPosition = (place: number): boolean => place === count - 2 || place === count - 3;
  yield [call, constantsAmong(call, 'position', false, isPosition)];
  const { body = [], initialDefinitions = [], phis = [] } = call.block ?? {};
  let place = count;
  for (let at = call.index - initialDefinitions.length - phis.length - 1; at >= 0 && place > 0; at--) {
    const move = body[at]!;
    if (move.opcode.classes.has('call')) return;
    if (move.opcode.classes.has('argument') && isPosition(--place))
      yield [move, constantsAmong(move, 'position', false)];
  }
}

interface GraphNumbers {
  readonly byUser: ReadonlyMap<Instruction, ProgramNumbers>;
  /** The class ids and what is computed from them. Their ranges say how many classes the program has. */
  readonly derived: ReadonlySet<Value>;
}

export function findProgramNumbers(graph: FlowGraph): GraphNumbers {
  const byUser = new Map<Instruction, ProgramNumbers>();
  const add = (user: Instruction, found: ProgramNumbers | undefined): void => {
    if (found !== undefined) byUser.set(user, found);
  };
  const sources = { class: new Array<Value>(), shape: new Array<Value>() };
  eachInstruction(graph, (instruction) => {
    const { opcode, attributes, result, inputs } = instruction;
    const table = (instruction.comparison ?? instruction).attributes.cid_results;
    if (result?.kind === 'ssa' && opcode.classes.has('class-id')) sources.class.push(result);
    else if (result?.kind === 'ssa' && attributes.slot?.name === 'Record.shape') sources.shape.push(result);
    else if (table !== undefined)
      add(instruction, { kind: 'class', areBounds: false, places: [], numbers: table.map(({ cid }) => cid) });
    else if (opcode.operands.at(-1)?.name === 'class_id' && opcode.classes.has('call'))
      add(
        instruction,
        constantsAmong(instruction, 'class', false, (place) => place === inputs.length - 1),
      );
    else if (opcode.classes.has('return') && SDK_CLASS_ID.test(graph.name))
      add(instruction, constantsAmong(instruction, 'class', false));
    else if (
      opcode.name === 'StaticCall' &&
      /^_throwNew(?:Source)?(?:@0150898)?$/.test(selectorOf(instruction) ?? '')
    )
      for (const [user, found] of positionsPassedTo(instruction)) add(user, found);
  });
  if (sources.class.length + sources.shape.length === 0) return { byUser, derived: new Set() };

  const users = new Map<Value, Instruction[]>();
  eachInstruction(graph, (user) => {
    for (const value of new Set(user.inputs.map((use) => use.value))) append(users, value, user);
  });
  for (const kind of ['class', 'shape'] as const)
    for (const value of copiesOf(sources[kind], users))
      for (const user of users.get(value) ?? [])
        if (!byUser.has(user)) add(user, numbersBeside(value, user, kind));
  const computes = (user: Instruction): boolean =>
    passesOn(user) || user.opcode.classes.has('integer-operation');
  return { byUser, derived: flowFrom(sources.class, users, computes) };
}
