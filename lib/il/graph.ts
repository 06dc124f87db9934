import type { Diagnostic } from '../diagnostics/diagnostic.js';
import type { Source } from '../diagnostics/source.js';
import { type Block, eachInstructionOf } from './block.js';
import type { GraphFact } from './facts.js';
import { eachEnvironmentUse, type Instruction, type Use } from './instruction.js';
import { type CodeLine, codeSize } from './machine-code.js';

/** One function's IL at one moment. It may be broken or partial: judging it is the verifier's job. */
export class FlowGraph {
  /** The function, spelled as the input spelled it. Empty for a fragment that has no name. */
  name = '';
  /** `RegularFunction`, `InvokeFieldDispatcher, (2)`. */
  functionKind: string | undefined = undefined;
  /** `After CSE`, `Unoptimized Compilation`. */
  pass: string | undefined = undefined;
  /** In the order of the input, the entry first. A broken graph may hold two with one id. */
  blocks: Block[] = [];
  facts = new Set<GraphFact>();
  /** Why the graph is incomplete, a phrase for each cause. Empty when it is whole. */
  missing: string[] = [];
  osrId: number | undefined = undefined;
  llvmIndex: number | undefined = undefined;
  /** Machine code that follows the last block. */
  slowPaths: readonly CodeLine[] | undefined = undefined;
  /** The size of its machine code, where dartil ran the compiler and kept no listing. See `codeBytesOf`. */
  codeBytes: number | undefined = undefined;
  /** What every `offset` in the graph points into. It takes no part in equality. */
  source: Source | undefined = undefined;

  constructor(
    /** B0. A fragment may lack it: then it is not defined, and not among `blocks`. */
    public entry: Block,
  ) {}
}

/** What a reader makes of one graph's text. There is no graph only when an error says why. */
export interface ReadResult {
  readonly graph: FlowGraph | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/** Visits the instructions block by block, constants and phis included. A Branch's comparison is part of it. */
export function eachInstruction(graph: FlowGraph, visit: (instruction: Instruction) => void): void {
  for (const block of graph.blocks) eachInstructionOf(block, visit);
}

/** Visits every input and every environment entry, with the instruction or block that holds it. */
export function eachUse(
  graph: FlowGraph,
  visit: (use: Use, user: Instruction | Block, inEnvironment: boolean) => void,
): void {
  for (const block of graph.blocks) {
    eachEnvironmentUse(block, (use) => visit(use, block, true));
    eachInstructionOf(block, (instruction) => {
      for (const use of instruction.inputs) visit(use, instruction, false);
      const visitEntry = (use: Use): void => visit(use, instruction, true);
      eachEnvironmentUse(instruction, visitEntry);
      if (instruction.comparison !== undefined) eachEnvironmentUse(instruction.comparison, visitEntry);
    });
  }
}

/** The bytes of the function's machine code, if the graph tells. */
export function codeBytesOf(graph: FlowGraph): number | undefined {
  let bytes = codeSize(graph.slowPaths);
  for (const block of graph.blocks) bytes += codeSize(block.code);
  eachInstruction(graph, ({ code }) => {
    bytes += codeSize(code);
  });
  return bytes > 0 ? bytes : graph.codeBytes;
}

/** Whether the graph is stack code from before SSA: it has temporaries or locals and no SSA value. */
export function isUnoptimized(graph: FlowGraph): boolean {
  let usesStack = false;
  for (const block of graph.blocks) {
    if (block.initialDefinitions.length > 0 || block.phis.length > 0) return false;
    for (const { result, inputs, attributes } of block.body) {
      if (result?.kind === 'ssa' || inputs.some((use) => use.value.kind === 'ssa')) return false;
      usesStack ||= result !== undefined || inputs.length > 0 || attributes.local !== undefined;
    }
  }
  return usesStack;
}
