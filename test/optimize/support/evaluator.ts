/*
 * Runs a graph read from a text dump. It goes by opcode names and never asks the table for effects, so that it
 * can catch the table out. An instruction that it does not know is a call: an event that may change the heap or throw.
 */
import { type Block, successorsOf } from '../../../lib/il/block.js';
import type { FlowGraph } from '../../../lib/il/graph.js';
import { eachEnvironmentUse, type Instruction, type Use } from '../../../lib/il/instruction.js';
import { spell } from '../../../lib/analysis/identity.js';
import {
  comparison,
  double,
  doubleOperation,
  integer,
  integerOperation,
  object,
  Thrown,
  wrap,
} from './arithmetic.js';
import {
  DartObject,
  type Datum,
  Fault,
  FIGURES,
  SENTINEL,
  show,
  slotOf,
  STRANGER,
  type World,
} from './world.js';

export interface Run {
  /** Stores, calls and exceptions in order, with their values. */
  readonly events: readonly string[];
  readonly end: 'returns' | 'throws' | 'deoptimizes' | 'faults' | 'runs out of fuel';
  readonly detail: string;
}

class Deoptimized extends Error {}

/** Above every range of class ids that a test asks for. */
const STRANGER_CID = 999_999n;

const NO_OPERATION =
  /^(Goto|CheckStackOverflow|ParallelMove|RecordCoverage|ReachabilityFence|DebugStepCheck)$/;
const SAME_VALUE =
  /^(Redefinition|Constraint|Box\w*|Unbox|FloatToDouble|PushArgument|MoveArgument|CheckWritable|AssertBoolean)$/;
/** Functions of their inputs, whose meaning does not matter here. */
const UNINTERPRETED =
  /^(SimdOp|InvokeMathCFunction|Instantiate\w+|Hash\w+Op|OneByteStringFromCharCode|MakePair|ExtractNthOutput|UnaryDoubleOp|UnboxLane)$/;
/** The same, but the dump does not say which function, so each instruction gets its own. */
const UNDESCRIBED =
  /^(TestInt|TestSmi|DoubleTestOp|InstanceOf|MathMinMax|LoadIndexedUnsafe|LoadUntagged|LoadThread|MaterializeObject|LoadCodeUnits)$/;

/** Parameters that `parameters` does not give are made up. */
export function evaluate(graph: FlowGraph, world: World, parameters: readonly Datum[] = [], fuel = 300): Run {
  const machine = new Machine(graph, world, parameters);
  const { events } = machine;
  try {
    return { events, ...machine.run(fuel) };
  } catch (error) {
    if (error instanceof Fault) return { events, end: 'faults', detail: error.message };
    if (error instanceof Thrown) return { events, end: 'throws', detail: error.message };
    if (error instanceof Deoptimized) return { events, end: 'deoptimizes', detail: '' };
    throw error;
  }
}

class Machine {
  readonly events: string[] = [];
  readonly #values = new Map<string, Datum>();
  readonly #allocations = new Map<Instruction, number>();
  #locals: readonly Datum[];

  constructor(
    private readonly graph: FlowGraph,
    private readonly world: World,
    parameters: readonly Datum[],
  ) {
    this.#locals = parameters;
  }

