import { type Block, hasInitialDefinitions } from '../../il/block.js';
import type { GraphBuilder } from '../../il/builder.js';
import { callArguments } from '../../il/calls.js';
import { Environment, Instruction, type Node, Use } from '../../il/instruction.js';
import type { Opcode, OpcodeClass } from '../../il/opcodes/row.js';
import { OPCODES, opcodeNamed } from '../../il/opcodes/table.js';
import type { Range, RangeBound } from '../../il/range.js';
import type { Value } from '../../il/value.js';
import type { Representation } from '../../il/vocabulary.js';
import { type Random, repeat } from '../../common/random.js';
import { anyInt64 } from './atoms.js';
import { addAttributes } from './attributes.js';
import type { Ending } from './skeleton.js';
import type { Vocabulary } from './vocabulary.js';

const ofClass = (name: OpcodeClass): Opcode[] => OPCODES.filter((opcode) => opcode.classes.has(name));

const PARAMETERS = ofClass('parameter');
const COMPARISONS = ofClass('comparison');
const CALLS = OPCODES.filter((opcode) => opcode.inputsAfterArguments !== undefined);
const CONTROL = OPCODES.filter((opcode) => opcode.isControl);
const NOT_ANYWHERE: readonly OpcodeClass[] = ['phi', 'parameter', 'gap', 'argument'];
const PLAIN = OPCODES.filter(
  (opcode) => !opcode.isControl && !NOT_ANYWHERE.some((name) => opcode.classes.has(name)),
);
const SUCCESSOR_COUNTS = { exit: 0, goto: 1, branch: 2, indirect: 'any' } as const;
const REPRESENTATIONS: Representation[] = ['int64', 'int32', 'uint32', 'double'];

/** Makes one SSA graph's instructions from the rows of the opcode table. */
export class InstructionMaker {
  /** The values whose definitions dominate the place being filled. */
  available: Value[] = [];
  /** What puts each argument in place before its call, if anything does. */
  readonly #argumentOpcode: Opcode | undefined;
  readonly #hasRepresentations: boolean;
  #nextValueId = 0;
  #nextDeoptId = 0;

  constructor(
    private readonly random: Random,
    private readonly builder: GraphBuilder,
    private readonly vocabulary: Vocabulary,
  ) {
    const { facts } = builder.graph;
    const hasArguments = facts.has('registers_allocated') || (vocabulary.style !== 'vm' && random.oneIn(3));
    this.#argumentOpcode = hasArguments ? random.pick(ofClass('argument')) : undefined;
    this.#hasRepresentations = facts.has('representations_final');
  }

  /** Adds the block's initial definitions or phis, and its environment. */
  addHead(block: Block): void {
    const { random } = this;
    if (block.kind === 'graph') block.initialDefinitions = this.#pool();
    else if (hasInitialDefinitions(block.kind)) {
      block.initialDefinitions = random.some(2, () =>
        this.#define(this.#make(block, random.pick(PARAMETERS))),
      );
    } else if (block.kind === 'join') {
      block.phis = random.some(2, () => this.#define(new Instruction(opcodeNamed('Phi'))));
    }
    block.deoptId = this.#deoptId();
    if (random.oneIn(8)) this.#addEnvironment(block, []);
  }

  addBody(block: Block, ending: Ending, successors: readonly Block[]): void {
    const { random } = this;
    for (let room = 3; random.below(room + 1) > 0; room--) {
      const instruction = this.#make(block, random.pick(random.oneIn(5) ? CALLS : PLAIN));
      this.#append(block, instruction);
      if (!instruction.opcode.defines || random.oneIn(8)) continue;
      if (this.#hasRepresentations) instruction.representation = this.#representationFor(instruction);
      this.#define(instruction);
      // Nearly every use of a pointer into an object would be unsafe.
      if (instruction.attributes.inner_pointer) this.available.pop();
    }
    const opcode = random.pick(CONTROL.filter((row) => row.successorCount === SUCCESSOR_COUNTS[ending]));
    const last =
      ending === 'branch'
        ? new Instruction(opcode, [], this.#make(block, random.pick(COMPARISONS)))
        : this.#make(block, opcode);
    last.successors = successors;
    this.#append(block, last);
  }

  addPhiInput(phi: Instruction, available: readonly Value[]): void {
    phi.inputs.push(
      this.#use(this.random.pick(available.filter((value) => representationOf(value) === 'tagged'))),
    );
  }

  #pool(): Instruction[] {
    const { random, vocabulary } = this;
    const pool = repeat(random.between(1, 4), () => {
      const constant = this.#define(new Instruction(opcodeNamed('Constant')));
      constant.attributes.value = vocabulary.constant(constant.result);
      return constant;
    });
    // Entries name only those made before them, so shuffling makes forward references and no cycle.
    return random.shuffled(pool);
  }

  #make(block: Block, opcode: Opcode): Instruction {
    const { random } = this;
    const { minInputs, maxInputs, spec } = opcode;
    const fewest = minInputs + (spec.inputsAfterArguments === undefined ? 0 : 1);
    const hasOptionalInputs = this.vocabulary.style === 'vm' || !random.oneIn(4);
    const count =
      maxInputs < Infinity && hasOptionalInputs
        ? maxInputs
        : random.between(fewest, Math.min(maxInputs, fewest + 3));
    const inputs: Use[] = [];
    while (inputs.length < count) {
      const taken = this.#hasRepresentations ? representationTaken(opcode, inputs, count) : undefined;
      inputs.push(this.#use(taken === undefined ? this.#anyAvailable() : this.#valueHeldAs(taken, block)));
    }
    const instruction = new Instruction(opcode, inputs);
    addAttributes(random, this.vocabulary, instruction);
    const { attributes } = instruction;
    if (attributes.slot_representation !== undefined && this.#hasRepresentations) {
      inputs[count - 1] = this.#use(this.#valueHeldAs('int64', block));
      attributes.slot_representation = 'int64';
    }
    // A store of a constant needs no write barrier, whatever it is stored into.
    if (attributes.emit_barrier === false && this.vocabulary.style === 'printed') {
      if (attributes.slot_representation === undefined) inputs[count - 1] = this.#use(this.available[0]!);
    }
    return instruction;
  }

  #representationFor({ opcode: { classes }, inputs }: Instruction): Representation | undefined {
    if (classes.has('uniform-inputs') && !classes.has('comparison'))
      return inputs[0]?.value.definition?.representation;
    return this.random.maybe(2, () => this.random.pick(REPRESENTATIONS));
  }

  /** Recent values are likelier, which makes chains of uses. */
  #anyAvailable(): Value {
    return this.random.pick(this.random.oneIn(2) ? this.available.slice(-3) : this.available);
  }

