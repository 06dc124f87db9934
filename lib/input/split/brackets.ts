const LF = 0x0a;
const SPACE = 0x20;
const QUOTE = 0x22;
const OPEN_PAREN = 0x28;
const CLOSE_PAREN = 0x29;
const COMMA = 0x2c;
const SEMICOLON = 0x3b;
const BACKSLASH = 0x5c;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

/** The formats whose graphs end where a bracket closes. */
export type NodeFormat = 'sexp' | 'json';

export const NOT_CLOSED = -1;

function endsWord(byte: number): boolean {
  return byte <= SPACE || [QUOTE, OPEN_PAREN, CLOSE_PAREN, COMMA, OPEN_BRACE, CLOSE_BRACE].includes(byte);
}

/** Finds where an S-expression or a JSON object ends, fed whole lines. It judges no other syntax. */
export class BracketScanner {
  readonly #open: number;
  readonly #close: number;
  #depth = 0;
  #inString = false;
  #scanned = 0;
  /** Where the root's last map begins and ends, in bytes from the start of the node. */
  rootMap: { start: number; end: number } | undefined = undefined;

  constructor(format: NodeFormat) {
    this.#open = format === 'sexp' ? OPEN_PAREN : OPEN_BRACE;
    this.#close = format === 'sexp' ? CLOSE_PAREN : CLOSE_BRACE;
  }

  get isInString(): boolean {
    return this.#inString;
  }

  /** The offset just past the root's closing bracket, or `NOT_CLOSED`. */
  scan(bytes: Uint8Array, from: number, to: number): number {
    let depth = this.#depth;
    for (let at = this.#inString ? this.#endOfString(bytes, from, to) + 1 : from; at < to; at++) {
      const byte = bytes[at]!;
      if (byte === this.#open) depth++;
      else if (byte === this.#close) {
        if (--depth <= 0) return at + 1;
      } else if (byte === QUOTE) at = this.#endOfString(bytes, at + 1, to);
      else if (byte === SEMICOLON && (at === from || endsWord(bytes[at - 1]!))) {
        while (at + 1 < to && bytes[at + 1] !== LF) at++;
      } else if (depth === 1 && byte >= OPEN_BRACE) this.#noteBrace(byte, this.#scanned + at - from);
    }
    this.#depth = depth;
    this.#scanned += to - from;
    return NOT_CLOSED;
  }

  /** The offset of the closing quote, or `to` if the string goes on. */
  #endOfString(bytes: Uint8Array, from: number, to: number): number {
    let at = from;
    while (at < to && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
    this.#inString = at >= to;
    return at;
  }

  #noteBrace(byte: number, offset: number): void {
    if (byte === OPEN_BRACE) this.rootMap = { start: offset, end: offset };
    else if (byte === CLOSE_BRACE && this.rootMap !== undefined) this.rootMap.end = offset;
  }
}
