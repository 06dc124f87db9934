/*
 * Puts comments back into a reprinted node, whatever its layout. One that ended a line stays after the token
 * before it; one that had a line to itself stays before the token after it.
 */
import { type Comment, scanSexps } from './scan.js';
import type { SExp } from './tree.js';

export interface PlacedComment extends Comment {
  /** Whether a token stands before it on its line. */
  readonly isTrailing: boolean;
}

/** One token, in the source and in the printed text. It reaches to the next, punctuation included. */
interface Token {
  readonly source: number;
  readonly printed: number;
  end: number;
}

/** A comment and the start of the white space, perhaps none, that it goes into. */
interface Insertion {
  at: number;
  readonly comment: PlacedComment;
}

/** `printed` is the text of `node`, and `comments` are those from its start to the end of its last line. */
export function withComments(node: SExp, printed: string, comments: readonly PlacedComment[]): string {
  if (comments.length === 0) return printed;
  const insertions = placeComments(tokensOf(node, printed), printed, comments);
  let text = '';
  let copied = 0;
  let lineIndent = 0;
  for (let index = 0; index < insertions.length; ) {
    const { at, comment: first } = insertions[index]!;
    const gap = matchAt(WHITE_SPACE, printed, at);
    const before = printed.slice(copied, at);
    if (before.includes('\n')) lineIndent = matchAt(SPACES, before, before.lastIndexOf('\n') + 1).length;
    if (gap.includes('\n')) lineIndent = gap.length - 1;
    const newLine = gap.includes('\n') ? gap : `\n${' '.repeat(lineIndent + 1)}`;
    text += before;
    for (; insertions[index]?.at === at; index++) {
      const { comment } = insertions[index]!;
      text += (comment === first && comment.isTrailing ? ' ' : newLine) + comment.text;
    }
    if (at < printed.length) text += newLine;
    copied = at + gap.length;
  }
  return text + printed.slice(copied);
}

const WHITE_SPACE = /[ \n]*/y;
const SPACES = / */y;
const CLOSERS = /[)}, ]*/y;

function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)![0];
}

/** In the source's order. */
function tokensOf(node: SExp, printed: string): Token[] {
  const tokens: Token[] = [];
  const add = (source: number, at: number): void => {
    tokens.push({ source, printed: at, end: printed.length });
  };
  const pair = (original: SExp, copy: SExp | undefined): void => {
    if (copy === undefined) return;
    add(original.offset, copy.offset);
    if (original.kind !== 'list' || copy.kind !== 'list') return;
    original.elements.forEach((element, index) => pair(element, copy.elements[index]));
    original.entries.forEach((entry, index) => {
      add(entry.offset, copy.entries[index]!.offset);
      pair(entry.value, copy.entries[index]!.value);
    });
    add(original.close, copy.close);
  };
  pair(node, scanSexps(printed).nodes[0]);
  tokens.sort((a, b) => a.printed - b.printed);
  tokens.forEach((token, index) => {
    const [line = ''] = printed.slice(token.printed, tokens[index + 1]?.printed).split('\n', 1);
    token.end = token.printed + gapBefore(line, line.length);
  });
  return tokens.sort((a, b) => a.source - b.source);
}

/** Steps back over white space, the `{ ` before a map's first key, and a `}` that starts its line. */
function gapBefore(text: string, offset: number): number {
  if (text.startsWith('})', offset - 1)) {
    const gap = gapBefore(text, offset - 1);
    if (text[gap] === '\n') return gap;
  }
  let at = text.endsWith('{ ', offset) ? offset - 2 : offset;
  while (text[at - 1] === ' ' || text[at - 1] === '\n') at--;
  return at;
}

function placeComments(
  tokens: readonly Token[],
  printed: string,
  comments: readonly PlacedComment[],
): Insertion[] {
  let next = 0;
  const insertions = comments.map((comment): Insertion => {
    while (next < tokens.length && tokens[next]!.source < comment.offset) next++;
    const after = tokens[next];
    const followsToken = comment.isTrailing || after === undefined;
    return { comment, at: followsToken ? tokens[next - 1]!.end : gapBefore(printed, after.printed) };
  });
  insertions.sort((a, b) => a.at - b.at || Number(b.comment.isTrailing) - Number(a.comment.isTrailing));
  // Closing brackets do not need a line of their own, unless another comment stands among them.
  insertions.forEach((insertion, index) => {
    if (!insertion.comment.isTrailing || insertions[index - 1]?.at === insertion.at) return;
    const end = insertion.at + matchAt(CLOSERS, printed, insertion.at).length;
    const later = insertions[index + 1];
    const isClear = later === undefined || later.at > end || (later.at === end && !later.comment.isTrailing);
    if (isClear && (end === printed.length || printed[end] === '\n')) insertion.at = end;
  });
  return insertions;
}
