/*
 * Lays out one graph for the page: its picture or its listing, with rows added for findings, removed instructions and
 * machine code.
 */
import { append } from '../common/maps.js';
import type { GraphDiff } from '../compare/diff.js';
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { copyName } from '../explain/graph-report.js';
import { percent } from '../explain/render.js';
import type { FlowGraph } from '../il/graph.js';
import { type Diagram, type DiagramNode, type Row, type Span, textRow } from '../render/diagram.js';
import { type Drawing, drawDiagram, METRICS, measureNodes } from '../render/drawing.js';
import type { Box } from '../render/layout/geometry.js';
import { instructionRow, isShown, type PictureDetail } from '../render/views/rows.js';
import { diagramOf } from '../render/write.js';
import { type ChangeKind, placeRemoved } from './changes.js';
import { addressWidth, codeListingOf, type MachineLine, machineSpans } from './code-listing.js';
import type { PlacedReport } from './remarks.js';
import { isNote, type PlacedFinding } from './snapshot.js';
import { chargedPlaceOf } from './source.js';
import { blockOf, nameOf, type Subject } from './subject.js';

export const MODES = ['cfg', 'text', 'dominators', 'dataflow', 'code'] as const;

export type Mode = (typeof MODES)[number];

/** These scroll like a document, and do not zoom. */
export const isListing = (mode: Mode): boolean => mode === 'text' || mode === 'code';

/** Room for a row's signs. page.css pads rows to match. */
const GUTTER = 14;
const LISTING = { leastColumns: 40, margin: 12, indent: 12, gap: 8 };
/** A smaller share would be written as 0.0%. */
export const LEAST_SHARE = 0.0005;

export interface SceneRow extends Row {
  /** For a row that shows no subject: the one that it is about. */
  readonly owner?: Subject | undefined;
  readonly finding?: Diagnostic;
  readonly machine?: MachineLine;
  /** That of its line of Dart. */
  readonly share?: number | undefined;
}

/** A drawing, with what the page adds to a picture. */
export interface Scene extends Drawing {
  readonly changes: ReadonlyMap<Subject, ChangeKind>;
  /** Where each row is, in reading order. */
  readonly places: ReadonlyMap<SceneRow, Box>;
  readonly rows: ReadonlyMap<Subject | MachineLine, SceneRow>;
}

interface SceneOptions {
  readonly mode: Mode;
  readonly show: readonly PictureDetail[];
  readonly findings: readonly PlacedFinding[];
  readonly diff: GraphDiff | undefined;
  readonly changes: ReadonlyMap<Subject, ChangeKind>;
  readonly report: PlacedReport;
  /** That a listing wraps to, in pixels. */
  readonly width: number;
}

/** A subject's row. If the view leaves it out, as it may a move, then that of its block. */
export function rowOf({ rows }: Scene, subject: Subject | undefined): SceneRow | undefined {
  return subject && (rows.get(subject) ?? rows.get(blockOf(subject)));
}

export function shareOf(subject: Subject | undefined, { shares }: PlacedReport): number | undefined {
  const place = shares && chargedPlaceOf(subject);
  const share = place && shares.copies[copyName(place)];
  return share !== undefined && share >= LEAST_SHARE ? share : undefined;
}

/** Adds the kinds of each row's remarks, and its line's share where that line first comes in the node. */
function withReport(rows: readonly SceneRow[], report: PlacedReport): SceneRow[] {
  const told = new Set<string>();
  return rows.map((row) => {
    const { subject } = row;
    const share = shareOf(subject, report);
    const kinds = new Set(subject && report.remarksOn.get(subject)?.map(({ kind }) => kind));
    const tags = Array.from(kinds, (text): Span => ({ text, style: 'remark' }));
    const copy = share === undefined ? undefined : copyName(chargedPlaceOf(subject)!);
    if (copy !== undefined && !told.has(copy)) tags.unshift({ text: percent(share!), style: 'share' });
    if (copy !== undefined) told.add(copy);
    const spans = [...row.spans, ...tags.flatMap((tag): Span[] => [{ text: '  ', style: 'plain' }, tag])];
    return { ...row, spans, share };
  });
}

function findingRows({ subject: owner, diagnostic: finding, counterexample }: PlacedFinding): SceneRow[] {
  const texts = [`${finding.severity}[${finding.rule}]: ${finding.message}`, counterexample];
  return texts.flatMap((text) => (text === undefined ? [] : { ...textRow(text), owner, finding }));
}

