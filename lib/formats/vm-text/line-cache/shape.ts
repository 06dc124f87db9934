/*
 * A line's shape is its text without the numbers that a pass renumbers: those of values and blocks, and deopt ids.
 * `v7 <- LoadField(v2 . x)` and `v31 <- LoadField(v5 . x)` have one shape, with two blanks.
 */
import { type Cursor, isDigit, isWordCharacter } from '../cursor.js';

const LONGEST_LINE = 400;
/** A line is copied, hashed and compared this many bytes at a time. */
const WORD = 4;
/** More would not be a small integer. */
const MOST_DIGITS = 9;
const SLOT_BITS = 14;

const ZERO = 0x30;
/** A blank is written as one digit. No digit that a shape keeps stands alone in such a place: it would be a blank. */
const BLANK = ZERO;
/** A blank that closes a parenthesis and is one more than the blank before, since `(v7, v8)` may be read as a pair. */
const SECOND_HALF = ZERO + 1;

const SPACE = 0x20;
const OPEN_PAREN = 0x28;
const CLOSE_PAREN = 0x29;
const COMMA = 0x2c;
const COLON = 0x3a;
const UPPER_B = 0x42;
const LOWER_A = 0x61;
const LOWER_O = 0x6f;
const LOWER_T = 0x74;
const LOWER_V = 0x76;

/** Holds the shape of the line that was scanned last. */
export class LineShape {
  /** The shape's characters, four to a number, and then zeros. */
  readonly words = new Int32Array(LONGEST_LINE / WORD + 1);
  readonly #codes = new Uint8Array(this.words.buffer);
  readonly #output = new DataView(this.words.buffer);
  #source: Uint8Array | undefined;
  #input: DataView = this.#output;
  length = 0;
  blankCount = 0;
  /** What stands in each blank, and its offset in the graph's text. */
  readonly numbers = new Int32Array(LONGEST_LINE);
  readonly offsets = new Int32Array(LONGEST_LINE);
  /** The numbers that are no blanks. A long one wraps around. */
  readonly #kept = new Int32Array(LONGEST_LINE);
  #keptCount = 0;

  /** Takes the rest of the cursor's line, and does not move. False if that is too long. */
  scan({ codes, base, at: start, length: lineLength, lineOffset }: Cursor): boolean {
    if (lineLength - start > LONGEST_LINE) return false;
    if (this.#source !== codes) this.#input = new DataView((this.#source = codes).buffer);
    const end = base + lineLength;
    const shape = this.#codes;
    const input = this.#input;
    const output = this.#output;
    let length = 0;
    let count = 0;
    this.#keptCount = 0;
    for (let at = base + start; at < end; ) {
      // All four bytes are copied, but only those before a digit count.
      const word = input.getInt32(at, true);
      output.setInt32(length, word, true);
      const plain = bytesBeforeDigit(word);
      if (at + plain >= end) {
        length += end - at;
        break;
      }
      at += plain;
      length += plain;
      if (plain === WORD) continue;

      const first = at;
      let number = 0;
      for (let code = codes[at]!; at < end && isDigit(code); code = codes[++at]!) {
        shape[length + at - first] = code;
        number = (Math.imul(number, 10) + code - ZERO) | 0;
      }
      const next = at < end ? codes[at]! : SPACE;
      const isPlain = at - first <= MOST_DIGITS && (codes[first] !== ZERO || at - first === 1);
      if (isPlain && isBlank(shape, length, next)) {
        const isSecondHalf = next === CLOSE_PAREN && count > 0 && number === this.numbers[count - 1]! + 1;
        shape[length++] = isSecondHalf ? SECOND_HALF : BLANK;
        this.offsets[count] = lineOffset + first - base;
        this.numbers[count++] = number;
      } else {
        length += at - first;
        this.#kept[this.#keptCount++] = number;
      }
    }
    output.setInt32(length, 0);
    this.length = length;
    this.blankCount = count;
    return true;
  }

  /** Whether the number may stand on the line outside the blanks. */
  keeps(number: number): boolean {
    return this.#kept.subarray(0, this.#keptCount).includes(number);
  }
}

/**
 * A map from shapes. A plain Map would need a string for each line, which costs half of what the cache saves. A shape
 * displaces any other that has its slot, which keeps memory flat.
 */
export class ShapeMap<T> {
  readonly #slots = Array<{ length: number; words: number[]; value: T } | undefined>(2 ** SLOT_BITS);

  get(shape: LineShape): T | undefined {
    const entry = this.#slots[slotOf(shape)];
    if (entry?.length !== shape.length) return undefined;
    const { words } = entry;
    for (let at = 0; at < words.length; at++) if (words[at] !== shape.words[at]) return undefined;
    return entry.value;
  }

  set(shape: LineShape, value: T): void {
    const words: number[] = [];
    for (let at = 0; at * WORD < shape.length; at++) words.push(shape.words[at]!);
    this.#slots[slotOf(shape)] = { length: shape.length, words, value };
  }
}

function slotOf({ words, length }: LineShape): number {
  let hash = 0;
  for (let at = 0; at * WORD < length; at++)
    hash = Math.imul(hash ^ (hash >>> 15) ^ words[at]!, 0x9e3779b1 | 0);
  return hash >>> (32 - SLOT_BITS);
}

/** How many of a word's four bytes, lowest first, come before the first that is a digit. */
function bytesBeforeDigit(word: number): number {
  // The digits become 0 to 9, and taking 10 from just those sets a top bit that was clear.
  const values = word ^ 0x30303030;
  const tops = ((values - 0x0a0a0a0a) | 0) & ~values & 0x80808080;
  return tops === 0 ? WORD : (31 - Math.clz32(tops & (-tops | 0))) >> 3;
}

/** Whether a number that follows this much of a shape, and comes before `next`, looks like one that is renumbered. */
function isBlank(shape: Uint8Array, length: number, next: number): boolean {
  if (length === 0) return false;
  const last = shape[length - 1]!;
  const second = length > 1 ? shape[length - 2]! : SPACE;
  // `v7`, `t0`, `a1`, `B3`
  if (last === LOWER_V || last === LOWER_T || last === LOWER_A || last === UPPER_B)
    return !isWordCharacter(second) && !isWordCharacter(next);
  // `StaticCall:12(`, `goto:30`
  if (last === COLON) return next === OPEN_PAREN || second === LOWER_O;
  // `goto (2, 3)`
  const isAfterComma = last === SPACE && second === COMMA;
  const paren = length - (isAfterComma ? '(0, '.length : 1);
  return (
    paren > 1 && shape[paren] === OPEN_PAREN && shape[paren - 1] === SPACE && shape[paren - 2] === LOWER_O
  );
}
