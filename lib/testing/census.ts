/* A graph's size, and what its loops still contain. */
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { USER_CLASSES } from '../il/opcodes/row.js';
import { computeLoops } from '../analysis/loops.js';

export type UserClass = (typeof USER_CLASSES)[number];

/** A graph's size, and what its loops still contain: one row of `dartil list`. */
export interface Census {
  readonly function: string;
  readonly pass: string | null;
  readonly blocks: number;
  readonly instructions: number;
  readonly loops: number;
  /** How many instructions of each class stand in a loop. */
  readonly inLoops: Readonly<Record<UserClass, number>>;
}

/** A phantom check only holds a load in place, and emits no code. */
export function isInClass({ opcode, attributes }: Instruction, name: UserClass): boolean {
  return opcode.classes.has(name) && attributes.is_phantom !== true;
}

/** Counts a graph's blocks, instructions and loops, and the checks, boxing, allocations and calls in the loops. */
export function takeCensus(graph: FlowGraph): Census {
  const forest = computeLoops(graph);
  const inLoops = Object.fromEntries(USER_CLASSES.map((name) => [name, 0])) as Record<UserClass, number>;
  let instructions = 0;
  eachInstruction(graph, (instruction) => {
    instructions++;
    if (forest.loopOf(instruction.block!) === undefined) return;
    for (const name of USER_CLASSES) if (isInClass(instruction, name)) inLoops[name]++;
  });
  return {
    function: graph.name,
    pass: graph.pass ?? null,
    blocks: graph.blocks.length,
    instructions,
    loops: forest.loops.length,
    inLoops,
  };
}
