/* Cuts Dart into lines of spans, to be coloured. */
import { type DartToken, dartTokens } from '../dart/tokens.js';
import type { Span } from '../render/diagram.js';
import { printable } from '../render/lines.js';

const KEYWORDS = new Set(
  `abstract as assert async await break case catch class const continue default do else enum extends extension external
  factory final finally for get if in is late new operator required rethrow return set static super switch sync this throw
  try var void when while with yield`.split(/\s+/),
);

function styleOf({ kind, text }: DartToken): Span['style'] {
  if (kind === 'comment') return 'faint';
  if (kind === 'string' || /^(?:\d|(?:true|false|null)$)/.test(text)) return 'constant';
  return KEYWORDS.has(text) ? 'block' : 'plain';
}

/** Without the indentation that all lines share. */
export function colouredLines(source: string): Span[][] {
  const indent = source
    .split('\n')
    .reduce((least, line) => (line.trim() === '' ? least : Math.min(least, line.search(/[^ \t]/))), 80);
  const text = source.replace(new RegExp(`^[ \\t]{0,${indent}}`, 'gm'), '').replaceAll('\t', '  ');
  const starts = [{ offset: 0, style: 'plain' as Span['style'] }];
  for (const token of dartTokens(text))
    if (styleOf(token) !== starts.at(-1)!.style) starts.push({ offset: token.offset, style: styleOf(token) });
  const lines: Span[][] = [[]];
  for (const [at, { offset, style }] of starts.entries()) {
    for (const [index, part] of text
      .slice(offset, starts[at + 1]?.offset)
      .split('\n')
      .entries()) {
      if (index > 0) lines.push([]);
      if (part !== '') lines.at(-1)!.push({ text: printable(part), style });
    }
  }
  return lines;
}
