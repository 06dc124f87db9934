import type { FlowGraph } from '../il/graph.js';
import type { Diagram } from './diagram.js';
import { diagramToDot } from './dot.js';
import { diagramToMermaid } from './mermaid.js';
import { diagramToSvg } from './svg.js';
import { controlFlowFigure } from './views/control-flow.js';
import { dataflowFigure } from './views/dataflow.js';
import { dominatorsFigure } from './views/dominators.js';
import { DEFAULT_DETAILS, type PictureDetail } from './views/rows.js';

export const VIEWS = ['cfg', 'dominators', 'dataflow'] as const;

type PictureView = (typeof VIEWS)[number];

/** What a picture draws, and how much it says of each instruction. */
export interface PictureOptions {
  /** Control flow, which is the default; the dominator tree; or definitions and uses. */
  readonly view?: PictureView | undefined;
  /** What the instructions show. By default, types and constants. */
  readonly show?: readonly PictureDetail[] | undefined;
}

const FIGURES = { cfg: controlFlowFigure, dominators: dominatorsFigure, dataflow: dataflowFigure };

export function diagramOf(
  graph: FlowGraph,
  { view = 'cfg', show = DEFAULT_DETAILS }: PictureOptions = {},
): Diagram {
  const parts = [
    graph.name,
    graph.pass,
    view === 'cfg' ? '' : view,
    graph.missing.length > 0 ? 'incomplete' : '',
  ];
  return { title: parts.filter(Boolean).join(', '), ...FIGURES[view](graph, show) };
}

/** Draws a graph, whole or not and valid or not, as an SVG document. */
export function writeSvg(graph: FlowGraph, options?: PictureOptions): string {
  return diagramToSvg(diagramOf(graph, options));
}

/** Describes a graph in Graphviz's DOT language. */
export function writeDot(graph: FlowGraph, options?: PictureOptions): string {
  return diagramToDot(diagramOf(graph, options));
}

/** Describes a graph as a Mermaid flowchart. */
export function writeMermaid(graph: FlowGraph, options?: PictureOptions): string {
  return diagramToMermaid(diagramOf(graph, options));
}
