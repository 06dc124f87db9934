const SLAB_LENGTH = 8192;

let slab = new ArrayBuffer(0);
let used = SLAB_LENGTH;

/** A new array. Short ones share a buffer, since a buffer of its own costs as much as a small graph's analysis. */
export function intArray(length: number, initial = 0): Int32Array {
  if (length > SLAB_LENGTH / 8) return new Int32Array(length).fill(initial);
  if (used + length >= SLAB_LENGTH) {
    slab = new ArrayBuffer(SLAB_LENGTH * Int32Array.BYTES_PER_ELEMENT);
    used = 0;
  }
  const array = new Int32Array(slab, used * Int32Array.BYTES_PER_ELEMENT, length);
  used += length;
  if (initial !== 0) for (let at = 0; at < length; at++) array[at] = initial;
  return array;
}
