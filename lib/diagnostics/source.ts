/* Input text, and the mapping from offsets in it to lines, columns and excerpts. */
import { oncePer } from '../common/memoize.js';
import { countLeading } from '../common/search.js';

/** A line and a column of an input file. Both start at 1. */
export interface Place {
  readonly line: number;
  readonly column: number;
}

/** The text around a span; `text.slice(start, start + length)` is the span itself. */
export interface Excerpt {
  readonly text: string;
  readonly start: number;
  readonly length: number;
}

/** Some text on one line of a file. With no excerpt, it stands for all that begins there. */
export interface Span extends Place {
  readonly file: string;
  readonly excerpt?: Excerpt | undefined;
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
const lineStartsOf = oncePer(({ text }: Source) => [
  0,
  ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1),
]);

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

// A JSON dump has a whole graph on one line, so an excerpt is only the part near its span.
const EXCERPT_RADIUS = 80;

/** The span of `length` characters from `offset`, as far as its line goes. `NO_OFFSET` gives the source's start. */
export function spanAt(source: Source, offset: number, length: number): Span {
  if (offset < 0) return { file: source.file, ...source.start };
  const { line, column, lineText, offsetInLine } = locate(source, offset);
  const from = Math.max(0, offsetInLine - EXCERPT_RADIUS);
  const to = offsetInLine + EXCERPT_RADIUS;
  const before = from > 0 ? '…' : '';
  const excerpt = {
    text: before + lineText.slice(from, to) + (to < lineText.length ? '…' : ''),
    start: before.length + offsetInLine - from,
    length: Math.max(1, Math.min(length, EXCERPT_RADIUS, lineText.length - offsetInLine)),
  };
  return { file: source.file, line, column, excerpt };
}

/** The span of a whole line without its indentation, in a source that is a whole file. */
export function spanOfLine(source: Source, line: number): Span {
  const start = lineStartsOf(source)[line - 1];
  if (start === undefined) return { file: source.file, line, column: 1 };
  const { lineText } = locate(source, start);
  return spanAt(source, start + Math.max(0, lineText.search(/\S/)), lineText.trim().length);
}
