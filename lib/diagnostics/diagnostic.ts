import type { RuleId, Severity } from './rules.js';
import { type Source, type Span, spanAt } from './source.js';

/** A sentence that points to another place: `${subject} at FILE:LINE${rest}`. */
interface LocatedNote {
  readonly subject: string;
  readonly span: Span;
  readonly rest?: string | undefined;
  /** The span's line is shown below the sentence. */
  readonly showsExcerpt?: boolean;
}

/** Further explanation: a sentence, a sentence with a place, or what another program said, which is shown as it is. */
export type Note = string | LocatedNote | { readonly output: string };

export function isLocated(note: Note): note is LocatedNote {
  return typeof note !== 'string' && 'span' in note;
}

/** A note as plain text, for the forms of output that have no other place for its span. */
export function noteText(note: Note): string {
  if (typeof note === 'string') return note;
  if ('output' in note) return `${note.output}\n`;
  return `${note.subject} at ${note.span.file}:${note.span.line}${note.rest ?? ''}`;
}

/** What was found, before it has a place. */
export interface Finding {
  readonly severity: Severity;
  readonly rule: RuleId;
  readonly message: string;
  readonly function?: string | undefined;
  readonly pass?: string | undefined;
  readonly block?: string | undefined;
  readonly value?: string | undefined;
  readonly notes?: readonly Note[] | undefined;
  /** For the rule `no-match`: which part of the selection matched nothing. */
  readonly unmatched?: 'function' | 'pass' | undefined;
}

/** A finding with its place. It is plain data, so it can cross threads and be written as JSON. */
export interface Diagnostic extends Finding, Span {}

/** Places a finding at `offset` in `source`. With no source, as for a graph built in code, it is at 1:1. */
export function diagnose(
  source: Source | undefined,
  offset: number,
  length: number,
  finding: Finding,
): Diagnostic {
  // `Object.assign` is many times as fast here as spreading two objects.
  return source === undefined
    ? aboutInput('<graph>', finding)
    : Object.assign({}, finding, spanAt(source, offset, length));
}

/** Places a finding that is about a whole input, or about all that begins at `line`. */
export function aboutInput(file: string, finding: Finding, line = 1): Diagnostic {
  return { ...finding, file, line, column: 1 };
}

export function isError({ severity }: Finding): boolean {
  return severity === 'error';
}
