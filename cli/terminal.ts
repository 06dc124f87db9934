// Colours, the status line, and the escaping of control characters on their way to a terminal.

import picocolors from 'picocolors';
import { escapeControls } from '../lib/diagnostics/render.js';

export type Colors = ReturnType<typeof picocolors.createColors>;

/** Colour only on a terminal. picocolors' own test would also colour a pipe when `CI` is set. */
export function colorsFor(isTerminal: boolean | undefined): Colors {
  const { NO_COLOR, TERM } = process.env;
  return picocolors.createColors(isTerminal === true && !NO_COLOR && TERM !== 'dumb');
}

// oxlint-disable-next-line no-control-regex
const OWN_STYLE = /(\x1b\[(?:[0-47]|2[2-47]|[349][0-79])m)/;

/** Escapes all control sequences but plain colours, so that text from a dump cannot drive the terminal. */
export function forTerminal(text: string): string {
  return text
    .split(OWN_STYLE)
    .map((part, index) => (index % 2 === 0 ? escapeControls(part) : part))
    .join('');
}

const CLEAR_LINE = '\r\x1b[K';

/** One line at the foot of a terminal that is overwritten in place. It does nothing elsewhere. */
export class StatusLine {
  readonly isVisible = process.stderr.isTTY && process.env.TERM !== 'dumb';
  #isShown = false;

  show(text: string): void {
    if (!this.isVisible) return;
    process.stderr.write(CLEAR_LINE + escapeControls(text).slice(0, (process.stderr.columns || 80) - 1));
    this.#isShown = true;
  }

  clear(): void {
    if (this.#isShown) process.stderr.write(CLEAR_LINE);
    this.#isShown = false;
  }
}
