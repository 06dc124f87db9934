/* Lines with no block header above them. People pick such lines from anywhere in a graph, in any order. */
import type { Block } from '../../il/block.js';
import type { GraphBuilder } from '../../il/builder.js';
import { eachEnvironmentUse, type Instruction, type Use } from '../../il/instruction.js';
import type { Value } from '../../il/value.js';
import { PHI } from './opcodes.js';

/** The blocks that stand in for the missing headers. */
export class HeadlessBlocks {
  readonly #blocks: Block[] = [];

  constructor(private readonly builder: GraphBuilder) {}

  start(offset: number): Block {
    // It gets its real id at the end, when the ids in use are known.
    const block = this.builder.defineBlock(-1 - this.#blocks.length, 'unknown', offset);
    this.#blocks.push(block);
    return block;
  }

  number(): void {
    if (this.#blocks.length === 0) return;
    const named = [...this.builder.graph.blocks, ...this.builder.pendingBlocks()];
    let nextId = named.reduce((highest, block) => Math.max(highest, block.id), 0) + 1;
    for (const block of this.#blocks) block.id = nextId++;
  }
}

/** The lines of one block of a fragment so far. It tells when the next line cannot have followed them in the dump. */
export class LineOrder {
  readonly #used = new Set<Value>();
  #last: Instruction | undefined;
  #position = 0;
  /** Where the arguments of the next call have been moved to. */
  readonly #moved = new Set<string | Instruction>();
  #stackDepth: number | undefined;

  /** Under a header, a line that is only wrong where it stands is left for the verifier to judge. */
  constructor(private readonly hasHeader: boolean) {}

  admits(next: Instruction): boolean {
    const last = this.#last;
    if (last === undefined) return true;
    // A move may have the position before that of the instruction above it.
    if (last.opcode.isControl || (next.position ?? Infinity) < this.#position - 1) return false;
    if (this.hasHeader) return true;
    const { opcode, result, inputs } = next;
    if (opcode === PHI) return last.opcode === PHI;
    if (result?.kind === 'ssa' && this.#used.has(result)) return false;
    if (opcode.classes.has('argument') && this.#moved.has(next.attributes.location ?? next)) return false;
    const takesArguments = opcode.inputsAfterArguments !== undefined;
    if (takesArguments && this.#moved.size > inputs.length - opcode.inputsAfterArguments) return false;
    return !(opcode.isControl && this.#moved.size > 0) && this.#fitsStack(next);
  }

  add(instruction: Instruction): void {
    const { opcode, result, inputs, position } = instruction;
    this.#last = instruction;
    this.#position = position ?? this.#position;
    if (this.hasHeader || opcode === PHI) return;
    const note = ({ value }: Use): unknown => this.#used.add(value);
    inputs.forEach(note);
    eachEnvironmentUse(instruction, note);
    const isArgument = opcode.classes.has('argument');
    if (opcode.inputsAfterArguments !== undefined) this.#moved.clear();
    else if (isArgument && !opcode.classes.has('push'))
      this.#moved.add(instruction.attributes.location ?? instruction);
    if (result?.kind === 'temporary') this.#stackDepth = result.id + 1;
    else this.#stackDepth = isArgument ? undefined : this.#depthAfterPops(instruction);
  }

  #depthAfterPops({ inputs, attributes }: Instruction): number | undefined {
    const depth = this.#stackDepth;
    return depth === undefined ? undefined : depth - inputs.length - (attributes.num_temps ?? 0);
  }

  /** Before SSA, an instruction takes the top of the stack, and its result lands there. */
  #fitsStack(next: Instruction): boolean {
    const { inputs, result } = next;
    const rest = this.#depthAfterPops(next);
    if (rest === undefined) return true;
    const base = this.#stackDepth! - inputs.length;
    return (
      rest >= 0 &&
      inputs.every(({ value }, at) => value.kind === 'temporary' && value.id === base + at) &&
      (result === undefined || result.id === rest)
    );
  }
}
