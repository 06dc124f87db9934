/* Cuts what `gen_snapshot --trace-precompiler` printed into one section for each function that it compiled. */
import { END_LINE } from '../../formats/vm-text/lines.js';

export interface Section {
  /** From 1, in the order of compilation. Absent for a trial, and for what comes before the first function. */
  readonly number: number | undefined;
  /** The VM compiles each constructor once to learn about its fields, and throws that code away. */
  readonly isTrial: boolean;
  /** The line that opens it, with its line break. */
  readonly heading: string;
  /** What the attempt that made the code printed, and where that starts in the output. */
  readonly body: Buffer;
  readonly offset: number;
}

const OPENING = Buffer.from('Precompiling ');
const NEWLINE = 10;
const HEADING = /^Precompiling (?:constructor |(\d+) )/;
const ATTEMPT_OPENING =
  /^(?:Inlining calls in |\*\*\* BEGIN CFG\n(?:(?:Before|After) (?:ComputeSSA|AllocateRegisters)|Unoptimized Compilation)\n==== ).*\n/;
const LONGEST_OPENING = 4096;
const TRACE_LINE = new RegExp(
  String.raw`^(?:${[
    String.raw`Allocation \d+ `,
    'Enqueueing (?:selector|table selector) ',
    'Updated static call entry ',
    'Dropping ',
    'Retaining ',
    'Clearing ',
    String.raw`Precompiled \d+ functions`,
    String.raw`Dropped \d+ functions`,
  ].join('|')})[^\n]*\n`,
  'gm',
);

/** A string constant may hold any line, but the trace's lines come only after the graphs and the machine code. */
function startOfTrace(text: string): number {
  return Math.max(0, text.lastIndexOf(`\n${END_LINE}`), text.lastIndexOf('\nEntry points for function '));
}

/** A section's text without the precompiler's lines. What other flags printed among them stays. */
export function withoutTrace(text: string): string {
  const start = startOfTrace(text);
  return text.slice(0, start) + text.slice(start).replace(TRACE_LINE, '');
}

/** What a run that failed said since it began its last function. */
export function lastWordsOf(output: string): string {
  const start = output.lastIndexOf(`\n${OPENING.toString()}`);
  return start < 0 ? output : withoutTrace(output.slice(start));
}

/** Whether this is the last section of a run that came to its end. The VM does not notice a full disk. */
export function endsRun({ body }: Section): boolean {
  return body.includes('\nPrecompiled ') && body.at(-1) === NEWLINE;
}

/** What `--print-cluster-information` printed. It follows the last function. */
export function clusterLinesOf({ body }: Section): string {
  return (body.toString().match(/^Snapshot 0x.*\n/gm) ?? []).join('');
}

/**
 * Dart 2 starts a function over when a guess of its inliner fails. What it prints once in each attempt then comes
 * again, and only the last attempt made code.
 */
function lastAttemptOf(section: Section): Section {
  const { body, offset } = section;
  const [opening] = ATTEMPT_OPENING.exec(body.toString('utf8', 0, LONGEST_OPENING)) ?? [];
  const start = opening === undefined ? 0 : body.lastIndexOf(`\n${opening}`) + 1;
  return { ...section, body: body.subarray(start), offset: offset + start };
}

/** Holds one section in memory at a time. The first is what precedes any function, and may be empty. */
export function* sectionsOf(chunks: Iterable<Buffer>): Generator<Section> {
  let open = { number: undefined as number | undefined, isTrial: false, heading: '', offset: 0 };
  let parts: Buffer[] = [];
  let count = 0;
  let position = 0;
  const close = (): Section =>
    lastAttemptOf({ ...open, body: parts.length === 1 ? parts[0]! : Buffer.concat(parts) });
  for (const lines of wholeLines(chunks)) {
    let from = 0;
    for (let at = lines.indexOf(OPENING); at >= 0; at = lines.indexOf(OPENING, at + 1)) {
      if (at > 0 && lines[at - 1] !== NEWLINE) continue;
      const end = lines.indexOf(NEWLINE, at) + 1 || lines.length;
      const heading = lines.toString('utf8', at, end);
      const match = HEADING.exec(heading);
      const isTrial = match?.[1] === undefined;
      // Trials come first and the numbers count up, which a line inside a string constant will hardly fit.
      if (match === null || (isTrial ? count > 0 : Number(match[1]) !== count + 1)) continue;
      parts.push(lines.subarray(from, at));
      yield close();
      open = { number: isTrial ? undefined : ++count, isTrial, heading, offset: position + end };
      parts = [];
      from = end;
    }
    parts.push(lines.subarray(from));
    position += lines.length;
  }
  yield close();
}

/** The same bytes, cut only at the ends of lines. */
function* wholeLines(chunks: Iterable<Buffer>): Generator<Buffer> {
  let rest: Buffer[] = [];
  for (const chunk of chunks) {
    const [first, last] = [chunk.indexOf(NEWLINE) + 1, chunk.lastIndexOf(NEWLINE) + 1];
    if (first > 0) {
      yield Buffer.concat([...rest, chunk.subarray(0, first)]);
      yield chunk.subarray(first, last);
      rest = [];
    }
    rest.push(chunk.subarray(last));
  }
  yield Buffer.concat(rest);
}
