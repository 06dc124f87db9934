/* Runs one graph on one input, and records all that other code could see of it. */
import { type Block, isFunctionEntryKind, successorsOf } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import { framesOf, type Instruction } from '../il/instruction.js';
import type { Value } from '../il/value.js';
import { fits, hasType, isInRange, NO_CLAIM } from './claims.js';
import { DartObject, type Datum, type Ending, GARBAGE, Halt, halt, raise, show } from './data.js';
import { Heap } from './heap.js';
import type { Demand, Input } from './input.js';
import type { Operation, Program } from './program.js';
import type { Setting } from './setting.js';

/** What an opcode does to the data of its inputs. It leaves by `halt` or `raise` when it gives no result. */
export type Semantics = (machine: Machine, instruction: Instruction, data: readonly Datum[]) => Datum;
export type SemanticsTable = Readonly<Partial<Record<string, Semantics>>>;

/** A call, or the end of the function. */
export interface RunEvent {
  /** `calls f(1, p)`, `returns 7`. */
  readonly action: string;
  /** What has changed in the heap since the event before, as far as other code can see. */
  readonly changes: readonly string[];
  readonly instruction: Instruction;
}

export interface Run {
  /** The last is its end, if it returns or throws. */
  readonly events: readonly RunEvent[];
  readonly ending: Ending;
  readonly detail: string;
  /** Where it ended. */
  readonly last: Instruction | undefined;
  /** The first instruction that threw. */
  readonly thrower: Instruction | undefined;
  /** The blocks that it entered. */
  readonly blocks: ReadonlySet<Block>;
  /** Those of the watched instructions that it came to. */
  readonly reached: ReadonlySet<Instruction>;
  /** How many instructions it ran. */
  readonly length: number;
  /** The instructions whose outcome rested on something that the dump hides, each with what that is. */
  readonly assumptions: ReadonlyMap<Instruction, string>;
  /** For each instruction that read the input, the key of what it last read. */
  readonly keys: ReadonlyMap<Instruction, string>;
  /** The loads that read what the run itself had stored. */
  readonly rereads: ReadonlySet<Instruction>;
  /** What the value last was. */
  readonly datumOf: (value: Value) => Datum | undefined;
}

export interface RunOptions {
  /** How many instructions it may run. */
  readonly fuel: number;
  /** Gets each instruction that has run, with its result, or what it stored, as text. */
  readonly onStep?: ((instruction: Instruction, result: string) => void) | undefined;
}

export const USES_GARBAGE = 'uses something that is no number as one';
const EXCEPTION_REGISTER = /^(?:[re]ax|r0|a0|Exception)$/;
const STACK_TRACE_REGISTER = /^(?:[re]dx|r1|a1|StackTrace)$/;
const STACK_TRACE = new DartObject('a stack trace', 'opaque');
const NEW_LIST = /^(?:new )?_?\w*List\./;

export function run(program: Program, input: Input, options: RunOptions): Run {
  return new Machine(program, input, options).run();
}

/** The state of one run, as the semantics of an opcode see it. */
export class Machine {
  readonly graph: FlowGraph;
  readonly setting: Setting;
  readonly heap: Heap;
  /** The `late` variables that a load has found set. */
  readonly initialized = new Set<string>();
  /** By slot. */
  readonly #values: (Datum | undefined)[];
  readonly #reached = new Set<Instruction>();
  readonly #events: RunEvent[] = [];
  readonly #blocks = new Set<Block>();
  readonly #assumptions = new Map<Instruction, string>();
  readonly #keys = new Map<Instruction, string>();
  readonly #rereads = new Set<Instruction>();
  #operation: Operation | undefined;
  #thrower: Instruction | undefined;
  #length = 0;
  /** The run has met an integer of which the dump shows not even the type. The compiler may know its range. */
  #hasUnprintedRange = false;

  constructor(
    private readonly program: Program,
    readonly input: Input,
    private readonly options: RunOptions,
  ) {
    this.graph = program.graph;
    this.setting = program.setting;
    this.heap = new Heap(input);
    this.#values = [...program.constants];
  }

  run(): Run {
    const { ending, detail, thrown } = this.#runToEnd();
    if (ending === 'returns' || ending === 'throws') this.#record(ending, [thrown], (shown) => ` ${shown}`);
    return {
      events: this.#events,
      ending,
      detail,
      last: this.#current,
      thrower: this.#thrower,
      blocks: this.#blocks,
      reached: this.#reached,
      length: this.#length,
      assumptions: this.#assumptions,
      keys: this.#keys,
      rereads: this.#rereads,
      datumOf: (value) => this.#read(this.program.slotOf(value)),
    };
  }