  run(fuel: number): Omit<Run, 'events'> {
    let previous = this.graph.entry;
    let block = previous;
    for (let left = fuel; left > 0; left--) {
      const edge = block.predecessors.indexOf(previous);
      const incoming = block.phis.map((phi) => this.#read(phi.inputs[edge]!));
      block.phis.forEach((phi, index) => this.#values.set(phi.result!.name, incoming[index]!));
      const next = this.#runBlock(block);
      if (typeof next === 'string') return { end: 'returns', detail: next };
      [previous, block] = [block, next];
    }
    return { end: 'runs out of fuel', detail: '' };
  }

  /** The next block, or the returned value. */
  #runBlock(block: Block): Block | string {
    for (const instruction of [...block.initialDefinitions, ...block.body]) {
      const { opcode, inputs, result, successors } = instruction;
      const data = inputs.map((use) => this.#read(use));
      try {
        if (/Return$|^TailCall$|^Stop$/.test(opcode.name)) return data.map(show).join();
        if (instruction.comparison) return successors[this.#execute(instruction.comparison, data) ? 0 : 1]!;
        if (opcode.name === 'IndirectGoto')
          return successors[this.world.choose(successors.length, show(data[0]!))]!;
        const datum = this.#execute(instruction, data);
        if (result) this.#values.set(result.name, datum);
      } catch (error) {
        if (error instanceof Deoptimized) eachEnvironmentUse(instruction, (use) => this.#read(use));
        if (!(error instanceof Thrown) || block.tryIndex === undefined) throw error;
        return this.#enterCatch(block, instruction, error);
      }
    }
    return successorsOf(block)[0]!;
  }

  /** The catch block's parameters are the locals in the environment of what threw. */
  #enterCatch({ tryIndex }: Block, { environment }: Instruction, { message }: Thrown): Block {
    let frame = environment;
    while (frame?.outer) frame = frame.outer;
    this.#locals = frame?.entries.map((use) => this.#read(use)) ?? [];
    this.events.push(`catch ${message}`);
    return this.graph.blocks.find(({ catchTryIndex }) => catchTryIndex === tryIndex)!;
  }

  #read({ value }: Use): Datum {
    if (value.definition === undefined) return new DartObject(value.name, 'Hidden');
    // Sunk objects name one another in any order.
    if (value.definition.opcode.name === 'MaterializeObject') return new DartObject(value.name, 'Sunk');
    const datum = this.#values.get(value.definition.result!.name);
    if (datum === undefined) throw new Error(`${value.name} is read before it is defined`);
    return datum;
  }

  #execute(instruction: Instruction, data: Datum[]): Datum {
    const { opcode, attributes, result } = instruction;
    const { name } = opcode;
    const [a = null, b = null] = data;
    if (NO_OPERATION.test(name)) return null;
    if (SAME_VALUE.test(name)) return a;
    if (classOf(a) === STRANGER && /instanceOf/i.test(`${name} ${attributes.function_name}`)) return false;
    if (UNINTERPRETED.test(name) || UNDESCRIBED.test(name)) {
      const own = UNDESCRIBED.test(name) ? instruction.offset : spell(attributes);
      const key = `${name} ${own} ${data.map(show).join()}`;
      return /Test/.test(name) ? this.world.choose(2, key) === 0 : this.world.invent(instruction, key);
    }
    if (/^(Binary|Shift|SpeculativeShift)(Smi|Int|Uint)/.test(name))
      return this.#integerOperation(instruction, a, b);
    if (/^Unary(Smi|Int|Uint)/.test(name))
      return wrap(attributes.operator === '~' ? ~integer(a) : -integer(a), name);
    if (/^Unbox(Int|Uint)/.test(name)) return wrap(integer(a), name);
    if (/^(Allocate|CreateArray)/.test(name)) return this.#allocate(instruction, data);
    switch (name) {
      case 'Constant':
      case 'UnboxedConstant':
        return constantOf(instruction);
      case 'Parameter':
      case 'SpecialParameter': {
        const given = this.#locals[attributes.index ?? -1];
        return given === undefined ? this.world.invent(instruction, result!.name) : given;
      }
      case 'IntConverter':
        return wrap(integer(a), attributes.to!);
      case 'BinaryDoubleOp':
        return doubleOperation(attributes.operator, double(a), double(b));
      case 'SmiToDouble':
      case 'Int32ToDouble':
      case 'Int64ToDouble':
        return Number(integer(a));
      case 'DoubleToFloat':
        return Math.fround(double(a));
      case 'StrictCompare':
      case 'EqualityCompare':
      case 'RelationalOp':
        return comparison(attributes.operator!, a, b);
      case 'TestRange':
        return (
          (integer(a) >= attributes.lower! && integer(a) <= attributes.upper!) ===
          (attributes.operator === 'is')
        );
      case 'BooleanNegate':
        return a !== true;
      case 'IfThenElse':
        return comparison(attributes.operator ?? '==', a, b) ? attributes.if_true! : attributes.if_false!;
      case 'LoadClassId':
        if (classOf(a) === STRANGER) return STRANGER_CID;
        return FIGURES.get(classOf(a))?.cid ?? BigInt(94 + this.world.choose(2, classOf(a)));
      case 'Throw':
      case 'ReThrow':
        throw new Thrown(show(a));
      default:
        return /^(Load|Store)(Field|InstanceField|StaticField|Indexed)$/.test(name)
          ? this.#access(instruction, data)
          : this.#check(instruction, data);
    }
  }

  #integerOperation({ opcode: { name }, attributes }: Instruction, a: Datum, b: Datum): bigint {
    const exact = integerOperation(attributes.operator, integer(a), integer(b));
    const checksOverflow = name === 'BinarySmiOp' && !attributes.is_truncating && !attributes.cannot_overflow;
    if (checksOverflow && BigInt.asIntN(63, exact) !== exact) throw new Deoptimized();
    return wrap(exact, name);
  }

