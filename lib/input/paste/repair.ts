// Undoes what terminals, web pages and Markdown do to text. A string constant may hold any of these things,
// so each repair needs evidence from a place where no constant can stand: the start of a line.

import { decodeHTMLStrict } from 'entities/decode';

const ESCAPE = '\x1b';
// oxlint-disable-next-line no-control-regex
const TERMINAL_SEQUENCE = /\x1b(?:\[[0-9;?]*[A-Za-z]|\(B)/g;
const CONSTANT_START = /[#"]/;

/** Removes colour from a line, unless every escape comes after the start of a constant. */
export function stripColour(line: string): string {
  const first = line.indexOf(ESCAPE);
  if (first < 0 || CONSTANT_START.test(line.slice(0, first))) return line;
  return line.replace(TERMINAL_SEQUENCE, '');
}

const HIGHLIGHT = '(?:span|font|a|b|i|u|em|strong|mark|div|table|tbody|tr|td)';
const HIGHLIGHT_TAG = new RegExp(`</?${HIGHLIGHT}(?: [^<>]{0,1000})?>`, 'g');
// `List<b>` is a type, so a tag is certain only if it closes or has an attribute.
const CERTAIN_TAG = new RegExp(`</${HIGHLIGHT}>|<${HIGHLIGHT} [a-z-]{1,20}=`);

/** Removes the tags of a syntax highlighter from a line of HTML, unless they may all be part of a constant or a name. */
export function stripHighlighting(line: string): string {
  if (!CERTAIN_TAG.test(line) || line.startsWith('====')) return line;
  const before = line.slice(0, line.search(HIGHLIGHT_TAG));
  const mayBeQuoted = /"|\(\\?#/.test(before) && !before.includes('&lt;-');
  return mayBeQuoted ? line : line.replace(HIGHLIGHT_TAG, '');
}

interface Repair {
  /** Text without this needs no closer look. */
  readonly hint: readonly string[];
  readonly evidence: Pick<RegExp, 'test'>;
  readonly apply: (text: string) => string;
}

const ODD_SPACES = /[\u00a0\u2007\u202f]/g;
const ODD_SPACE_BEFORE_CONSTANT = /^(?!==== )[^#"'\u00a0]*\u00a0/;
const MARKDOWN_ESCAPE = /\\([!-/:-@[-`{-~])/g;

const undoEntities = (text: string): string => decodeHTMLStrict(text.replace(/&(?:nbsp|#160|#xa0);/gi, ' '));
const undoOddSpaces = (text: string): string => text.replace(ODD_SPACES, ' ').replaceAll('\u200b', '');
const undoArrows = (text: string): string => text.replaceAll('←', '<-').replaceAll('→', '->');
const undoMarkdown = (text: string): string => text.replace(MARKDOWN_ESCAPE, '$1');

const ENTITY_STARTS = ['&n', '&l', '&g', '&a', '&#'];
const ENTITY_BEFORE_CONSTANT = /(?:^|\n)[^\n#&]*&(?:nbsp|lt|gt|amp|#\d{2,3}|#x[\da-fA-F]{2});/;

/** A name may hold an entity too, as a regular expression's does. It is evidence only if no arrow is left raw. */
function isEscapedText(text: string): boolean {
  // A bare `&` is in the name of every mixin application.
  if (!ENTITY_STARTS.some((start) => text.includes(start))) return false;
  const bodyStart = text.includes(' <- ') ? Math.max(0, text.indexOf('B0[graph]')) : 0;
  return ENTITY_BEFORE_CONSTANT.test(text.slice(bodyStart));
}

const ENTITY_REPAIR: Repair = {
  hint: ['&'],
  evidence: { test: isEscapedText },
  apply: undoEntities,
};

const TEXT_REPAIRS: readonly Repair[] = [
  {
    hint: [ESCAPE],
    evidence: /^/,
    apply: (text) => text.split('\n').map(stripColour).join('\n'),
  },
  {
    hint: ['</'],
    evidence: CERTAIN_TAG,
    apply: (text) => text.split('\n').map(stripHighlighting).join('\n'),
  },
  // Text that went through two web forms is escaped twice.
  ENTITY_REPAIR,
  ENTITY_REPAIR,
  { hint: ['←'], evidence: /(?:^|\n)[ \d:;]*[vt]\d+ ← /, apply: undoArrows },
  {
    hint: ['\u00a0', '\u2007', '\u202f', '\u200b'],
    evidence: /(?:^|\n)[ \d:]*[\u00a0\u2007\u202f\u200b]/,
    apply: undoOddSpaces,
  },
  {
    // In one line alone, which may have been pasted by itself.
    hint: ['\u00a0'],
    evidence: /^/,
    apply: (text) =>
      text
        .split('\n')
        .map((line) => (ODD_SPACE_BEFORE_CONSTANT.test(line) ? undoOddSpaces(line) : line))
        .join('\n'),
  },
  {
    hint: ['\\'],
    evidence: /(?:^|\n)[ \d:;]*(?:\\[*=]|B\d+\\\[|[vt]\d+ (?:\\<|<\\)|==== \S*\\_\S* \(Regular)/,
    apply: undoMarkdown,
  },
];

/** The text of an S-expression or of JSON, cut at its quotes: the even parts stand outside strings. */
function cutAtQuotes(text: string): string[] {
  return text.replace(/\\./g, '').split('"');
}

/** An entity is evidence outside strings, or in the one string that the VM itself adds. */
function isEscapedNode(text: string): boolean {
  if (/[<>]/.test(text)) return false;
  return cutAtQuotes(text).some((part, index) =>
    index % 2 === 0 ? /&(?:quot|nbsp|lt|gt|amp|#\d+|#x\w+);/.test(part) : part === '&lt;optimized out&gt;',
  );
}

function isColouredNode(text: string): boolean {
  return cutAtQuotes(text).some((part, index) => index % 2 === 0 && part.search(TERMINAL_SEQUENCE) >= 0);
}

/** A no-break space that indents, or that follows a comma outside strings, is no part of a name. */
function hasOddSpacing(text: string): boolean {
  if (/\n *\u00a0[ \u00a0]*[({]/.test(text)) return true;
  return cutAtQuotes(text).some((part, index) => index % 2 === 0 && part.includes(',\u00a0'));
}

const NODE_REPAIRS: readonly Repair[] = [
  {
    hint: [ESCAPE],
    evidence: { test: isColouredNode },
    apply: (text) => text.replace(TERMINAL_SEQUENCE, ''),
  },
  { hint: ['&'], evidence: { test: isEscapedNode }, apply: undoEntities },
  { hint: ['\u00a0'], evidence: { test: hasOddSpacing }, apply: undoOddSpaces },
];

function applyRepairs(repairs: readonly Repair[], original: string): string {
  let text = original;
  for (const { hint, evidence, apply } of repairs) {
    if (hint.some((part) => text.includes(part)) && evidence.test(text)) text = apply(text);
  }
  return text;
}

/** Repairs the text form of one graph, keeping its line breaks. A clean graph comes back as it is. */
export function repairGraphText(text: string): string {
  const hasCrlf = text[text.indexOf('\n') - 1] === '\r';
  return applyRepairs(TEXT_REPAIRS, hasCrlf ? text.replace(/\r\r?(?=\n|$)/g, '') : text);
}

/** Repairs one S-expression or JSON graph in the same way. */
export function repairNodeText(text: string): string {
  return applyRepairs(NODE_REPAIRS, text);
}

const MAY_BE_ESCAPED = /[&\\←\u00a0\u2007\u202f\u200b]/;

/** A line with every repair made and no evidence asked: good for telling what kind of line it is. */
export function plainLine(line: string): string {
  if (!MAY_BE_ESCAPED.test(line)) return line.trim();
  return undoMarkdown(undoArrows(undoOddSpaces(undoEntities(undoEntities(line))))).trim();
}
