/* Measures a diagram's text and lays it out, for the SVG writer and the viewer. */
import { type Diagram, type DiagramNode, type Row, textOf } from './diagram.js';
import type { Size } from './layout/geometry.js';
import { computeLayout, type Layout, type LayoutInput } from './layout/layout.js';
import { columnsOf, type Line, wrapRow } from './lines.js';

/** In pixels. No common monospace font is wider than `column` at this size. */
export const METRICS = { fontSize: 12, column: 7.25, line: 16, title: 22, padX: 8, padY: 4 } as const;

const MIN_NODE_WIDTH = 72;
/** Extra width that keeps a group's label clear of the edge that enters the group. */
const LABEL_MARGIN = 72;

export interface WrappedRow {
  readonly row: Row;
  readonly lines: readonly Line[];
}

export interface DrawnNode extends Size {
  readonly node: DiagramNode;
  readonly title: WrappedRow;
  readonly titleHeight: number;
  readonly rows: readonly WrappedRow[];
}

/** A diagram with its text wrapped and everything placed. */
export interface Drawing {
  readonly diagram: Diagram;
  readonly nodes: readonly DrawnNode[];
  readonly layout: Layout;
}

/** `gutter` is room at the left of every row, in pixels. */
export function drawDiagram(diagram: Diagram, gutter = 0): Drawing {
  const nodes = measureNodes(diagram, gutter);
  return { diagram, nodes, layout: computeLayout(layoutInputOf(diagram, nodes)) };
}

export function layoutInputOf(diagram: Diagram, nodes: readonly DrawnNode[]): LayoutInput {
  return {
    nodes: nodes.map(({ width, height, node }) => ({
      width,
      height,
      group: node.group,
      minRank: node.minRank,
    })),
    edges: diagram.edges.map((edge) => ({ ...edge, port: edge.kind, isAside: edge.kind === 'exceptional' })),
    groups: diagram.groups.map(({ parent, label }) => ({
      parent,
      minWidth: LABEL_MARGIN + textWidth(label),
    })),
    bundle: diagram.bundle,
  };
}

export function textWidth(text: string): number {
  return Math.ceil(columnsOf(text) * METRICS.column);
}

export function measureNodes({ nodes, columns }: Diagram, gutter: number): DrawnNode[] {
  return nodes.map((node) => measureNode(node, columns, gutter));
}

function measureNode(node: DiagramNode, columns: number | undefined, gutter: number): DrawnNode {
  let width = MIN_NODE_WIDTH;
  const wrap = (row: Row): WrappedRow => {
    const lines = wrapRow(row, columns);
    for (const line of lines) width = Math.max(width, gutter + textWidth(textOf(line)) + 2 * METRICS.padX);
    return { row, lines };
  };
  const title = wrap(node.title);
  const rows = node.rows.map(wrap);
  const titleHeight = METRICS.title + (title.lines.length - 1) * METRICS.line;
  const lineCount = rows.reduce((sum, { lines }) => sum + lines.length, 0);
  const bodyHeight = lineCount === 0 ? 0 : lineCount * METRICS.line + 2 * METRICS.padY;
  return { node, title, titleHeight, rows, width, height: titleHeight + bodyHeight };
}
