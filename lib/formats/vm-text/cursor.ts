import { NO_BYTES } from '../../common/bytes.js';
import { CodeBuffer } from '../../common/codes.js';
import type { GraphBuilder } from '../../il/builder.js';
import { type PrintedType, parsePrintedType } from '../../il/compile-type.js';
import { Use } from '../../il/instruction.js';
import type { Value } from '../../il/value.js';

const SPACE = 0x20;
const OPEN_PAREN = 0x28;
const UNDERSCORE = 0x5f;
const LOWER_A = 0x61;
const LOWER_T = 0x74;
const LOWER_V = 0x76;

/** Fifteen digits always fit a double exactly. */
const MAX_DIGITS = 15;

function isSpace(code: number): boolean {
  return code === SPACE || code === 0x09 || code === 0xa0;
}

export function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

export function isWordCharacter(code: number): boolean {
  return ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a) || isDigit(code) || code === UNDERSCORE;
}

const lineCodes = new CodeBuffer();

/** A place in one line of a text dump, and the tokens that all its parts share. A failed read does not move. */
export class Cursor {
  line = '';
  at = 0;
  /** Where `line` begins in the graph's text. */
  lineOffset = 0;
  /** The line's characters start at `base` in these, and are `length` many. */
  codes: Uint8Array = NO_BYTES;
  base = 0;
  length = 0;
  /** The line's end is lost, so a list that is still open there counts as closed. */
  isCut = false;
  /** How many pairs were read. Reading one marks its value for the whole graph. */
  pairCount = 0;
  /** Values that this line was the first to show as pairs, perhaps in a reading that was then given up. */
  readonly newPairs: Value[] = [];

  constructor(readonly builder: GraphBuilder) {}

  /** `textCodes` are those of the graph's text, if the line stands in it as it is. */
  moveTo(line: string, lineOffset: number, isCut: boolean, textCodes?: Uint8Array): void {
    this.line = line;
    this.codes = textCodes ?? lineCodes.of(line);
    this.base = textCodes === undefined ? 0 : lineOffset;
    this.length = line.length;
    this.lineOffset = lineOffset;
    this.isCut = isCut;
    if (this.newPairs.length > 0) this.newPairs.length = 0;
    this.at = 0;
  }

  get atEnd(): boolean {
    return this.at >= this.length;
  }

  /** The next character's code, or 0 at the end. */
  peek(ahead = 0): number {
    const at = this.at + ahead;
    return at < this.length ? this.codes[this.base + at]! : 0;
  }

  sees(text: string): boolean {
    // Several times faster than startsWith on these short texts.
    const { codes, at } = this;
    const { length } = text;
    if (at + length > this.length) return false;
    for (let index = 0, start = this.base + at; index < length; index++) {
      if (codes[start + index] !== text.charCodeAt(index)) return false;
    }
    return true;
  }

  skip(text: string): boolean {
    if (!this.sees(text)) return false;
    this.at += text.length;
    return true;
  }

  skipSpaces(): void {
    const { codes, base } = this;
    const end = base + this.length;
    let at = base + this.at;
    while (at < end && isSpace(codes[at]!)) at++;
    this.at = at - base;
  }

  /** `pattern` must be sticky. */
  match(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.line);
    if (match === null) return undefined;
    this.at = pattern.lastIndex;
    return match;
  }

  word(): string {
    const start = this.at;
    while (isWordCharacter(this.peek())) this.at++;
    return this.line.slice(start, this.at);
  }

  natural(): number | undefined {
    const { codes } = this;
    const start = this.base + this.at;
    const end = this.base + this.length;
    let at = start;
    let value = 0;
    for (; at < end && isDigit(codes[at]!); at++) value = value * 10 + (codes[at]! - 0x30);
    const length = at - start;
    if (length === 0 || length > MAX_DIGITS) return undefined;
    this.at += length;
    return value;
  }

  integer(): number | undefined {
    if (!this.skip('-')) return this.natural();
    const magnitude = this.natural();
    if (magnitude === undefined) this.at--;
    return magnitude === undefined ? undefined : 0 - magnitude;
  }

  /** `:12` after a name. The VM's -1 means none. */
  deoptId(): number | undefined {
    if (!this.skip(':')) return undefined;
    const id = this.integer();
    return id === -1 ? undefined : id;
  }

  /** The text up to the `close` that matches an `open` just passed. */
  enclosed(open: string, close: string): string | undefined {
    const { line, at, codes, base, length } = this;
    const openCode = open.charCodeAt(0);
    const closeCode = close.charCodeAt(0);
    for (let end = at, depth = 0; end < length; end++) {
      const code = codes[base + end];
      if (code === openCode) depth++;
      else if (code === closeCode && depth-- === 0) {
        this.at = end + 1;
        return line.slice(at, end);
      }
    }
    return undefined;
  }

  /** `T{…}` after `prefix`. */
  type(prefix = ' T{'): PrintedType | undefined {
    if (!this.skip(prefix)) return undefined;
    const text = this.enclosed('{', '}');
    if (text === undefined) this.at -= prefix.length;
    return text === undefined ? undefined : parsePrintedType(text);
  }

  /** `v7`, `t0`, `a1`, `_` or `(v7, v8)`. */
  value(): Value | undefined {
    const start = this.at;
    const first = this.peek();
    this.at++;
    if (first === LOWER_V || first === LOWER_T || first === LOWER_A) {
      const id = this.natural();
      if (id !== undefined && !isWordCharacter(this.peek())) {
        return this.builder.value(
          id,
          first === LOWER_V ? 'ssa' : first === LOWER_T ? 'temporary' : 'argument',
        );
      }
    } else if (first === UNDERSCORE && !isWordCharacter(this.peek())) {
      return this.builder.value(0, 'unnamed');
    } else if (first === OPEN_PAREN && this.skip('v')) {
      const id = this.natural();
      if (id !== undefined && this.skip(`, v${id + 1})`)) {
        const pair = this.builder.value(id);
        if (!pair.isPair) this.newPairs.push(pair);
        pair.isPair = true;
        this.pairCount++;
        return pair;
      }
    }
    this.at = start;
    return undefined;
  }

  /** A value, and its own type if one follows. */
  use(): Use | undefined {
    const offset = this.lineOffset + this.at;
    const value = this.value();
    if (value === undefined) return undefined;
    const use = new Use(value, offset);
    use.type = this.type();
    return use;
  }

  /** Adds uses separated by commas to `uses`, and stops after the last one. */
  uses(uses: Use[], leadingComma: boolean): void {
    for (let needsComma = leadingComma; ; needsComma = true) {
      const start = this.at;
      const use = needsComma && !this.skip(', ') ? undefined : this.use();
      if (use === undefined) {
        this.at = start;
        return;
      }
      uses.push(use);
    }
  }
}
