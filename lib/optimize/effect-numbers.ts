import type { LoopForest } from '../analysis/loops.js';
import type { Block } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import { type Cell, SideEffects } from './heap.js';

/** A cell that is absent has the number 0. */
type Numbers = Map<Cell, number>;

/**
 * A number for each cell of the heap, at the point that a walk has reached. If a cell has the same number at two
 * points, and one dominates the other, nothing between them wrote it. Blocks must be entered after all their
 * predecessors but those on back edges.
 */
export class EffectNumbers {
  readonly #sideEffects: SideEffects;
  readonly #atExit = new Map<Block, Numbers>();
  #current: Numbers = new Map();
  /** Blocks share one table until they write. */
  #isShared = true;
  #lastNumber = 0;

  constructor(
    graph: FlowGraph,
    private readonly loops: LoopForest,
  ) {
    this.#sideEffects = new SideEffects(graph, loops);
  }

  enter(block: Block): void {
    const incoming = new Set(block.predecessors.flatMap((from) => this.#atExit.get(from) ?? []));
    const [first = new Map<Cell, number>(), ...others] = incoming;
    this.#current = first;
    this.#isShared = true;
    for (const other of others) this.renew(disagreements(first, other));
    if (block.kind === 'catch') this.renew(this.#sideEffects.anywhere.keys());
    else if (this.loops.isHeader(block)) {
      const loop = this.loops.loopOf(block)!;
      // Whatever runs before a side entrance reaches the header too.
      this.renew((loop.isIrreducible ? this.#sideEffects.anywhere : this.#sideEffects.of(loop)).keys());
    }
  }

  leave(block: Block): void {
    this.#atExit.set(block, this.#current);
  }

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
  const cells: Cell[] = [];
  for (const [cell, number] of a) if (b.get(cell) !== number) cells.push(cell);
  for (const cell of b.keys()) if (!a.has(cell)) cells.push(cell);
  return cells;
}
