import { WordView } from '../../common/words.js';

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

const NOTABLE = 9;

/** What bytes outside a string add to the depth, or `NOTABLE` if they need a closer look. */
interface Steps {
  readonly ofByte: Int8Array;
  /** By two bytes as a little-endian word, which halves the turns of the loop. */
  readonly ofPair: Int8Array;
}

function stepsOf(open: number, close: number): Steps {
  const ofByte = new Int8Array(0x100);
  ofByte[QUOTE] = ofByte[SEMICOLON] = NOTABLE;
  ofByte[open] = 1;
  ofByte[close] = -1;
  const ofPair = new Int8Array(0x10000);
  ofByte.forEach((second, byte) => {
    const add = (first: number): number =>
      // After `)(` the depth does not show that it has been lower.
      first === NOTABLE || second === NOTABLE || (first < 0 && second > 0) ? NOTABLE : first + second;
    ofPair.set(second === 0 ? ofByte : ofByte.map(add), byte << 8);
  });
  return { ofByte, ofPair };
}

const steps: Partial<Record<NodeFormat, Steps>> = {};
const input = new WordView();

/** Finds where an S-expression or a JSON object ends, fed whole lines. It judges no other syntax. */
export class BracketScanner {
  readonly #steps: Steps;
  #depth = 0;
  #inString = false;
  #scanned = 0;
  /** Where the root's last map begins and ends, in bytes from the start of the node. */
  rootMap: { start: number; end: number } | undefined = undefined;

  constructor(format: NodeFormat) {
    this.#steps = steps[format] ??=
      format === 'sexp' ? stepsOf(OPEN_PAREN, CLOSE_PAREN) : stepsOf(OPEN_BRACE, CLOSE_BRACE);
  }

  /** The offset just past the root's closing bracket, or `NOT_CLOSED`. */
  scan(bytes: Uint8Array, from: number, to: number): number {
    const { ofByte, ofPair } = this.#steps;
    const pairs = input.of(bytes);
    let depth = this.#depth;
    for (let at = this.#inString ? this.#endOfString(bytes, from, to) + 1 : from; at < to; at++) {
      // A branch on each bracket would be mispredicted often, so inside the root the depth is summed from a table.
      for (; depth > 1 && at + 2 < to; at += 2) {
        const sum = ofPair[pairs.getUint16(at, true)]!;
        if (sum === NOTABLE || depth + sum <= 1) break;
        depth += sum;
      }
      const byte = bytes[at]!;
      const step = ofByte[byte]!;
      if (step === NOTABLE) {
        if (byte === QUOTE) at = this.#endOfString(bytes, at + 1, to);
        else if (at === from || endsWord(bytes[at - 1]!)) while (at + 1 < to && bytes[at + 1] !== LF) at++;
        continue;
      }
      depth += step;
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
