import { Analyses } from '../../analysis/analyses.js';
import { type Block, terminatorOf } from '../../il/block.js';
import type { FlowGraph } from '../../il/graph.js';
import { type DiagramEdge, type DiagramNode, type Figure, textRow } from '../diagram.js';
import { type PictureDetail, headerRow, instructionRow } from './rows.js';

const COLUMNS = 44;

/** The dominator tree. A block shows its header, its loop and how it ends. */
export function dominatorsFigure(graph: FlowGraph, details: readonly PictureDetail[]): Figure {
  const { dominators: tree, loops: forest } = new Analyses(graph);
  const nodeOf = (block: Block): DiagramNode => {
    const loop = forest.loopOf(block);
    const last = terminatorOf(block);
    const role = loop?.header === block ? 'loop header' : `in loop ${loop?.header.name}`;
    return {
      title: headerRow(block, details),
      rows: [
        ...(loop === undefined ? [] : [textRow(`${role}, depth ${loop.depth}`, 'faint')]),
        ...(last === undefined ? [] : [instructionRow(last, details)]),
      ],
      loopDepth: loop?.depth,
    };
  };
  const edges = graph.blocks.flatMap((block) =>
    tree.children(block).map((child): DiagramEdge => ({ from: block.index, to: child.index, kind: 'plain' })),
  );
  return { nodes: graph.blocks.map(nodeOf), edges, groups: [], columns: COLUMNS };
}
