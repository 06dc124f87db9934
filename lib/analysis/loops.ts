import { append } from '../common/maps.js';
import { countLeading } from '../common/search.js';
import type { Block } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import { allSuccessorsIn } from './implicit-edges.js';
import { type BlockOrder, computeOrder } from './order.js';

/** Blocks that all reach one another. A block that throws is inside only if its catch leads back. */
export class Loop {
  parent: Loop | undefined = undefined;
  /** In reverse postorder of their headers. */
  readonly children: Loop[] = [];
  /** The blocks that are in no inner loop, in reverse postorder. The header is first. */
  readonly ownBlocks: Block[] = [];
  /** The sources of the back edges. */
  readonly latches: Block[] = [];
  /** 1 for an outermost loop. */
  depth = 1;
  /** It can be entered elsewhere than at its header, which is then only the first entry that the search met. */
  isIrreducible = false;
  /** The loop and those inside it are `LoopForest.loops` from `index`, for `size` entries. */
  index = 0;
  size = 1;

  constructor(readonly header: Block) {}

  /** Whether `inner` is this loop or lies inside it. */
  encloses(inner: Loop | undefined): boolean {
    return inner !== undefined && inner.index >= this.index && inner.index < this.index + this.size;
  }
}

/** A graph's loops, how they nest, and which of them holds each block. */
export class LoopForest {
  /** Every loop, each before those inside it. */
  readonly loops: Loop[] = [];
  readonly outermost: Loop[] = [];
  readonly #innermost: (Loop | undefined)[];

  constructor(readonly order: BlockOrder) {
    this.#innermost = findLoops(order);
    for (const block of order.reversePostorder) {
      const loop = this.loopOf(block);
      loop?.ownBlocks.push(block);
      if (loop?.header === block) (loop.parent?.children ?? this.outermost).push(loop);
    }
    const work = this.outermost.toReversed();
    for (let loop = work.pop(); loop !== undefined; loop = work.pop()) {
      loop.index = this.loops.push(loop) - 1;
      loop.depth = (loop.parent?.depth ?? 0) + 1;
      for (const child of loop.children.toReversed()) work.push(child);
    }
  }

  /** The innermost loop that holds the block. */
  loopOf(block: Block): Loop | undefined {
    return this.#innermost[this.order.numberOf(block)];
  }

  /** 0 outside every loop. */
  depthOf(block: Block): number {
    return this.loopOf(block)?.depth ?? 0;
  }

  isHeader(block: Block): boolean {
    return this.loopOf(block)?.header === block;
  }

  /** In constant time. Inner loops count. */
  contains(loop: Loop, block: Block): boolean {
    return loop.encloses(this.loopOf(block));
  }

  /** Whether the edge closes a loop. Without these edges the graph has no cycle. */
  isBackEdge(from: Block, to: Block): boolean {
    return this.isHeader(to) && this.contains(this.loopOf(to)!, from);
  }

  /** The loop's own blocks, then those of each loop inside it. */
  blocksOf(loop: Loop): Block[] {
    return this.loops.slice(loop.index, loop.index + loop.size).flatMap((inner) => inner.ownBlocks);
  }
}

/**
 * The loops of a linked graph, with those that are irreducible or go round through a catch, a jump table or an
 * `await`. Compute them again after changing an edge.
 */
export function computeLoops(graph: FlowGraph): LoopForest {
  return new LoopForest(computeOrder(graph, allSuccessorsIn(graph)));
}

/**
 * The innermost loop of each block, by its number. This is Havlak's forest ("Nesting of reducible and irreducible
 * loops", 1997) with Ramalingam's repair ("Identifying loops in almost linear time", 1999): an edge is held
 * back until the search for headers has climbed to the common ancestor of its ends, so it is followed only once.
 */
function findLoops(order: BlockOrder): (Loop | undefined)[] {
  const { preorder } = order;
  const innermost = preorder.map((): Loop | undefined => undefined);
  const { latches, heldBack, highestEntry } = classifyEdges(order);
  if (latches.size === 0) return innermost;

  // Union-find: a finished loop is represented by its header.
  const representatives = Int32Array.from(preorder.keys());
  const find = (block: number): number => {
    let at = block;
    while (representatives[at] !== at) at = representatives[at] = representatives[representatives[at]!]!;
    return at;
  };
  const sources = new Map<number, number[]>();

  for (let header = preorder.length - 1; header >= 0; header--) {
    for (const [from, to] of heldBack.get(header) ?? []) append(sources, find(to), from);
    const work = latches.get(header);
    if (work === undefined) continue;
    const loop = new Loop(preorder[header]!);
    innermost[header] = loop;
    for (const latch of work) loop.latches.push(preorder[latch]!);
    while (work.length > 0) {
      const member = find(work.pop()!);
      if (member === header) continue;
      representatives[member] = header;
      const inner = innermost[member];
      if (inner === undefined) innermost[member] = loop;
      else {
        inner.parent = loop;
        loop.size += inner.size;
      }
      loop.isIrreducible ||= highestEntry[member]! < header;
      highestEntry[header] = Math.min(highestEntry[header]!, highestEntry[member]!);
      for (const source of sources.get(member) ?? []) work.push(source);
    }
  }
  return innermost;
}

interface Edges {
  /** The sources of the back edges into each header. */
  readonly latches: Map<number, number[]>;
  /** The other edges, under the nearest common ancestor of their ends. */
  readonly heldBack: Map<number, [from: number, to: number][]>;
  /** For each block, the highest such ancestor among the edges into it. */
  readonly highestEntry: number[];
}

function classifyEdges(order: BlockOrder): Edges {
  const { parents, sources } = order;
  const edges: Edges = { latches: new Map(), heldBack: new Map(), highestEntry: parents.slice() };
  const ancestors: number[] = [];
  for (let to = 0; to < parents.length; to++) {
    while (ancestors.length > 0 && ancestors.at(-1) !== parents[to]) ancestors.pop();
    ancestors.push(to);
    for (const from of sources[to]!.toReversed()) {
      if (order.isAncestor(to, from)) append(edges.latches, to, from);
      else if (order.isAncestor(ancestors[0]!, from)) {
        const common = ancestors[countLeading(ancestors, (block) => order.isAncestor(block, from)) - 1]!;
        append(edges.heldBack, common, [from, to]);
        edges.highestEntry[to] = Math.min(edges.highestEntry[to]!, common);
      }
    }
  }
  return edges;
}
