import type { ComponentChildren, JSX } from 'preact';
import { useCallback, useLayoutEffect, useRef } from 'preact/hooks';
import { classes } from './boxes.js';
import { Canvas } from './canvas.js';
import { hasCode } from './code-listing.js';
import { FunctionList, listFunctions } from './function-list.js';
import { Help } from './help.js';
import { Inspector } from './inspector.js';
import { useShortcuts } from './keys.js';
import { useLayout } from './layout.js';
import { LineDetails } from './line-details.js';
import { Overview } from './overview.js';
import { NoticeBar } from './panel.js';
import { PassList } from './pass-list.js';
import { atPass, inCompilation } from './place.js';
import { useResize } from './resize.js';
import type { SceneRow } from './scene.js';
import { type Session, type SessionProps, useSession } from './session.js';
import { SourcePane } from './source-pane.js';
import { findSubject } from './subject.js';
import { PanelButtons, Toolbar } from './toolbar.js';

const SCROLL_BAR = 16;

interface WorkspaceProps extends SessionProps {
  readonly fileButtons: ComponentChildren;
  readonly notice: ComponentChildren;
}

/** The page while a dump is open. */
export function Workspace({ fileButtons, notice, ...props }: WorkspaceProps): JSX.Element {
  const session = useSession(props);
  const { dump, problems } = session;
  const layout = useLayout(session);
  const { isNarrow, shown } = layout;
  const listed = listFunctions(session);
  const stepFunction = (direction: 1 | -1): void =>
    session.go((now) => {
      const next = listed[listed.indexOf(now.history.compilation) + direction];
      return next === undefined ? now : inCompilation(now, next);
    });
  useShortcuts({ session, layout, stepFunction });
  const main = useRef<HTMLElement>(null);
  const measure = (): void => session.setCanvasWidth(main.current!.clientWidth - SCROLL_BAR);
  useLayoutEffect(measure, []);
  useResize(main, measure);

  return (
    <div class={classes('app', isNarrow && 'narrow')}>
      {shown.includes('functions') && (
        <nav class="sidebar">
          <div class="bar files">
            <h1 class="grow" title={dump.title}>
              {dump.title}
            </h1>
            {fileButtons}
          </div>
          <FunctionList {...{ session, listed }} onStep={stepFunction} />
          <PassList session={session} />
        </nav>
      )}
      <Toolbar {...{ session, layout }} />
      <main ref={main}>
        {notice}
        {problems.length > 0 && <NoticeBar text={problems.join('\n')} onDismiss={session.dismissProblems} />}
        <Picture session={session} />
      </main>
      {isNarrow && <PanelButtons layout={layout} />}
      {shown.some((panel) => panel !== 'functions') && (
        <div class={classes('side', shown.includes('source') && 'with-source')}>
          {shown.includes('source') && <SourcePane key={session.place.history.id} session={session} />}
          {shown.includes('details') && <Details session={session} />}
        </div>
      )}
      <Help />
    </div>
  );
}

function Details({ session }: { readonly session: Session }): JSX.Element {
  const { history, selection, line } = session.place;
  const element = useRef<HTMLElement>(null);
  useLayoutEffect(() => element.current!.scrollTo(0, 0), [history, selection?.subject, line]);
  return (
    <aside ref={element} class="inspector" aria-label="Details">
      {selection ? (
        <Inspector {...{ session, selection }} />
      ) : line === undefined ? (
        <Overview session={session} />
      ) : (
        <LineDetails {...{ session, line }} />
      )}
    </aside>
  );
}

function Picture({ session }: { readonly session: Session }): JSX.Element {
  const { scene, highlights, snapshot, last, place } = session;
  const { history, mode } = place;
  const { graph } = snapshot;
  const onPick = useCallback(
    ({ subject, owner, machine }: SceneRow, name: string | undefined): void => {
      const target = name === undefined ? undefined : machine?.target;
      if (target !== undefined) return session.select(target.owner, true, target);
      const picked = (graph && name !== undefined && findSubject(graph, name)) || (subject ?? owner);
      // Clicking a use lights its definition without leaving; clicking it again goes there.
      session.select(picked, machine === undefined && picked === highlights?.selected, machine);
    },
    [highlights],
  );
  if (graph === undefined || scene === undefined || highlights === undefined) {
    return <p class="bar">This graph could not be read. The details panel says why.</p>;
  }
  return (
    <>
      {mode === 'code' && !hasCode(graph) && (
        <div class="bar hint">
          <p class="grow">
            {hasCode(last.graph)
              ? 'Only the last pass has machine code.'
              : 'The page has no machine code for this function. Give dartil view the .dart file, with --function.'}
          </p>
          {hasCode(last.graph) && (
            <button class="button" onClick={() => session.go((now) => atPass(now, history.length - 1))}>
              Go there
            </button>
          )}
        </div>
      )}
      <Canvas
        key={`${history.id} ${mode}`}
        controls={session.canvas}
        {...{ scene, highlights, onPick, place }}
      />
    </>
  );
}
