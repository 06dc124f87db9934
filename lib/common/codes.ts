import { NO_BYTES } from './bytes.js';

const encoder = new TextEncoder();

/** Stands for `ÿ` and for every character after it. */
const WIDE_CODE = 0xff;
const KEPT_SIZE = 1024 * 1024;
/** Zeros that follow the text, so that a loop may look a little ahead without testing for the end. */
const PADDING = 4;

/** A text's characters as bytes, at the same offsets. A loop over these is four times as fast as `charCodeAt`. */
export class CodeBuffer {
  #kept = NO_BYTES;

  /** The result is longer than the text, and holds until the next call. */
  of(text: string): Uint8Array {
    const size = text.length + PADDING;
    const codes = size <= this.#kept.length ? this.#kept : new Uint8Array(size > KEPT_SIZE ? size : 2 * size);
    if (size <= KEPT_SIZE) this.#kept = codes;
    const { read, written } = encoder.encodeInto(text, codes);
    if (read !== text.length || written !== read) {
      for (let at = 0; at < text.length; at++) codes[at] = Math.min(text.charCodeAt(at), WIDE_CODE);
    }
    return codes.fill(0, text.length, size);
  }
}

/** Whether a character is surely not white space of any kind. */
export function isVisibleAscii(code: number): boolean {
  return code > 0x20 && code < 0x7f;
}
