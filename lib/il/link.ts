import { type Block, successorsOf, terminatorOf } from './block.js';
import { eachInstruction, eachUse, type FlowGraph } from './graph.js';
import type { Instruction } from './instruction.js';

/**
 * Recomputes every derived field: `Value.definition`, `Instruction.block` and `index`, `Block.predecessors`
 * and `index`. Call it after changing a graph.
 */
export function linkGraph(graph: FlowGraph): void {
  eachUse(graph, (use) => {
    use.value.definition = undefined;
  });
  eachInstruction(graph, ({ result }) => {
    if (result !== undefined) result.definition = undefined;
  });
  graph.entry.index = -1;
  for (const block of graph.blocks) {
    for (const successor of successorsOf(block)) forget(successor);
    for (const predecessor of block.declaredPredecessors ?? []) forget(predecessor);
    forget(block);
  }
  linkNewGraph(graph);
}

function forget(block: Block): void {
  block.index = -1;
  block.predecessors = [];
}

/** `linkGraph` for a graph whose derived fields were never set. */
export function linkNewGraph(graph: FlowGraph): void {
  const pairs: Instruction[] = [];
  let blockIndex = 0;
  for (const block of graph.blocks) {
    block.index = blockIndex++;
    const successors = successorsOf(block);
    for (let at = 0; at < successors.length; at++) {
      const successor = successors[at]!;
      // Allocate the exact length. V8 grows an empty array to 17 slots, and most of these hold one.
      if (successor.predecessors.length === 0) successor.predecessors = [block];
      else successor.predecessors.push(block);
    }
    const { initialDefinitions, phis, body } = block;
    linkInstructions(initialDefinitions, block, 0, pairs);
    linkInstructions(phis, block, initialDefinitions.length, pairs);
    linkInstructions(body, block, initialDefinitions.length + phis.length, pairs);
  }
  for (const { predecessors } of graph.blocks) if (predecessors.length > 1) sortById(predecessors);
  if (pairs.length > 0) defineSecondHalves(graph, pairs);
}

function linkInstructions(
  list: readonly Instruction[],
  block: Block,
  first: number,
  pairs: Instruction[],
): void {
  for (let at = 0; at < list.length; at++) {
    const instruction = list[at]!;
    instruction.block = block;
    instruction.index = first + at;
    const { result } = instruction;
    if (result?.kind !== 'ssa') continue;
    result.definition ??= instruction;
    if (result.isPair) pairs.push(instruction);
  }
}

function sortById(blocks: Block[]): void {
  if (blocks.length > 2) blocks.sort((a, b) => a.id - b.id);
  else if (blocks[0]!.id > blocks[1]!.id) blocks.reverse();
}

function defineSecondHalves(graph: FlowGraph, pairs: readonly Instruction[]): void {
  const definitions = new Map(pairs.map((pair) => [pair.result!.id + 1, pair]));
  eachUse(graph, ({ value }) => {
    if (value.kind === 'ssa') value.definition ??= definitions.get(value.id);
  });
}

/**
 * The successors of a graph's IndirectGoto, which text and S-expression dumps do not list: the target blocks
 * that nothing else names. Undefined unless the graph is whole and has exactly one, since with several the
 * dump does not say which owns which.
 */
export function impliedIndirectEdges(graph: FlowGraph): { jump: Instruction; targets: Block[] } | undefined {
  const jumps = graph.blocks.map(terminatorOf).filter((last) => last?.opcode.successorCount === 'any');
  const jump = jumps[0];
  if (jump === undefined || jumps.length > 1 || graph.missing.length > 0) return undefined;
  const named = new Set(
    graph.blocks.flatMap((block) => (terminatorOf(block) === jump ? [] : successorsOf(block))),
  );
  return { jump, targets: graph.blocks.filter((block) => block.kind === 'target' && !named.has(block)) };
}
