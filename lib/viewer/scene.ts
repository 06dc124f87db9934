/*
 * Lays out one graph for the page: its picture or its listing, with rows added for findings and removed instructions.
 */
import { append } from '../common/maps.js';
import type { GraphDiff } from '../compare/diff.js';
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import type { FlowGraph } from '../il/graph.js';
import { type Diagram, type Row, textRow } from '../render/diagram.js';
import { type Drawing, drawDiagram, METRICS, measureNodes } from '../render/drawing.js';
import type { Box } from '../render/layout/geometry.js';
import { type PictureDetail, instructionRow, isShown } from '../render/views/rows.js';
import { diagramOf, VIEWS } from '../render/write.js';
import { type ChangeKind, changesOf, placeRemoved } from './changes.js';
import { isNote, type PlacedFinding } from './snapshot.js';
import type { Subject } from './subject.js';

export const MODES = [VIEWS[0], 'text', ...VIEWS.slice(1)] as const;

export type Mode = (typeof MODES)[number];

/** Room for a row's signs. page.css pads rows to match. */
const GUTTER = 14;
const LISTING = { columns: 140, margin: 12, indent: 20, gap: 8 };

/** A drawing, with what the page adds to a picture. */
export interface Scene extends Drawing {
  readonly changes: ReadonlyMap<Subject, ChangeKind>;
  readonly findingRows: ReadonlyMap<Row, Diagnostic>;
  /** Where each row that shows a subject is, in reading order. */
  readonly places: ReadonlyMap<Subject, Box>;
}

export function buildScene(
  graph: FlowGraph,
  mode: Mode,
  show: readonly PictureDetail[],
  findings: readonly PlacedFinding[],
  diff: GraphDiff | undefined,
): Scene {
  const changes = changesOf(diff);
  const findingRows = new Map<Row, Diagnostic>();
  const followers = new Map<Subject | undefined, Row[]>();
  const addAfter = (subject: Subject, row: Row): void => append(followers, subject, row);
  const plain = diagramOf(graph, { view: mode === 'text' ? 'cfg' : mode, show });
  for (const { subject, diagnostic } of findings.filter((finding) => !isNote(finding))) {
    if (subject === undefined) continue;
    const row = textRow(`${diagnostic.severity}[${diagnostic.rule}]: ${diagnostic.message}`);
    findingRows.set(row, diagnostic);
    addAfter(subject, row);
  }
  if (diff !== undefined && (mode === 'cfg' || mode === 'text')) {
    for (const [place, removed] of placeRemoved(diff, changes, (instruction) => isShown(instruction, show))) {
      for (const instruction of removed) addAfter(place, instructionRow(instruction, show));
    }
  }
  const after = ({ subject }: Row): Row[] => followers.get(subject) ?? [];
  const nodes = plain.nodes.map((node) => ({
    ...node,
    rows: after(node.title).concat(node.rows.flatMap((row) => [row, ...after(row)])),
  }));
  const drawing =
    mode === 'text' ? layOutListing({ ...plain, nodes }) : drawDiagram({ ...plain, nodes }, GUTTER);
  return { ...drawing, changes, findingRows, places: placesOf(drawing) };
}

/** The blocks one under another in the order of the dump, indented by their loops. */
function layOutListing({ title, nodes: all, groups }: Diagram): Drawing {
  const depths: number[] = [];
  for (const { parent } of groups) depths.push(parent === undefined ? 1 : depths[parent]! + 1);
  const diagram = {
    title,
    nodes: all
      .filter((node) => !node.isMissing)
      .map((node) => ({ ...node, loopDepth: node.group === undefined ? 0 : depths[node.group] })),
    edges: [],
    groups: [],
    columns: LISTING.columns,
  };
  const nodes = measureNodes(diagram, GUTTER);
  const indentOf = (loopDepth = 0): number => LISTING.margin + loopDepth * LISTING.indent;
  const right = nodes.reduce((most, { node, width }) => Math.max(most, indentOf(node.loopDepth) + width), 0);
  let bottom = 0;
  const boxes = nodes.map(({ node, height }): Box => {
    const [x, y] = [indentOf(node.loopDepth), bottom + LISTING.gap];
    bottom = y + height;
    return { x, y, width: right - x, height };
  });
  const size = { width: right + LISTING.margin, height: bottom + LISTING.margin };
  return { diagram, nodes, layout: { ...size, nodes: boxes, edges: [], groups: [] } };
}

function placesOf({ nodes, layout }: Drawing): Map<Subject, Box> {
  const places = new Map<Subject, Box>();
  nodes.forEach(({ title, titleHeight, rows }, index) => {
    const box = layout.nodes[index]!;
    if (title.row.subject !== undefined) places.set(title.row.subject, { ...box, height: titleHeight });
    let y = box.y + titleHeight + METRICS.padY;
    for (const { row, lines } of rows) {
      const height = lines.length * METRICS.line;
      if (row.subject !== undefined) places.set(row.subject, { ...box, y, height });
      y += height;
    }
  });
  return places;
}
