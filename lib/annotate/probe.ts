/* The lines of one function's calls, from the probe run, in which every operator and accessor is still a call. */
import { append } from '../common/maps.js';
import { sourceOf } from '../diagnostics/source.js';
import { readVmText } from '../formats/vm-text/read.js';
import { selectorOf } from '../il/calls.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { bareMember } from '../vm/members.js';

/** The lines of a listing that matter here. Machine code and moves are most of it. */
const PLACED_INSTRUCTION = /^ *;; Line \d+ in .*\n(?:(?! *;; ).*\n)? *;; .*\n/gm;

export class Probe {
  readonly #byDeoptId = new Map<number, Instruction>();
  readonly #callsByValue = new Map<number, Instruction>();
  readonly #bySelector = new Map<string, Instruction[]>();
  /** Empty for a function that is the compiler's own, and has no source. */
  readonly lines: readonly number[];

  constructor(listing: string) {
    const text = `;; B1\n${listing.match(PLACED_INSTRUCTION)?.join('') ?? ''}`;
    const placed = readVmText(sourceOf(text)).graph?.blocks.flatMap(({ body }) => body) ?? [];
    this.lines = placed.flatMap(({ origin }) => origin?.line ?? []);
    // What the compiler adds for a call, such as a check of its receiver, has the call's deopt id and comes before it.
    for (const instruction of placed) {
      const { deoptId } = instruction.comparison ?? instruction;
      const selector = selectorOf(instruction);
      if (deoptId !== undefined) this.#byDeoptId.set(deoptId, instruction);
      if (selector === undefined) continue;
      append(this.#bySelector, selector.replace(/^dyn:/, ''), instruction);
      if (instruction.result?.kind === 'ssa') this.#callsByValue.set(instruction.result.id, instruction);
    }
  }

  lineOfDeoptId(deoptId: number): number | undefined {
    return this.#byDeoptId.get(deoptId)?.origin?.line;
  }

  /** A value has the same number in both runs only where the function is compiled by itself. */
  lineOfValue(id: number): number | undefined {
    return this.#callsByValue.get(id)?.origin?.line;
  }

  /** The lines of all calls of one selector, such as `set:x`. */
  linesOfSelector(selector: string): (number | undefined)[] {
    return (this.#bySelector.get(selector) ?? []).map(({ origin }) => origin?.line);
  }

  /** Whether a graph that was just built may be of this function: no deopt id is that of another call. */
  agreesWith(unoptimized: FlowGraph): boolean {
    return unoptimized.blocks.every(({ body }) =>
      body.every((call) => {
        const own = call.deoptId === undefined ? undefined : this.#byDeoptId.get(call.deoptId);
        const [mine, theirs] = [own && selectorOf(own), selectorOf(call)];
        return mine === undefined || theirs === undefined || bareMember(mine) === bareMember(theirs);
      }),
    );
  }
}
