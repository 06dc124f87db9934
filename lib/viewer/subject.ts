import { Block, instructionsOf } from '../il/block.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';

/** What a row of the page shows, and what the user can select. */
export type Subject = Instruction | Block;

/** Each block, followed by its instructions. */
export function subjectsOf(graph: FlowGraph): Subject[] {
  return graph.blocks.flatMap((block) => [block, ...instructionsOf(block)]);
}

export function blockOf(subject: Subject): Block {
  return subject instanceof Block ? subject : subject.block!;
}

export function isIn(graph: FlowGraph | undefined, subject: Subject): boolean {
  const block = blockOf(subject);
  return graph?.blocks[block.index] === block;
}

/** `B3`, `v12`, or `B3.4` for an instruction that has no name of its own. */
export function nameOf(subject: Subject): string {
  if (subject instanceof Block) return subject.name;
  const { result, block, index } = subject;
  return result?.definition === subject ? result.name : `${block!.name}.${index}`;
}

export function findSubject(graph: FlowGraph, name: string): Subject | undefined {
  return subjectsOf(graph).find((subject) => nameOf(subject) === name);
}
