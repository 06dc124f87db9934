/* Just enough of Dart's lexical grammar to tell comments from strings and to find declarations. */

export interface DartToken {
  /** A string's contents, interpolations included, are one token. */
  readonly kind: 'word' | 'mark' | 'string' | 'comment';
  readonly text: string;
  readonly offset: number;
}

const TOKEN = /\/\/.*|\/\*|r?(?:'''|"""|'|")|[\w$]+|=>|\S/g;

/** The offset after the block comment that opens at `from`. They nest. */
function endOfComment(text: string, from: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = from;
  let depth = 0;
  for (let mark = marks.exec(text); mark !== null; mark = marks.exec(text)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return text.length;
}

/** Reads a string's text from `from`, up to and including its closing quote or the `${` of an interpolation. */
function readString(text: string, from: number, opener: string): { end: number; isClosed: boolean } {
  const quote = opener.replace('r', '');
  const isRaw = quote !== opener;
  for (let at = from; at < text.length; at++) {
    if (text.startsWith(quote, at)) return { end: at + quote.length, isClosed: true };
    if (text[at] === '\n' && quote.length === 1) return { end: at, isClosed: true };
    if (isRaw) continue;
    if (text.startsWith('${', at)) return { end: at + 2, isClosed: false };
    if (text[at] === '\\') at++;
  }
  return { end: text.length, isClosed: true };
}

export function dartTokens(text: string): DartToken[] {
  const tokens: DartToken[] = [];
  // The strings whose interpolations are open, each with the braces open inside it.
  const open: { opener: string; braces: number }[] = [];
  const pattern = new RegExp(TOKEN);
  const continueString = (opener: string): void => {
    const { end, isClosed } = readString(text, pattern.lastIndex, opener);
    pattern.lastIndex = end;
    if (!isClosed) open.push({ opener, braces: 0 });
  };
  for (let match = pattern.exec(text); match !== null; match = pattern.exec(text)) {
    const [token] = match;
    const offset = match.index;
    const inner = open.at(-1);
    if (token.startsWith('//')) tokens.push({ kind: 'comment', text: token, offset });
    else if (token === '/*') {
      pattern.lastIndex = endOfComment(text, offset);
      tokens.push({ kind: 'comment', text: text.slice(offset, pattern.lastIndex - '*/'.length), offset });
    } else if (/['"]$/.test(token)) {
      if (inner === undefined) tokens.push({ kind: 'string', text: '""', offset });
      continueString(token);
    } else if (inner === undefined)
      tokens.push({ kind: /^[\w$]/.test(token) ? 'word' : 'mark', text: token, offset });
    else if (token === '{') inner.braces++;
    else if (token === '}' && inner.braces-- === 0) continueString(open.pop()!.opener);
  }
  return tokens;
}
