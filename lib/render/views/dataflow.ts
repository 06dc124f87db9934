import { Analyses } from '../../analysis/analyses.js';
import { instructionsOf } from '../../il/block.js';
import type { FlowGraph } from '../../il/graph.js';
import { eachEnvironmentUse, type Instruction } from '../../il/instruction.js';
import type { Value } from '../../il/value.js';
import type { DiagramEdge, DiagramNode, EdgeKind, Figure } from '../diagram.js';
import { type PictureDetail, instructionRow } from './rows.js';

const COLUMNS = 44;
const MOST_SIDE_BY_SIDE = 3;

/**
 * An edge from each definition to its uses; a dotted one where only an environment uses it. Instructions that
 * neither define nor use a value are left out, and so are constants that are unused or shown at their uses.
 */
export function dataflowFigure(graph: FlowGraph, details: readonly PictureDetail[]): Figure {
  const forest = new Analyses(graph).loops;
  const all = forest.order.reversePostorder.flatMap(instructionsOf);
  const sources = findSources(all, details);
  const used = new Set([...sources.values()].flatMap((kinds) => [...kinds.keys()]));
  const shown = all.filter(
    (instruction) =>
      used.has(instruction) ||
      instruction.inputs.length > 0 ||
      sources.get(instruction)!.size > 0 ||
      (instruction.result !== undefined && !instruction.opcode.classes.has('constant')),
  );
  const indexes = new Map<Source, number>(shown.map((instruction, index) => [instruction, index]));
  const ranks = rankInProgramOrder(shown, sources);
  const nodes = shown.map((instruction): DiagramNode => {
    const { spans } = instructionRow(instruction, details);
    const block = instruction.block!;
    return {
      title: {
        subject: instruction,
        spans: [{ text: block.name, style: 'block' }, { text: ': ', style: 'faint' }, ...spans],
      },
      rows: [],
      minRank: ranks.get(instruction),
      loopDepth: forest.depthOf(block),
    };
  });
  const edges: DiagramEdge[] = [];
  shown.forEach((user, to) => {
    for (const [source, kind] of sources.get(user)!) {
      if (!indexes.has(source)) indexes.set(source, nodes.push(undefinedNode(source as Value)) - 1);
      const from = indexes.get(source)!;
      edges.push({ from, to, kind, isBack: from >= to && from < shown.length });
    }
  });
  return { nodes, edges, groups: [], bundle: 'source', columns: COLUMNS };
}

/** A value stands for itself when nothing defines it. */
type Source = Instruction | Value;

function findSources(
  instructions: readonly Instruction[],
  details: readonly PictureDetail[],
): Map<Instruction, Map<Source, EdgeKind>> {
  // Stack code assigns its temporaries many times, and a use means the latest.
  const latest = new Map<Value, Instruction>();
  const sources = new Map<Instruction, Map<Source, EdgeKind>>();
  for (const instruction of instructions) {
    const kinds = new Map<Source, EdgeKind>();
    const add = (value: Value, kind: EdgeKind): void => {
      if (value.kind === 'unnamed' || value.kind === 'argument') return;
      const source = value.definition ?? latest.get(value) ?? value;
      if (details.includes('constants') && value.definition?.opcode.classes.has('constant')) return;
      if (!kinds.has(source)) kinds.set(source, kind);
    };
    for (const { value } of instruction.inputs) add(value, 'plain');
    if (details.includes('environments')) eachEnvironmentUse(instruction, ({ value }) => add(value, 'weak'));
    sources.set(instruction, kinds);
    if (instruction.result?.kind === 'temporary') latest.set(instruction.result, instruction);
  }
  return sources;
}

/** Keeps each block below the one before it. Ranked by data dependence alone, a long function would be very wide. */
function rankInProgramOrder(
  instructions: readonly Instruction[],
  sources: ReadonlyMap<Instruction, ReadonlyMap<Source, EdgeKind>>,
): Map<Source, number> {
  const ranks = new Map<Source, number>();
  const counts = [0];
  let floor = 1;
  instructions.forEach((instruction, index) => {
    if (instruction.block !== instructions[index - 1]?.block) floor = counts.length;
    while (counts[floor] === MOST_SIDE_BY_SIDE) floor++;
    let rank = floor;
    for (const source of sources.get(instruction)!.keys())
      rank = Math.max(rank, (ranks.get(source) ?? 0) + 1);
    while (counts[rank] === MOST_SIDE_BY_SIDE) rank++;
    counts[rank] = (counts[rank] ?? 0) + 1;
    ranks.set(instruction, rank);
  });
  return ranks;
}

function undefinedNode({ name, omission }: Value): DiagramNode {
  const why = omission === undefined ? ' is not defined' : ' was not printed';
  const spans = [
    { text: name, style: 'value' },
    { text: why, style: 'faint' },
  ] as const;
  return { title: { spans }, rows: [], isMissing: true };
}
