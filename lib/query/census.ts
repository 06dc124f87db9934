import { eachInstruction, type FlowGraph } from '../il/graph.js';
import { allocationThrough, type Callees, NO_CALLEES, runsOtherCode } from './allocating-calls.js';
import { COST_CLASSES, type CostClass, Costs } from './costs.js';

/** A graph's size, and what its loops still contain: one row of `dartil list`. */
export interface Census {
  readonly function: string;
  readonly pass: string | null;
  readonly blocks: number;
  readonly instructions: number;
  readonly loops: number;
  /** How many instructions of each class stand in a loop. */
  readonly inLoops: Readonly<Record<CostClass, number>>;
  /** How many more may be a cost in a loop, for all that the dump and dartil can tell. */
  readonly cannotTell: number;
}

/** Counts a graph's blocks, instructions and loops, and the costs in the loops. */
export function takeCensus(graph: FlowGraph, callees: Callees = NO_CALLEES): Census {
  const costs = new Costs(graph);
  const inLoops = Object.fromEntries(COST_CLASSES.map((name) => [name, 0])) as Record<CostClass, number>;
  let instructions = 0;
  let cannotTell = 0;
  eachInstruction(graph, (instruction) => {
    instructions++;
    const { classes, isInDoubt } = costs.inLoop(instruction);
    for (const name of classes) inLoops[name]++;
    if (isInDoubt) cannotTell++;
    const mayAllocateByCall =
      classes.includes('call') && !classes.includes('allocation') && runsOtherCode(instruction, costs);
    if (mayAllocateByCall && allocationThrough(instruction, costs, callees)) inLoops.allocation++;
  });
  return {
    function: graph.name,
    pass: graph.pass ?? null,
    blocks: graph.blocks.length,
    instructions,
    loops: costs.loops.loops.length,
    inLoops,
    cannotTell,
  };
}
