/*
 * How the attributes that dartil found by running the compiler are compared. One side may lack them, being a plain
 * dump or a build in which they were not certain, so they count only where both sides have them.
 */
import type { AttributeName } from '../il/attributes.js';
import { targetNameOf } from '../il/calls.js';
import { cloneGraph } from '../il/clone.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import { isStringConstant } from '../il/hidden.js';
import type { Instruction } from '../il/instruction.js';
import { linkGraph } from '../il/link.js';
import { parseFunctionName } from '../vm/function-name.js';
import { stableName } from '../vm/stable.js';

/** The names of the attributes that an instruction has, or lacks, only by annotation. */
export function foundNamesOf(
  { opcode }: Instruction,
  graph: FlowGraph | undefined,
): readonly AttributeName[] {
  return (graph?.facts.has('annotated') === true && opcode.spec.found) || [];
}

function declarationOf({ attributes }: Instruction): string | undefined {
  return targetNameOf(attributes.function) ?? attributes.declaration;
}

/** A function's own library is left out, since a diff pairs the functions of two files of any names. */
function withoutOwnLibrary(name: string, graph: FlowGraph): string {
  const [stable, own] = [stableName(name), `${parseFunctionName(stableName(graph.name)).library}:`];
  return stable.startsWith(own) ? stable.slice(own.length).replace(/^[:.]/, '') : stable;
}

function spell(instruction: Instruction, name: AttributeName, graph: FlowGraph): string | undefined {
  const { attributes } = instruction;
  if (name === 'function' || name === 'declaration') {
    const declared = declarationOf(instruction);
    return declared && withoutOwnLibrary(declared, graph);
  }
  const found = attributes[name];
  if (name === 'contents' && found === undefined && graph.facts.has('whole_strings'))
    return isStringConstant(instruction) ? 'as shown' : undefined;
  if (Array.isArray(found)) return `(${found.join(', ')})`;
  // That no other field has a name is true of the program, and says nothing about the instruction.
  return typeof found === 'string' || typeof found === 'number' ? String(found) : undefined;
}

/** What was found of an instruction and its comparison, as text that is equal in any two builds of the same code. */
export function foundPropertiesOf(instruction: Instruction, graph: FlowGraph): [AttributeName, string][] {
  const subject = instruction.comparison ?? instruction;
  return foundNamesOf(subject, graph).flatMap((name): [AttributeName, string][] => {
    const text = spell(subject, name, graph);
    return text === undefined ? [] : [[name, text]];
  });
}

/**
 * The way from the function's folder to that of the file which the instruction names. A stable name has no folder, so
 * only this tells two files of one name apart.
 */
export function wayToDeclaration(instruction: Instruction, graph: FlowGraph): string | undefined {
  const foldersOf = (name = ''): string[] =>
    name.startsWith('file:/') ? name.slice(0, name.lastIndexOf('.dart')).split('/').slice(0, -1) : [];
  const [from, to] = [foldersOf(graph.name), foldersOf(declarationOf(instruction))];
  if (from.length === 0 || to.length === 0) return undefined;
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  return '../'.repeat(from.length - shared) + to.slice(shared).join('/');
}

/** A copy with none of it, as a plain dump would have given the graph. */
export function withoutFound(graph: FlowGraph): FlowGraph {
  const copy = cloneGraph(graph);
  eachInstruction(copy, (instruction) => {
    const subject = instruction.comparison ?? instruction;
    for (const name of foundNamesOf(subject, graph)) delete subject.attributes[name];
  });
  if (graph.facts.has('annotated')) {
    for (const fact of ['annotated', 'whole_strings', 'ordered_tables'] as const) copy.facts.delete(fact);
    // The text lists the targets of a jump table only if there is no other.
    const jumps = copy.blocks.flatMap(({ body }) =>
      body.filter(({ opcode }) => opcode.successorCount === 'any'),
    );
    if (jumps.length > 1) for (const jump of jumps) jump.successors = [];
    linkGraph(copy);
  }
  return copy;
}
