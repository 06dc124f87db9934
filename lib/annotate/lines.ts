/*
 * Finds the line of an instruction within the function that it was written in. It is the first of these that is known:
 *
 * 1. the line that the final disassembly gives it;
 * 2. that of the call that it replaced, which the probe has under the same deopt id or the same value;
 * 3. that of the final instruction that has its value or its deopt id;
 * 4. for a store, the line of every assignment to that field in the function.
 */
import { unanimous } from '../common/unanimous.js';
import { append, getOrAdd } from '../common/maps.js';
import { oncePer } from '../common/memoize.js';
import { selectorOf } from '../il/calls.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { type Ancestry, ownDeoptId, sourceInstructions } from './ancestry.js';
import { operandKey } from './companions.js';
import type { Copy } from './inlined-calls.js';
import { Probe } from './probe.js';
import type { FunctionRecord, SourceRecords } from './records.js';

const probesIn = oncePer<SourceRecords, Map<string, Probe[]>>(() => new Map());

/** What an instruction keeps through the passes, the most telling first. */
function keysOf(instruction: Instruction, { id }: Copy): string[] {
  const { opcode, result, successors, position } = instruction;
  const deoptId = ownDeoptId(instruction);
  return [
    position !== undefined && `${opcode.name} at ${position}`,
    result?.kind === 'ssa' && result.name,
    successors.length === 2 && `branch to ${successors[0]!.name} ${successors[1]!.name}`,
    deoptId !== undefined && `deopt id ${deoptId}`,
  ].flatMap((key) => (key === false ? [] : `${id} ${key}`));
}

export class LineFinder {
  /** From the final disassembly, by key. */
  readonly #stated = new Map<string, (number | undefined)[]>();
  readonly #statedInCopy = new Map<Copy, (number | undefined)[]>();

  constructor(
    private readonly record: FunctionRecord,
    private readonly program: SourceRecords,
    private readonly ancestry: Ancestry,
    final: FlowGraph,
  ) {
    for (const instruction of sourceInstructions(final)) {
      const { origin, inliningId = -1 } = instruction;
      const copy = ancestry.copies[inliningId];
      if (copy === undefined || origin?.frame.function !== copy.name) continue;
      append(this.#statedInCopy, copy, origin.line);
      for (const key of keysOf(instruction, copy)) append(this.#stated, key, origin.line);
    }
  }

  /** Whether the probe has the copy's function, and no line in it. */
  isSourceless(copy: Copy): boolean {
    return this.#namesakesOf(copy).length > 0 && this.someLinesOf(copy).length === 0;
  }

  /** Some lines of the copy's function, or of its namesakes. */
  someLinesOf(copy: Copy): number[] {
    const probed = (copy.id === 0 ? this.#probesOf(copy) : this.#namesakesOf(copy)).flatMap(
      ({ lines }) => lines,
    );
    return [...(this.#statedInCopy.get(copy) ?? []), ...probed].filter((line) => line !== undefined);
  }

  lineOf(instruction: Instruction, copy: Copy): number | undefined {
    const stated = keysOf(instruction, copy).map((key) => unanimous(this.#stated.get(key) ?? []));
    return (
      (instruction.position === undefined ? undefined : stated[0]) ??
      this.#lineOfAncestor(instruction, copy) ??
      this.#lineOfDeoptId(ownDeoptId(instruction), copy) ??
      stated.find((line) => line !== undefined) ??
      this.#lineOfHoisted(instruction, copy) ??
      this.#lineOfStore(instruction, copy) ??
      this.#lineOfElementStore(instruction, copy)
    );
  }

  #lineOfDeoptId(deoptId: number | undefined, copy: Copy): number | undefined {
    if (deoptId === undefined) return undefined;
    return unanimous(this.#probesOf(copy).map((probe) => probe.lineOfDeoptId(deoptId)));
  }

  #lineOfAncestor(instruction: Instruction, copy: Copy): number | undefined {
    const ancestor = this.ancestry.ancestorOf(instruction);
    if (ancestor?.copy !== copy) return undefined;
    const ownProbe = copy.id === 0 ? this.#probesOf(copy)[0] : undefined;
    return (
      this.#lineOfDeoptId(ownDeoptId(ancestor.instruction), copy) ??
      ownProbe?.lineOfValue(instruction.result!.id)
    );
  }

  /** It has lost its deopt id, but is one of those that its copy had with this opcode, and with this last operand. */
  #lineOfHoisted(instruction: Instruction, copy: Copy): number | undefined {
    const { opcode, deoptId } = instruction;
    if (deoptId === undefined || ownDeoptId(instruction) !== undefined || opcode.classes.has('conversion'))
      return undefined;
    const alike = this.ancestry
      .afterInlining(copy)
      .filter((each) => each.opcode === opcode && operandKey(each, -1) === operandKey(instruction, -1));
    return unanimous(alike.map((each) => this.#lineOfDeoptId(ownDeoptId(each), copy)));
  }

  #lineOfStore({ opcode, attributes: { slot } }: Instruction, copy: Copy): number | undefined {
    if (!opcode.classes.has('store') || slot?.name === undefined) return undefined;
    // A constructor's initializers are stores from the start, and have no line.
    const functionKind = copy.unoptimized?.graph?.functionKind ?? this.record.functionKind;
    if (functionKind === 'Constructor') return undefined;
    return unanimous(this.#probesOf(copy).flatMap((probe) => probe.linesOfSelector(`set:${slot.name}`)));
  }

  /** A store into a typed list may be made after inlining, with no deopt id. It keeps its place in its block. */
  #lineOfElementStore(store: Instruction, copy: Copy): number | undefined {
    if (store.opcode.name !== 'StoreIndexed') return undefined;
    const { id, body } = store.block!;
    const now = body.filter((each) => each.opcode === store.opcode && this.ancestry.copyOf(each) === copy);
    const then = this.ancestry
      .afterInlining(copy)
      .filter(
        (each) => each.block!.id === id && (each.opcode === store.opcode || selectorOf(each) === '[]='),
      );
    const ancestor = now.length === then.length ? then[now.indexOf(store)] : undefined;
    return ancestor && this.#lineOfDeoptId(ownDeoptId(ancestor), copy);
  }

  #namesakesOf(copy: Copy): Probe[] {
    const { name } = copy;
    return getOrAdd(probesIn(this.program), name, () =>
      this.program.probesOf(name).map((text) => new Probe(text)),
    );
  }

  /** The probes that may be of the copy's function. Sibling closures share a name. */
  readonly #probesOf = oncePer((copy: Copy): Probe[] => {
    const own = copy.id === 0 ? this.record.probe() : undefined;
    const graph = copy.unoptimized?.graph;
    if (graph === undefined) return own === undefined ? [] : [new Probe(own)];
    const agreeing = this.#namesakesOf(copy).filter((probe) => probe.agreesWith(graph));
    if (agreeing.length < 2) return agreeing;
    const isBorneOut = (probe: Probe): boolean =>
      sourceInstructions(graph).every((instruction) => {
        const [stated] = keysOf(instruction, copy).flatMap((key) => this.#stated.get(key) ?? []);
        const probed = probe.lineOfDeoptId(instruction.deoptId ?? -1);
        return stated === undefined || probed === undefined || stated === probed;
      });
    return agreeing.filter(isBorneOut);
  });
}
