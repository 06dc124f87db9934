/*
 * Control can go where no instruction says: from whatever throws to its catch, from a jump table to targets that
 * the dump does not list, and in Dart 2 from a `yield` or an `await` to the place where the function resumes.
 * SSA and dominance ignore these edges, as the VM does. Loops must not, or they would miss cycles.
 */
import { type Block, successorsOf, terminatorOf } from '../il/block.js';
import { effectsOf } from '../il/effects.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';

/** The captured variable in which a Dart 2 coroutine notes where it stopped. */
const RESUME_VARIABLE = ':await_jump_var';

/** The VM starts each loop of the source with a check for interrupts. */
function startsSourceLoop(block: Block): boolean {
  return block.body.some(({ attributes }) => (attributes.loop_depth ?? 0) > 0);
}

/** The blocks that lead to `jump` without going round a loop. None of them can be its target. */
function blocksAhead(jump: Block): Set<Block> {
  const ahead = new Set([jump]);
  for (const block of ahead) {
    if (!startsSourceLoop(block)) for (const predecessor of block.predecessors) ahead.add(predecessor);
  }
  return ahead;
}

/** The blocks that end in a jump table whose targets are not known, and the targets that no edge leads to. */
export function unlistedJumps(graph: FlowGraph): { jumps: Block[]; unowned: Block[] } {
  const jumps = graph.blocks.filter((block) => {
    const jump = terminatorOf(block);
    return jump?.opcode.successorCount === 'any' && jump.successors.length === 0;
  });
  const unowned = graph.blocks.filter((block) => block.kind === 'target' && block.predecessors.length === 0);
  return { jumps, unowned };
}

/** The catch block of each try region, by the region's index. */
export function catchBlocksOf(graph: FlowGraph): Map<number | undefined, Block> {
  return new Map(
    graph.blocks
      .filter((block) => block.catchTryIndex !== undefined)
      .map((block) => [block.catchTryIndex, block]),
  );
}

/** Whether there are catch blocks and the dump does not say which blocks throw to them, as JSON does not. */
export function hidesTryRegions(graph: FlowGraph): boolean {
  return graph.blocks.some((block) => block.kind === 'catch' && block.catchTryIndex === undefined);
}

function choosesResumption(jump: Instruction | undefined): jump is Instruction {
  return jump?.inputs[0]?.value.definition?.attributes.slot?.name === RESUME_VARIABLE;
}

/**
 * Where a Dart 2 coroutine goes on after each yield, by the yield's index; index 0 is its first run. It chooses
 * with a chain of comparisons, or with a jump table whose targets the VM made in order.
 */
function resumptionsFrom(first: Instruction): Block[] {
  if (first.opcode.successorCount === 'any') return first.successors.toSorted((a, b) => a.id - b.id);
  const resumptions: Block[] = [];
  const seen = new Set<Instruction>();
  for (let test = first; test.successors.length === 2 && !seen.has(test); ) {
    seen.add(test);
    const [taken, otherwise] = test.successors as [Block, Block];
    const next = terminatorOf(otherwise);
    resumptions.push(taken);
    if (choosesResumption(next)) test = next;
    else resumptions.push(otherwise);
  }
  return resumptions;
}

/**
 * Where control can go from each block, by any edge. The search of `computeOrder` takes the last successor first,
 * so the ordinary way into a loop is put last: the loop's header is then the one in the source.
 */
export function allSuccessorsIn(graph: FlowGraph): (block: Block) => readonly Block[] {
  const edges = new Map<Block, readonly Block[]>();
  const successors = (block: Block): readonly Block[] => edges.get(block) ?? successorsOf(block);
  const addEdge = (from: Block, to: Block | undefined): void => {
    if (to !== undefined) edges.set(from, [to, ...successors(from)]);
  };

  // With several jump tables the text does not say which owns which target, so each gets all that can be its own.
  const { jumps, unowned } = unlistedJumps(graph);
  for (const jump of jumps) {
    const ahead = blocksAhead(jump);
    const possible = unowned.filter((target) => !ahead.has(target));
    edges.set(jump, possible);
  }

  const choices = graph.blocks.map(terminatorOf).filter(choosesResumption);
  const firstChoice = choices.find((choice) => choice.block === choice.inputs[0]!.value.definition!.block);
  const resumptions = firstChoice === undefined ? [] : resumptionsFrom(firstChoice);
  for (const { block } of choices) {
    edges.set(
      block!,
      successors(block!).toSorted((a, b) => b.id - a.id),
    );
  }

  const catches = catchBlocksOf(graph);
  if (catches.size === 0 && resumptions.length === 0) return successors;
  const isCatch = (block: Block): number => Number(block.kind === 'catch');
  for (const block of graph.blocks) {
    if (block.kind === 'graph' || block.kind === 'try') {
      edges.set(
        block,
        successors(block).toSorted((a, b) => isCatch(b) - isCatch(a)),
      );
    }
    if (catches.has(block.tryIndex) && block.body.some((each) => effectsOf(each, graph).throws)) {
      addEdge(block, catches.get(block.tryIndex));
    }
    const yieldIndex = terminatorOf(block)?.attributes.yield_index;
    if (yieldIndex !== undefined && yieldIndex > 0) addEdge(block, resumptions[yieldIndex]);
  }
  return successors;
}
