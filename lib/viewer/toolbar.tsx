import type { JSX } from 'preact';
import { PICTURE_DETAILS } from '../render/views/rows.js';
import { showHelp, stepSelection } from './keys.js';
import { MODES, type Mode } from './scene.js';
import type { Session } from './session.js';
import { type Baseline, type Settings, toggleDetail, toggleTheme } from './settings.js';
import { StatusBadge } from './sidebar.js';

const MODE_LABELS: Record<Mode, string> = {
  cfg: 'Graph',
  text: 'Text',
  dominators: 'Dominators',
  dataflow: 'Data flow',
};

export function Toolbar({ session }: { readonly session: Session }): JSX.Element {
  const { place, settings, snapshot, highlights, against, setPlace, setSettings } = session;
  const { name, shortName, pieces } = place.history.compilation;
  const change = (changes: Partial<Settings>): void => setSettings((now) => ({ ...now, ...changes }));
  const findNext = ({ key, shiftKey }: KeyboardEvent): void => {
    if (key === 'Enter') stepSelection(session, shiftKey ? -1 : 1, (row) => highlights!.found.has(row));
  };
  return (
    <header>
      <div class="bar">
        <h2 class="grow" title={name} aria-live="polite">
          <b>{shortName}</b> <span class="dim">{pieces[place.pass]!.pass}</span>{' '}
          <StatusBadge status={snapshot.status} />
        </h2>
        {settings.query !== '' && <span class="dim">{highlights?.found.size} found</span>}
        <input
          type="search"
          placeholder="Find in graph (g)"
          aria-label="Find in graph"
          value={settings.query}
          onInput={({ currentTarget }) => change({ query: currentTarget.value })}
          onKeyDown={findNext}
        />
        <button
          class="button"
          aria-pressed={settings.hasInspector}
          onClick={() => change({ hasInspector: !settings.hasInspector })}
        >
          Details
        </button>
        <button class="button" onClick={toggleTheme}>
          Theme
        </button>
        <button class="button" onClick={showHelp}>
          Keys
        </button>
      </div>
      <div class="bar toolbar">
        <div role="group" aria-label="View">
          {MODES.map((mode) => (
            <button
              class="button"
              aria-pressed={mode === place.mode}
              onClick={() => setPlace((now) => ({ ...now, mode }))}
            >
              {MODE_LABELS[mode]}
            </button>
          ))}
        </div>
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
          onClick={() => change({ marksLoops: !settings.marksLoops })}
        >
          Loop costs
        </button>
        <select
          aria-label="Changes to show"
          value={settings.baseline}
          onChange={({ currentTarget }) => change({ baseline: currentTarget.value as Baseline })}
        >
          <option value="previous">Changes by this pass</option>
          {against && <option value="other">Changes since {against.title}</option>}
          <option value="none">No changes</option>
        </select>
      </div>
    </header>
  );
}
