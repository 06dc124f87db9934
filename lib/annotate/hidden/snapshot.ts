/*
 * The numbers inside the snapshot's objects, which the heap profile leaves out: doubles, unboxed fields, a record's
 * shape and a type's flags. The snapshot holds its objects in clusters of one class each. `--print-cluster-information`
 * tells where each cluster is, and the profile how many bytes each object takes. Where the two disagree, or the bytes
 * are not as expected, nothing is known.
 */
import { hasBytesAt } from '../../common/bytes.js';
import { oncePer } from '../../common/memoize.js';
import type { ProgramRecords } from '../records.js';
import { type Heap, type HeapObject, heapOf } from './heap.js';
import { Strings } from './strings.js';

const MAGIC = Uint8Array.of(0xf5, 0xf5, 0xdc, 0xdc);
const CLUSTER = /^Snapshot (0x[\da-f]+) \((\d+)\)(?:, Data .*: Alloc .* \((\d+)\)|: Fill .*)$/gm;
/** Every number takes seven bits from each of its bytes, and only its last byte has the eighth. */
const LAST_BYTE = 0x80;
const SIGNED_ZERO = 0xc0;

/** One number, as it is written. */
type Digits = Uint8Array;

function valueOf(digits: Digits, zero: number): bigint {
  return digits.reduceRight(
    (value, byte) => (value << 7n) + BigInt(byte < LAST_BYTE ? byte : byte - zero),
    0n,
  );
}

export function unsigned(digits: Digits): bigint {
  return valueOf(digits, LAST_BYTE);
}

export function signed(digits: Digits): bigint {
  return valueOf(digits, SIGNED_ZERO);
}

function numbersIn(bytes: Uint8Array): Digits[] | undefined {
  const numbers: Digits[] = [];
  let start = 0;
  bytes.forEach((byte, at) => {
    if (byte >= LAST_BYTE) numbers.push(bytes.subarray(start, (start = at + 1)));
  });
  return start === bytes.length ? numbers : undefined;
}

interface Span {
  readonly start: number;
  readonly size: number;
}

interface Cluster {
  readonly objects: readonly HeapObject[];
  /** Where the snapshot says how many there are, and gives an integer's value. */
  readonly allocation: Span;
  readonly contents: Span;
}

/** The program's clusters. The VM's own come before them, in a snapshot of their own. */
function clustersOf(log: string, heap: Heap): Cluster[] {
  let allocations: (Span & { readonly count: number })[] = [];
  let contents: Span[] = [];
  for (const [, start, size, count] of log.matchAll(CLUSTER)) {
    const span = { start: Number(start), size: Number(size) };
    if (count !== undefined && contents.length > 0) [allocations, contents] = [[], []];
    if (count === undefined) contents.push(span);
    else allocations.push({ ...span, count: Number(count) });
  }
  if (contents.length !== allocations.length) return [];
  let next = allocations.reduce((first, { count }) => first - count, heap.listed.length);
  return allocations.map((allocation, place) => ({
    objects: heap.listed.slice(next, (next += allocation.count)),
    allocation,
    contents: contents[place]!,
  }));
}

/** The snapshot within the binary. It is the one that has each integer just where the profile puts it. */
function findSnapshot(binary: Uint8Array, clusters: readonly Cluster[], heap: Heap): Uint8Array | undefined {
  const integers = clusters.find(({ objects }) => objects.length > 0 && heap.kindOf(objects[0]!) === 'int');
  if (integers === undefined) return undefined;
  const { objects, allocation } = integers;
  for (let at = binary.indexOf(MAGIC[0]!); at >= 0; at = binary.indexOf(MAGIC[0]!, at + 1)) {
    if (!hasBytesAt(binary, at, MAGIC)) continue;
    const start = at + allocation.start;
    const values = numbersIn(binary.subarray(start, start + allocation.size))?.slice(-objects.length);
    const isThere = (digits: Digits, place: number): boolean =>
      String(signed(digits)) === heap.nameOf(objects[place]!);
    if (values?.length === objects.length && values.every(isThere)) return binary.subarray(at);
  }
  return undefined;
}

interface Written {
  /** What its cluster says of all its objects: for instances, which fields are unboxed. */
  readonly shared: readonly Digits[];
  readonly own: readonly Digits[];
}

interface WrittenClass {
  readonly object: HeapObject;
  readonly own: readonly Digits[];
  /** The id of one of the VM's own classes, which is also written where the others are allocated. */
  readonly fixedId: bigint | undefined;
}

export class Snapshot {
  readonly #clusters = new Map<HeapObject, Cluster>();

  constructor(
    readonly strings: Strings,
    private readonly bytes: Uint8Array,
    clusters: readonly Cluster[],
    private readonly heap: Heap,
  ) {
    for (const cluster of clusters) for (const object of cluster.objects) this.#clusters.set(object, cluster);
  }

  /** The numbers that give an object's contents, references included. */
  numbersOf(object: HeapObject): Written | undefined {
    const cluster = this.#clusters.get(object);
    if (cluster === undefined) return undefined;
    const { start, size } = cluster.contents;
    const starts = this.#startsOf(cluster);
    const [first, at] = [starts.get(cluster.objects[0]!)!, starts.get(object)!];
    if (first < start || size === 0) return undefined;
    const shared = numbersIn(this.bytes.subarray(start, first));
    const own = numbersIn(this.bytes.subarray(at, at + this.#sizeOf(object)));
    return shared && own && { shared, own };
  }

  /** The numbers of each class. */
  classes(): WrittenClass[] | undefined {
    const cluster = [...new Set(this.#clusters.values())].find(
      ({ objects }) => this.heap.kindOf(objects[0]!) === 'Class',
    );
    if (cluster === undefined) return undefined;
    const { objects, allocation, contents } = cluster;
    // The allocation ends with the ids of the VM's own classes, and then the count of the others.
    const allocated =
      numbersIn(this.bytes.subarray(allocation.start, allocation.start + allocation.size)) ?? [];
    const fixedCount = objects.length - Number(unsigned(allocated.at(-1) ?? new Uint8Array()));
    const fixedIds = allocated.slice(-1 - fixedCount, -1);
    const classes: WrittenClass[] = [];
    let at = contents.start;
    for (const [place, object] of objects.entries()) {
      const id = fixedIds[place];
      const own = numbersIn(this.bytes.subarray(at, (at += this.heap.sizeOf(object) - (id?.length ?? 0))));
      if (own === undefined) return undefined;
      classes.push({ object, own, fixedId: id && signed(id) });
    }
    return at === contents.start + contents.size ? classes : undefined;
  }

  /** The profile's size of a record includes the byte that gave its length when it was allocated. */
  #sizeOf(object: HeapObject): number {
    return this.heap.sizeOf(object) - (this.heap.kindOf(object) === 'Record' ? 1 : 0);
  }

  readonly #startsOf = oncePer(({ objects, contents }: Cluster): Map<HeapObject, number> => {
    let end = contents.start + contents.size;
    return new Map(objects.toReversed().map((object) => [object, (end -= this.#sizeOf(object))]));
  });
}

export const snapshotOf = oncePer((program: ProgramRecords): Snapshot | undefined => {
  const [heap, binary] = [heapOf(program), program.binary()];
  if (heap === undefined || binary === undefined) return undefined;
  const clusters = clustersOf(program.clusters() ?? '', heap);
  const bytes = findSnapshot(binary, clusters, heap);
  return bytes && new Snapshot(new Strings(binary, heap), bytes, clusters, heap);
});