/** Puts each subject's machine code among its followers, and returns a node for each slow path. */
function addCode(graph: FlowGraph, followers: Map<Subject | undefined, SceneRow[]>): DiagramNode[] {
  const { linesOf, slowPaths, byAddress } = codeListingOf(graph);
  const width = addressWidth([...byAddress.values()]);
  const rowFor = (machine: MachineLine): SceneRow => ({
    spans: machineSpans(machine, width),
    owner: machine.owner,
    machine,
  });
  for (const [subject, lines] of linesOf) for (const line of lines) append(followers, subject, rowFor(line));
  return slowPaths.map(({ name, title, lines, users }) => {
    const served = users.size === 0 ? '' : `, for ${Array.from(users, nameOf).join(', ')}`;
    const heading: SceneRow = {
      spans: [
        { text: name, style: 'strong' },
        { text: ` ${title}${served}`, style: 'faint' },
      ],
      owner: lines[0]?.owner,
    };
    return { title: heading, rows: lines.map(rowFor) };
  });
}

export function buildScene(graph: FlowGraph, options: SceneOptions): Scene {
  const { mode, findings, diff, changes, report } = options;
  const show = mode === 'code' ? [...options.show, 'moves' as const] : options.show;
  const plain = diagramOf(graph, { view: mode === 'text' || mode === 'code' ? 'cfg' : mode, show });
  const followers = new Map<Subject | undefined, SceneRow[]>();
  for (const finding of findings.filter((each) => each.subject !== undefined && !isNote(each)))
    for (const row of findingRows(finding)) append(followers, finding.subject, row);
  const slowPaths = mode === 'code' ? addCode(graph, followers) : [];
  const after = ({ subject }: Row): SceneRow[] => followers.get(subject) ?? [];
  if (diff !== undefined && (mode === 'cfg' || mode === 'text')) {
    for (const [place, removed] of placeRemoved(diff, changes, (instruction) => isShown(instruction, show))) {
      const rows = removed.map((instruction) => instructionRow(instruction, show));
      for (const row of rows.flatMap((each) => [each, ...after(each)])) append(followers, place, row);
    }
  }
  const nodes = plain.nodes.map((node) => {
    // A block that is only named is in no graph, and so cannot be selected.
    if (node.isMissing) return { ...node, title: { spans: node.title.spans } };
    const [title, ...rows] = withReport([node.title, ...node.rows], report);
    return {
      ...node,
      title: title!,
      rows: after(title!).concat(rows.flatMap((row) => [row, ...after(row)])),
    };
  });
  const diagram = { ...plain, nodes: [...nodes, ...slowPaths] };
  const drawing = isListing(mode) ? layOutListing(diagram, options.width) : drawDiagram(diagram, GUTTER);
  const places = placesOf(drawing);
  const rows = new Map<Subject | MachineLine, SceneRow>();
  for (const row of places.keys())
    if (row.subject ?? row.machine) rows.set((row.subject ?? row.machine)!, row);
  return { ...drawing, changes, places, rows };
}

/** The blocks one under another in the order of the dump, indented by their loops. */
function layOutListing({ title, nodes: all, groups }: Diagram, room: number): Drawing {
  const depths: number[] = [];
  for (const { parent } of groups) depths.push(parent === undefined ? 1 : depths[parent]! + 1);
  const indentOf = (loopDepth = 0): number => LISTING.margin + loopDepth * LISTING.indent;
  const deepest = depths.reduce((most, depth) => Math.max(most, depth), 0);
  const forText = room - indentOf(deepest) - LISTING.margin - GUTTER - 2 * METRICS.padX;
  const diagram = {
    title,
    nodes: all
      .filter((node) => !node.isMissing)
      .map((node) => ({ ...node, loopDepth: node.group === undefined ? 0 : depths[node.group] })),
    edges: [],
    groups: [],
    // Closing punctuation may run three columns past the last.
    columns: Math.max(LISTING.leastColumns, Math.floor(forText / METRICS.column) - 3),
  };
  const nodes = measureNodes(diagram, GUTTER);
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

function placesOf({ nodes, layout }: Drawing): Map<SceneRow, Box> {
  const places = new Map<SceneRow, Box>();
  nodes.forEach(({ title, titleHeight, rows }, index) => {
    const box = layout.nodes[index]!;
    places.set(title.row, { ...box, height: titleHeight });
    let y = box.y + titleHeight + METRICS.padY;
    for (const { row, lines } of rows) {
      const height = lines.length * METRICS.line;
      places.set(row, { ...box, y, height });
      y += height;
    }
  });
  return places;
}
