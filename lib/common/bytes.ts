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
  // Most of a large dump passes through here, so it is compared eight bytes at a time. As numbers, the two zeros are
  // equal and a NaN is not equal to itself, so those are left to the loop over bytes.
  const left = new DataView(a.buffer, a.byteOffset + aStart, length);
  const right = new DataView(b.buffer, b.byteOffset + bStart, length);
  let at = 0;
  for (; at + 8 <= length; at += 8) {
    const word = left.getFloat64(at, true);
    if (word !== right.getFloat64(at, true) || word === 0) break;
  }
  while (at < length && left.getUint8(at) === right.getUint8(at)) at++;
  return at === length;
}

export function hasBytesAt(bytes: Uint8Array, at: number, wanted: Uint8Array): boolean {
  for (let index = 0; index < wanted.length; index++) if (bytes[at + index] !== wanted[index]) return false;
  return true;
}

/** Eight hexadecimal digits that tell inputs apart: FNV-1a. */
export function fingerprint(bytes: Uint8Array): string {
  let hash = 0x811c9dc5;
  for (const byte of bytes) hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}

const UTF8_MARK = Uint8Array.of(0xef, 0xbb, 0xbf);

/** Windows PowerShell redirects to UTF-16, and always writes the byte-order mark. */
function utf16Label([first, second]: Uint8Array): string | undefined {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : undefined;
}

/** Turns a stream into UTF-8 with no byte-order mark. Without a mark it is taken for UTF-8, and is not copied. */
export class Transcoder {
  #head: Uint8Array | undefined = NO_BYTES;
  #utf16: TextDecoder | undefined;

  push(chunk: Uint8Array, isLast: boolean): Uint8Array {
    let bytes = chunk;
    if (this.#head !== undefined) {
      if (this.#head.length > 0) bytes = concatBytes([this.#head, chunk]);
      if (bytes.length < UTF8_MARK.length && !isLast) {
        this.#head = bytes;
        return NO_BYTES;
      }
      this.#head = undefined;
      const label = utf16Label(bytes);
      if (label !== undefined) this.#utf16 = new TextDecoder(label);
      else if (hasBytesAt(bytes, 0, UTF8_MARK)) return bytes.subarray(UTF8_MARK.length);
    }
    return this.#utf16 === undefined ? bytes : encodeUtf8(this.#utf16.decode(bytes, { stream: !isLast }));
  }
}

/** The text of a whole file: UTF-8, or the encoding that its byte-order mark names. */
export function decodeFile(bytes: Uint8Array): string {
  return decodeUtf8(new Transcoder().push(bytes, true));
}
