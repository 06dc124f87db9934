import { locate, type Source } from './source.js';

/** An `error` is certainly wrong, a `warning` may be, and a `note` explains what a dump leaves out. */
export type Severity = 'error' | 'warning' | 'note';

/** The source around a finding; `text.slice(start, start + length)` is the part at fault. */
export interface Excerpt {
  readonly text: string;
  readonly start: number;
  readonly length: number;
}

/** What was found, before it has a place. */
export interface Finding {
  readonly severity: Severity;
  /** A stable name, such as `use-not-dominated`. Readers use `syntax`, `malformed` and `limit`. */
  readonly rule: string;
  readonly message: string;
  readonly function?: string | undefined;
  readonly pass?: string | undefined;
  readonly block?: string | undefined;
  readonly value?: string | undefined;
  /** Further explanation, a sentence each. */
  readonly notes?: readonly string[] | undefined;
}

/** A finding with its place. It is plain data, so it can cross threads and be written as JSON. */
export interface Diagnostic extends Finding {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly excerpt?: Excerpt | undefined;
}

// A JSON dump has a whole graph on one line.
const EXCERPT_RADIUS = 80;

/** Places a finding at `offset` in `source`. With no source, as for a graph built in code, it is at 1:1. */
export function diagnose(
  source: Source | undefined,
  offset: number,
  length: number,
  finding: Finding,
): Diagnostic {
  if (source === undefined) return aboutInput('<graph>', finding);
  if (offset < 0) return { ...finding, file: source.file, ...source.start };
  const { line, column, lineText, offsetInLine } = locate(source, offset);
  const from = Math.max(0, offsetInLine - EXCERPT_RADIUS);
  const to = offsetInLine + EXCERPT_RADIUS;
  const before = from > 0 ? '…' : '';
  const excerpt = {
    text: before + lineText.slice(from, to) + (to < lineText.length ? '…' : ''),
    start: before.length + offsetInLine - from,
    length: Math.max(1, Math.min(length, EXCERPT_RADIUS, lineText.length - offsetInLine)),
  };
  // A spread followed by more fields takes microseconds.
  return Object.assign({}, finding, { file: source.file, line, column, excerpt });
}

/** Places a finding that is about a whole input, or about all that begins at `line`. */
export function aboutInput(file: string, finding: Finding, line = 1): Diagnostic {
  return { ...finding, file, line, column: 1 };
}

export function isError({ severity }: Finding): boolean {
  return severity === 'error';
}
