const CHUNK_SIZE = 64 * 1024;
/** To copy a longer text costs more than to join it. */
const LONGEST_COPIED = 256;
/** Room for the digits of any 31-bit number. */
const MOST_DIGITS = 10;

const decoder = new TextDecoder();

/** Builds a text from many short pieces. Joining strings makes a node for each piece, and a second pass to flatten. */
export class TextBuilder {
  readonly #ascii = new Uint8Array(CHUNK_SIZE);
  #length = 0;
  /** All that comes before `#ascii`. */
  #text = '';

  /** Adds an ASCII character. */
  addCode(code: number): void {
    if (this.#length === CHUNK_SIZE) this.#flush();
    this.#ascii[this.#length++] = code;
  }

  add(text: string): void {
    const { length } = text;
    if (length > LONGEST_COPIED) return this.#join(text);
    if (this.#length + length > CHUNK_SIZE) this.#flush();
    const ascii = this.#ascii;
    const start = this.#length;
    let bits = 0;
    for (let at = 0; at < length; at++) bits |= ascii[start + at] = text.charCodeAt(at);
    if (bits < 0x80) this.#length += length;
    else this.#join(text);
  }

  addInteger(value: number | bigint): void {
    if (typeof value !== 'number' || value !== (value & 0x7fffffff)) return this.add(String(value));
    if (this.#length + MOST_DIGITS > CHUNK_SIZE) this.#flush();
    let at = this.#length;
    for (let rest = value; rest > 9; rest = (rest / 10) | 0) at++;
    const start = this.#length;
    this.#length = at + 1;
    for (let rest = value; at >= start; rest = (rest / 10) | 0) this.#ascii[at--] = 0x30 + (rest % 10);
  }

  clear(): void {
    this.#text = '';
    this.#length = 0;
  }

  /** The text so far. The builder is then empty. */
  take(): string {
    this.#flush();
    const text = this.#text;
    this.clear();
    return text;
  }

  #join(text: string): void {
    this.#flush();
    this.#text += text;
  }

  #flush(): void {
    if (this.#length > 0) this.#text += decoder.decode(this.#ascii.subarray(0, this.#length));
    this.#length = 0;
  }
}
