/*
 * What a picture shows, whatever its format. `views/` makes a diagram, and the SVG, DOT and Mermaid writers print it.
 */
import type { Block } from '../il/block.js';
import type { Instruction } from '../il/instruction.js';
import type { LayoutEdge, LayoutGroup, LayoutInput, LayoutNode } from './layout/layout.js';

/** A `definition` and a `value` spell a value's name; a `block` spells a block's name or number. */
type PictureStyle = 'plain' | 'strong' | 'faint' | 'definition' | 'value' | 'block' | 'constant';

/** The others are for what the viewer adds. */
type SpanStyle = PictureStyle | 'share' | 'remark' | 'jump';

export interface Span {
  readonly text: string;
  readonly style: SpanStyle;
}

/** One statement of a node. It is wrapped when it is drawn. */
export interface Row {
  readonly spans: readonly Span[];
  /** The instruction or block that the row shows, if any. */
  readonly subject?: Instruction | Block | undefined;
}

export interface DiagramNode extends Pick<LayoutNode, 'group' | 'minRank'> {
  /** Drawn as a heading when there are rows. */
  readonly title: Row;
  readonly rows: readonly Row[];
  /** It is named but not defined, or otherwise absent: drawn as a dashed outline. */
  readonly isMissing?: boolean | undefined;
  /** Tints a node that lies in a loop, where no frame shows it. */
  readonly loopDepth?: number | undefined;
}

/** An `exceptional` edge is dashed and a `weak` one dotted. */
export type EdgeKind = 'plain' | 'true' | 'false' | 'exceptional' | 'weak';

export interface DiagramEdge extends Pick<LayoutEdge, 'from' | 'to' | 'isBack'> {
  readonly kind: EdgeKind;
}

export interface DiagramGroup extends Pick<LayoutGroup, 'parent'> {
  readonly label: string;
}

/** Edges and groups name nodes and groups by their places in the lists. */
export interface Figure extends Pick<LayoutInput, 'bundle'> {
  readonly nodes: readonly DiagramNode[];
  readonly edges: readonly DiagramEdge[];
  readonly groups: readonly DiagramGroup[];
  /** Where rows wrap. */
  readonly columns?: number | undefined;
}

export interface Diagram extends Figure {
  readonly title: string;
}

/** A branch's edges are labelled, so that colour is not all that tells them apart. */
export const EDGE_LABELS: Partial<Record<EdgeKind, string>> = { true: 'T', false: 'F' };

export function textRow(text: string, style: SpanStyle = 'plain'): Row {
  return { spans: [{ text, style }] };
}

export function textOf(spans: readonly Span[]): string {
  return spans.map((span) => span.text).join('');
}

type NestingStep = { readonly kind: 'node' | 'open'; readonly index: number } | { readonly kind: 'close' };

/** The nodes, with each group opened before its members and closed after them. */
export function nestingOf({ nodes, groups }: Diagram): NestingStep[] {
  const members = new Map<number | undefined, NestingStep[]>([[undefined, []]]);
  groups.forEach((_, index) => members.set(index, []));
  nodes.forEach(({ group }, index) => members.get(group)!.push({ kind: 'node', index }));
  groups.forEach(({ parent }, index) => members.get(parent)!.push({ kind: 'open', index }));
  const steps: NestingStep[] = [];
  const work = members.get(undefined)!.reverse();
  for (let step = work.pop(); step !== undefined; step = work.pop()) {
    steps.push(step);
    if (step.kind !== 'open') continue;
    work.push({ kind: 'close' });
    for (const member of members.get(step.index)!.reverse()) work.push(member);
  }
  return steps;
}
