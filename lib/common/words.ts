/** A loop over bytes is quicker when it takes this many at a time. */
export const WORD = 4;

export function wordsOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** `wordsOf`, for a caller that is given the same bytes many times over. */
export class WordView {
  #bytes: Uint8Array = new Uint8Array(0);
  #words = wordsOf(this.#bytes);

  of(bytes: Uint8Array): DataView {
    if (bytes !== this.#bytes) {
      this.#bytes = bytes;
      this.#words = wordsOf(bytes);
    }
    return this.#words;
  }
}
