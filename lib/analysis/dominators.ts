import type { Block } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { type BlockOrder, computeOrder, type Indexed, NONE, type SearchOrder } from './order.js';

/**
 * A dominates B when every path to B passes A. Paths to a reachable node start at the entry; paths to any other
 * start at one of the order's other roots. So the tree of a fragment may be a forest.
 */
export class Dominators<Node extends Indexed> {
  readonly #parents: number[];
  /** Each subtree is one interval of a preorder of the tree, which makes a query two comparisons. */
  readonly #starts: number[];
  readonly #sizes: number[];
  #children: Node[][] | undefined = undefined;

  constructor(readonly order: SearchOrder<Node>) {
    const parents = immediateDominators(order);
    const count = parents.length;
    const starts = Array<number>(count).fill(0);
    const sizes = Array<number>(count).fill(1);
    // A dominator has a lower number than what it dominates. The first loop finds each subtree's size and its offset in
    // its parent's interval, and the second makes the offsets absolute.
    let rootsSize = 0;
    for (let node = count - 1; node >= 0; node--) {
      const parent = parents[node]!;
      starts[node] = parent === NONE ? rootsSize : sizes[parent]!;
      if (parent === NONE) rootsSize += sizes[node]!;
      else sizes[parent]! += sizes[node]!;
    }
    for (let node = 0; node < count; node++) {
      if (parents[node] !== NONE) starts[node]! += starts[parents[node]!]!;
    }
    this.#parents = parents;
    this.#starts = starts;
    this.#sizes = sizes;
  }

  /** In constant time. A node dominates itself; one that is not in the graph dominates nothing. */
  dominates(dominator: Node, node: Node): boolean {
    const above = this.order.numberOf(dominator);
    const below = this.order.numberOf(node);
    if (above === NONE || below === NONE) return false;
    const distance = this.#starts[below]! - this.#starts[above]!;
    return distance >= 0 && distance < this.#sizes[above]!;
  }

  immediateDominator(node: Node): Node | undefined {
    const number = this.order.numberOf(node);
    const parent = number === NONE ? NONE : this.#parents[number]!;
    return parent === NONE ? undefined : this.order.preorder[parent];
  }

  /** The nodes that this one immediately dominates, in reverse postorder. */
  children(node: Node): readonly Node[] {
    if (this.#children === undefined) {
      this.#children = this.order.preorder.map(() => []);
      for (const child of this.order.reversePostorder) {
        const parent = this.immediateDominator(child);
        if (parent !== undefined) this.#children[parent.index]!.push(child);
      }
    }
    return this.#children[node.index] ?? [];
  }
}

/** The dominators of a flow graph's blocks, and so of its instructions. */
export class DominatorTree extends Dominators<Block> {
  /** Whether `first` has always run by the time that `second` does. False for the same instruction. */
  precedes(first: Instruction, second: Instruction): boolean {
    if (first.block === undefined || second.block === undefined) return false;
    return first.block === second.block
      ? first.index < second.index
      : this.dominates(first.block, second.block);
  }
}

/** The dominator tree of a linked graph, valid or not. Compute it again after changing an edge. */
export function computeDominators(graph: FlowGraph, order: BlockOrder = computeOrder(graph)): DominatorTree {
  return new DominatorTree(order);
}

/**
 * Lengauer and Tarjan, "A fast algorithm for finding dominators in a flowgraph" (1979), with simple path
 * compression: O(E log V) on every shape, where the iterative algorithm and Semi-NCA can be quadratic.
 * NONE serves as a virtual root above the real ones, and is conveniently below every number.
 */
function immediateDominators<Node extends Indexed>(order: SearchOrder<Node>): number[] {
  const { parents, sources, reachableCount } = order;
  const count = parents.length;
  const dominators = Array<number>(count).fill(0);
  const semi = parents.map((_, block) => block);
  const labels = semi.slice();
  const ancestors = parents.slice();
  const firstInBucket = Array<number>(count).fill(NONE);
  const nextInBucket = Array<number>(count).fill(0);
  const path: number[] = [];

  /** The block of least semidominator on the tree path to `block`, among those numbered above `current`. */
  function evaluate(block: number, current: number): number {
    for (let at = block; ancestors[at]! > current; at = ancestors[at]!) path.push(at);
    while (path.length > 0) {
      const at = path.pop()!;
      const ancestor = ancestors[at]!;
      if (semi[labels[ancestor]!]! < semi[labels[at]!]!) labels[at] = labels[ancestor]!;
      ancestors[at] = ancestors[ancestor]!;
    }
    return labels[block]!;
  }

  for (let block = count - 1; block >= 0; block--) {
    for (let waiting = firstInBucket[block]!; waiting !== NONE; waiting = nextInBucket[waiting]!) {
      const least = evaluate(waiting, block);
      dominators[waiting] = semi[least]! < block ? least : block;
    }
    let least = parents[block]!;
    for (const source of sources[block]!) {
      // Dead code must not change the answer for live code.
      if (source >= reachableCount && block < reachableCount) continue;
      least = Math.min(least, source <= block ? source : semi[evaluate(source, block)]!);
    }
    semi[block] = least;
    if (least === NONE) {
      dominators[block] = NONE;
    } else {
      nextInBucket[block] = firstInBucket[least]!;
      firstInBucket[least] = block;
    }
  }
  for (let block = 0; block < count; block++) {
    if (dominators[block] !== semi[block]) dominators[block] = dominators[dominators[block]!]!;
  }
  return dominators;
}
