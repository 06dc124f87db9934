/* Finds the lines that a `match` directive goes on over. A form that is left out would be a test that silently passes. */
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { locate } from '../diagnostics/source.js';
import { badDirective, type Snippet } from './directive.js';

/** A line that is itself commented out, or a remark on the pattern. */
const REMARK = /^(?:\/\/|[;#])/;
const FORM = /^\((?:def|not|_|[A-Z*][\w*]*)[\s)]/;

function openedBy(text: string): number {
  const code = text.replace(/"(?:[^"\\]|\\.)*"|(?<![^\s(){},]);.*/g, '');
  return code.split('(').length - code.split(')').length;
}

/** Whether nothing but the marks of a comment stands between two lines. */
function follows(line: Snippet, { source, offset, text }: Snippet): boolean {
  return /^[\s/;*]*$/.test(source.text.slice(offset + text.length, line.offset));
}

/** The white space before a line's text, after the marks that open its comment. */
function indentOf({ source, offset }: Snippet): number {
  const { lineText, offsetInLine } = locate(source, offset);
  return offsetInLine - lineText.slice(0, offsetInLine).trimEnd().length;
}

interface GatheredPattern {
  /** From `match` to the pattern's end. All that is not the pattern is blanked, so offsets are still the file's. */
  readonly snippet: Snippet;
  /** The index of the last line that was taken. */
  readonly last: number;
  /** The error for a form that stands further down the same comment, apart from the pattern. */
  readonly stray: Diagnostic | undefined;
}

/**
 * The pattern that begins `skipped` characters into `lines[first]`. It goes on while a list is open, or the next line
 * begins with `(` or is indented further than the first.
 */
export function gatherPattern(
  lines: readonly Snippet[],
  first: number,
  skipped: number,
  isDirective: (text: string) => boolean,
): GatheredPattern {
  const { source, offset: lineStart, text: firstText } = lines[first]!;
  const offset = lineStart + skipped;
  const margin = indentOf(lines[first]!);
  let text = firstText.slice(skipped);
  let [depth, last, hasEnded] = [openedBy(text), first, false];
  let stray: Diagnostic | undefined;
  for (let at = first + 1; at < lines.length && follows(lines[at]!, lines[at - 1]!); at++) {
    const line = lines[at]!;
    if (line.text === '' || REMARK.test(line.text)) continue;
    if (isDirective(line.text) && /\bmatch\b/.test(line.text)) break;
    hasEnded ||= isDirective(line.text);
    hasEnded ||= depth <= 0 && !line.text.startsWith('(') && indentOf(line) <= margin;
    if (!hasEnded) {
      text += source.text.slice(offset + text.length, line.offset).replace(/[^\n]/g, ' ') + line.text;
      depth += openedBy(line.text);
      last = at;
    } else if (FORM.test(line.text)) {
      const note =
        "a pattern ends at the first line that is no part of it; begin a remark inside one with ';'";
      stray ??= badDirective(line, 'this form is cut off from its pattern', note);
    }
  }
  return { snippet: { source, offset, text }, last, stray };
}
