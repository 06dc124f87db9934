import { WIDE_CODE } from './codes.js';
import { WORD, WordView } from './words.js';

const LONGEST_KEY = 400;
const BYTES_PER_SLOT = 32;
const GOLDEN_RATIO = 0x9e3779b1 | 0;

/**
 * Remembers values by a run of bytes, with no string made for a lookup. Its size is fixed: a key displaces any
 * other in its slot, and all are forgotten when the room for keys is used up.
 */
export class ByteCache<T> {
  readonly #values: (T | undefined)[];
  /** For each slot, where its key starts and ends in `#keys`. */
  readonly #bounds: Int32Array;
  readonly #keys: DataView;
  readonly #shift: number;
  #used = 0;
  readonly #input = new WordView();

  constructor(slotBits: number) {
    this.#values = Array<T | undefined>(1 << slotBits).fill(undefined);
    this.#bounds = new Int32Array(2 << slotBits);
    this.#keys = new DataView(new ArrayBuffer(LONGEST_KEY + (BYTES_PER_SLOT << slotBits)));
    this.#shift = 32 - slotBits;
  }

  get(bytes: Uint8Array, from: number, to: number): T | undefined {
    if (to - from < WORD) return undefined;
    const words = this.#input.of(bytes);
    const slot = this.#slotOf(words, from, to);
    const keys = this.#keys;
    const shift = this.#bounds[2 * slot]! - from;
    if (this.#bounds[2 * slot + 1] !== to + shift) return undefined;
    // The last word may overlap the one before.
    const last = to - WORD;
    for (let at = from; at < last; at += WORD)
      if (words.getInt32(at, true) !== keys.getInt32(at + shift, true)) return undefined;
    return words.getInt32(last, true) === keys.getInt32(last + shift, true) ? this.#values[slot] : undefined;
  }

  /** A very short or long key is not kept, nor one with `WIDE_CODE`, which stands for many characters. */
  set(bytes: Uint8Array, from: number, to: number, value: T): void {
    if (to - from < WORD || to - from > LONGEST_KEY) return;
    const keys = this.#keys;
    if (this.#used + to - from > keys.byteLength) {
      this.#values.fill(undefined);
      this.#used = 0;
    }
    let end = this.#used;
    for (let at = from; at < to; at++) {
      if (bytes[at] === WIDE_CODE) return;
      keys.setUint8(end++, bytes[at]!);
    }
    const slot = this.#slotOf(this.#input.of(bytes), from, to);
    this.#values[slot] = value;
    this.#bounds[2 * slot] = this.#used;
    this.#bounds[2 * slot + 1] = this.#used = end;
  }

  #slotOf(words: DataView, from: number, to: number): number {
    let hash = words.getInt32(to - WORD, true);
    for (let at = from; at < to - WORD; at += WORD)
      hash = Math.imul(hash ^ (hash >>> 15), GOLDEN_RATIO) ^ words.getInt32(at, true);
    return Math.imul(hash ^ (hash >>> 15), GOLDEN_RATIO) >>> this.#shift;
  }
}
