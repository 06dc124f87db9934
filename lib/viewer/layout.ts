/* Which panels stand around the canvas. A narrow window has room for one, below it. */
import type { Session } from './session.js';
import { PANELS, type Panel, toggled, useIsNarrow } from './settings.js';
import { linesOf } from './source.js';

export interface Layout {
  readonly isNarrow: boolean;
  /** Those that have something to show. */
  readonly offered: readonly Panel[];
  readonly shown: readonly Panel[];
  readonly toggle: (panel: Panel) => void;
}

export function useLayout({ dump, snapshot, last, settings, changeSettings }: Session): Layout {
  const isNarrow = useIsNarrow();
  // In a program's page the pane stays for a function with no lines, so that the canvas keeps its size.
  const hasSource =
    Boolean(dump.sources?.length) || [snapshot, last].some(({ graph }) => graph && linesOf(graph).size > 0);
  const offered = PANELS.filter((panel) => panel !== 'source' || hasSource);
  const only = settings.onlyPanel === 'source' && !hasSource ? 'details' : settings.onlyPanel;
  const shown = offered.filter((panel) => (isNarrow ? panel === only : settings.panels.includes(panel)));
  const toggle = (panel: Panel): void =>
    changeSettings(
      isNarrow
        ? { onlyPanel: panel === only ? undefined : panel }
        : { panels: toggled(settings.panels, panel) },
    );
  return { isNarrow, offered, shown, toggle };
}
