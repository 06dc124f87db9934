/* Reads bytes four at a time, for the innermost loops of the splitter and of the line cache. */
import { NO_BYTES } from './bytes.js';

/** A loop over bytes is quicker when it takes this many at a time. */
export const WORD = 4;

export function wordsOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** `wordsOf`, for a caller that is given the same bytes many times over. */
export class WordView {
  #bytes: Uint8Array = NO_BYTES;
  #words = wordsOf(this.#bytes);

  of(bytes: Uint8Array): DataView {
    if (bytes !== this.#bytes) {
      this.#bytes = bytes;
      this.#words = wordsOf(bytes);
    }
    return this.#words;
  }
}
