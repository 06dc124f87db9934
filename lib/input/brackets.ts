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

/** What a byte outside a string adds to the depth, or `NOTABLE` if it needs a closer look. */
type Steps = Int8Array;
const NOTABLE = 2;

function stepsOf(open: number, close: number): Steps {
  const steps = new Int8Array(0x100);
  steps[QUOTE] = steps[SEMICOLON] = NOTABLE;
  steps[open] = 1;
  steps[close] = -1;
  return steps;
}

const STEPS: Readonly<Record<NodeFormat, Steps>> = {
  sexp: stepsOf(OPEN_PAREN, CLOSE_PAREN),
  json: stepsOf(OPEN_BRACE, CLOSE_BRACE),
};

/** Finds where an S-expression or a JSON object ends, fed whole lines. It judges no other syntax. */
export class BracketScanner {
  readonly #steps: Steps;
  #depth = 0;
  #inString = false;
  #scanned = 0;
  /** Where the root's last map begins and ends, in bytes from the start of the node. */
  rootMap: { start: number; end: number } | undefined = undefined;

  constructor(format: NodeFormat) {
    this.#steps = STEPS[format];
  }

  /** The offset just past the root's closing bracket, or `NOT_CLOSED`. */
  scan(bytes: Uint8Array, from: number, to: number): number {
    const steps = this.#steps;
    let depth = this.#depth;
    for (let at = this.#inString ? this.#endOfString(bytes, from, to) + 1 : from; at < to; at++) {
      const byte = bytes[at]!;
      const step = steps[byte]!;
      if (step === NOTABLE) {
        if (byte === QUOTE) at = this.#endOfString(bytes, at + 1, to);
        else if (at === from || endsWord(bytes[at - 1]!)) while (at + 1 < to && bytes[at + 1] !== LF) at++;
        continue;
      }
      // Brackets come in no order that a processor can foresee, so they are added up without a branch.
      depth += step;
      if (depth > 1) continue;
      if (step < 0 && depth <= 0) return at + 1;
      if (step === 0 && depth === 1 && byte >= OPEN_BRACE) this.#noteBrace(byte, this.#scanned + at - from);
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
