/*
 * How the numbers that shift with the rest of the program are compared. A test of one is compared by what it stands
 * for, where dartil found that out. Elsewhere any number may be the same class as before, as long as the numbers of the
 * two sides pair off one to one.
 */
import {
  findProgramNumbers,
  mayShift,
  type ProgramNumbers,
  SHAPE_UNIT,
  smallIntegerOf,
  withClassIds,
} from '../analysis/program-numbers.js';
import { getOrAdd } from '../common/maps.js';
import { replaceValues } from '../il/clone.js';
import { eachInstruction, eachUse, type FlowGraph } from '../il/graph.js';
import { hidesInstructions } from '../il/hidden.js';
import { Instruction } from '../il/instruction.js';
import { linkGraph } from '../il/link.js';
import { Value } from '../il/value.js';

/** No program has a class with this id, and it is still taken for one when a normal form is read again. */
const FIRST_STAND_IN = 1_000_000;

export function meaningOf(user: Instruction): string | undefined {
  return (user.comparison ?? user).attributes.stands_for;
}

/** The numbers with a stand-in for each that may shift. `rank` tells apart the things that one graph tests for. */
export function standInsFor({ kind, numbers, areBounds }: ProgramNumbers, rank = 0): number[] {
  return numbers.map((number, place) => {
    if (!mayShift(kind, number)) return number;
    if (kind === 'shape') return (rank + 1) * SHAPE_UNIT + (number % SHAPE_UNIT);
    return kind === 'position' ? 0 : FIRST_STAND_IN + 2 * rank + (areBounds ? place : 0);
  });
}

/** When the compiler decides a test, the pool may keep its number with no use to say what it was. It makes no code. */
function leftBehindIn(graph: FlowGraph): Instruction[] {
  const candidates = graph.entry.initialDefinitions.filter((each) =>
    mayShift('class', smallIntegerOf(each) ?? 0),
  );
  if (candidates.length === 0 || hidesInstructions(graph)) return [];
  const used = new Set<Value | undefined>();
  const note = (value: Value): Value => (used.add(value), value);
  let isCut = graph.blocks.some((block) => block.isCut);
  eachUse(graph, ({ value, type }) => replaceValues([value, type], note));
  eachInstruction(graph, (each) => {
    isCut ||= each.isCut;
    replaceValues([each.attributes, each.comparison?.attributes, each.type, each.range], note);
  });
  return isCut ? [] : candidates.filter(({ result }) => !used.has(result));
}

export class ShiftingNumbers {
  /** Every test of a class id or a shape, whether or not its numbers may shift. */
  readonly all: ReadonlyMap<Instruction, ProgramNumbers>;
  readonly byUser = new Map<Instruction, ProgramNumbers>();
  /** The values whose range shifts too. */
  readonly derived: ReadonlySet<Value>;
  /** The constants that serve as nothing but such a number. Another may be a class id here and a length there. */
  readonly constants = new Set<Instruction>();

  /** Takes only the instructions that `isWanted`. */
  constructor(
    graph: FlowGraph,
    isWanted: (user: Instruction, found: ProgramNumbers) => boolean = () => true,
  ) {
    ({ byUser: this.all, derived: this.derived } = findProgramNumbers(graph));
    for (const [user, found] of this.all)
      if (found.numbers.some((number) => mayShift(found.kind, number)) && isWanted(user, found))
        this.byUser.set(user, found);
    if (this.byUser.size > 0) this.#findConstants(graph);
    for (const constant of leftBehindIn(graph)) this.constants.add(constant);
  }

  /** The inputs that hold a number which may shift. */
  placesIn(user: Instruction): number[] {
    const found = this.byUser.get(user);
    return found?.places.filter((_, at) => mayShift(found.kind, found.numbers[at]!)) ?? [];
  }

  #findConstants(graph: FlowGraph): void {
    const ordinary = new Set<Instruction | undefined>();
    eachInstruction(graph, (user) => {
      const places = new Set(this.placesIn(user));
      user.inputs.forEach(({ value }, place) => {
        if (places.has(place)) this.constants.add(value.definition!);
        else ordinary.add(value.definition);
      });
    });
    for (const definition of ordinary) this.constants.delete(definition!);
  }
}

