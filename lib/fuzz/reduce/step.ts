/*
 * Shrinks the two graphs of a step together. To shrink each by itself would soon make them differ for some new reason, so
 * every edit is made to both, and never to what the pass changed.
 */
import { type Block, instructionsOf, successorsOf, terminatorOf } from '../../il/block.js';
import { cloneGraph } from '../../il/clone.js';
import { eachUse, type FlowGraph } from '../../il/graph.js';
import type { Instruction } from '../../il/instruction.js';
import { changesBetween } from '../../validate/changes.js';
import { type Items, type ReductionTest, removeChunks } from './chunks.js';
import { GraphEditor } from './editor.js';

type Step = readonly [before: FlowGraph, after: FlowGraph];

/** Lists pairs of instructions, and says what to do to each of a pair. */
interface StepPass {
  applies(instruction: Instruction): boolean;
  edit(instruction: Instruction, editor: GraphEditor): void;
}

const endingWith =
  (successor: (block: Block) => Block | undefined): StepPass['edit'] =>
  ({ block }, editor) => {
    if (!editor.isRemoved(block!)) editor.endWith(block!, successor(block!));
  };

const PASSES: readonly StepPass[] = [
  ...[0, 1].map((place) => ({
    applies: ({ comparison }: Instruction) => comparison !== undefined,
    edit: endingWith((block) => successorsOf(block)[place]),
  })),
  {
    applies: (each) => each === terminatorOf(each.block!) && !each.opcode.classes.has('return'),
    edit: endingWith(() => undefined),
  },
  {
    applies: ({ opcode }) => !opcode.isControl,
    edit: (instruction, editor) => editor.removeInstruction(instruction),
  },
];

function editsOf(step: Step, pass: StepPass): Items<Step> {
  const pairsIn = ([before, after]: Step): [Instruction, Instruction][] => {
    const { partners, changed } = changesBetween(before, after);
    // What the pass changed keeps its inputs too, or it would go wrong for want of them.
    const needed = new Set(
      [...changed].filter(({ opcode }) => !opcode.isControl && !opcode.classes.has('phi')),
    );
    for (const { inputs } of needed)
      for (const { value } of inputs) if (value.definition !== undefined) needed.add(value.definition);
    const untouched = before.blocks
      .flatMap(instructionsOf)
      .filter((each) => partners.has(each) && !needed.has(each) && !needed.has(partners.get(each)!));
    return untouched.filter((each) => pass.applies(each)).map((each) => [each, partners.get(each)!]);
  };
  return {
    count: pairsIn(step).length,
    without(from, to) {
      const editors = step.map((graph) => new GraphEditor(cloneGraph(graph)));
      const pairs = pairsIn([editors[0]!.graph, editors[1]!.graph]).slice(from, to);
      for (const [side, editor] of editors.entries()) {
        for (const pair of pairs) pass.edit(pair[side]!, editor);
        editor.finish();
      }
      // What was learned of the graphs before their edits must not be taken for theirs.
      return [cloneGraph(editors[0]!.graph), cloneGraph(editors[1]!.graph)];
    },
  };
}

/** Drops what no run looks at: environments that no catch reads, and constants that nothing uses. */
function withoutClutter(original: FlowGraph): FlowGraph {
  const graph = cloneGraph(original);
  for (const block of graph.blocks) {
    block.environment = undefined;
    block.body = block.body.filter(({ opcode }) => opcode.name !== 'CheckStackOverflow');
    if (block.tryIndex === undefined) for (const each of block.body) each.environment = undefined;
  }
  const used = new Set();
  eachUse(graph, ({ value }) => used.add(value));
  graph.entry.initialDefinitions = graph.entry.initialDefinitions.filter(({ result }) => used.has(result));
  return graph;
}

export async function shrinkStep(step: Step, test: ReductionTest<Step>): Promise<Step> {
  let best = step;
  for (let before: Step | undefined; best !== before; ) {
    before = best;
    for (const pass of PASSES) best = await removeChunks(best, (each) => editsOf(each, pass), test);
  }
  const tidy = [withoutClutter(best[0]), withoutClutter(best[1])] as const;
  return (await test(tidy)) ? tidy : best;
}
