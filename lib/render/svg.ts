import { escapeUTF8 } from 'entities/escape';
import { type Diagram, EDGE_LABELS, type EdgeKind } from './diagram.js';
import { type Drawing, type DrawnNode, drawDiagram, METRICS, textWidth } from './drawing.js';
import type { Box, Point } from './layout/geometry.js';
import type { EdgeRoute } from './layout/layout.js';
import { type Line, printable } from './lines.js';
import { FONT_FAMILY, LIGHT, type Palette } from './palette.js';

const CAPTION_HEIGHT = 22;
const CAPTION_INDENT = 12;
const BASELINE = 12;
const CORNER_RADIUS = 7;
const ARROW_LENGTH = 8;
const ARROW_HALF_WIDTH = 4;

export function diagramToSvg(diagram: Diagram): string {
  const drawing = drawDiagram(diagram);
  const { layout } = drawing;
  const title = printable(diagram.title);
  const width = Math.max(layout.width, textWidth(title) + 2 * CAPTION_INDENT);
  const height = layout.height + CAPTION_HEIGHT;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" class="dartil" role="img">`,
    `<title>${escapeUTF8(title)}</title>`,
    `<style>\n${diagramStyles(LIGHT)}</style>`,
    `<rect width="${width}" height="${height}" fill="${LIGHT.canvas}"/>`,
    `<text class="strong" x="${CAPTION_INDENT}" y="${CAPTION_HEIGHT}">${escapeUTF8(title)}</text>`,
    `<g transform="translate(0 ${CAPTION_HEIGHT})">`,
    ...drawing.diagram.groups.map((_, index) => groupMarkup(drawing, index)),
    ...drawing.diagram.edges.map((_, index) => edgeMarkup(drawing, index)),
    ...drawing.nodes.map((node, index) => nodeMarkup(node, layout.nodes[index]!)),
    '</g>',
    '</svg>\n',
  ].join('\n');
}

/** The style sheet. It uses no CSS variables of its own, since many programs that show SVG do not support them. */
export function diagramStyles(palette: Palette): string {
  const ink = (selector: string, colour: string): string =>
    `.dartil ${selector}{fill:${colour};color:${colour}}`;
  return [
    `.dartil{font:${METRICS.fontSize}px ${FONT_FAMILY};font-variant-ligatures:none;fill:${palette.text}}`,
    '.dartil text{white-space:pre}',
    '.dartil .strong,.dartil .definition,.dartil .edge text{font-weight:bold}',
    ink('.faint', palette.faint),
    ink('.definition', palette.value),
    ink('.value', palette.value),
    ink('.block', palette.block),
    ink('.constant', palette.constant),
    ink('.edge', palette.edge),
    ink('.true', palette.true),
    ink('.false', palette.false),
    ink('.exceptional', palette.exceptional),
    '.dartil .stroke{fill:none;stroke:currentColor;stroke-width:1.4}',
    '.dartil .back .stroke{stroke-width:2.2}',
    '.dartil .exceptional .stroke{stroke-dasharray:6 4}',
    '.dartil .weak .stroke{stroke-dasharray:2 3}',
    `.dartil .loop rect{fill:${palette.loop};fill-opacity:.09;stroke:${palette.loop};stroke-opacity:.45}`,
    `.dartil .loop text{fill:${palette.faint};text-anchor:end}`,
    `.dartil .fill{fill:${palette.box}}`,
    `.dartil .heading{fill:${palette.heading}}`,
    `.dartil .tint{fill:${palette.loop}}`,
    `.dartil .outline{fill:none;stroke:${palette.border}}`,
    '.dartil .missing .outline{stroke-dasharray:4 3}\n',
  ].join('\n');
}

function rectangle(className: string, { x, y, width, height }: Box, more = ''): string {
  return `<rect class="${className}" x="${x}" y="${y}" width="${width}" height="${height}" rx="4"${more}/>`;
}

export function groupMarkup({ diagram, layout }: Drawing, index: number): string {
  const box = layout.groups[index]!;
  const label = escapeUTF8(printable(diagram.groups[index]!.label));
  const text = `<text x="${box.x + box.width - METRICS.padX}" y="${box.y + METRICS.line}">${label}</text>`;
  return `<g class="loop">${rectangle('frame', box)}${text}</g>`;
}

export function edgeMarkup({ diagram, layout }: Drawing, index: number): string {
  const { kind } = diagram.edges[index]!;
  const route = layout.edges[index]!;
  const [tail, tip] = [route.points.at(-2)!, route.points.at(-1)!];
  const base = toward(tip, tail, ARROW_LENGTH);
  const [dx, dy] = tip.x === tail.x ? [ARROW_HALF_WIDTH, 0] : [0, ARROW_HALF_WIDTH];
  return (
    `<g class="edge ${kind}${route.isBack ? ' back' : ''}">` +
    `<path class="stroke" d="${roundedPath([...route.points.slice(0, -1), base])}"/>` +
    `<path d="M${tip.x} ${tip.y}L${base.x - dx} ${base.y - dy}L${base.x + dx} ${base.y + dy}z"/>` +
    `${edgeLabel(kind, route)}</g>`
  );
}

function edgeLabel(kind: EdgeKind, { points }: EdgeRoute): string {
  const label = EDGE_LABELS[kind];
  const { x, y } = points[0]!;
  return label === undefined ? '' : `<text x="${x + 5}" y="${y + BASELINE}">${label}</text>`;
}

function toward(from: Point, to: Point, distance: number): Point {
  return { x: from.x + Math.sign(to.x - from.x) * distance, y: from.y + Math.sign(to.y - from.y) * distance };
}

/** The rounding shows which way an edge goes on where it merges with others. */
function roundedPath(points: readonly Point[]): string {
  const length = (a: Point, b: Point): number => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
  const strokes = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (before === undefined) return `M${point.x} ${point.y}`;
    if (after === undefined) return `L${point.x} ${point.y}`;
    const radius = Math.min(CORNER_RADIUS, length(before, point) / 2, length(point, after) / 2);
    const [start, end] = [toward(point, before, radius), toward(point, after, radius)];
    return `L${start.x} ${start.y}Q${point.x} ${point.y} ${end.x} ${end.y}`;
  });
  return strokes.join('');
}

/** How strongly a node is tinted for the loops that it lies in. */
export function tintOf(loopDepth = 0): number {
  return Math.min(loopDepth, 4) / 10;
}

function nodeMarkup({ node, title, titleHeight, rows }: DrawnNode, box: Box): string {
  const tint = tintOf(node.loopDepth);
  const text = (top: number) => (line: Line, index: number) =>
    `<text x="${box.x + METRICS.padX}" y="${box.y + top + index * METRICS.line + BASELINE}" xml:space="preserve">${lineMarkup(line)}</text>`;
  return [
    `<g class="node${node.isMissing ? ' missing' : ''}">`,
    rectangle('fill', box),
    ...(rows.length > 0 ? [rectangle('heading', { ...box, height: titleHeight })] : []),
    ...(tint > 0 ? [rectangle('tint', box, ` fill-opacity="${tint}"`)] : []),
    rectangle('outline', box),
    ...title.lines.map(text((METRICS.title - METRICS.line) / 2)),
    ...rows.flatMap((row) => row.lines).map(text(titleHeight + METRICS.padY)),
    '</g>',
  ].join('\n');
}

function lineMarkup(line: Line): string {
  return line
    .map(({ text, style }) =>
      style === 'plain' ? escapeUTF8(text) : `<tspan class="${style}">${escapeUTF8(text)}</tspan>`,
    )
    .join('');
}
