import { type Diagnostic, diagnose } from '../diagnostics/diagnostic.js';
import { LIMITS } from '../diagnostics/limits.js';
import { locate, type Place, type Source } from '../diagnostics/source.js';
import { type PlacedComment, withComments } from './comments.js';
import { diagnoseScanError } from './diagnose.js';
import { type Layout, printSexp } from './print.js';
import { type Comment, type ScanResult, scanSexps } from './scan.js';

/** A text reprinted, and the errors for the nodes that had to be left out. */
export interface FormatResult {
  /** Every sound node, each followed by an empty line. */
  text: string;
  readonly diagnostics: Diagnostic[];
}

/** Reprints any S-expressions, graphs or not, with their comments and their order of keys. */
export function formatSexps(text: string, layout: Layout = 'lines', file = '<text>'): FormatResult {
  return new SexpFormatter(layout, file).push(text, true);
}

/** What starts a top-level list in every layout, and is where reading goes on after an error. */
const BOUNDARY = '\n(';

/** `formatSexps` for text that arrives in parts. It holds about one top-level node at a time. */
export class SexpFormatter {
  #pending = '';
  #start: Place = { line: 1, column: 1 };
  /** No boundary before this ends a node. It doubles with each wrong guess, which keeps the time linear. */
  #leastLength = 0;
  #isSkipping = false;

  constructor(
    readonly layout: Layout,
    readonly file: string,
  ) {}

  push(text: string, isLast: boolean): FormatResult {
    const result: FormatResult = { text: '', diagnostics: [] };
    this.#pending += text;
    while (this.#pending !== '' && this.#step(isLast, result));
    return result;
  }

  /** Returns whether it can go on without more text. */
  #step(isLast: boolean, result: FormatResult): boolean {
    const pending = this.#pending;
    const boundary = pending.indexOf(BOUNDARY, this.#leastLength);
    if (this.#isSkipping) {
      this.#isSkipping = boundary < 0;
      // The last character may be the first half of a boundary.
      this.#consume(boundary < 0 ? pending.length - 1 : boundary + 1);
      return boundary >= 0;
    }
    const length = boundary < 0 ? pending.length : boundary + 1;
    const isTooLong = length > LIMITS.graphSize;
    if (boundary < 0 && !isLast && !isTooLong) return false;
    const source = this.#source(Math.min(length, LIMITS.graphSize));
    const scanned = scanSexps(source.text);
    const { error, soundLength } = scanned;
    if (soundLength > 0 && (error !== undefined || !isTooLong)) {
      result.text += printAll(source.text, scanned, this.layout);
      this.#consume(soundLength);
    } else if (error === undefined || (isTooLong && error.openedAt !== undefined)) {
      const message = `this node is larger than the limit of ${LIMITS.graphSize} characters`;
      this.#skip(diagnose(source, 0, 1, { severity: 'error', rule: 'limit', message }), result);
    } else if (error.openedAt !== undefined && boundary >= 0) {
      this.#leastLength = 2 * length;
    } else {
      this.#skip(diagnoseScanError(source, error), result);
      // What is left open may have swallowed sound nodes, so those are read again.
      if (error.openedAt === undefined) this.#consume(error.offset);
    }
    return true;
  }

  #skip(diagnostic: Diagnostic, result: FormatResult): void {
    result.diagnostics.push(diagnostic);
    this.#isSkipping = true;
    this.#leastLength = 0;
  }

  #source(length: number): Source {
    return { file: this.file, text: this.#pending.slice(0, length), start: this.#start };
  }

  #consume(length: number): void {
    const { line, column } = locate(this.#source(length), length);
    this.#start = { line, column };
    this.#pending = this.#pending.slice(length);
    this.#leastLength = 0;
  }
}

function place(comment: Comment, text: string): PlacedComment {
  let at = comment.offset - 1;
  while (at >= 0 && ' \t\v\f'.includes(text[at]!)) at--;
  return { ...comment, isTrailing: at >= 0 && text[at] !== '\n' && text[at] !== '\r' };
}

const THEN_EMPTY_LINE = /[^\n]*\n[ \t\r]*\n/y;

function printAll(text: string, { nodes, comments: all, soundLength }: ScanResult, layout: Layout): string {
  const comments = all.filter(({ offset }) => offset < soundLength).map((comment) => place(comment, text));
  let printed = '';
  let next = 0;
  const printCommentsBefore = (offset: number): void => {
    for (
      let comment = comments[next];
      comment !== undefined && comment.offset < offset;
      comment = comments[++next]
    ) {
      THEN_EMPTY_LINE.lastIndex = comment.offset;
      printed += comment.text + (THEN_EMPTY_LINE.test(text) ? '\n\n' : '\n');
    }
  };
  nodes.forEach((node, index) => {
    printCommentsBefore(node.offset);
    const first = next;
    const end = node.kind === 'list' ? node.close : node.offset;
    while (next < comments.length && comments[next]!.offset < end) next++;
    if (comments[next]?.isTrailing && comments[next]!.offset < (nodes[index + 1]?.offset ?? Infinity)) next++;
    printed += `${withComments(node, printSexp(node, layout), comments.slice(first, next))}\n\n`;
  });
  printCommentsBefore(Infinity);
  return printed;
}
