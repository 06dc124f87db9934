/* Draws a scene: loop frames and edges as SVG, and nodes as HTML, whose text can be selected and searched. */
import type { JSX } from 'preact';
import { percent } from '../explain/render.js';
import type { Span } from '../render/diagram.js';
import type { WrappedRow } from '../render/drawing.js';
import { type Box, intersects } from '../render/layout/geometry.js';
import { edgeMarkup, groupMarkup, tintOf } from '../render/svg.js';
import { CHANGE_SIGNS } from './changes.js';
import { addressOf } from './code-listing.js';
import type { Highlights } from './highlights.js';
import type { Scene, SceneRow } from './scene.js';
import { chargedPlaceOf, shortPlace } from './source.js';
import { nameOf } from './subject.js';

const MARK_SIGN = '●';
const FINDING_SIGN = '!';
const TARGET_SIGN = '▸';

export interface BoxesProps {
  readonly scene: Scene;
  readonly highlights: Highlights;
  /** Only what intersects this is drawn. */
  readonly region: Box;
  /** False when zoomed far out, where boxes are drawn empty. */
  readonly withText: boolean;
  /** `name` is the text of the value, block or jump under the pointer, if any. */
  readonly onPick: (row: SceneRow, name: string | undefined) => void;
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
            class={classes(
              'box',
              node.isMissing && 'missing',
              rows.length > 0 && 'headed',
              !withText && 'blank',
            )}
            style={`left:${box.x}px;top:${box.y}px;width:${box.width}px;height:${box.height}px;--tint:${tint}`}
            onClick={withText ? undefined : () => props.onPick(title.row, undefined)}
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

/** A bar at the left of a row or a line grows with its share. The root keeps small shares in sight. */
export function heatOf(share: number | undefined): string | undefined {
  return share === undefined ? undefined : `--heat:${Math.min(1, Math.sqrt(4 * share)).toFixed(2)}`;
}

function rowView({ row: plain, lines }: WrappedRow, { scene, highlights, onPick }: BoxesProps): JSX.Element {
  const row: SceneRow = plain;
  const { subject, owner, finding, machine, share } = row;
  const change = subject && scene.changes.get(subject);
  const mark = subject && highlights.marked.get(subject);
  const isSelected = subject !== undefined && highlights.selected === subject;
  const { operand } = highlights;
  // A removed row comes from the earlier graph, where the same name may mean another value.
  const litName =
    change === 'removed' ? undefined : isSelected && operand ? nameOf(operand) : highlights.name;
  const pick = ({ target }: MouseEvent): void => {
    // The end of a drag over text is no click.
    if (getSelection()?.isCollapsed === false && (target as Element).closest('.listing')) return;
    const isName =
      change !== 'removed' && target instanceof Element && target.matches('.value, .block, .jump');
    onPick(row, isName ? target.textContent : undefined);
  };
  const from = machine?.sources.map(addressOf).join(', ');
  const place = chargedPlaceOf(subject);
  const signs = finding ? FINDING_SIGN : from ? TARGET_SIGN : change ? CHANGE_SIGNS[change] : ' ';
  const notes = [
    change,
    mark && `${mark} in a loop`,
    from && `reached from ${from}`,
    place && shortPlace({ ...place.frame, line: place.line }),
    share && `this line has ${percent(share)} of samples`,
  ];
  return (
    <div
      class={classes(
        'row',
        change,
        mark && 'marked',
        finding && `finding ${finding.severity}`,
        machine && 'machine',
        subject && highlights.users.get(subject) && 'related',
        highlights.onLine.has((subject ?? owner)!) && 'on-line',
        machine && owner !== undefined && owner === highlights.selected && 'owned',
        highlights.found.has(row) && 'found',
        (isSelected || (subject === undefined && highlights.focus === row)) && 'selected',
      )}
      style={heatOf(share)}
      data-name={subject && nameOf(subject)}
      data-address={machine && addressOf(machine)}
      data-sign={signs + (mark ? MARK_SIGN : '')}
      title={notes.filter(Boolean).join('; ')}
      onClick={pick}
    >
      {lines.map((line, index) => [index > 0 && '\n', spansView(line, litName)])}
    </div>
  );
}

export function spansView(spans: readonly Span[], litName?: string): (JSX.Element | string)[] {
  return spans.map(({ text, style }) =>
    style === 'plain' ? text : <span class={classes(style, text === litName && 'lit')}>{text}</span>,
  );
}
