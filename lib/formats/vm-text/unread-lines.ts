/* No line that looks like IL is dropped in silence. Whoever passes one over reports it here. */
import type { Diagnostic, Finding } from '../../diagnostics/diagnostic.js';
import type { Span } from '../../diagnostics/source.js';
import { opcodeNamed } from '../../il/opcodes/table.js';

// A line that was not read may not have been repaired either.
const ARROW = String.raw`(?:\\?<\\?-|&lt;-|←)`;
const ANYWHERE = new RegExp(
  [
    String.raw`\b[vt]\d{1,15}\)? ${ARROW} [A-Za-z]\w{0,60}[:(]`,
    String.raw`\bB\d{1,15}\[(?:graph|join|target|catch|try_entry|\w{1,8}(?: function)? entry)`,
    String.raw`\bBranch if (?:[vt]\d|[A-Z])`,
    String.raw`\bParallelMove(?: \S.{0,40} ${ARROW} | ?$|  \S)`,
    String.raw`\bgoto:\d{0,15} B?\d|\bigoto:\d{0,15}\(`,
    // S-expressions and JSON.
    String.raw`\(def (?:\(?[vt]\d{1,15}|_) |\(Block B\d|\(Goto B\d|"o": ?"[A-Z]`,
  ].join('|'),
);
const CALL_FORM = /\b([A-Z]\w{0,60})(:\d{1,15})?\((\(?[vt]\d|\))?/g;
const SEXP_FORM = /\(([A-Z]\w{0,60}) \(?(?:value )?[vt]\d/g;

/** Whether an instruction or a block header of any format stands anywhere in the line. */
export function mentionsIl(line: string): boolean {
  if (ANYWHERE.test(line)) return true;
  if (!line.includes('(')) return false;
  const hasOperand = /\b[vt]\d|\(#/.test(line);
  for (const [, name = '', deoptId, firstOperand] of line.matchAll(CALL_FORM)) {
    if (deoptId !== undefined || (firstOperand !== undefined && firstOperand !== ')')) return true;
    // A program may well print `Box(3)`.
    if ((firstOperand === ')' || hasOperand || /.[A-Z]/.test(name)) && opcodeNamed(name).isKnown) return true;
  }
  return Array.from(line.matchAll(SEXP_FORM)).some(([, name = '']) => opcodeNamed(name).isKnown);
}

/** Hears of a line of a graph's text, at `offset`, that gave no instruction and no header. */
export type PassOver = (line: string, offset: number) => void;

const MOST_RUNS_IN_A_WARNING = 10;

/** Warnings that name all of these lines. `spanOf` places a warning at the first of its lines. */
export function warnOfUnreadLines<Unread extends { readonly line: number }>(
  unread: readonly Unread[],
  spanOf: (first: Unread) => Span,
  subject: Pick<Finding, 'function' | 'pass'> = {},
): Diagnostic[] {
  const runs: { first: Unread; last: number }[] = [];
  for (const each of unread.toSorted((a, b) => a.line - b.line)) {
    const run = runs.at(-1);
    if (run !== undefined && each.line <= run.last + 1) run.last = each.line;
    else runs.push({ first: each, last: each.line });
  }
  const warnings: Diagnostic[] = [];
  for (let at = 0; at < runs.length; at += MOST_RUNS_IN_A_WARNING) {
    const named = runs.slice(at, at + MOST_RUNS_IN_A_WARNING);
    const list = named
      .map(({ first: { line }, last }) => (line === last ? line : `${line}-${last}`))
      .join(', ');
    const message = /\D/.test(list)
      ? `lines ${list} look like IL, but were not read`
      : `line ${list} looks like IL, but was not read`;
    warnings.push({
      severity: 'warning',
      rule: 'unread-line',
      message,
      ...subject,
      ...spanOf(named[0]!.first),
    });
  }
  return warnings;
}
