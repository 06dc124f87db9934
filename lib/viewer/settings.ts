import { useLayoutEffect, useState } from 'preact/hooks';
import { DEFAULT_DETAILS, type PictureDetail } from '../render/views/rows.js';

export const PANELS = ['functions', 'source', 'details'] as const;

export type Panel = (typeof PANELS)[number];

export type Order = 'dump' | 'time' | 'remarks';

/** How things are shown, whatever the function. */
export interface Settings {
  readonly show: readonly PictureDetail[];
  readonly marksLoops: boolean;
  /** Those that a wide window shows. */
  readonly panels: readonly Panel[];
  /** The one that a narrow window has room for. */
  readonly onlyPanel: Panel | undefined;
  /** Whether a narrow window has the options unfolded. */
  readonly hasOptions: boolean;
  /** The text to find in the graph. */
  readonly query: string;
  /** The words to find among the functions. */
  readonly filter: string;
  /** Of the functions, once the user has chosen one. */
  readonly order: Order | undefined;
}

export const INITIAL_SETTINGS: Settings = {
  show: DEFAULT_DETAILS,
  marksLoops: false,
  panels: PANELS,
  onlyPanel: 'source',
  hasOptions: false,
  query: '',
  filter: '',
  order: undefined,
};

export function toggled<Item>(items: readonly Item[], item: Item): Item[] {
  return items.includes(item) ? items.filter((each) => each !== item) : [...items, item];
}

export function toggleDetail(settings: Settings, detail: PictureDetail): Settings {
  return { ...settings, show: toggled(settings.show, detail) };
}

/** Whether the window is too narrow for panels beside the canvas. */
export function useIsNarrow(): boolean {
  const [query] = useState(() => matchMedia('(max-width: 999px)'));
  const [isNarrow, setIsNarrow] = useState(query.matches);
  useLayoutEffect(() => {
    query.onchange = () => setIsNarrow(query.matches);
    return () => (query.onchange = null);
  }, []);
  return isNarrow;
}

/** The page follows the system until this is called. */
export function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  dataset.theme = (dataset.theme ?? system) === 'dark' ? 'light' : 'dark';
}
