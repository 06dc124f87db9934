/* Gives each instruction of one compilation its origin, in any pass: its copy, its line there, and the calls above. */
import { oncePer } from '../common/memoize.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import type { Frame, Origin } from '../il/origin.js';
import { isSdkFunction } from '../vm/function-name.js';
import { Ancestry, sourceInstructions } from './ancestry.js';
import { companionOf } from './companions.js';
import { inferOrigins } from './inferred.js';
import type { Copy } from './inlined-calls.js';
import { LineFinder } from './lines.js';
import type { FunctionRecord, SourceRecords } from './records.js';

/** A bounds check leads to its access, that to its array, and that to the call that takes it. */
const MOST_COMPANIONS = 3;

const instructionsOf = oncePer(sourceInstructions as (graph: FlowGraph) => Instruction[]);

export class OriginFinder {
  readonly #ancestry: Ancestry;
  readonly #lines: LineFinder;

  /** `final` has its disassembly and its inlining ids. */
  constructor(
    record: FunctionRecord,
    private readonly program: SourceRecords,
    final: FlowGraph,
  ) {
    this.#ancestry = new Ancestry(record, final);
    this.#lines = new LineFinder(record, program, this.#ancestry, final);
  }

  /** Sets the origins in a graph of the function itself, which must have its inlining ids. */
  assign(graph: FlowGraph, isBeforeInlining: boolean): void {
    eachInstruction(graph, (instruction) => {
      instruction.origin = undefined;
    });
    const copyOf = (instruction: Instruction): Copy | undefined =>
      isBeforeInlining ? this.#ancestry.copies[0] : this.#ancestry.copyOf(instruction);
    for (const instruction of sourceInstructions(graph)) {
      let copy = copyOf(instruction);
      let line = copy && this.#lines.lineOf(instruction, copy);
      let companion: Instruction | undefined = instruction;
      for (let step = 0; line === undefined && step < MOST_COMPANIONS; step++) {
        companion = this.#companionOf(companion, graph);
        const its = companion && (copy ?? copyOf(companion));
        if (companion === undefined || (copyOf(companion) ?? its) !== its) break;
        copy = its;
        line = copy && this.#lines.lineOf(companion, copy);
      }
      const isCall = instruction.opcode.classes.has('call') && instruction.deoptId !== undefined;
      const refusal = isCall && !isBeforeInlining ? copy?.refusals.get(instruction.deoptId) : undefined;
      instruction.origin = copy && { ...this.#originAt(copy, line), refusal };
    }
    inferOrigins(graph);
  }

  #companionOf(instruction: Instruction, graph: FlowGraph): Instruction | undefined {
    // The call that took a new array may have been inlined since.
    const ancestor =
      instruction.opcode.name === 'CreateArray' ? this.#ancestry.ancestorOf(instruction) : undefined;
    const home = (ancestor && (ancestor.copy.unoptimized ?? ancestor.copy.optimized)?.graph) ?? graph;
    return companionOf(ancestor?.instruction ?? instruction, () => instructionsOf(home));
  }

  #originOfCall({ site }: Copy): Origin | undefined {
    return site && this.#originAt(site.caller, this.#lines.lineOf(site.call, site.caller));
  }

  #originAt(copy: Copy, line: number | undefined): Origin {
    const { name } = copy;
    // Code with no source, such as a forwarder's or an intrinsic's, counts as the call's.
    const isSourceless = line === undefined && (isSdkFunction(name) || this.#lines.isSourceless(copy));
    const call = isSourceless ? this.#originOfCall(copy) : undefined;
    if (call !== undefined) return call;
    const frame = this.#frameOf(copy);
    return {
      frame,
      line:
        line !== undefined && this.program.sourceFiles.fileOf(name, line) === frame.file ? line : undefined,
    };
  }

  readonly #frameOf: (copy: Copy) => Frame = oncePer((copy: Copy): Frame => {
    const { name } = copy;
    const call = this.#originOfCall(copy);
    const line = this.#lines
      .someLinesOf(copy)
      .find((each) => this.program.sourceFiles.fileOf(name, each) !== undefined);
    const file = line === undefined ? undefined : this.program.sourceFiles.fileOf(name, line);
    return {
      id: copy.id,
      function: name,
      file,
      checksum: file && this.program.sourceFiles.checksumOf(file),
      caller: call?.frame,
      callLine: call?.line,
    };
  });
}
