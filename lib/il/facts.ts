import type { Block } from './block.js';
import { mayHaveInlineCache } from './calls.js';
import type { Instruction } from './instruction.js';

/** What a reader could tell about a graph from the VM's printer. Rules read these, never the pass's name. */
export const GRAPH_FACTS = [
  'aot',
  'jit',
  /** No later pass changes a representation, so each input has the one that its instruction takes. */
  'representations_final',
  /** The dump states each representation that is not tagged. Dart 2 states only those of phis and constants. */
  'representations_stated',
  'registers_allocated',
  /** The dump leaves deopt ids out, so an instruction without one may still have had one. */
  'no_deopt_ids',
  /** The dump leaves out flags, such as whether a load calls an initializer or a result stays on the stack. */
  'no_flags',
  /** As in Dart 2, an entry block lists again the constants of B0 that are its variables' initial values. */
  'repeats_constants',
  /** As in Dart 3.11, an unoptimized graph leaves out its constants, though they take places on the stack. */
  'hides_stack_constants',
  /** A line was broken in two, by other output or a terminal, so any line near it may be misread or misplaced. */
  'garbled',
  /** No string constant was cut short, though the graph comes from text, which stops at a NUL. */
  'whole_strings',
  /** Each jump table lists its targets in order, though the graph comes from text, which lists none. */
  'ordered_tables',
  /** dartil ran the compiler and added what its other output tells. */
  'annotated',
] as const;

export type GraphFact = (typeof GRAPH_FACTS)[number];

/** Whether the block holds something that only a running program can have given it. */
export function showsJitCode(block: Block): boolean {
  return block.kind === 'osr' || block.body.some(isJitInstruction);
}

function isJitInstruction({ opcode, attributes }: Instruction): boolean {
  return (
    opcode.classes.has('jit-only') ||
    (mayHaveInlineCache(opcode) && (attributes.ic_data?.checks.some((check) => check.count > 1) ?? false))
  );
}
