import { type Block, instructionsOf, successorsOf, terminatorOf } from '../../il/block.js';
import { eachUse, type FlowGraph } from '../../il/graph.js';
import { Instruction, Use } from '../../il/instruction.js';
import { linkGraph } from '../../il/link.js';
import type { Opcode } from '../../il/opcodes/row.js';
import { opcodeNamed } from '../../il/opcodes/table.js';
import { Value } from '../../il/value.js';
import { dialectOf } from '../../vm/dialect.js';
import { reachableAvoiding } from '../reachability.js';

/**
 * Removes parts of a graph and repairs the rest. Phis and declared predecessors follow their edges, blocks that become
 * unreachable are removed, and uses of a removed value get a constant. A fault that was there stays.
 */
export class GraphEditor {
  readonly #wasReachable: ReadonlySet<Block>;
  readonly #returnOpcode: Opcode;
  readonly #removedBlocks = new Set<Block>();
  readonly #removedInstructions = new Set<Instruction>();

  constructor(readonly graph: FlowGraph) {
    this.#wasReachable = reachableAvoiding(graph.entry, successorsOf);
    this.#returnOpcode = opcodeNamed(dialectOf(graph).dart === 3 ? 'DartReturn' : 'Return');
  }

  isRemoved(block: Block): boolean {
    return this.#removedBlocks.has(block);
  }

  removeInstruction(instruction: Instruction): void {
    this.#removedInstructions.add(instruction);
  }

  removeBlock(block: Block): void {
    if (this.isRemoved(block)) return;
    this.#removedBlocks.add(block);
    for (const successor of successorsOf(block)) this.removeEdge(block, successor);
    for (const instruction of instructionsOf(block)) this.removeInstruction(instruction);
    if (block.catchTryIndex === undefined) return;
    for (const other of this.graph.blocks) {
      if (other.tryIndex === block.catchTryIndex) other.tryIndex = block.tryIndex;
    }
  }

  /** Updates `to` for an edge that the caller takes away. */
  removeEdge(from: Block, to: Block): void {
    const place = to.predecessors.indexOf(from);
    if (place < 0) return;
    to.predecessors.splice(place, 1);
    for (const phi of to.phis) phi.inputs.splice(place, 1);
    to.declaredPredecessors = to.declaredPredecessors?.filter((block) => block !== from);
  }

  /** Updates `to` for a new edge, whose phi inputs are those of the edge from `model`. */
  addEdgeLike(model: Block, from: Block, to: Block): void {
    const modelPlace = to.predecessors.indexOf(model);
    const place = to.predecessors.filter((block) => block.id < from.id).length;
    to.predecessors.splice(place, 0, from);
    for (const { inputs } of to.phis) {
      const input = inputs[modelPlace];
      if (input !== undefined) inputs.splice(place, 0, new Use(input.value));
    }
    if (to.declaredPredecessors?.includes(model)) {
      to.declaredPredecessors = [...to.declaredPredecessors, from].sort((a, b) => a.id - b.id);
    }
  }

  /** Makes `block` end in a goto to `kept`, which is one of its successors, or else in an exit. */
  endWith(block: Block, kept: Block | undefined): void {
    for (const successor of successorsOf(block)) if (successor !== kept) this.removeEdge(block, successor);
    const old = terminatorOf(block);
    const last = kept === undefined ? this.#exit() : new Instruction(opcodeNamed('Goto'));
    if (kept !== undefined) last.successors = [kept];
    block.body = [...block.body.filter((instruction) => instruction !== old), last];
    block.entrySuccessors = [];
    if (block.kind === 'try') block.kind = 'join';
    if (kept?.kind === 'target') {
      kept.kind = 'join';
      if (this.graph.blocks.some((other) => other.declaredPredecessors)) kept.declaredPredecessors = [block];
    }
  }

  /** Moves the body of `next`, which only `block` leads to, to the end of `block`. */
  merge(block: Block, next: Block): void {
    for (const successor of successorsOf(next)) {
      this.addEdgeLike(next, block, successor);
      this.removeEdge(next, successor);
    }
    block.body = [...block.body.slice(0, -1), ...next.body];
    next.body = [];
    this.removeBlock(next);
  }

  finish(): void {
    const { graph } = this;
    const reachable = reachableAvoiding(graph.entry, successorsOf);
    for (const block of this.#wasReachable) if (!reachable.has(block)) this.removeBlock(block);
    graph.blocks = graph.blocks.filter((block) => !this.isRemoved(block));
    const stays = (instruction: Instruction): boolean => !this.#removedInstructions.has(instruction);
    for (const block of graph.blocks) {
      block.initialDefinitions = block.initialDefinitions.filter(stays);
      block.phis = block.phis.filter(stays);
      block.body = block.body.filter(stays);
    }
    const standIns = new Map<string, Value>();
    eachUse(graph, (use) => {
      const { definition } = use.value;
      if (definition === undefined || stays(definition)) return;
      const representation = definition.representation ?? '';
      if (!standIns.has(representation)) standIns.set(representation, this.#constantLike(definition));
      use.value = standIns.get(representation)!;
      use.type = undefined;
    });
    linkGraph(graph);
  }

  /** A return in the graph's own spelling, where there is a constant to return. */
  #exit(): Instruction {
    const pool = this.graph.entry.initialDefinitions;
    const value = (pool.find((constant) => !constant.representation) ?? pool[0])?.result;
    return value
      ? new Instruction(this.#returnOpcode, [new Use(value)])
      : new Instruction(opcodeNamed('Stop'));
  }

  /** A pool constant with the representation of `removed`. A new one takes over its name. */
  #constantLike({ representation, result }: Instruction): Value {
    const pool = this.graph.entry.initialDefinitions;
    const found = pool.find((constant) => constant.representation === representation)?.result;
    if (found !== undefined) return found;
    const constant = new Instruction(opcodeNamed(representation ? 'UnboxedConstant' : 'Constant'));
    constant.attributes.value = representation ? { kind: 'int', value: 0n } : { kind: 'null' };
    constant.representation = representation;
    constant.result = new Value('ssa', result!.id);
    pool.push(constant);
    return constant.result;
  }
}
