/* Draws a scene: loop frames and edges as SVG, and nodes as HTML, whose text can be selected and searched. */
import type { JSX } from 'preact';
import type { Span } from '../render/diagram.js';
import type { WrappedRow } from '../render/drawing.js';
import { type Box, intersects } from '../render/layout/geometry.js';
import { edgeMarkup, groupMarkup, tintOf } from '../render/svg.js';
import { CHANGE_SIGNS } from './changes.js';
import type { Highlights } from './highlights.js';
import type { Scene } from './scene.js';
import { nameOf, type Subject } from './subject.js';

const MARK_SIGN = '●';
const FINDING_SIGN = '!';

export interface BoxesProps {
  readonly scene: Scene;
  readonly highlights: Highlights;
  /** Only what intersects this is drawn. */
  readonly region: Box;
  /** False when zoomed far out, where boxes are drawn empty. */
  readonly withText: boolean;
  /** `name` is that of the value or block under the pointer, if any. */
  readonly onPick: (subject: Subject, name: string | undefined) => void;
}

export function Boxes(props: BoxesProps): JSX.Element {
  const { scene, highlights, region, withText } = props;
  const { layout, diagram } = scene;
  const isSelected = (node: number): boolean =>
    highlights.selected !== undefined && diagram.nodes[node]!.title.subject === highlights.selected;
  const edges = (isLit: boolean): string =>
    diagram.edges
      .map(({ from, to }, index) => ((isSelected(from) || isSelected(to)) === isLit ? index : -1))
      .filter((index) => index >= 0 && passesThrough(scene, index, region))
      .map((index) => edgeMarkup(scene, index))
      .join('');
  const frames = layout.groups.map((box, index) =>
    intersects(box, region) ? groupMarkup(scene, index) : '',
  );
  return (
    <>
      <svg width={1} height={1} aria-hidden="true">
        <g dangerouslySetInnerHTML={{ __html: frames.join('') + edges(false) }} />
        <g class="lit-edges" dangerouslySetInnerHTML={{ __html: edges(true) }} />
      </svg>
      {scene.nodes.map(({ node, title, rows }, index) => {
        const box = layout.nodes[index]!;
        if (!intersects(box, region)) return null;
        const tint = `${tintOf(node.loopDepth) * 100}%`;
        return (
          <div
            key={index}
            class={classes('box', node.isMissing && 'missing', rows.length > 0 && 'headed')}
            style={`left:${box.x}px;top:${box.y}px;width:${box.width}px;height:${box.height}px;--tint:${tint}`}
          >
            {withText && [title, ...rows].map((row) => rowView(row, props))}
          </div>
        );
      })}
    </>
  );
}

function passesThrough({ layout }: Scene, edge: number, region: Box): boolean {
  const ys = layout.edges[edge]!.points.map(({ y }) => y);
  return ys.some((y) => y >= region.y) && ys.some((y) => y <= region.y + region.height);
}

export function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(' ');
}

function rowView({ row, lines }: WrappedRow, { scene, highlights, onPick }: BoxesProps): JSX.Element {
  const { subject } = row;
  const change = subject && scene.changes.get(subject);
  // A removed row comes from the earlier graph, where the same name may mean another value.
  const litName = change === 'removed' ? undefined : highlights.name;
  const text = lines.map((line, index) => [index > 0 && '\n', spansView(line, litName)]);
  if (subject === undefined) {
    const severity = scene.findingRows.get(row)?.severity;
    return (
      <div class={classes('row', severity && `finding ${severity}`)} data-sign={severity && FINDING_SIGN}>
        {text}
      </div>
    );
  }
  const mark = highlights.marked.get(subject);
  const pick = ({ target }: MouseEvent): void => {
    const isName = change !== 'removed' && target instanceof Element && target.matches('.value, .block');
    onPick(subject, isName ? target.textContent : undefined);
  };
  return (
    <div
      class={classes(
        'row',
        change,
        mark && 'marked',
        highlights.users.get(subject) && 'related',
        highlights.found.has(subject) && 'found',
        highlights.selected === subject && 'selected',
      )}
      data-name={nameOf(subject)}
      data-sign={(change ? CHANGE_SIGNS[change] : ' ') + (mark ? MARK_SIGN : '')}
      title={[change, mark && `${mark} in a loop`].filter(Boolean).join('; ')}
      onClick={pick}
    >
      {text}
    </div>
  );
}

export function spansView(spans: readonly Span[], litName?: string): (JSX.Element | string)[] {
  return spans.map(({ text, style }) =>
    style === 'plain' ? text : <span class={classes(style, text === litName && 'lit')}>{text}</span>,
  );
}
