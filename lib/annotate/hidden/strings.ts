/* Reads strings from the binary's read-only data, since the heap profile stops at a NUL and drops lone surrogates. */
import { encodeUtf8, hasBytesAt } from '../../common/bytes.js';
import { getOrAdd } from '../../common/maps.js';
import type { Heap, HeapObject } from './heap.js';

/** A string's object is a word of tags, a word with twice its length, and its characters, padded with zeros. */
const [LENGTH_AT, HEADER, ALIGNMENT] = [8, 16, 16];
/** So many strings must lie where the profile says, before a place counts as the start of the data. */
const WITNESSES = 8;
const PLAIN_TEXT = /^[ -~]{12,100}$/;

const sizeFor = (bytes: number): number => Math.ceil((HEADER + bytes) / ALIGNMENT) * ALIGNMENT;

export class Strings {
  /** Where the offsets of each space count from. */
  readonly #bases = new Map<number, number | undefined>();
  readonly #view: DataView;

  constructor(
    private readonly binary: Uint8Array,
    private readonly heap: Heap,
  ) {
    this.#view = new DataView(binary.buffer, binary.byteOffset, binary.length);
  }

  /** The whole text of a string of the snapshot. */
  textOf(string: HeapObject): string | undefined {
    const data = this.heap.elementsOf(string).get(0);
    if (data === undefined) return undefined;
    const { space, offset } = this.heap.addressOf(data);
    const base = getOrAdd(this.#bases, space, () => this.#findBase(space));
    const text = base === undefined ? undefined : this.#read(base + offset, this.heap.sizeOf(data));
    const shown = text?.split('\0', 1)[0]!.replace(/\p{Surrogate}/gu, '\ufffd');
    return shown === this.heap.nameOf(string) ? text : undefined;
  }

  #read(at: number, size: number): string | undefined {
    if (at < 0 || size < HEADER || at + size > this.binary.length) return undefined;
    const length = this.#view.getUint32(at + LENGTH_AT, true) / 2;
    const bytes = this.binary.subarray(at + HEADER, at + size);
    const isNarrow = size === sizeFor(length) && bytes.subarray(length).every((byte) => byte === 0);
    if (!isNarrow && size !== sizeFor(2 * length)) return undefined;
    let text = '';
    for (let place = 0; place < length; place++)
      text += String.fromCharCode(isNarrow ? bytes[place]! : bytes[2 * place]! + 256 * bytes[2 * place + 1]!);
    return text;
  }

  #findBase(space: number): number | undefined {
    const { heap, binary } = this;
    const witnesses: { offset: number; text: Uint8Array }[] = [];
    for (const string of heap.listed) {
      if (witnesses.length === WITNESSES) break;
      if (string === undefined || !heap.isString(string) || !PLAIN_TEXT.test(heap.nameOf(string))) continue;
      const data = heap.elementsOf(string).get(0);
      const address = data === undefined ? undefined : heap.addressOf(data);
      if (address?.space === space)
        witnesses.push({ offset: address.offset + HEADER, text: encodeUtf8(heap.nameOf(string)) });
    }
    if (witnesses.length < WITNESSES) return undefined;
    const first = witnesses[0]!;
    for (let at = binary.indexOf(first.text[0]!); at >= 0; at = binary.indexOf(first.text[0]!, at + 1)) {
      const base = at - first.offset;
      if (witnesses.every(({ offset, text }) => hasBytesAt(binary, base + offset, text))) return base;
    }
    return undefined;
  }
}
