import { IdTable } from '../common/id-table.js';
import { Block, type BlockKind, isFunctionEntryKind, terminatorOf } from './block.js';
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
  readonly #ssaValues = new IdTable<Value>();
  readonly #otherValues: Partial<Record<ValueKind, IdTable<Value>>> = {};
  readonly #blocks = new IdTable<Block>();
  readonly #named: Block[] = [];
  readonly #defined = new IdTable<Block>();
  #hasEntry = false;
  #hasUnlistedEdges = false;

  constructor() {
    this.graph = new FlowGraph(this.block(0));
  }

  /** The value with this name, defined or not. */
  value(id: number, kind: ValueKind = 'ssa'): Value {
    const values = kind === 'ssa' ? this.#ssaValues : (this.#otherValues[kind] ??= new IdTable());
    return values.get(id) ?? values.add(id, new Value(kind, id));
  }

  /** The block with this id, defined or not. */
  block(id: number): Block {
    let block = this.#blocks.get(id);
    if (block === undefined) this.#named.push((block = this.#blocks.add(id, new Block(id))));
    return block;
  }

  /** The blocks that were named and have not been defined. */
  pendingBlocks(): Block[] {
    return this.#named.filter((block) => this.#defined.get(block.id) !== block);
  }

  /** Adds a block to the graph. A repeated id gives a second block, which no edge leads to. */
  defineBlock(id: number, kind: BlockKind, offset: number): Block {
    const block = this.#defined.get(id) === undefined ? this.#defined.add(id, this.block(id)) : new Block(id);
    block.kind = kind;
    block.offset = offset;
    const { graph } = this;
    const isEntry = kind === 'graph' && !this.#hasEntry;
    if (isEntry) {
      this.#hasEntry = true;
      graph.entry = block;
    }
    if (isEntry && graph.blocks.length > 0) graph.blocks.unshift(block);
    else graph.blocks.push(block);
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
    if (this.#hasEntry && graph.entry.kind === 'graph' && graph.entry.entrySuccessors.length === 0)
      graph.entry.entrySuccessors = impliedEntries(graph);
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
export function impliedEntries({ blocks, missing }: FlowGraph): Block[] {
  const entries = blocks.filter(({ kind }) => isFunctionEntryKind(kind));
  const first = blocks[1];
  if (entries.length === 0 && first?.kind === 'target') {
    // Where lines are missing, the entry may be among them, and this block the target of a branch.
    const isBranchedTo = blocks.some((block) => terminatorOf(block)?.successors.includes(first));
    if (missing.length === 0 || !isBranchedTo) entries.push(first);
  }
  if (blocks.some(({ kind }) => kind === 'try')) return entries;
  return [...entries, ...blocks.filter(({ kind }) => kind === 'catch')];
}
