/* Versions of the heap, by which GVN tells that nothing was written between two loads. `heap.ts` defines cells. */
import type { Analyses } from './analyses.js';
import { type Block, successorsOf } from '../il/block.js';
import type { Cell } from './heap.js';

/** A cell that is absent has the number 0. */
type Numbers = Map<Cell, number>;

/**
 * A version number for each cell, at the point that a walk has reached. If a cell has the same number at two points,
 * and one dominates the other, nothing between them wrote it. Enter a block only after all its predecessors, except
 * those on back edges.
 */
export class EffectNumbers {
  /** Kept only until the block's successors have been entered. */
  readonly #atExit = new Map<Block, { readonly numbers: Numbers; readers: number }>();
  #current: Numbers = new Map();
  /** Blocks share one table until they write. */
  #isShared = true;
  #lastNumber = 0;

  constructor(private readonly analyses: Analyses) {}

  enter(block: Block): void {
    const incoming = new Set<Numbers>();
    // In an irreducible loop, the walk may enter at another block than the header.
    const hasUnseenWayIn = block.predecessors.some((from) => !this.#atExit.has(from));
    for (const from of block.predecessors) {
      const exit = this.#atExit.get(from);
      if (exit === undefined) continue;
      incoming.add(exit.numbers);
      if (--exit.readers === 0) this.#atExit.delete(from);
    }
    const [first = new Map<Cell, number>(), ...others] = incoming;
    this.#current = first;
    this.#isShared = true;
    for (const other of others) this.renew(disagreements(first, other));
    const loop = this.analyses.loops.isHeader(block) ? this.analyses.loops.loopOf(block) : undefined;
    if (loop === undefined && !hasUnseenWayIn && block.kind !== 'catch') return;
    const { sideEffects } = this.analyses;
    // An irreducible loop has a second entry, so writes from outside the loop can also reach its header this way.
    const isContained = loop !== undefined && !loop.isIrreducible;
    this.renew((isContained ? sideEffects.of(loop) : sideEffects.anywhere).keys());
  }

  leave(block: Block): void {
    const readers = successorsOf(block).filter((to) => !this.analyses.loops.isBackEdge(block, to)).length;
    if (readers > 0) this.#atExit.set(block, { numbers: this.#current, readers });
  }

  /** Records a write to each of the cells. */
  renew(cells: Iterable<Cell>): void {
    for (const cell of cells) {
      if (this.#isShared) this.#current = new Map(this.#current);
      this.#isShared = false;
      this.#current.set(cell, ++this.#lastNumber);
    }
  }

  /** The cells' numbers, as part of a key. */
  spell(cells: readonly Cell[]): string {
    return cells.map((cell) => this.#current.get(cell) ?? 0).join('.');
  }
}

function disagreements(a: Numbers, b: Numbers): Cell[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((cell) => a.get(cell) !== b.get(cell));
}
