import { computeDominators, type DominatorTree } from '../analysis/dominators.js';
import { type BlockOrder, computeOrder } from '../analysis/order.js';
import { type Block, eachInstructionOf, successorsOf, terminatorOf } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';

/**
 * What is certain about a graph's control flow. The rules about blocks record here which edges are in doubt or at
 * fault, and the rules about values use only the others. Leaving an edge out can only add dominators, so it never
 * causes an error of its own.
 */
export class TrustedFlow {
  readonly isWhole: boolean;
  /** Over every edge, trusted or not. */
  readonly order: BlockOrder;
  /** Blocks that may have successors that the graph does not show. */
  readonly mayLackEdges = new Set<Block>();
  /** The indirect gotos whose successors the graph does not list. */
  readonly unlistedJumps: Instruction[] = [];
  /** Blocks with an incoming edge that is at fault. Their phis cannot be checked. */
  readonly #distrusted = new Set<Block>();
  readonly #gapCounts = new Map<Instruction, number>();
  #dominators: DominatorTree | undefined = undefined;

  constructor(readonly graph: FlowGraph) {
    this.isWhole = graph.missing.length === 0;
    this.order = computeOrder(graph);
    if (this.isWhole) return;
    for (const block of graph.blocks) {
      // A block with no header may be the rest of any other, just as if it followed a gap.
      let gaps = block.kind === 'unknown' ? 1 : 0;
      eachInstructionOf(block, (instruction) => {
        if (instruction.opcode.classes.has('gap')) gaps++;
        if (gaps > 0) this.#gapCounts.set(instruction, gaps);
      });
    }
  }

  /**
   * Counts the gaps (places where lines of the dump are missing) in the instruction's block, up to the instruction. A
   * gap may hide another block's header. So an instruction is surely in its block only if the count is 0, and two
   * instructions are surely in one block only if their counts are equal.
   */
  gapsBefore(instruction: Instruction): number {
    return this.isWhole ? 0 : (this.#gapCounts.get(instruction) ?? 0);
  }

  /** Whether the block's edges are surely its own, and not those of a block whose header is lost. */
  ownsItsEdges(block: Block): boolean {
    const last = this.isWhole ? undefined : terminatorOf(block);
    return last === undefined || this.gapsBefore(last) === 0;
  }

  distrustPredecessors(block: Block): void {
    this.#distrusted.add(block);
  }

  hasDistrustedPredecessors(block: Block): boolean {
    return this.#distrusted.has(block);
  }

  trustedSuccessors(block: Block): readonly Block[] {
    if (!this.ownsItsEdges(block)) return [];
    // B0 leads to the catch blocks only if there is no try block, and a part that is missing may have held one.
    const doubtsCatches = !this.isWhole && block === this.graph.entry;
    return successorsOf(block).filter(
      (successor) => !this.#distrusted.has(successor) && !(doubtsCatches && successor.kind === 'catch'),
    );
  }

  /** Over the trusted edges. Ask only once the rules about blocks have run. */
  get dominators(): DominatorTree {
    const trustsAll = this.isWhole && this.#distrusted.size === 0;
    this.#dominators ??= computeDominators(
      this.graph,
      trustsAll ? this.order : computeOrder(this.graph, (block) => this.trustedSuccessors(block)),
    );
    return this.#dominators;
  }

  /** Whether some path from B0 surely reaches `block` without passing `other`. */
  canAvoid(other: Block, block: Block): boolean {
    if (other === block || other === this.graph.entry) return false;
    const { dominators } = this;
    return !dominators.dominates(other, block) && dominators.order.isReachable(block);
  }

  /** The shortest path from B0 to `goal` that does not pass `other`. B0 itself is left out. */
  pathAvoiding(other: Block, goal: Block): Block[] {
    const cameFrom = new Map<Block, Block | undefined>([[this.graph.entry, undefined]]);
    for (const block of cameFrom.keys()) {
      if (block === goal) break;
      for (const next of this.trustedSuccessors(block)) {
        if (next !== other && !cameFrom.has(next)) cameFrom.set(next, block);
      }
    }
    const path = [goal];
    for (let at = cameFrom.get(goal); at !== undefined && at !== this.graph.entry; at = cameFrom.get(at))
      path.push(at);
    return path.reverse();
  }
}
