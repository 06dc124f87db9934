import type { ComponentChildren, JSX } from 'preact';
import { useCallback, useRef, useState } from 'preact/hooks';
import { useBackgroundWork } from './background.js';
import { Canvas, type CanvasControls } from './canvas.js';
import type { Dump } from './dump.js';
import { Help } from './help.js';
import { Inspector } from './inspector.js';
import { useShortcuts } from './keys.js';
import { Overview } from './overview.js';
import { inCompilation } from './place.js';
import { type Session, useSession } from './session.js';
import { FunctionList, filterFunctions, PassList, useStatuses } from './sidebar.js';
import { findSubject, type Subject } from './subject.js';
import { Toolbar } from './toolbar.js';

interface WorkspaceProps {
  readonly dump: Dump;
  readonly against: Dump | undefined;
  readonly fileButtons: ComponentChildren;
  readonly notice: ComponentChildren;
  readonly warn: (message: string) => void;
}

/** The page while a dump is open. */
export function Workspace({ dump, against, fileButtons, notice, warn }: WorkspaceProps): JSX.Element {
  const session = useSession(dump, against, warn);
  const { history, selection } = session.place;
  useBackgroundWork(() => history.compareAll(), [history]);

  const statuses = useStatuses(session);
  const [query, onQuery] = useState('');
  const listed = filterFunctions(session, statuses, query);
  const stepFunction = (direction: 1 | -1): void =>
    session.setPlace((now) => {
      const next = listed[listed.indexOf(now.history.compilation) + direction];
      return next === undefined ? now : inCompilation(now, next);
    });
  const canvas = useRef<CanvasControls>(null);
  useShortcuts({ session, canvas, stepFunction });

  return (
    <div class="app">
      <nav class="sidebar">
        <div class="bar">
          <h1 class="grow" title={dump.title}>
            {dump.title}
          </h1>
          {fileButtons}
        </div>
        <FunctionList {...{ session, statuses, listed, query, onQuery }} onStep={stepFunction} />
        <PassList session={session} />
      </nav>
      <main>
        <Toolbar session={session} />
        {notice}
        <Picture session={session} controls={canvas} />
      </main>
      {session.settings.hasInspector && (
        <aside class="inspector" aria-label="Details">
          {selection ? <Inspector {...{ session, selection }} /> : <Overview session={session} />}
        </aside>
      )}
      <Help />
    </div>
  );
}

interface PictureProps {
  readonly session: Session;
  readonly controls: { current: CanvasControls | null };
}

function Picture({ session, controls }: PictureProps): JSX.Element {
  const { scene, highlights, snapshot } = session;
  const { history, pass, mode, revealCount } = session.place;
  const { graph } = snapshot;
  const onPick = useCallback(
    (subject: Subject, name: string | undefined): void => {
      const picked = (graph && name !== undefined && findSubject(graph, name)) || subject;
      // Clicking a use lights its definition without leaving; clicking it again goes there.
      session.select(picked, picked === highlights?.selected);
    },
    [highlights],
  );
  if (graph === undefined || scene === undefined || highlights === undefined) {
    return <p class="bar">This graph could not be read. The details panel says why.</p>;
  }
  return (
    <Canvas
      key={`${history.id} ${mode}`}
      {...{ scene, highlights, onPick, controls, pass, revealCount }}
      isListing={mode === 'text'}
      start={graph.blocks[1]}
      carry={(subject, from) => history.at({ pass: from, subject }, pass)}
    />
  );
}
