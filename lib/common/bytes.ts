const utf8Decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const utf8Encoder = new TextEncoder();

export const NO_BYTES = new Uint8Array(0);

export function decodeUtf8(bytes: Uint8Array): string {
  return utf8Decoder.decode(bytes);
}

export function encodeUtf8(text: string): Uint8Array {
  return utf8Encoder.encode(text);
}

export function concatBytes(chunks: readonly Uint8Array[]): Uint8Array {
  if (chunks.length === 1) return chunks[0]!;
  // A Buffer is a Uint8Array whose `indexOf` is five times as fast.
  if (typeof Buffer !== 'undefined') return Buffer.concat(chunks);
  const joined = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    joined.set(chunk, at);
    at += chunk.length;
  }
  return joined;
}

/** `subarray`, which is several times as slow on a Buffer. */
export function viewOf(bytes: Uint8Array, from: number, to: number): Uint8Array {
  return new Uint8Array(bytes.buffer, bytes.byteOffset + from, to - from);
}

/** Whether two runs of `length` bytes are equal. Both must lie within their arrays. */
export function isSameRun(
  a: Uint8Array,
  aStart: number,
  b: Uint8Array,
  bStart: number,
  length: number,
): boolean {
  if (typeof Buffer === 'undefined') return hasBytesAt(a, aStart, b.subarray(bStart, bStart + length));
  return (
    (Buffer.prototype as Buffer).compare.call(a, b, bStart, bStart + length, aStart, aStart + length) === 0
  );
}

export function hasBytesAt(bytes: Uint8Array, at: number, wanted: Uint8Array): boolean {
  if (at + wanted.length > bytes.length) return false;
  for (let index = 0; index < wanted.length; index++) if (bytes[at + index] !== wanted[index]) return false;
  return true;
}

const SIGNATURE_SIZE = 4;
const UTF8_BOM = Uint8Array.of(0xef, 0xbb, 0xbf);

/** Windows PowerShell redirects to UTF-16. Without a byte-order mark, the zero halves of ASCII tell. */
function utf16Label([a, b, c, d]: Uint8Array): string | undefined {
  if ((a === 0xff && b === 0xfe) || (a !== 0 && b === 0 && c !== 0 && d === 0)) return 'utf-16le';
  if ((a === 0xfe && b === 0xff) || (a === 0 && b !== 0 && c === 0 && d !== 0)) return 'utf-16be';
  return undefined;
}

/** Turns a stream of UTF-8 or UTF-16 into UTF-8 with no byte-order mark. UTF-8 passes through uncopied. */
export class Transcoder {
  #head: Uint8Array | undefined = NO_BYTES;
  #utf16: TextDecoder | undefined;

  push(chunk: Uint8Array, isLast: boolean): Uint8Array {
    let bytes = chunk;
    if (this.#head !== undefined) {
      if (this.#head.length > 0) bytes = concatBytes([this.#head, chunk]);
      if (bytes.length < SIGNATURE_SIZE && !isLast) {
        this.#head = bytes;
        return NO_BYTES;
      }
      this.#head = undefined;
      const label = utf16Label(bytes);
      if (label !== undefined) this.#utf16 = new TextDecoder(label);
      else if (hasBytesAt(bytes, 0, UTF8_BOM)) return bytes.subarray(UTF8_BOM.length);
    }
    return this.#utf16 === undefined ? bytes : encodeUtf8(this.#utf16.decode(bytes, { stream: !isLast }));
  }
}

/** The text of a whole file in UTF-8 or UTF-16. */
export function decodeFile(bytes: Uint8Array): string {
  return decodeUtf8(new Transcoder().push(bytes, true));
}
