import { intArray } from '../common/int-arrays.js';
import { type Block, successorsOf } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';

/** Stands for "no block" and "no edge" in the tables of an analysis. */
export const NONE = -1;

/**
 * A depth-first search that visits every block of any graph, valid or not. It starts at B0, goes on at each
 * block without predecessors, and then at any still unvisited, so a fragment is a forest. Edges to undefined
 * blocks are left out. The tables are indexed by a block's number, which is its place in `preorder`.
 */
export class BlockOrder {
  readonly preorder: Block[] = [];
  /** One tree after another. As in the VM, a true branch comes before the false one. */
  readonly reversePostorder: Block[] = [];
  /** The blocks that the search started from. */
  readonly roots: Block[] = [];
  /** How many blocks B0 reaches. They have the lowest numbers. */
  readonly reachableCount: number;
  /** The parent in the search tree, or NONE for a root. */
  readonly parents: Int32Array;
  /** A block's descendants have the numbers after its own, up to this one. */
  readonly lastDescendants: Int32Array;
  /** The edges into a block, as a linked list: `firstEdges[block]`, then `nextEdges[edge]`, until NONE. */
  readonly firstEdges: Int32Array;
  readonly nextEdges: number[] = [];
  readonly edgeSources: number[] = [];
  readonly #numbers: Int32Array;

  constructor(graph: FlowGraph, successors: (block: Block) => readonly Block[]) {
    const { blocks, entry } = graph;
    this.parents = intArray(blocks.length);
    this.lastDescendants = intArray(blocks.length);
    this.firstEdges = intArray(blocks.length, NONE);
    this.#numbers = intArray(blocks.length, NONE);
    if (entry.isDefined) this.#search(entry, successors);
    this.reachableCount = this.preorder.length;
    if (this.reachableCount === blocks.length) return;
    for (const block of blocks) if (block.predecessors.length === 0) this.#search(block, successors);
    for (const block of blocks) this.#search(block, successors);
  }

  /** The block's place in `preorder`, or NONE if it is not defined. */
  numberOf(block: Block): number {
    return block.index < 0 ? NONE : this.#numbers[block.index]!;
  }

  /** The blocks with an edge to this one, among the edges that the search was given. */
  *sourcesOf(block: Block): Generator<Block> {
    for (
      let edge = this.firstEdges[this.numberOf(block)] ?? NONE;
      edge !== NONE;
      edge = this.nextEdges[edge]!
    ) {
      yield this.preorder[this.edgeSources[edge]!]!;
    }
  }

  /** Whether a path leads from B0 to the block. */
  isReachable(block: Block): boolean {
    return block.index >= 0 && this.#numbers[block.index]! < this.reachableCount;
  }

  /** Whether the search reached block number `descendant` by way of `ancestor`, or they are one. */
  isAncestor(ancestor: number, descendant: number): boolean {
    return ancestor <= descendant && descendant <= this.lastDescendants[ancestor]!;
  }

  #search(root: Block, successors: (block: Block) => readonly Block[]): void {
    const numbers = this.#numbers;
    if (numbers[root.index] !== NONE) return;
    this.roots.push(root);
    const postorder: Block[] = [];
    // The edges still to follow; `undefined` marks the end of one block's.
    const work: (Block | undefined)[] = [root];
    let current = NONE;
    while (work.length > 0) {
      const block = work.pop();
      if (block === undefined) {
        this.lastDescendants[current] = this.preorder.length - 1;
        postorder.push(this.preorder[current]!);
        current = this.parents[current]!;
        continue;
      }
      const isNew = numbers[block.index] === NONE;
      if (isNew) numbers[block.index] = this.preorder.push(block) - 1;
      const number = numbers[block.index]!;
      if (current !== NONE) {
        this.nextEdges.push(this.firstEdges[number]!);
        this.firstEdges[number] = this.edgeSources.push(current) - 1;
      }
      if (!isNew) continue;
      this.parents[number] = current;
      current = number;
      work.push(undefined);
      const next = successors(block);
      for (let at = 0; at < next.length; at++) if (next[at]!.index >= 0) work.push(next[at]);
    }
    for (let at = postorder.length - 1; at >= 0; at--) this.reversePostorder.push(postorder[at]!);
  }
}

/** Orders the blocks of a linked graph. `successors` may leave out edges that are not to be trusted. */
export function computeOrder(
  graph: FlowGraph,
  successors: (block: Block) => readonly Block[] = successorsOf,
): BlockOrder {
  return new BlockOrder(graph, successors);
}
