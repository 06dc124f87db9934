import { type Block, hasInitialDefinitions } from '../../il/block.js';
import type { GraphBuilder } from '../../il/builder.js';
import { callArguments } from '../../il/calls.js';
import { Environment, Instruction, type Node, Use } from '../../il/instruction.js';
import type { Opcode, OpcodeClass } from '../../il/opcodes/row.js';
import { OPCODES, opcodeNamed } from '../../il/opcodes/table.js';
import type { Range, RangeBound } from '../../il/range.js';
import type { Value } from '../../il/value.js';
import { type Random, repeat } from '../random.js';
import { anyInt64 } from './atoms.js';
import { addAttributes } from './attributes.js';
import type { Bone } from './skeleton.js';
import type { Vocabulary } from './vocabulary.js';

const ofClass = (name: OpcodeClass): Opcode[] => OPCODES.filter((opcode) => opcode.classes.has(name));

const [CONSTANTS, PARAMETERS, COMPARISONS] = [
  ofClass('constant'),
  ofClass('parameter'),
  ofClass('comparison'),
];
const ARGUMENTS = ofClass('argument');
const CALLS = OPCODES.filter((opcode) => opcode.spec.inputsAfterArguments !== undefined);
const NOT_IN_A_BODY: readonly OpcodeClass[] = ['phi', 'parameter', 'gap', 'argument'];
const PLAIN = OPCODES.filter(
  (opcode) => !opcode.isControl && !NOT_IN_A_BODY.some((name) => opcode.classes.has(name)),
);
const SUCCESSOR_COUNTS = { exit: 0, goto: 1, branch: 2, indirect: 'any' } as const;
const CONTROL = OPCODES.filter((opcode) => opcode.isControl);

/** Makes one graph's instructions from the rows of the opcode table. */
export class InstructionMaker {
  /** The values whose definitions dominate the place being filled. */
  available: Value[] = [];
  #nextValueId = 0;
  #nextDeoptId = 0;

  constructor(
    private readonly random: Random,
    private readonly builder: GraphBuilder,
    private readonly vocabulary: Vocabulary,
  ) {}

  /** Adds the block's initial definitions or phis, and its environment. */
  addHead(block: Block): void {
    const { random } = this;
    if (block.kind === 'graph') block.initialDefinitions = this.#pool();
    else if (hasInitialDefinitions(block.kind)) {
      block.initialDefinitions = random.some(2, () => this.#define(this.#make(random.pick(PARAMETERS))));
    } else if (block.kind === 'join') {
      block.phis = random.some(2, () => this.#define(new Instruction(opcodeNamed('Phi'))));
    }
    block.deoptId = this.#deoptId();
    if (random.oneIn(8)) this.#addEnvironment(block, []);
  }

  addBody(block: Block, ending: Exclude<Bone['ending'], 'none'>, successors: readonly Block[]): void {
    const { random } = this;
    for (let count = random.below(4); count > 0; count--) {
      const instruction = this.#inBody(this.#make(random.pick(random.oneIn(6) ? CALLS : PLAIN)));
      if (callArguments(instruction) !== undefined && random.oneIn(4))
        this.#placeArguments(block, instruction);
      if (instruction.opcode.defines && !random.oneIn(8)) this.#define(instruction);
      block.body.push(instruction);
    }
    const opcode = random.pick(CONTROL.filter((row) => row.successorCount === SUCCESSOR_COUNTS[ending]));
    const last =
      ending === 'branch'
        ? new Instruction(opcode, [], this.#make(random.pick(COMPARISONS)))
        : this.#make(opcode);
    last.successors = successors;
    block.body.push(this.#inBody(last));
  }

  addPhiInput(phi: Instruction, value: Value): void {
    phi.inputs.push(this.#use(value));
  }

  #pool(): Instruction[] {
    const { random, vocabulary } = this;
    const pool = repeat(random.between(1, 4), () => {
      const constant = new Instruction(random.oneIn(5) ? random.pick(CONSTANTS) : CONSTANTS[0]!);
      this.#define(constant);
      constant.attributes.value = vocabulary.constant(constant.result);
      return constant;
    });
    // Entries name only those made before them, so shuffling makes forward references and no cycle.
    return random.shuffled(pool);
  }

  #make(opcode: Opcode): Instruction {
    const { random } = this;
    const fewest = Math.max(opcode.minInputs, opcode.spec.inputsAfterArguments === undefined ? 0 : 1);
    const count = random.between(fewest, Math.min(opcode.maxInputs, fewest + 3));
    const instruction = new Instruction(
      opcode,
      repeat(count, () => this.#use(this.#anyAvailable())),
    );
    addAttributes(random, this.vocabulary, instruction);
    return instruction;
  }

  /** Puts the call's arguments in place before it, as late passes do. */
  #placeArguments(block: Block, call: Instruction): void {
    const opcode = this.random.pick(ARGUMENTS);
    for (const use of callArguments(call)!) {
      const argument = new Instruction(opcode, [new Use(use.value)]);
      addAttributes(this.random, this.vocabulary, argument);
      block.body.push(argument);
    }
    call.environment = undefined;
  }

  /** Recent values are likelier, which makes chains of uses. */
  #anyAvailable(): Value {
    return this.random.pick(this.random.oneIn(2) ? this.available.slice(-3) : this.available);
  }

  #inBody(instruction: Instruction): Instruction {
    const { random } = this;
    const { effects } = instruction.opcode;
    if (effects.throws || effects.deoptimizes || random.oneIn(4)) instruction.deoptId = this.#deoptId();
    if (instruction.deoptId !== undefined && random.oneIn(2)) {
      this.#addEnvironment(instruction, callArguments(instruction) ?? []);
    }
    instruction.tokenPosition = random.maybe(6, () => random.pick([12, -2, -7, 0]));
    return instruction;
  }

  #addEnvironment(node: Node, ending: readonly Use[]): void {
    const { random } = this;
    const entries = (): Use[] => random.some(3, () => this.#use(this.#anyAvailable()));
    let frame = new Environment([...entries(), ...ending.map((use) => new Use(use.value))]);
    node.environment = frame;
    while (random.oneIn(4)) {
      frame = frame.outer = new Environment(entries());
      frame.deoptId = random.maybe(2, () => this.#deoptId());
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
    instruction.range = random.maybe(8, () => this.#range());
    this.available.push(value);
    return instruction;
  }

  #range(): Range {
    const { random } = this;
    const [low, high] = [anyInt64(random), anyInt64(random)].sort((a, b) => Number(a - b));
    const bound = (value: bigint, infinity: RangeBound): RangeBound => {
      const symbol = random.maybe(4, () => random.pickOrNone(this.available));
      if (symbol !== undefined)
        return { kind: 'symbol', value: symbol, addend: BigInt(random.between(-1, 1)) };
      return random.oneIn(6) ? random.pick([infinity, { kind: 'unknown' }]) : { kind: 'constant', value };
    };
    return {
      min: bound(low!, { kind: 'negativeInfinity' }),
      max: bound(high!, { kind: 'positiveInfinity' }),
    };
  }

  #deoptId(): number {
    return 2 * this.#nextDeoptId++;
  }
}
