/* Collects the lines of a pasted graph, and remembers where each stood so that diagnostics can point at it. */
import { describeSize, LIMITS } from '../../diagnostics/limits.js';
import type { Place } from '../../diagnostics/source.js';
import type { Heading, InputFormat, PieceSink } from '../piece.js';
import { repairGraphText, repairNodeText } from './repair.js';

/** What is left of a line once its prefix is gone, and where that stands in the file. */
export interface Line extends Place {
  readonly text: string;
}

/** Drops the first `count` characters. */
export function advance(line: Line, count: number): Line {
  return count === 0 ? line : { text: line.text.slice(count), line: line.line, column: line.column + count };
}

// A short line costs more than its bytes, so millions of them must reach the limit too.
const LEAST_LINE_COST = 16;

/** The lines of one graph. Past the size limit it keeps none, and is refused. */
export class LineBuffer {
  #lines: Line[] = [];
  #size = 0;

  constructor(readonly firstLine: number) {}

  get lines(): readonly Line[] {
    return this.#lines;
  }

  add(line: Line): void {
    this.#size += Math.max(LEAST_LINE_COST, line.text.length + 1);
    if (this.#size <= LIMITS.graphSize) this.#lines.push(line);
    else if (this.#lines.length > 0) this.#lines = [];
  }

  /** Adds a line of dartil's own above the first that fits, or else at the end. */
  insertBefore(fits: (line: Line) => boolean, text: string): void {
    const at = this.#lines.findIndex(fits);
    const line = this.#lines.at(at)?.line ?? this.firstLine;
    this.#lines.splice(at < 0 ? this.#lines.length : at, 0, { text, line, column: 1 });
  }

  /** Hands the lines over as one piece. */
  emit(
    sink: Pick<PieceSink, 'piece' | 'refuse'>,
    file: string,
    format: InputFormat,
    headingOf: (text: string) => Heading,
  ): void {
    const line = this.firstLine;
    if (this.#size > LIMITS.graphSize) {
      sink.refuse('limit', `this graph is larger than the limit of ${describeSize(LIMITS.graphSize)}`, line);
      return;
    }
    const joined = this.#lines.map((each) => each.text).join('\n');
    const text = format === 'text' ? repairGraphText(joined) : repairNodeText(joined);
    const start = { line, column: this.#lines[0]?.column ?? 1 };
    const isVerbatim = this.#lines.every((each, index) => each.line === line + index && each.column === 1);
    const lineOrigins = isVerbatim
      ? undefined
      : this.#lines.map((each) => ({ line: each.line, column: each.column }));
    sink.piece({ ...headingOf(text), format, file, line, content: { file, text, start, lineOrigins } });
  }
}
