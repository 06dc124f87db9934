/*
 * Works out the origin of each instruction of one compilation, in any pass.
 *
 * The copy that an instruction belongs to is told by its inlining id, or by its value's number. Its line is the first
 * of these that is known:
 *
 * 1. the line that the final disassembly gives it;
 * 2. that of the call that it replaced, which had the same value, or the same deopt id, in the probe;
 * 3. for a store, the line of every assignment to that field in the function.
 */
import { append, getOrAdd } from '../common/maps.js';
import { oncePer } from '../common/memoize.js';
import { terminatorOf } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import type { Frame, Origin } from '../il/origin.js';
import type { Value } from '../il/value.js';
import { inferOrigins } from './inferred.js';
import { type Copy, copiesOf } from './inlined-calls.js';
import { readInliningTrace } from './inlining-trace.js';
import { Probe } from './probe.js';
import type { FunctionRecord, ProgramRecords } from './records.js';

/** An instruction as it was when its copy was inlined. */
interface Ancestor {
  readonly copy: Copy;
  readonly instruction: Instruction;
}

const probesIn = oncePer((_: ProgramRecords) => new Map<string, Probe[]>());

function probesOf(name: string, program: ProgramRecords): Probe[] {
  return getOrAdd(probesIn(program), name, () => program.probesOf(name).map((text) => new Probe(text)));
}

/** The one answer that all give. */
function agreed<Answer>(answers: readonly (Answer | undefined)[]): Answer | undefined {
  return answers.every((answer) => answer === answers[0]) ? answers[0] : undefined;
}

function instructionsIn(graph: FlowGraph | undefined): Instruction[] {
  return graph?.blocks.flatMap(({ phis, body }) => [...phis, ...body]) ?? [];
}

/** Moves and jumps only join other instructions together, and stand for nothing in the source. */
function canHaveOrigin({ opcode }: Instruction): boolean {
  return !opcode.classes.has('move') && !opcode.classes.has('constant') && opcode.successorCount !== 1;
}

/** An instruction that is hoisted out of a loop takes the deopt id of the jump into the loop. */
function ownDeoptId(instruction: Instruction): number | undefined {
  const { deoptId } = instruction.comparison ?? instruction;
  const last = terminatorOf(instruction.block!);
  return last?.opcode.successorCount === 1 && last.deoptId === deoptId ? undefined : deoptId;
}

/** The value behind conversions and checks, which is the same in every pass. */
function plainValue(value: Value): Value {
  let plain = value;
  for (let step = 0; step < 8; step++) {
    const { opcode, inputs = [] } = plain.definition ?? {};
    const input = opcode?.classes.has('conversion') ? inputs[0] : inputs[opcode?.spec.redefines ?? -1];
    if (input === undefined) break;
    plain = input.value;
  }
  return plain;
}

/** What a check tests: its last operand. A constant is unboxed under a new number, so it goes by its value. */
function checkedOperand({ inputs }: Instruction): unknown {
  const value = inputs.length === 0 ? undefined : plainValue(inputs.at(-1)!.value);
  const constant = value?.definition?.attributes.value;
  return constant?.kind === 'int' ? constant.value : value?.id;
}

export class OriginFinder {
  readonly #copies: Copy[];
  readonly #ancestorsByValue = new Map<number, Ancestor>();
  readonly #ancestorsByDeoptId = new Map<number, Ancestor[]>();
  /** From the final disassembly, by each key that an instruction keeps through the passes. */
  readonly #statedLines = new Map<string, (number | undefined)[]>();
  readonly #finalCopies = new Map<number, Copy>();