/** Makes constants like those that it is given, one for each number in the pool. */
class StandInConstants {
  readonly #made = new Map<Instruction | string, Map<number, Value>>();
  #nextId = 0;

  constructor(private readonly graph: FlowGraph) {
    // A pair takes two ids.
    const pass = ({ id }: Value): void => void (this.#nextId = Math.max(this.#nextId, id + 2));
    eachInstruction(graph, ({ result }) => result && pass(result));
    eachUse(graph, ({ value }) => pass(value));
  }

  like(original: Instruction, number: number): Value {
    const { opcode, representation, type, block } = original;
    const isPooled = block === this.graph.entry;
    const made = getOrAdd(
      this.#made,
      isPooled ? `${opcode.name} ${representation}` : original,
      () => new Map<number, Value>(),
    );
    return getOrAdd(made, number, () => {
      const constant = Object.assign(new Instruction(opcode), { representation, type, block });
      constant.attributes = { value: { kind: 'int', value: BigInt(number) } };
      constant.result = Object.assign(new Value('ssa', this.#nextId), { isPair: original.result!.isPair });
      this.#nextId += 2;
      const list = block!.body.includes(original) ? block!.body : block!.initialDefinitions;
      list.splice(list.indexOf(original), 0, constant);
      return constant.result;
    });
  }
}

/**
 * Puts a stand-in for each number whose meaning is known, and for the place of each assertion. With `blursAll`, every
 * number that may shift gets one and the same. The ranges of class ids go either way.
 */
export function replaceShiftingNumbers(graph: FlowGraph, blursAll: boolean): void {
  const shifting = new ShiftingNumbers(
    graph,
    (user, { kind }) => blursAll || kind === 'position' || meaningOf(user) !== undefined,
  );
  for (const { definition } of shifting.derived) if (definition !== undefined) definition.range = undefined;
  if (shifting.byUser.size + shifting.constants.size === 0) return;

  const meanings = [...new Set([...shifting.byUser.keys()].flatMap((user) => meaningOf(user) ?? []))].sort();
  const ranks = new Map<string | undefined, number>(
    blursAll ? [] : meanings.map((each, rank) => [each, rank]),
  );
  const constants = new StandInConstants(graph);
  const replaced = new Map<Value, Value>();
  for (const [user, found] of shifting.byUser) {
    const standIns = standInsFor(found, ranks.get(meaningOf(user)));
    const subject = user.comparison ?? user;
    if (found.places.length === 0) subject.attributes = withClassIds(subject.attributes, standIns);
    found.places.forEach((place, at) => {
      if (!mayShift(found.kind, found.numbers[at]!)) return;
      const use = user.inputs[place]!;
      const standIn = constants.like(use.value.definition!, standIns[at]!);
      if (shifting.constants.has(use.value.definition!)) replaced.set(use.value, standIn);
      use.value = standIn;
    });
  }
  const mentioned = new Set<Value | undefined>();
  eachUse(graph, (use) => mentioned.add((use.value = replaced.get(use.value) ?? use.value)));
  const stays = (each: Instruction): boolean => !shifting.constants.has(each) || mentioned.has(each.result);
  for (const block of graph.blocks) {
    block.initialDefinitions = block.initialDefinitions.filter(stays);
    block.body = block.body.filter(stays);
  }
  linkGraph(graph);
}

/** `class 228`, or `classes 228 to 229`. Undefined for an assertion's place, which means nothing to the code. */
export function spellNumbers({ kind, numbers, areBounds, places }: ProgramNumbers): string | undefined {
  if (kind === 'position') return undefined;
  if (areBounds) return places.length === 0 ? `classes ${numbers.join(' to ')}` : `bound ${numbers.join()}`;
  return `${kind} ${numbers.toSorted((a, b) => a - b).join()}`;
}
