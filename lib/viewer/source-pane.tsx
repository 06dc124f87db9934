/* The Dart beside the IL: the function, and below it those that were inlined into it. */
import type { JSX, RefObject } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { groupBy } from '../common/maps.js';
import { oncePer } from '../common/memoize.js';
import { lineName, lineNameOf } from '../explain/graph-report.js';
import { percent } from '../explain/render.js';
import type { Origin } from '../il/origin.js';
import { printable } from '../render/lines.js';
import { shortFunctionName } from '../vm/function-name.js';
import { classes, heatOf, spansView } from './boxes.js';
import { colouredLines } from './dart-colours.js';
import type { History } from './history.js';
import { Prose } from './panel.js';
import { useResize } from './resize.js';
import { LEAST_SHARE } from './scene.js';
import type { Session } from './session.js';
import { chargedPlaceOf, type Listing, linesOf, listingsOf, placesOf, shortPlace } from './source.js';

/** More lines than this are drawn only for the declarations that are asked for. */
const MOST_OPEN_LINES = 1500;
/** A declaration's title stays at the top, and covers this much. */
const TITLE_HEIGHT = 24;

const lastLookAt = oncePer<History, { top?: number; line?: string | undefined }>(() => ({}));

const spansOf = oncePer(({ text }: Listing) => colouredLines(text));

/**
 * Keeps the current line in view. With none, the pane opens on the hottest line, and on a return to a function it is as
 * it was left. `shifts` are whatever else may move the line.
 */
function useScroller(
  history: History,
  current: string | undefined,
  shifts: readonly unknown[],
): RefObject<HTMLDivElement | null> {
  const element = useRef<HTMLDivElement>(null);
  const look = lastLookAt(history);
  const show = (row: HTMLElement | null): void => {
    const pane = element.current!;
    if (row === null) return;
    const top = row.offsetTop - pane.scrollTop;
    if (top < TITLE_HEIGHT || top + row.offsetHeight > pane.clientHeight)
      pane.scrollTop = row.offsetTop - pane.clientHeight / 3;
  };
  const isMounted = useRef(false);
  useLayoutEffect(() => {
    const pane = element.current!;
    if (!isMounted.current && look.top === undefined) show(pane.querySelector('.hottest'));
    else if (!isMounted.current) pane.scrollTop = look.top!;
    if (isMounted.current || current !== look.line) show(pane.querySelector('.current'));
    look.line = current;
    isMounted.current = true;
    look.top = pane.scrollTop;
    pane.onscroll = () => (look.top = pane.scrollTop);
  }, [current, ...shifts]);
  useResize(element, () => show(element.current!.querySelector('.current')));
  return element;
}

export function SourcePane({ session }: { readonly session: Session }): JSX.Element {
  const { dump, place, snapshot, last, reached, report } = session;
  // The last graph's come first, so that the order holds from pass to pass.
  const listings = useMemo(
    () =>
      listingsOf(
        dump,
        [last, snapshot].flatMap(({ graph }) => graph ?? []),
      ),
    [snapshot],
  );
  const subject = place.selection?.history === place.history ? reached?.subject : undefined;
  const chain = placesOf(subject);
  const [asked, setAsked] = useState<{ origin: Origin; selection: unknown } | undefined>(undefined);
  const charged =
    (asked?.selection === place.selection ? asked?.origin : undefined) ??
    (place.line === undefined ? chargedPlaceOf(subject) : undefined);
  const current = charged === undefined ? place.line : lineNameOf(charged);

  const scroller = useScroller(place.history, current, [asked, listings.length]);

  const lit = chain.map(lineNameOf);
  const [opened, setOpened] = useState<readonly string[]>([]);
  // Reusing the element spares the lines whatever else changes on the page.
  const declarations = useMemo(() => {
    const hottest = Object.entries(report.shares?.lines ?? {}).sort((a, b) => b[1].own - a[1].own)[0]?.[0];
    let room = MOST_OPEN_LINES;
    return listings.map((listing, at) => {
      room -= listing.lines.length;
      const isWanted = listing.lines.some(
        ({ name }) => name === current || name === hottest || lit.includes(name),
      );
      const isOpen = at === 0 || room >= 0 || isWanted || opened.includes(listing.key);
      const onOpen = isOpen ? undefined : () => setOpened((now) => [...now, listing.key]);
      return <Declaration key={listing.key} {...{ session, listing, current, lit, hottest, onOpen }} />;
    });
  }, [listings, current, lit.join('\n'), opened, session.findings]);

  return (
    <section class="source" aria-label="Source">
      <div ref={scroller} class="declarations">
        {declarations}
        {listings.length === 0 && <p class="bar dim">No line of Dart is known for this function.</p>}
        {listings.some(({ hasText }) => !hasText) && (
          <p class="bar dim">The page lacks the text of some of these lines.</p>
        )}
      </div>
      {chain.length > 1 && (
        <nav class="chain" aria-label="Inlining chain">
          {chain.map((origin, at) => [
            at > 0 && <span class="dim">in</span>,
            <button
              aria-current={lit[at] === current}
              onClick={() => setAsked({ origin, selection: place.selection })}
            >
              {printable(shortFunctionName(origin.frame.function))} <span class="dim">:{origin.line}</span>
            </button>,
          ])}
        </nav>
      )}
    </section>
  );
}

