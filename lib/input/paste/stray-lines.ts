import { sourceOf, spanAt } from '../../diagnostics/source.js';
import { mentionsIl, warnOfUnreadLines } from '../../formats/vm-text/unread-lines.js';
import type { PieceSink } from '../piece.js';
import type { Line } from './line-buffer.js';
import { plainLine } from './repair.js';

const MANY = 10_000;

/** Collects the lines that look like IL and belong to no graph, so that one warning can name those that stand together. */
export class StrayLines {
  readonly #lines: Line[] = [];

  constructor(
    private readonly file: string,
    private readonly sink: PieceSink,
  ) {}

  get areMany(): boolean {
    return this.#lines.length >= MANY;
  }

  /** Takes any lines, and keeps those that look like IL. */
  note(lines: readonly Line[]): void {
    for (const line of lines) if (mentionsIl(plainLine(line.text))) this.#lines.push(line);
  }

  warn(): void {
    if (this.#lines.length === 0) return;
    const warnings = warnOfUnreadLines(this.#lines.splice(0), ({ text, line, column }) =>
      spanAt({ ...sourceOf(text, this.file), start: { line, column } }, text.search(/\S/), Infinity),
    );
    for (const warning of warnings) this.sink.warn(warning);
  }
}
