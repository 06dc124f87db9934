/* Tells which inlined copy an instruction of any pass belongs to, and what it was when that copy was inlined. */
import { unanimous } from '../common/unanimous.js';
import { append } from '../common/maps.js';
import { terminatorOf } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { type Copy, copiesOf } from './inlined-calls.js';
import { readInliningTrace } from './inlining-trace.js';
import type { FunctionRecord } from './records.js';

interface Ancestor {
  readonly copy: Copy;
  readonly instruction: Instruction;
}

/** The instructions that may stand for something in the source. Constants, moves and jumps only join those. */
export function sourceInstructions(graph: FlowGraph | undefined): Instruction[] {
  return (graph?.blocks ?? [])
    .flatMap(({ phis, body }) => [...phis, ...body])
    .filter(
      ({ opcode }) =>
        !opcode.classes.has('move') && !opcode.classes.has('constant') && opcode.successorCount !== 1,
    );
}

/**
 * The deopt id, if it is that of the call or check that the instruction came from. A conversion has that of whatever
 * it was put in front of, and what is hoisted out of a loop takes that of the jump into the loop.
 */
export function ownDeoptId(instruction: Instruction): number | undefined {
  const { deoptId } = instruction.comparison ?? instruction;
  const last = terminatorOf(instruction.block!);
  const isHoisted = last?.opcode.successorCount === 1 && last.deoptId === deoptId;
  return isHoisted || instruction.opcode.classes.has('conversion') ? undefined : deoptId;
}

export class Ancestry {
  /** By inlining id. */
  readonly copies: readonly Copy[];
  readonly #byValue = new Map<number, Ancestor>();
  readonly #copiesByValue = new Map<number, Copy>();
  readonly #copiesByDeoptId = new Map<number, Copy[]>();
  readonly #afterInlining = new Map<Copy, Instruction[]>();
  readonly #hasInlined: boolean;

  constructor(record: FunctionRecord, final: FlowGraph) {
    const instructions = sourceInstructions(final);
    const trace = readInliningTrace(record.history() ?? '');
    const copies = copiesOf(record.name, trace);
    // Another thread's output may have got into the trace, and then the disassembly names other functions.
    const isBorneOut = instructions.every(
      ({ origin, inliningId }) =>
        origin === undefined ||
        origin.frame.function === copies[inliningId ?? -1]?.name ||
        inliningId === undefined,
    );
    this.copies = isBorneOut ? copies : copies.slice(0, 1);
    for (const copy of this.copies) {
      const stages = [copy.unoptimized?.graph, copy.optimized?.graph];
      // A value keeps its number when its call becomes arithmetic, and only the call has the deopt id.
      for (const instruction of stages.flatMap(sourceInstructions)) {
        const id = instruction.result?.id;
        if (id !== undefined && this.#byValue.get(id)?.instruction.deoptId === undefined)
          this.#byValue.set(id, { copy, instruction });
      }
    }
    for (const instruction of sourceInstructions((trace.after ?? trace.before)?.graph)) {
      const copy = this.copies[instruction.inliningId ?? -1];
      const deoptId = ownDeoptId(instruction);
      if (copy !== undefined) append(this.#afterInlining, copy, instruction);
      if (copy !== undefined && deoptId !== undefined) append(this.#copiesByDeoptId, deoptId, copy);
    }
    for (const { result, inliningId = -1 } of instructions) {
      const copy = this.copies[inliningId];
      if (result?.kind === 'ssa' && copy !== undefined) this.#copiesByValue.set(result.id, copy);
    }
    this.#hasInlined = this.copies.length > 1 || instructions.some(({ inliningId = 0 }) => inliningId > 0);
  }

  /** The instruction that first had this one's value, if that was before inlining ended. */
  ancestorOf({ result }: Instruction): Ancestor | undefined {
    return result?.kind === 'ssa' ? this.#byValue.get(result.id) : undefined;
  }

  /** What a copy held when the inliner had finished. */
  afterInlining(copy: Copy): readonly Instruction[] {
    return this.#afterInlining.get(copy) ?? [];
  }

  /** What a later pass makes has no inlining id. It is then known by its value, or by the call that had its deopt id. */
  copyOf(instruction: Instruction): Copy | undefined {
    const { inliningId, result, opcode } = instruction;
    if (inliningId !== undefined) return this.copies[inliningId];
    const ofFinal = result?.kind === 'ssa' ? this.#copiesByValue.get(result.id) : undefined;
    const byValue = this.ancestorOf(instruction)?.copy ?? ofFinal;
    if (byValue !== undefined || opcode.classes.has('conversion')) return byValue;
    if (!this.#hasInlined) return this.copies[0];
    const deoptId = ownDeoptId(instruction);
    if (deoptId === undefined) return undefined;
    const only = unanimous(this.#copiesByDeoptId.get(deoptId) ?? []);
    if (only !== undefined) return only;
    // Several copies have that id. A call may become several instructions, of which the last keeps its value.
    const { body } = instruction.block!;
    const next = body.slice(body.indexOf(instruction) + 1).find((each) => ownDeoptId(each) !== undefined);
    const isSibling = next !== undefined && ownDeoptId(next) === deoptId;
    return isSibling ? (this.copies[next.inliningId ?? -1] ?? this.ancestorOf(next)?.copy) : undefined;
  }
}
