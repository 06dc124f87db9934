import { countLeading } from '../common/search.js';

/** A line and a column of an input file. Both start at 1. */
export interface Place {
  readonly line: number;
  readonly column: number;
}

/** A piece of an input, usually one graph's text, and where it stands in its file. */
export interface Source {
  readonly file: string;
  readonly text: string;
  /** Where `text` begins. */
  readonly start: Place;
  /** Where each line of `text` begins, when clean-up removed prefixes or lines. */
  readonly lineOrigins?: readonly Place[] | undefined;
}

/** The offset of something that no input spelled. */
export const NO_OFFSET = -1;

/** Wraps a whole text as a source. */
export function sourceOf(text: string, file = '<text>'): Source {
  return { file, text, start: { line: 1, column: 1 } };
}

interface Location extends Place {
  /** The line of `Source.text` that holds the offset. */
  readonly lineText: string;
  readonly offsetInLine: number;
}

// Kept so that many diagnostics on one large graph cost a search each, not a scan each.
const lineStartsBySource = new WeakMap<Source, number[]>();

function lineStartsOf(source: Source): number[] {
  let starts = lineStartsBySource.get(source);
  if (starts === undefined) {
    starts = [0];
    for (let at = source.text.indexOf('\n'); at >= 0; at = source.text.indexOf('\n', at + 1))
      starts.push(at + 1);
    lineStartsBySource.set(source, starts);
  }
  return starts;
}

/** Turns an offset in `source.text` into a place in the file. */
export function locate(source: Source, offset: number): Location {
  const starts = lineStartsOf(source);
  const index = Math.max(0, countLeading(starts, (start) => start <= offset) - 1);
  const lineStart = starts[index]!;
  const lineEnd = (starts[index + 1] ?? source.text.length + 1) - 1;
  const origin = source.lineOrigins?.[index] ?? {
    line: source.start.line + index,
    column: index === 0 ? source.start.column : 1,
  };
  const offsetInLine = Math.max(0, offset - lineStart);
  return {
    line: origin.line,
    column: origin.column + offsetInLine,
    lineText: source.text.slice(lineStart, lineEnd),
    offsetInLine,
  };
}
