/* The Markdown and HTML that make lines look like code. */
import { advance, type Line } from './line-buffer.js';

const LAST_BREAK_TAG = /<br ?\/?>$/;
const INNER_BREAK_TAG = /(?:<br ?\/?>|<\/(?:div|tr|p)>(?=<(?:div|tr|p)\b))(?=.)/g;
const OPENING = /^(?:\ufeff|(?:<(?:pre|code|p)(?: [^<>]*)?>)+(?=.)|```(?=[^`]*\s\S))/;
const CLOSING = /(?<=[^`\s])```$|(?<=[^>])(?:<\/(?:pre|code|p)>){1,3}$/;
/** A row of Observatory's table: the address, two shares of the profile, the instruction, and an object. */
const TABLE_ROW =
  /^([ |]{0,4}(?:0x[\da-f]{1,16})?(?:[ \u00a0\d.%()]{0,24}\|){3} ?)(.*\S)[ \u00a0]{1,4}\|[^|]{0,200}$/;

/** A page may have a whole dump on one line. HTML has no raw arrow, so a line with one is a constant's. */
export function splitAtBreakTags(line: Line): Line[] {
  const { text } = line;
  if (text.search(INNER_BREAK_TAG) < 0 || text.includes(' <- ') || /^\s*(?:[({"]|====)/.test(text))
    return [line];
  const starts = [0, ...Array.from(text.matchAll(INNER_BREAK_TAG), (tag) => tag.index + tag[0].length)];
  return starts.map((start, at) => ({
    ...line,
    text: text.slice(start, starts[at + 1]),
    column: line.column + start,
  }));
}

/** Takes the markup off a line, and tells whether a code block opened before its text or closed after it. */
export function withoutMarkup(original: Line): { line: Line; opensFence: boolean; closesFence: boolean } {
  const opening = OPENING.exec(original.text)?.[0] ?? '';
  const line = withoutInlineMarkup(advance(original, opening.length));
  const closing = CLOSING.exec(line.text);
  return {
    line: closing === null ? line : { ...line, text: line.text.slice(0, closing.index) },
    opensFence: /^(?:`|<pre)/.test(opening),
    closesFence: closing !== null && closing[0] !== '</p>',
  };
}

function withoutInlineMarkup(line: Line): Line {
  const text = line.text.endsWith('>') ? line.text.replace(LAST_BREAK_TAG, '') : line.text;
  if (/^`[^`]+`\s*$/.test(text)) return advance({ ...line, text: text.slice(0, text.lastIndexOf('`')) }, 1);
  const [, cells, cell = ''] = (text.includes('|') ? TABLE_ROW.exec(text) : null) ?? [];
  if (cells !== undefined) return { ...advance(line, cells.length), text: cell };
  return text === line.text ? line : { ...line, text };
}
