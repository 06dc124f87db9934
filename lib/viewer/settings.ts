import { DEFAULT_DETAILS, type PictureDetail } from '../render/views/rows.js';

/** What the colours of added, removed, moved and changed rows are relative to. */
export type Baseline = 'previous' | 'other' | 'none';

/** How things are shown, whatever the function. */
export interface Settings {
  readonly show: readonly PictureDetail[];
  readonly baseline: Baseline;
  readonly marksLoops: boolean;
  readonly hasInspector: boolean;
  /** The text to find in the graph. */
  readonly query: string;
}

export const INITIAL_SETTINGS: Settings = {
  show: DEFAULT_DETAILS,
  baseline: 'previous',
  marksLoops: false,
  hasInspector: true,
  query: '',
};

export function toggleDetail(settings: Settings, detail: PictureDetail): Settings {
  const { show } = settings;
  return {
    ...settings,
    show: show.includes(detail) ? show.filter((each) => each !== detail) : [...show, detail],
  };
}

/** The page follows the system until this is called. */
export function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  dataset.theme = (dataset.theme ?? system) === 'dark' ? 'light' : 'dark';
}