  constructor(
    private readonly record: FunctionRecord,
    private readonly program: ProgramRecords,
    final: FlowGraph,
  ) {
    const trace = readInliningTrace(record.history() ?? '');
    this.#copies = copiesOf(trace);
    for (const copy of this.#copies) {
      for (const instruction of [copy.unoptimized, copy.optimized].flatMap((each) =>
        instructionsIn(each?.graph),
      )) {
        const { result } = instruction;
        if (result !== undefined && this.#ancestorsByValue.get(result.id)?.instruction.deoptId === undefined)
          this.#ancestorsByValue.set(result.id, { copy, instruction });
      }
    }
    for (const instruction of instructionsIn((trace.after ?? trace.before)?.graph)) {
      const copy = this.#copies[instruction.inliningId ?? -1];
      const { deoptId } = instruction.comparison ?? instruction;
      if (copy !== undefined && deoptId !== undefined && canHaveOrigin(instruction))
        append(this.#ancestorsByDeoptId, deoptId, { copy, instruction });
    }
    for (const instruction of instructionsIn(final)) this.#noteStatedLine(instruction);
  }

  /** Sets the origins of a graph of the function itself. Its instructions must have their inlining ids. */
  assign(graph: FlowGraph, isBeforeInlining: boolean): void {
    for (const instruction of instructionsIn(graph)) {
      const copy = isBeforeInlining ? this.#copies[0] : this.#copyOf(instruction);
      instruction.origin =
        copy && canHaveOrigin(instruction)
          ? this.#originAt(copy, this.#lineOf(instruction, copy))
          : undefined;
    }
    inferOrigins(graph);
  }

  #nameOf(copy: Copy): string {
    return copy.id === 0 ? this.record.name : (copy.unoptimized?.graph?.name ?? '');
  }

  #noteStatedLine(instruction: Instruction): void {
    const { origin, result, inliningId } = instruction;
    const copy = this.#copies[inliningId ?? -1];
    if (origin === undefined || copy === undefined || this.#nameOf(copy) !== origin.frame.function) return;
    if (result !== undefined) this.#finalCopies.set(result.id, copy);
    for (const key of this.#keysOf(instruction, copy)) append(this.#statedLines, key, origin.line);
  }

  /** From the most telling to the least. */
  #keysOf(instruction: Instruction, copy: Copy): string[] {
    const { opcode, result, successors, position } = instruction;
    const deoptId = ownDeoptId(instruction);
    return [
      position !== undefined && `${opcode.name} at ${position}`,
      result !== undefined && result.name,
      successors.length === 2 && `branch to ${successors[0]!.name} ${successors[1]!.name}`,
      deoptId !== undefined && !opcode.classes.has('conversion') && `deopt id ${deoptId}`,
    ].flatMap((key) => (key === false ? [] : `${copy.id} ${key}`));
  }

  #copyOf(instruction: Instruction): Copy | undefined {
    const { inliningId, result, opcode } = instruction;
    if (inliningId !== undefined) return this.#copies[inliningId];
    const byValue =
      result && (this.#ancestorsByValue.get(result.id)?.copy ?? this.#finalCopies.get(result.id));
    if (byValue !== undefined || opcode.classes.has('conversion')) return byValue;
    if (this.#copies.length === 1) return this.#copies[0];
    // It was made after inlining, from a call that had its deopt id. So was the last of its run that has that id.
    const deoptId = ownDeoptId(instruction);
    if (deoptId === undefined) return undefined;
    const ancestors = this.#ancestorsByDeoptId.get(deoptId) ?? [];
    const { body } = instruction.block!;
    const sibling = body
      .slice(body.indexOf(instruction) + 1)
      .find((next) => next.deoptId !== undefined && !next.opcode.classes.has('conversion'));
    const ofSibling = sibling?.deoptId === deoptId ? this.#copyOf(sibling) : undefined;
    return agreed(ancestors.map(({ copy }) => copy)) ?? ofSibling;
  }

  #lineOf(instruction: Instruction, copy: Copy): number | undefined {
    const [stated, ...others] = this.#keysOf(instruction, copy).map((key) =>
      agreed(this.#statedLines.get(key) ?? []),
    );
    return (
      stated ??
      this.#probedLine(instruction, copy) ??
      others.find((line) => line !== undefined) ??
      this.#lineOfStore(instruction, copy)
    );
  }

  #probedLine(instruction: Instruction, copy: Copy): number | undefined {
    const probes = this.#probesOf(copy);
    const lineOf = (deoptId: number | undefined): number | undefined =>
      deoptId === undefined ? undefined : agreed(probes.map((probe) => probe.lineOfDeoptId(deoptId)));
    const { result, opcode } = instruction;
    const ancestor = result && this.#ancestorsByValue.get(result.id);
    if (ancestor?.copy === copy) {
      const line =
        lineOf(ancestor.instruction.deoptId) ??
        (copy.id === 0 ? probes[0]?.lineOfValue(result!.id) : undefined);
      if (line !== undefined) return line;
    }
    // A conversion has the deopt id of whatever it was put in front of.
    if (opcode.classes.has('conversion')) return undefined;
    const deoptId = ownDeoptId(instruction);
    if (deoptId !== undefined || instruction.deoptId === undefined) return lineOf(deoptId);
    // It was hoisted. It is one of those that its copy had with this opcode, and if that leaves several, this operand.
    const alike = instructionsIn(this.#copies[copy.id]!.optimized?.graph).filter(
      (each) => each.opcode === opcode,
    );
    const afterInlining = [...this.#ancestorsByDeoptId.values()]
      .flat()
      .filter((each) => each.copy === copy && each.instruction.opcode === opcode)
      .map((each) => each.instruction);
    const onOperand = afterInlining.filter((each) => checkedOperand(each) === checkedOperand(instruction));
    return (
      agreed(alike.map((each) => lineOf(each.deoptId))) ??
      agreed(onOperand.map((each) => lineOf(each.deoptId)))
    );
  }

  #lineOfStore({ opcode, attributes: { slot, is_init } }: Instruction, copy: Copy): number | undefined {
    if (!opcode.classes.has('store') || slot?.name === undefined || is_init) return undefined;
    // A constructor's initializers are stores from the start, and have no line.
    const isStore = (each: Instruction): boolean =>
      each.opcode === opcode && each.attributes.slot?.name === slot.name;
    const isConstructor = this.#nameOf(copy).includes('.', this.#nameOf(copy).lastIndexOf('.dart') + 1);
    if (copy.id === 0 ? isConstructor : instructionsIn(copy.unoptimized?.graph).some(isStore))
      return undefined;
    return agreed(this.#probesOf(copy).flatMap((probe) => probe.linesOfSelector(`set:${slot.name}`)));
  }

  /** The probes that may be of the copy's function. Sibling closures share a name. */
  readonly #probesOf = oncePer((copy: Copy): Probe[] => {
    const own = copy.id === 0 ? this.record.probe() : undefined;
    const graph = copy.unoptimized?.graph;
    if (graph === undefined) return own === undefined ? [] : [new Probe(own)];
    const agreeing = probesOf(graph.name, this.program).filter((probe) => probe.agreesWith(graph));
    if (agreeing.length < 2) return agreeing;
    const isBorneOut = (probe: Probe): boolean =>
      instructionsIn(graph).every(({ result, deoptId }) => {
        const keys = [`${copy.id} ${result?.name}`, `${copy.id} deopt id ${deoptId}`];
        const stated = keys.flatMap((key) => this.#statedLines.get(key) ?? [])[0];
        const probed = deoptId === undefined ? undefined : probe.lineOfDeoptId(deoptId);
        return stated === undefined || probed === undefined || stated === probed;
      });
    return agreeing.filter(isBorneOut);
  });

  #originAt(copy: Copy, line: number | undefined): Origin {
    const name = this.#nameOf(copy);
    // Code with no source, such as a forwarder's, counts as the call's.
    if (
      line === undefined &&
      copy.site !== undefined &&
      !probesOf(name, this.program).some(({ lines }) => lines.length > 0)
    )
      return this.#originAt(copy.site.caller, this.#lineOf(copy.site.call, copy.site.caller));
    const frame = this.#frameOf(copy);
    const isInFile = line !== undefined && this.program.fileOf(name, line) === frame.file;
    return { frame, line: isInFile ? line : undefined };
  }

  readonly #frameOf: (copy: Copy) => Frame = oncePer((copy: Copy): Frame => {
    const name = this.#nameOf(copy);
    const { site } = copy;
    const call = site && this.#originAt(site.caller, this.#lineOf(site.call, site.caller));
    const lines = [
      ...this.#probesOf(copy).flatMap(({ lines }) => lines),
      ...probesOf(name, this.program).flatMap(({ lines }) => lines),
    ];
    let file: string | undefined;
    for (const line of lines) if ((file = this.program.fileOf(name, line)) !== undefined) break;
    return { id: copy.id, function: name, file, caller: call?.frame, callLine: call?.line };
  });
}
