import { Block, type BlockKind, isFunctionEntryKind } from './block.js';
import { FlowGraph } from './graph.js';
import type { Instruction } from './instruction.js';
import { impliedIndirectEdges, linkNewGraph } from './link.js';
import { Value, type ValueKind } from './value.js';

/**
 * Assembles one graph from names met in any order. A value or block that is named before it is defined is
 * pending; one that never arrives stays in the graph, undefined, for the verifier to report at its use.
 */
export class GraphBuilder {
  readonly graph: FlowGraph;
  /** By id. Ids are nearly dense, and an array is faster than a map. */
  readonly #ssaValues: (Value | undefined)[] = [];
  readonly #otherValues = new Map<string, Value>();
  readonly #blocks = new Map<number, Block>();
  readonly #defined = new Set<Block>();
  #hasUnlistedEdges = false;

  constructor() {
    this.graph = new FlowGraph(this.block(0));
  }

  /** The value with this name, defined or not. */
  value(id: number, kind: ValueKind = 'ssa'): Value {
    let value = kind === 'ssa' ? this.#ssaValues[id] : this.#otherValues.get(kind + id);
    if (value === undefined) {
      value = new Value(kind, id);
      if (kind === 'ssa') this.#ssaValues[id] = value;
      else this.#otherValues.set(kind + id, value);
    }
    return value;
  }

  /** The block with this id, defined or not. */
  block(id: number): Block {
    let block = this.#blocks.get(id);
    if (block === undefined) {
      block = new Block(id);
      this.#blocks.set(id, block);
    }
    return block;
  }

  /** The blocks that were named and have not been defined. */
  pendingBlocks(): Block[] {
    return [...this.#blocks.values()].filter((block) => !this.#defined.has(block));
  }

  /** Adds a block to the graph. A repeated id gives a second block, which no edge leads to. */
  defineBlock(id: number, kind: BlockKind, offset: number): Block {
    const named = this.block(id);
    const block = this.#defined.has(named) ? new Block(id) : named;
    block.kind = kind;
    block.offset = offset;
    const isEntry =
      kind === 'graph' && !(this.#defined.has(this.graph.entry) && this.graph.entry.kind === 'graph');
    this.#defined.add(block);
    if (isEntry) {
      this.graph.entry = block;
      this.graph.blocks.unshift(block);
    } else {
      this.graph.blocks.push(block);
    }
    return block;
  }

  /** Adds an instruction after the block's others. A phi that leads the block goes among its phis. */
  append(block: Block, instruction: Instruction): void {
    const { opcode } = instruction;
    (opcode.classes.has('phi') && block.body.length === 0 ? block.phis : block.body).push(instruction);
    if (opcode.successorCount === 'any' && instruction.successors.length === 0) this.#hasUnlistedEdges = true;
  }

  /** Adds the edges that dumps leave implicit, and binds every use to its definition. */
  finish(): FlowGraph {
    const { graph } = this;
    if (
      this.#defined.has(graph.entry) &&
      graph.entry.kind === 'graph' &&
      graph.entry.entrySuccessors.length === 0
    ) {
      graph.entry.entrySuccessors = impliedEntries(graph);
    }
    const indirect = this.#hasUnlistedEdges ? impliedIndirectEdges(graph) : undefined;
    if (indirect !== undefined) indirect.jump.successors = indirect.targets;
    linkNewGraph(graph);
    return graph;
  }
}

/**
 * The graph entry's successors when the dump does not list them: the function entries, then, in the design
 * without try blocks, the catch blocks. Until 2018 there was no function entry, and the first target block served.
 */
export function impliedEntries(graph: FlowGraph): Block[] {
  const entries = graph.blocks.filter((block) => isFunctionEntryKind(block.kind));
  if (entries.length === 0) {
    const first = graph.blocks[1];
    if (first?.kind === 'target') entries.push(first);
  }
  if (graph.blocks.some((block) => block.kind === 'try')) return entries;
  return entries.concat(graph.blocks.filter((block) => block.kind === 'catch'));
}