  #valueHeldAs(representation: Representation, block: Block): Value {
    const found = this.random.pickOrNone(
      this.available.filter((value) => representationOf(value) === representation),
    );
    if (found !== undefined) return found;
    const constant = this.#define(new Instruction(opcodeNamed('UnboxedConstant')));
    constant.attributes.value = { kind: 'int', value: anyInt64(this.random) };
    constant.representation = representation;
    block.body.push(constant);
    return constant.result!;
  }

  #append(block: Block, instruction: Instruction): void {
    const { random } = this;
    const { effects } = instruction.opcode;
    let passed = callArguments(instruction) ?? [];
    if (this.#argumentOpcode !== undefined) {
      for (const [place, use] of passed.entries()) {
        const argument = new Instruction(this.#argumentOpcode, [new Use(use.value)]);
        addAttributes(random, this.vocabulary, argument);
        if (argument.attributes.location !== undefined)
          argument.attributes.location = `sp[${passed.length - 1 - place}]`;
        block.body.push(argument);
      }
      passed = passed.map((_, place) => new Use(this.builder.value(place, 'argument')));
    }
    if (effects.throws || effects.deoptimizes || random.oneIn(4)) instruction.deoptId = this.#deoptId();
    if (instruction.deoptId !== undefined && random.oneIn(2)) this.#addEnvironment(instruction, passed);
    block.body.push(instruction);
  }

  #addEnvironment(node: Node, ending: readonly Use[]): void {
    const { random } = this;
    const entries = (): Use[] => random.some(3, () => this.#use(this.#anyAvailable()));
    let frame = new Environment([...entries(), ...ending.map((use) => new Use(use.value))]);
    node.environment = frame;
    while (random.oneIn(4)) {
      frame = frame.outer = new Environment(entries());
      frame.deoptId = random.maybe(2, () => this.#deoptId());
      frame.fixedParameterCount = random.maybe(8, () => random.between(1, 3));
    }
  }

  #use(value: Value): Use {
    const use = new Use(value);
    if (this.random.oneIn(8)) {
      const inherits = value.definition?.type?.kind === 'structured' && this.random.oneIn(2);
      use.type = inherits ? 'inherited' : this.vocabulary.compileType();
    }
    return use;
  }

  #define(instruction: Instruction): Instruction {
    const { random } = this;
    if (random.oneIn(64)) this.#nextValueId += random.pick([100, 2_000_000]);
    const value = this.builder.value(this.#nextValueId++);
    value.isPair = !instruction.opcode.classes.has('constant') && random.oneIn(24);
    if (value.isPair) this.#nextValueId++;
    value.definition = instruction;
    instruction.result = value;
    instruction.type = random.maybe(4, () => this.vocabulary.compileType());
    instruction.range = random.maybe(8, () => this.#range(instruction));
    this.available.push(value);
    return instruction;
  }

  /** A constant's value is chosen later, so its range has no constant bound. */
  #range({ opcode }: Instruction): Range {
    const { random } = this;
    const [low, high] = [anyInt64(random), anyInt64(random)].sort((a, b) => Number(a - b));
    const bound = (value: bigint, addend: bigint, infinity: RangeBound): RangeBound => {
      const symbol = random.maybe(4, () => random.pickOrNone(this.available));
      if (symbol !== undefined) return { kind: 'symbol', value: symbol, addend: random.pick([0n, addend]) };
      return opcode.classes.has('constant') || random.oneIn(6)
        ? random.pick([infinity, { kind: 'unknown' }])
        : { kind: 'constant', value };
    };
    return {
      min: bound(low!, -1n, { kind: 'negativeInfinity' }),
      max: bound(high!, 1n, { kind: 'positiveInfinity' }),
    };
  }

  #deoptId(): number {
    return 2 * this.#nextDeoptId++;
  }
}

/** What the next of `count` inputs must be held as, if that matters. */
function representationTaken(
  opcode: Opcode,
  inputs: readonly Use[],
  count: number,
): Representation | undefined {
  const { operands, classes } = opcode;
  const stated = operands[inputs.length]?.representation;
  if (stated !== undefined) return stated;
  if (classes.has('box')) return 'double';
  if (classes.has('return') || (classes.has('store') && inputs.length === count - 1)) return 'tagged';
  return classes.has('uniform-inputs') && inputs[0] ? representationOf(inputs[0].value) : undefined;
}

function representationOf(value: Value): Representation {
  return value.definition?.representation ?? 'tagged';
}
