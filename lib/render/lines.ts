/* Wraps the rows of a diagram into lines of a monospace font. */
import { escapeLine } from '../diagnostics/render.js';
import { type DiagramNode, type Row, type Span, textOf } from './diagram.js';

const DEFAULT_COLUMNS = 96;
const CONTINUATION: Span = { text: '    ', style: 'plain' };

export type Line = readonly Span[];

const NOT_IN_XML = /[\p{Cs}\uFFFE\uFFFF]/gu;
/** Closing punctuation may run past the last column, so that it never starts a line. */
const CLOSING = /^[),\]} ]{1,3}$/;
const NOT_ASCII = /[^ -~]/;
const WIDE =
  /[\u1100-\u115F\u2E80-\uD7A3\uF900-\uFAFF\uFE30-\uFF60\u{10000}-\u{10FFFF}\p{Emoji_Presentation}]/u;

/** Spells out the characters that no picture can show. */
export function printable(text: string): string {
  return escapeLine(text).replace(NOT_IN_XML, (character) => `\\u${character.charCodeAt(0).toString(16)}`);
}

/** The width in a monospace font. */
export function columnsOf(text: string): number {
  if (!NOT_ASCII.test(text)) return text.length;
  let columns = 0;
  for (const character of text) columns += WIDE.test(character) ? 2 : 1;
  return columns;
}

/** Makes a row printable and breaks it into lines, at spaces where it can. No text is dropped. */
export function wrapRow({ spans }: Row, columns: number = DEFAULT_COLUMNS): Line[] {
  const lines: Span[][] = [[]];
  let used = 0;
  const add = (text: string, { style }: Span): void => {
    const width = columnsOf(text);
    if (
      used + width > columns &&
      used > CONTINUATION.text.length &&
      !(used <= columns && CLOSING.test(text))
    ) {
      lines.push([CONTINUATION]);
      used = CONTINUATION.text.length;
    }
    lines.at(-1)!.push({ text, style });
    used += width;
  };
  for (const span of spans) {
    const text = printable(span.text);
    if (used + columnsOf(text) <= columns) {
      add(text, span);
    } else {
      for (const [word] of text.matchAll(/[^ ]{1,40} ?| /gu)) add(word, span);
    }
  }
  return lines;
}

/** A node's title and rows, wrapped, for formats that have no styles. */
export function plainLinesOf({ title, rows }: DiagramNode, columns: number | undefined): string[] {
  return [title, ...rows].flatMap((row) => wrapRow(row, columns).map(textOf));
}
