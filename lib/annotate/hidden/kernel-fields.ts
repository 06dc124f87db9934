/* The fields that a kernel file names. Unlike the object layout, it has those of the top level, and their libraries. */
import { decodeUtf8 } from '../../common/bytes.js';
import { append } from '../../common/maps.js';
import { oncePer } from '../../common/memoize.js';
import type { ProgramRecords } from '../records.js';

interface FieldOwner {
  readonly library: string;
  /** Empty at the top level. */
  readonly className: string;
}

const WORD = 4;

/** Reads the format's numbers, which take one, two or four bytes. Throws `RangeError` past the end. */
class NumberReader {
  constructor(
    private readonly view: DataView,
    public at: number,
  ) {}

  next(): number {
    const first = this.view.getUint8(this.at);
    const size = first < 0x80 ? 1 : first < 0xc0 ? 2 : 4;
    let value = size === 1 ? first : first & 0x3f;
    for (let place = 1; place < size; place++) value = value * 256 + this.view.getUint8(this.at + place);
    this.at += size;
    return value;
  }

  list<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = this.next(); left > 0; left--) items.push(read());
    return items;
  }
}

/**
 * The index at the end of the file lists where the tables begin, and last where it does itself. What follows that
 * entry differs between formats.
 */
function findTables(view: DataView): { names: number; namesEnd: number; strings: number } | undefined {
  const libraryCount = view.getUint32(view.byteLength - 2 * WORD);
  const end = view.byteLength - (libraryCount + 3) * WORD;
  const last = [2, 3, 4].map((back) => end - back * WORD).find((at) => view.getUint32(at) > at - 10 * WORD);
  if (last === undefined) return undefined;
  const before = (count: number): number => view.getUint32(last - count * WORD);
  return { names: before(4), namesEnd: before(3), strings: before(1) };
}

function readFields(bytes: Uint8Array): Map<string, FieldOwner[]> | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const tables = findTables(view);
  if (tables === undefined) return undefined;
  const strings = new NumberReader(view, tables.strings);
  const ends = strings.list(() => strings.next());
  const texts: string[] = [];
  const textOf = ({ string }: { readonly string: number }): string =>
    (texts[string] ??= decodeUtf8(
      bytes.subarray(strings.at + (ends[string - 1] ?? 0), strings.at + (ends[string] ?? 0)),
    ));
  const links = new NumberReader(view, tables.names);
  const names = links.list(() => ({ parent: links.next() - 1, string: links.next() }));
  // The next table is aligned.
  if (links.at > tables.namesEnd || links.at <= tables.namesEnd - 2 * WORD) return undefined;

  // A field is `library, class, @fields, name`, less the class at the top level. A private name follows its library.
  const parents = new Set(names.map(({ parent }) => parent));
  const owners = new Map<string, FieldOwner[]>();
  names.forEach((name, index) => {
    if (parents.has(index)) return;
    const path: string[] = [];
    for (let step = names[name.parent]; step !== undefined && path.length < 5; step = names[step.parent])
      path.unshift(textOf(step));
    const kind = path.indexOf('@fields');
    if (kind > 0) append(owners, textOf(name), { library: path[0]!, className: kind > 1 ? path[1]! : '' });
  });
  return owners.size === 0 ? undefined : owners;
}

/** For each name without its private key, all that declare a field of that name, static or not. */
export const fieldOwnersOf = oncePer(
  (program: ProgramRecords): ReadonlyMap<string, readonly FieldOwner[]> | undefined => {
    try {
      return readFields(program.kernel());
    } catch (error) {
      if (error instanceof RangeError) return undefined;
      throw error;
    }
  },
);
