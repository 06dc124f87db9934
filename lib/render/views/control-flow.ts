import { getOrAdd } from '../../common/maps.js';
import { unlistedJumps } from '../../analysis/implicit-edges.js';
import { Analyses } from '../../analysis/analyses.js';
import type { Loop } from '../../analysis/loops.js';
import { type Block, successorsOf, terminatorOf } from '../../il/block.js';
import type { FlowGraph } from '../../il/graph.js';
import {
  type DiagramEdge,
  type DiagramGroup,
  type DiagramNode,
  type EdgeKind,
  type Figure,
  textRow,
} from '../diagram.js';
import { blockRows, type PictureDetail, headerRow } from './rows.js';

/** Blocks and the edges between them, with a frame around each loop. */
export function controlFlowFigure(graph: FlowGraph, details: readonly PictureDetail[]): Figure {
  const forest = new Analyses(graph).loops;
  const indexes = new Map(graph.blocks.map((block, index) => [block, index]));
  const indexOf = (block: Block): number => getOrAdd(indexes, block, () => indexes.size);
  const edges: DiagramEdge[] = [];
  for (const block of graph.blocks) {
    const from = indexOf(block);
    successorsOf(block).forEach((successor, place) => {
      const isBack = forest.isBackEdge(block, successor);
      edges.push({ from, to: indexOf(successor), kind: edgeKind(block, successor, place), isBack });
    });
    // In a fragment of a graph, an edge from a missing block is known only from the join's `pred(…)` list.
    for (const predecessor of block.declaredPredecessors ?? []) {
      if (!predecessor.isDefined) edges.push({ from: indexOf(predecessor), to: from, kind: 'weak' });
    }
  }
  const nodes = [...indexes.keys()].map(
    (block): DiagramNode => ({
      title: headerRow(block, details),
      rows: blockRows(block, details),
      group: forest.loopOf(block)?.index,
      isMissing: !block.isDefined,
    }),
  );
  const { jumps, unowned } = unlistedJumps(graph);
  if (jumps[0] !== undefined && unowned.length > 0) {
    // The dump does not say which indirect jump leads to which target. Any guess would be wrong for some nesting of
    // switches, so all these edges meet in one node.
    const title = textRow('a jump table (the dump does not say which)', 'faint');
    const hub = nodes.push({ title, rows: [], group: forest.loopOf(jumps[0])?.index, isMissing: true }) - 1;
    for (const jump of jumps) edges.push({ from: jump.index, to: hub, kind: 'weak' });
    for (const target of unowned) edges.push({ from: hub, to: target.index, kind: 'weak' });
  }
  return { nodes, edges, groups: forest.loops.map(frameOf) };
}

function edgeKind(block: Block, successor: Block, place: number): EdgeKind {
  if (successor.kind === 'catch' || (block.kind === 'try' && place === 1)) return 'exceptional';
  if (terminatorOf(block)?.opcode.successorCount !== 2) return 'plain';
  return (['true', 'false'] as const)[place - block.entrySuccessors.length] ?? 'plain';
}

function frameOf({ header, depth, isIrreducible, parent }: Loop): DiagramGroup {
  return {
    label: `${isIrreducible ? 'irreducible ' : ''}loop ${header.name}, depth ${depth}`,
    parent: parent?.index,
  };
}
