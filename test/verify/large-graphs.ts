import { GraphBuilder } from '../../lib/il/builder.js';
import { Instruction, Use } from '../../lib/il/instruction.js';
import { opcodeNamed } from '../../lib/il/opcodes/table.js';
import type { Block, BlockKind } from '../../lib/il/block.js';
import type { FlowGraph } from '../../lib/il/graph.js';

/** Writes valid graphs a block at a time. v0 is a constant, and each other block Bn defines vn. */
class Sketch {
  readonly builder = new GraphBuilder();
  #block: Block = this.builder.defineBlock(0, 'graph', -1);

  constructor() {
    this.#block.initialDefinitions.push(this.#define('Constant', 0, []));
  }

  block(id: number, kind: BlockKind, inputs: number[], opcode = 'BooleanNegate'): this {
    this.#block = this.builder.defineBlock(id, kind, -1);
    this.builder.append(this.#block, this.#define(opcode, id, inputs));
    return this;
  }

  /** A return, a goto or a branch, by the number of successors. */
  end(...successors: number[]): this {
    const { id } = this.#block;
    const last =
      successors.length === 2
        ? new Instruction(opcodeNamed('Branch'), [], this.#make('StrictCompare', [id, 0]))
        : this.#make(successors.length === 1 ? 'Goto' : 'DartReturn', successors.length === 1 ? [] : [id]);
    last.successors = successors.map((successor) => this.builder.block(successor));
    this.builder.append(this.#block, last);
    return this;
  }

  #make(opcode: string, inputs: number[]): Instruction {
    return new Instruction(
      opcodeNamed(opcode),
      inputs.map((id) => new Use(this.builder.value(id))),
    );
  }

  #define(opcode: string, id: number, inputs: number[]): Instruction {
    const instruction = this.#make(opcode, inputs);
    instruction.result = this.builder.value(id);
    return instruction;
  }
}

function chain(size: number): FlowGraph {
  const sketch = new Sketch().block(1, 'normal', [0]).end(2);
  for (let id = 2; id < size; id++) sketch.block(id, 'join', [id >> 1]).end(id + 1);
  return sketch.block(size, 'join', [1]).end().builder.finish();
}

/** Loops within loops: each has a header, a body that enters the next, and an exit that is the outer one's latch. */
function nest(size: number): FlowGraph {
  const sketch = new Sketch().block(1, 'normal', [0]).end(2);
  for (let header = 2; header < size; header += 3) {
    sketch.block(header, 'join', [1]).end(header + 1, header + 2);
    sketch.block(header + 1, 'target', [header]).end(header + 3 < size ? header + 3 : header);
    sketch.block(header + 2, 'target', [header]).end(...(header === 2 ? [] : [header - 3]));
  }
  return sketch.builder.finish();
}

/** A ladder of branches, with every rung going to one join and its phi. */
function wideJoin(size: number): FlowGraph {
  const sketch = new Sketch();
  const join = size + 2;
  const rungs: number[] = [];
  let id = 1;
  for (; id < size - 1; id += 2) {
    sketch.block(id, id === 1 ? 'normal' : 'target', [0]).end(id + 1, id + 2);
    sketch.block(id + 1, 'target', [id]).end(join);
    rungs.push(id + 1);
  }
  sketch.block(id, 'target', [1]).end();
  return sketch.block(join, 'join', rungs, 'Phi').end().builder.finish();
}

/** Each makes a valid graph of about `size` blocks. */
export const LARGE_GRAPHS = { chain, nest, 'wide join': wideJoin };