interface DeclarationProps {
  readonly session: Session;
  readonly listing: Listing;
  /** The selected line, or the one of `lit` that is kept in view. */
  readonly current: string | undefined;
  /** The lines that the selected instruction comes from. */
  readonly lit: readonly string[];
  readonly hottest: string | undefined;
  /** Given while its lines are not drawn. */
  readonly onOpen: (() => void) | undefined;
}

const remarksByLine = oncePer(({ remarks }: Session['report']) => groupBy(remarks, lineName));

function Declaration({ session, listing, current, lit, hottest, onOpen }: DeclarationProps): JSX.Element {
  const { report, snapshot, findings } = session;
  const live = snapshot.graph && linesOf(snapshot.graph);
  const findingsByLine = groupBy(findings, ({ subject, diagnostic }) => {
    const place = diagnostic.severity === 'note' ? undefined : chargedPlaceOf(subject);
    return place && lineNameOf(place);
  });
  const lineView = ({ name, number }: Listing['lines'][number], at: number): JSX.Element => {
    const { own = 0, total = 0 } = report.shares?.lines[name] ?? {};
    const isLive = live?.has(name) === true;
    const remarks = remarksByLine(report).get(name) ?? [];
    const choose = (): void => session.selectLine(name);
    return (
      <>
        <div
          class={classes(
            'line',
            isLive && 'live',
            lit.includes(name) && 'lit',
            name === current && 'current',
            name === hottest && 'hottest',
          )}
          style={heatOf(own >= LEAST_SHARE ? own : undefined)}
          data-line={number}
          onClick={() => isLive && getSelection()?.isCollapsed !== false && choose()}
        >
          {report.shares && (
            <span
              class={own >= LEAST_SHARE ? 'time' : 'time dim'}
              title={total > 0 ? `${percent(own)} of samples; ${percent(total)} with what it calls` : ''}
            >
              {own >= LEAST_SHARE ? percent(own) : total >= LEAST_SHARE && `(${percent(total)})`}
            </span>
          )}
          {isLive ? (
            <button class="number" aria-label={`Line ${number}`} onClick={choose}>
              {number}
            </button>
          ) : (
            <span class="number">{number}</span>
          )}
          <code class="dartil">{spansView(spansOf(listing)[at] ?? [])}</code>
        </div>
        {findingsByLine.get(name)?.map(({ subject, diagnostic }) => (
          <button class={`aside ${diagnostic.severity}`} onClick={() => session.select(subject)}>
            <b>{diagnostic.rule}</b> {printable(diagnostic.message)}
          </button>
        ))}
        {remarks.map(({ kind, message }) => (
          <button class="aside" title={message} onClick={choose}>
            <span class="remark">{kind}</span> <Prose text={message} />
          </button>
        ))}
      </>
    );
  };
  return (
    <article>
      <h3 title={listing.file}>
        <b class="grow">{printable(listing.title)}</b>
        {listing.file !== undefined && (
          <span class="dim">
            {printable(shortPlace({ file: listing.file, line: listing.lines[0]!.number }))}
          </span>
        )}
        {onOpen && (
          <button class="button" onClick={onOpen}>
            Show
          </button>
        )}
      </h3>
      {onOpen === undefined && listing.lines.map(lineView)}
    </article>
  );
}
