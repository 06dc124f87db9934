import { encodeUtf8 } from '../common/bytes.js';
import { groupBy } from '../common/maps.js';
import type { Entry } from './tree.js';

/** Jenkins's one-at-a-time hash of the key's bytes, as the VM computes it. */
export function keyHash(key: string): number {
  let hash = 0;
  for (const byte of encodeUtf8(key)) {
    hash = (hash + byte) | 0;
    hash = (hash + (hash << 10)) | 0;
    hash ^= hash >>> 6;
  }
  hash = (hash + (hash << 3)) | 0;
  hash ^= hash >>> 11;
  return (hash + (hash << 15)) >>> 0 || 1;
}

interface Hashed {
  readonly entry: Entry;
  readonly hash: number;
}

/** The occupied buckets in ascending order, each with its keys in the order that they came. */
function bucketsOf(items: readonly Hashed[], size: number): Hashed[][] {
  const bucketOf = ({ hash }: Hashed): number => hash % size;
  const sorted = items.toSorted((a, b) => bucketOf(a) - bucketOf(b));
  return [...groupBy(sorted, bucketOf).values()];
}

/** The order in which the VM's hash table yields keys that were inserted in the order given. */
export function vmKeyOrder(entries: readonly Entry[]): readonly Entry[] {
  if (entries.length < 2) return entries;
  let items = entries.map((entry) => ({ entry, hash: keyHash(entry.key) }));
  let size = 16;
  // A later key goes second in its bucket. Growing moves a bucket from its second key on, then its first.
  for (; items.length > size / 2; size *= 2) {
    const moved = bucketsOf(items.slice(0, size / 2), size).flatMap((bucket) => bucket.toReversed());
    items = moved.concat(items.slice(size / 2));
  }
  return bucketsOf(items, size)
    .flatMap((bucket) => [bucket[0]!, ...bucket.slice(1).reverse()])
    .map(({ entry }) => entry);
}