  #allocate(instruction: Instruction, data: Datum[]): DartObject {
    const count = this.#allocations.get(instruction) ?? 0;
    this.#allocations.set(instruction, count + 1);
    const made = new DartObject(`${instruction.result?.name}/${count}`, 'Fresh');
    if (/Array|TypedData/.test(instruction.opcode.name)) {
      if (integer(data.at(-1)) < 0n) throw new Thrown('RangeError');
      this.world.store(`${made.id}.length`, data.at(-1)!);
    }
    return made;
  }

  #access(instruction: Instruction, data: Datum[]): Datum {
    const { opcode, attributes } = instruction;
    const { world } = this;
    const isStore = opcode.name.startsWith('Store');
    const slot = slotOf(instruction);
    if (isStore) this.events.push(`${opcode.name} ${slot} ${data.map(show).join()}`);
    if (opcode.name.endsWith('Indexed')) {
      if (!isStore) return world.loadElement(object(data[0]), integer(data[1]), instruction);
      world.storeElement(
        object(data[0]),
        integer(data[1]),
        attributes.array_class ?? '',
        data[2]!,
        instruction,
      );
      return null;
    }
    let place = opcode.name.includes('Static')
      ? world.staticPlace(instruction)
      : world.fieldPlace(object(data[0]), instruction);
    // The dump gives every field of a record one name.
    if (slot === ':record_field') place += instruction.offset;
    if (isStore) {
      world.store(place, data.at(-1)!);
      return null;
    }
    if (place === `${show(data[0] ?? null)}.length` && slot !== 'length')
      return world.lengthOf(object(data[0]));
    const datum = world.loadNamed(place, instruction);
    if (datum !== SENTINEL || !attributes.calls_initializer) return datum;
    const initial = this.#call(instruction, `initialize ${place}`);
    world.store(place, initial);
    return initial;
  }

  #check(instruction: Instruction, data: Datum[]): Datum {
    const [a = null, b = null] = data;
    const { name } = instruction.opcode;
    switch (name) {
      case 'CheckNull':
        if (a === null) throw new Thrown('null check');
        return a;
      case 'GenericCheckBound':
      case 'CheckArrayBound':
        if (integer(b) >= 0n && integer(b) < integer(a)) return b;
        throw name === 'CheckArrayBound' ? new Deoptimized() : new Thrown('RangeError');
      case 'AssertAssignable':
        if (classOf(a) === STRANGER || this.world.choose(12, data.map(show).join()) === 0)
          throw new Thrown('TypeError');
        return a;
      case 'CheckSmi':
        if (typeof a !== 'bigint') throw new Deoptimized();
        return null;
      case 'CheckClass': {
        const isNamed = spell(instruction.attributes.cids).includes(classOf(a));
        if (a === null || classOf(a) === STRANGER || (FIGURES.has(classOf(a)) && !isNamed))
          throw new Deoptimized();
        return null;
      }
      case 'CheckCondition':
      case 'CheckClassId':
      case 'CheckEitherNonSmi':
      case 'GuardFieldClass':
      case 'GuardFieldLength':
      case 'GuardFieldType':
        if (this.world.choose(12, `${name} ${data.map(show).join()}`) === 0) throw new Deoptimized();
        return null;
      default:
        return this.#call(
          instruction,
          `${name} ${instruction.attributes.function_name} ${data.map(show).join()}`,
        );
    }
  }

  #call(instruction: Instruction, event: string): Datum {
    const key = `event ${this.events.push(event)}`;
    this.world.runUnknownCode();
    if (this.world.choose(12, `${key} throws`) === 0) throw new Thrown(key);
    return this.world.invent(instruction, key);
  }
}

function classOf(datum: Datum): string {
  return datum instanceof DartObject ? datum.className : typeof datum;
}

function constantOf({ attributes: { value }, result }: Instruction): Datum {
  switch (value?.kind) {
    case 'null':
      return null;
    case 'sentinel':
      return SENTINEL;
    case 'bool':
    case 'int':
    case 'double':
      return value.value;
    default:
      // Early passes print `#0` with no type.
      return value?.kind === 'printed' && /^-?\d+$/.test(value.text)
        ? BigInt(value.text)
        : new DartObject(result!.name, 'Constant');
  }
}