  get #current(): Instruction | undefined {
    return this.#operation?.instruction;
  }

  show(datum: Datum): string {
    return show(datum, this.heap.nameOf);
  }

  /** What the running instruction asks of a result that the input gives. */
  demand(): Demand {
    const operation = this.#operation!;
    operation.demand ??= this.setting.demandOf(operation.instruction);
    // The compiler may know a type that it has not printed.
    if (operation.demand.claim.kind === 'unstated' && operation.demand.isTested === true)
      this.assume("a value's type");
    this.#hasUnprintedRange ||= operation.demand.usedAs === 'int' && operation.demand.isTested !== true;
    return operation.demand;
  }

  /** The field or static of the running instruction. Undefined when the dump does not tell. */
  get placeName(): string | undefined {
    return this.#operation!.placeName;
  }

  /** Notes that what the running instruction does rests on `hidden`. */
  assume(hidden: string): void {
    this.#assumptions.set(this.#current!, hidden);
  }

  /** Decides something that the dump hides: yes, one time in `odds`. */
  guess(hidden: string, question: string, odds: number): boolean {
    this.assume(hidden);
    return this.input.decide(question, odds);
  }

  /** The result of a function of which nothing is known, but that it has no effects. */
  uninterpreted(instruction: Instruction, data: readonly Datum[], variant?: string): Datum {
    const { opcode, attributes } = instruction;
    if (data.includes(GARBAGE)) return GARBAGE;
    const demand = { ...this.demand(), isOpaque: true };
    this.assume('an operation that is not modelled');
    const name =
      variant ?? attributes.kind ?? attributes.operator ?? attributes.offset ?? attributes.lane ?? '';
    // Types that print alike may be two, so each instruction has its own.
    const own =
      attributes.type === undefined && attributes.mask === undefined ? '' : instruction.result?.name;
    return this.input.take(
      `${opcode.name} ${name}${own}(${data.map((each) => this.show(each)).join(', ')})`,
      demand,
    );
  }

  /** Reads a field or a static. */
  load(object: DartObject, place: string, isFinal: boolean, demand: Demand): Datum {
    if (this.heap.stored(object, place, isFinal) !== undefined) this.#rereads.add(this.#current!);
    return this.heap.read(object, place, isFinal, demand);
  }

  /** Lets other code run. It sees the data and the heap, may change all that it can reach, and may throw. */
  call(instruction: Instruction, name: string, data: readonly Datum[]): Datum {
    this.#record(`calls ${name}`, data, (shown) => `(${shown})`);
    const key = `call ${++this.heap.epoch}`;
    if (this.input.decide(`${key} throws`, this.#current!.block!.tryIndex === undefined ? 24 : 4))
      raise(this.input.take(`the exception of ${key}`, { claim: NO_CLAIM }));
    return instruction.result === undefined
      ? null
      : this.input.take(`the result of ${key}`, { ...this.demand(), isOpaque: NEW_LIST.test(name) });
  }

  #record(verb: string, data: readonly Datum[], frame: (shown: string) => string): void {
    const { shown, changes } = this.heap.observe(data);
    this.#events.push({ action: verb + frame(shown.join(', ')), changes, instruction: this.#current! });
  }

  #runToEnd(): Halt {
    let [previous, block] = [this.graph.entry, this.#firstBlock()];
    let caught: { exception: Datum; thrower: Instruction } | undefined;
    while (block !== undefined) {
      try {
        this.#enter(block, previous, caught);
        caught = undefined;
        [previous, block] = [block, this.#runBody(block)];
      } catch (error) {
        if (!(error instanceof Halt)) throw error;
        if (error.ending === 'faults' && this.input.latest !== undefined)
          this.#keys.set(this.#current!, this.input.latest);
        if (error.ending !== 'throws') return error;
        this.#thrower ??= this.#current;
        const handler: Block | undefined =
          block!.tryIndex === undefined ? undefined : this.program.catches.get(block!.tryIndex);
        if (handler === undefined) return error;
        caught = { exception: error.thrown, thrower: this.#current! };
        block = handler;
      }
    }
    return new Halt('is stuck', 'where a jump leads');
  }

  #firstBlock(): Block | undefined {
    const entries = successorsOf(this.graph.entry).filter(
      ({ kind }) => isFunctionEntryKind(kind) || kind === 'target',
    );
    const other = entries.find(({ kind }) => kind === 'unchecked');
    if (other !== undefined && this.input.decide('the unchecked entry is taken', 4)) return other;
    return entries.find(({ kind }) => kind === 'osr') ?? entries.find((entry) => entry !== other);
  }

  #enter(
    block: Block,
    previous: Block,
    caught: { exception: Datum; thrower: Instruction } | undefined,
  ): void {
    this.#blocks.add(block);
    if (++this.#length > this.options.fuel) halt('runs out of fuel');
    const { entering } = this.program.codeOf(block);
    if (entering.length === 0) return;
    // Phis, and the parameters of a catch, all take their values at once.
    const edge = block.predecessors.indexOf(previous);
    const data = entering.map((operation) => {
      const { instruction, operands } = (this.#operation = operation);
      if (block.phis.length > 0) return this.#read(operands[edge]);
      return caught === undefined
        ? this.#argument(instruction)
        : this.#caughtValue(instruction, caught.exception, caught.thrower);
    });
    for (let at = 0; at < entering.length; at++) {
      const [operation, datum] = [entering[at]!, data[at]];
      this.#begin(operation);
      if (datum === undefined) this.#values[operation.slot] = undefined;
      else this.#define(operation, datum);
    }
  }

  #argument(parameter: Instruction): Datum {
    const { index, kind } = parameter.attributes;
    const key = index === undefined ? (kind ?? parameter.result!.name) : `parameter ${index}`;
    this.#keys.set(parameter, key);
    return this.input.take(key, this.demand());
  }

  /** A catch sees each variable as it is in the environment of what threw. */
  #caughtValue(
    { attributes: { location, kind, index = -1 } }: Instruction,
    exception: Datum,
    thrower: Instruction,
  ): Datum | undefined {
    if (EXCEPTION_REGISTER.test(location ?? kind ?? '')) return exception;
    if (STACK_TRACE_REGISTER.test(location ?? kind ?? '')) return STACK_TRACE;
    const frame = framesOf(thrower.environment ?? thrower.comparison?.environment).at(-1);
    const entry = frame?.entries[index];
    return entry === undefined ? undefined : this.#read(this.program.slotOf(entry.value));
  }

  /** Undefined when the dump does not give the value. That matters only if something then uses it. */
  #read(slot = -1): Datum | undefined {
    const datum = this.#values[slot];
    return datum === undefined ? this.program.constants[slot] : datum;
  }

  #begin(operation: Operation): void {
    this.#operation = operation;
    this.#length++;
    if (operation.isWatched) this.#reached.add(operation.instruction);
  }

  #inputsOf({ instruction, operands, claimsAtUses, isComputed }: Operation): Datum[] {
    const data: Datum[] = [];
    for (const slot of operands) {
      const datum = this.#read(slot);
      if (datum === undefined) halt('is stuck', 'a value that the dump leaves out');
      if (datum === GARBAGE && !isComputed && instruction.opcode.spec.redefines !== 0)
        halt('faults', USES_GARBAGE);
      data.push(datum);
    }
    for (const { at, claim } of claimsAtUses) if (!fits(claim, data[at]!)) halt('cannot happen');
    return data;
  }

  #runBody(block: Block): Block | undefined {
    for (const operation of this.program.codeOf(block).body) {
      const { instruction, semantics } = operation;
      const { comparison, successors } = instruction;
      this.#begin(operation);
      const data = this.#inputsOf(operation);
      if (semantics === undefined) return this.#jump(instruction, data);
      this.input.latest = undefined;
      const datum = semantics(this, comparison ?? instruction, data);
      if (this.input.latest !== undefined) this.#keys.set(instruction, this.input.latest);
      if (instruction.opcode.classes.has('store'))
        this.options.onStep?.(instruction, this.show(data.at(-1)!));
      if (comparison === undefined) this.#define(operation, datum);
      else if (typeof datum !== 'boolean') halt('faults', 'compares something that is no number as one');
      else {
        this.options.onStep?.(instruction, String(datum));
        return successors[datum ? 0 : 1];
      }
    }
    // A try block has no last instruction. Its body comes first.
    return block.entrySuccessors[0];
  }

  #jump(
    { opcode, successors, comparison, isCut }: Instruction,
    [index]: readonly Datum[],
  ): Block | undefined {
    if (opcode.name === 'Goto') return successors[0];
    if (opcode.name === 'IndirectGoto')
      return this.graph.facts.has('ordered_tables') ? successors[Number(index)] : undefined;
    return halt(
      'is stuck',
      isCut ? 'a line that the VM cut' : `the opcode ${(comparison?.opcode ?? opcode).name}`,
    );
  }

  #define({ instruction, slot, claim, isComputed, isDecoded }: Operation, datum: Datum): void {
    this.options.onStep?.(instruction, this.show(datum));
    if (slot < 0) return;
    this.#values[slot] = datum;
    if (fits(claim, datum)) return;
    // A wrong guess at a class can lead a value of any type anywhere.
    const isSure = isInRange(claim, datum)
      ? isComputed && !hasType(claim, datum) && this.#assumptions.size === 0
      : isDecoded || (isComputed && !this.#hasUnprintedRange);
    halt(
      isSure && !this.#assumptions.has(instruction) ? 'breaks a claim' : 'cannot happen',
      this.show(datum),
    );
  }
}
