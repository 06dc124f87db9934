import { Block, instructionsOf, successorsOf } from '../il/block.js';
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

export function isIn(graph: FlowGraph, subject: Subject): boolean {
  const block = blockOf(subject);
  return graph.blocks[block.index] === block;
}

/** `B3`, `v12`, or `B3.4` for an instruction that has no name of its own. */
export function nameOf(subject: Subject): string {
  if (subject instanceof Block) return subject.name;
  const { result, block, index } = subject;
  return result?.definition === subject ? result.name : `${block!.name}.${index}`;
}

/** A name that fits no other. A broken graph may have two blocks called `B3`, and the second is then `B3~2`. */
export function uniqueNameOf(graph: FlowGraph, subject: Subject): string {
  const name = nameOf(subject);
  const place = subjectsOf(graph)
    .filter((each) => nameOf(each) === name)
    .indexOf(subject);
  return place > 0 ? `${name}~${place + 1}` : name;
}

export function findSubject(graph: FlowGraph, uniqueName: string): Subject | undefined {
  const [name, count = 1] = uniqueName.split('~');
  return subjectsOf(graph).filter((subject) => nameOf(subject) === name)[Number(count) - 1];
}

/** The definitions of a subject's inputs, and then the blocks that it leads to. */
export function operandsOf(subject: Subject): Subject[] {
  const definitions =
    subject instanceof Block ? [] : subject.inputs.flatMap(({ value }) => value.definition ?? []);
  const successors = subject instanceof Block ? successorsOf(subject) : subject.successors;
  return [...new Set<Subject>([...definitions, ...successors.filter(({ isDefined }) => isDefined)])];
}
