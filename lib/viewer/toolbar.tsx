import type { JSX } from 'preact';
import { PICTURE_DETAILS } from '../render/views/rows.js';
import { hasCode } from './code-listing.js';
import { Choice, SearchBox, StatusBadge } from './controls.js';
import { showHelp, stepRow } from './keys.js';
import type { Layout } from './layout.js';
import { type Baseline, inMode, stepPass } from './place.js';
import { MODES, type Mode } from './scene.js';
import type { Session } from './session.js';
import { type Panel, toggleDetail, toggleTheme } from './settings.js';

const LABELS: Record<Mode | Panel, string> = {
  cfg: 'Graph',
  text: 'Text',
  dominators: 'Dominators',
  dataflow: 'Data flow',
  code: 'Machine code',
  functions: 'Functions',
  source: 'Source',
  details: 'Details',
};

export function PanelButtons({ layout }: { readonly layout: Layout }): JSX.Element {
  return (
    <div class="panel-buttons bar">
      <div class="joined" role="group" aria-label="Panels">
        {layout.offered.map((panel) => (
          <button
            class="button"
            aria-pressed={layout.shown.includes(panel)}
            onClick={() => layout.toggle(panel)}
          >
            {LABELS[panel]}
          </button>
        ))}
      </div>
      <button class="button" onClick={toggleTheme}>
        Theme
      </button>
      <button class="button" onClick={showHelp}>
        Keys
      </button>
    </div>
  );
}

function Find({ session }: { readonly session: Session }): JSX.Element {
  const { settings, highlights, changeSettings } = session;
  const found = [...(highlights?.found ?? [])];
  const at = found.findIndex((row) => row === highlights?.focus);
  const findNext = (hasShift: boolean): void => {
    const row = stepRow(session, hasShift ? -1 : 1, (each) => highlights!.found.has(each));
    if (row !== undefined) session.selectHit(row);
  };
  return (
    <div class="find">
      {settings.query.trim() !== '' && (
        <span class="dim" role="status">
          {at < 0 ? `${found.length} found` : `${at + 1} of ${found.length}`}
        </span>
      )}
      <SearchBox
        label="Find in graph"
        placeholder="Find in graph (g)"
        value={settings.query}
        onChange={(query) => changeSettings({ query })}
        onEnter={findNext}
      />
    </div>
  );
}

export function Toolbar({ session, layout }: { session: Session; layout: Layout }): JSX.Element {
  const { place, settings, snapshot, findings, last, against, go, setSettings, changeSettings } = session;
  const { history, pass } = place;
  const { name, shortName, pieces } = history.compilation;
  const passButton = (direction: 1 | -1, label: string, sign: string): JSX.Element => (
    <button
      class="button"
      aria-label={label}
      title={label}
      disabled={pieces[pass + direction] === undefined}
      onClick={({ shiftKey }) => go((now) => stepPass(now, direction, shiftKey))}
    >
      {sign}
    </button>
  );
  const modes = MODES.filter((mode) => mode !== 'code' || mode === place.mode || hasCode(last.graph));
  const options = (
    <>
      <div role="group" aria-label="Show">
        {PICTURE_DETAILS.map((detail) => (
          <label>
            <input
              type="checkbox"
              checked={settings.show.includes(detail)}
              onChange={() => setSettings((now) => toggleDetail(now, detail))}
            />
            {detail}
          </label>
        ))}
      </div>
      <button
        class="button"
        title="Mark checks, boxing, allocations and calls in loops (l)"
        aria-pressed={settings.marksLoops}
        onClick={() => changeSettings({ marksLoops: !settings.marksLoops })}
      >
        Loop costs
      </button>
      <Choice<Baseline>
        label="Changes to show"
        value={place.baseline}
        options={{
          previous: 'Changes by this pass',
          ...(against && { other: `Changes since ${against.title}` }),
          none: 'No changes',
        }}
        onChange={(baseline) => go((now) => ({ ...now, baseline }))}
      />
    </>
  );
  return (
    <header>
      <div class="bar">
        {history.length > 1 && (
          <div class="joined">
            {passButton(-1, 'Previous pass', '‹')}
            {passButton(1, 'Next pass', '›')}
          </div>
        )}
        <h2 title={name} aria-live="polite">
          <b>{shortName}</b> <span class="dim">{pieces[pass]!.pass}</span>{' '}
          <StatusBadge status={snapshot.status} isWrong={findings.length > snapshot.findings.length} />
        </h2>
        {!layout.isNarrow && [<Find session={session} />, <PanelButtons layout={layout} />]}
      </div>
      <div class="bar toolbar">
        <div class="joined" role="group" aria-label="View">
          {modes.map((mode) => (
            <button
              class="button"
              aria-pressed={mode === place.mode}
              onClick={() => go((now) => inMode(now, mode))}
            >
              {LABELS[mode]}
            </button>
          ))}
        </div>
        {layout.isNarrow ? (
          <>
            <Find session={session} />
            <button
              class="button"
              aria-expanded={settings.hasOptions}
              onClick={() => changeSettings({ hasOptions: !settings.hasOptions })}
            >
              Options
            </button>
          </>
        ) : (
          options
        )}
      </div>
      {layout.isNarrow && settings.hasOptions && <div class="bar toolbar">{options}</div>}
    </header>
  );
}
