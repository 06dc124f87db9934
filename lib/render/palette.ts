export const FONT_FAMILY = 'ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", "Liberation Mono", monospace';

export const LIGHT = {
  canvas: '#fbfbfc',
  box: '#ffffff',
  heading: '#eef0f4',
  border: '#a9b0bc',
  text: '#1f2430',
  faint: '#565e70',
  value: '#1a56c4',
  block: '#8a3ab9',
  constant: '#8f4c00',
  edge: '#5a6272',
  true: '#136d34',
  false: '#b52626',
  exceptional: '#8a5200',
  loop: '#3b82f6',
} as const;

export type Palette = Readonly<Record<keyof typeof LIGHT, string>>;

export const DARK: Palette = {
  canvas: '#14161b',
  box: '#1d2027',
  heading: '#2a2e38',
  border: '#525a69',
  text: '#dde1e9',
  faint: '#aab2c2',
  value: '#82b1ff',
  block: '#d2a3f5',
  constant: '#e9b26b',
  edge: '#98a1b3',
  true: '#56c97f',
  false: '#fa9494',
  exceptional: '#e5a33c',
  loop: '#5b9bff',
};
