/*
 * The heap as a set of cells, each a name for what a write can change:
 *
 *   field           any mutable field; likewise `static`, `element` and `length`. A call writes these four.
 *   field x         the group x of that part, written by a store whose target the dump names
 *   final           any final field, written by a store to an unnamed field, or by an unknown instruction
 *
 * A load reads its group and either its part or `final`, which is how final fields survive calls.
 */
import type { Loop, LoopForest } from './loops.js';
import type { Block } from '../il/block.js';
import { effectsOf, isOpaque } from '../il/effects.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import type { Effects } from '../il/opcodes/row.js';
import { ELEMENT_GROUPS, isFinal, type HeapPlace, placeOf } from '../il/places.js';

export type Cell = string;

/** Cells, each with one thing that writes it: an instruction, or a catch block standing for its try. */
type Writers = ReadonlyMap<Cell, Instruction | Block>;

const FINAL: Cell = 'final';

export function cellsOfPlace(place: HeapPlace, asFinal: boolean): readonly Cell[] {
  return [groupCell(place), asFinal ? FINAL : place.part];
}

function groupCell({ part, group }: Pick<HeapPlace, 'part' | 'group'>): Cell {
  return `${part} ${group}`;
}

/** The cells that an instruction reads. It must not be pinned; any other that reads a field or a static names it. */
export function cellsRead(instruction: Instruction): readonly Cell[] {
  const { reads } = instruction.opcode.effects;
  if (reads.length === 0) return [];
  const place = placeOf(instruction);
  if (place !== undefined) return cellsOfPlace(place, isFinal(instruction));
  return [...reads, ...ELEMENT_GROUPS.map((group) => groupCell({ part: 'element', group }))];
}

export function cellsWritten(instruction: Instruction, effects: Effects): readonly Cell[] {
  if (effects.writes.length === 0) return [];
  const { opcode } = instruction;
  if (isOpaque(instruction)) return [...effects.writes, FINAL];
  const place = opcode.classes.has('store') ? placeOf(instruction) : undefined;
  if (place !== undefined) {
    return effects === opcode.effects ? [groupCell(place)] : [groupCell(place), ...effects.writes];
  }
  // A store to some field, unlike a call, may be the one that initializes it.
  const mayBeFinal = !effects.collects && effects.writes.includes('field');
  return mayBeFinal ? [...effects.writes, 'length', FINAL] : effects.writes;
}

/** What the whole graph, and each loop with those inside it, may write. */
export class SideEffects {
  readonly #anywhere = new Map<Cell, Instruction>();
  readonly #byLoop = new Map<Loop, Map<Cell, Instruction | Block>>();

  constructor(
    graph: FlowGraph,
    private readonly loops: LoopForest,
  ) {
    for (const block of graph.blocks) {
      for (const instruction of block.body) {
        for (const cell of cellsWritten(instruction, effectsOf(instruction, graph))) {
          this.#anywhere.set(cell, instruction);
          this.#addToLoops(block, cell, instruction);
        }
      }
    }
    // A dump need not say which blocks throw to a catch, so any write may have come before one.
    for (const block of graph.blocks) {
      if (block.kind === 'catch')
        for (const cell of this.#anywhere.keys()) this.#addToLoops(block, cell, block);
    }
  }

  get anywhere(): Writers {
    return this.#anywhere;
  }

  of(loop: Loop): Writers {
    return this.#byLoop.get(loop) ?? new Map();
  }

  #addToLoops(block: Block, cell: Cell, writer: Instruction | Block): void {
    for (let loop = this.loops.loopOf(block); loop !== undefined; loop = loop.parent) {
      const writers = this.#byLoop.get(loop) ?? new Map<Cell, Instruction | Block>();
      if (writers.has(cell)) return;
      this.#byLoop.set(loop, writers.set(cell, writer));
    }
  }
}
