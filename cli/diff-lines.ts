import type { DiffLine } from '../lib/compare/unified.js';
import { escapeLine } from '../lib/diagnostics/render.js';
import type { Colors } from './terminal.js';

/** The lines of a diff as text, each ending in a line break. */
export function paintDiff(lines: readonly DiffLine[], colors: Colors): string {
  const paints = { '-': colors.red, '+': colors.green, '~': colors.yellow, '@': colors.cyan, ' ': String };
  return lines.map(({ sign, text }) => `${paints[sign](sign + escapeLine(text))}\n`).join('');
}
