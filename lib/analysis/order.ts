import { type Block, successorsOf } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';

/** Stands for "no node" and "no edge" in the tables of an analysis. */
export const NONE = -1;

/** A node of any directed graph. `index` is its place among the graph's nodes, or negative if it is not among them. */
export interface Indexed {
  readonly index: number;
}

/** All that a search needs to know of a graph, whether of blocks or of anything else. */
interface GraphShape<Node extends Indexed> {
  readonly nodes: readonly Node[];
  readonly entry: Node;
  readonly successors: (node: Node) => readonly Node[];
  /** Whether no edge leads to the node. Such nodes start the search again before any other that it missed. */
  readonly isSource?: (node: Node) => boolean;
}

/**
 * A depth-first search that visits every node of any graph, valid or not. It starts at the entry, goes on at each
 * source, and then at any node still unvisited, so a fragment is a forest. The tables are indexed by a node's number,
 * which is its place in `preorder`.
 */
export class SearchOrder<Node extends Indexed> {
  readonly preorder: Node[] = [];
  /** One tree after another. As in the VM, a true branch comes before the false one. */
  readonly reversePostorder: Node[] = [];
  /** The nodes that the search started from. */
  readonly roots: Node[] = [];
  /** How many nodes the entry reaches. They have the lowest numbers. */
  readonly reachableCount: number;
  /** The parent in the search tree, or NONE for a root. */
  readonly parents: number[] = [];
  /** A node's descendants have the numbers after its own, up to this one. */
  readonly lastDescendants: number[];
  /** The numbers of the nodes with an edge to each node. */
  readonly sources: number[][] = [];
  readonly #numbers: number[];

  constructor({ nodes, entry, successors, isSource }: GraphShape<Node>) {
    this.lastDescendants = Array<number>(nodes.length).fill(0);
    this.#numbers = Array<number>(nodes.length).fill(NONE);
    if (entry.index >= 0) this.#search(entry, successors);
    this.reachableCount = this.preorder.length;
    if (this.reachableCount === nodes.length) return;
    for (const node of nodes) if (isSource?.(node)) this.#search(node, successors);
    for (const node of nodes) this.#search(node, successors);
  }

  /** The node's place in `preorder`, or NONE if it is not defined. */
  numberOf(node: Node): number {
    return node.index < 0 ? NONE : this.#numbers[node.index]!;
  }

  /** The nodes with an edge to this one, among the edges that the search was given. */
  sourcesOf(node: Node): Node[] {
    return this.sources[this.numberOf(node)]?.map((source) => this.preorder[source]!) ?? [];
  }

  /** Whether a path leads from the entry to the node. */
  isReachable(node: Node): boolean {
    return node.index >= 0 && this.#numbers[node.index]! < this.reachableCount;
  }

  /** Whether the search reached node number `descendant` by way of `ancestor`, or they are the same. */
  isAncestor(ancestor: number, descendant: number): boolean {
    return ancestor <= descendant && descendant <= this.lastDescendants[ancestor]!;
  }

  #search(root: Node, successors: (node: Node) => readonly Node[]): void {
    const numbers = this.#numbers;
    if (numbers[root.index] !== NONE) return;
    this.roots.push(root);
    const postorder: Node[] = [];
    // The edges still to follow; `undefined` marks the end of one node's.
    const work: (Node | undefined)[] = [root];
    let current = NONE;
    while (work.length > 0) {
      const node = work.pop();
      if (node === undefined) {
        this.lastDescendants[current] = this.preorder.length - 1;
        postorder.push(this.preorder[current]!);
        current = this.parents[current]!;
        continue;
      }
      if (numbers[node.index] !== NONE) {
        this.sources[numbers[node.index]!]!.push(current);
        continue;
      }
      this.sources.push(current === NONE ? [] : [current]);
      this.parents.push(current);
      current = numbers[node.index] = this.preorder.push(node) - 1;
      work.push(undefined);
      for (const next of successors(node)) if (next.index >= 0) work.push(next);
    }
    while (postorder.length > 0) this.reversePostorder.push(postorder.pop()!);
  }
}

/** The order of a flow graph's blocks. Edges to undefined blocks are left out. */
export type BlockOrder = SearchOrder<Block>;

/** Orders the blocks of a linked graph. `successors` may leave out edges that are not to be trusted. */
export function computeOrder(
  graph: FlowGraph,
  successors: (block: Block) => readonly Block[] = successorsOf,
): BlockOrder {
  return new SearchOrder({
    nodes: graph.blocks,
    entry: graph.entry,
    successors,
    isSource: (block) => block.predecessors.length === 0,
  });
}
