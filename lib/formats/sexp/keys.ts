import type { UnknownKeys, WithUnknownKeys } from '../../il/dart-value.js';
import { flatText } from '../../sexp/flat.js';
import { scanSexps } from '../../sexp/scan.js';
import { type Entry, entryOf, type SExp, symbolNode, tagOf, valueAt } from '../../sexp/tree.js';
import { type Codec, Operands } from './codec.js';
import { type Reader, reject, unexpected, type Writer } from './context.js';

/** How one field of the model is written as a key. */
export interface Key<T> {
  readonly name: string;
  readonly codec: Codec<T>;
  /** What the field holds when the key is absent. */
  readonly default?: T;
  /** How the VM says that there is none, such as a deopt id of -1. */
  readonly vmNone?: T;
  readonly isExtension?: boolean;
  /** What an older dialect called it. */
  readonly olderName?: string;
}

export function key<T>(name: string, codec: Codec<T>, options: Omit<Key<T>, 'name' | 'codec'> = {}): Key<T> {
  return { name, codec, ...options };
}

export function extensionKey<T>(name: string, codec: Codec<T>, options: Partial<Key<T>> = {}): Key<T> {
  return { name, codec, ...options, isExtension: true };
}

/** The key for each field of `T` that has one, in the order that the VM inserts them. */
export type Keys<T> = { readonly [Field in keyof T]?: Key<Exclude<T[Field], undefined>> };

type Fields = Record<string, unknown>;

interface Row extends Key<unknown> {
  readonly field: string;
}

/** Moves fields of an object to and from a list's map. */
export class KeyTable<T extends object> {
  readonly #rows: readonly Row[];
  readonly #rowsByName: ReadonlyMap<string, Row>;

  constructor(keys: Keys<T>) {
    this.#rows = Object.entries(keys as Record<string, Key<unknown>>).map(([field, key]) => ({
      field,
      ...key,
    }));
    // An older name leaves the late-2020 dialect just as an extension does.
    const olderRows = this.#rows.flatMap((row) =>
      row.olderName === undefined ? [] : { ...row, name: row.olderName, isExtension: true },
    );
    this.#rowsByName = new Map([...this.#rows, ...olderRows].map((row) => [row.name, row]));
  }

  /** Sets the fields whose keys are present, and returns the other entries. */
  read(entries: readonly Entry[], target: Partial<T>, reader: Reader): readonly Entry[] {
    const others: Entry[] = [];
    for (const entry of entries) {
      const row = this.#rowsByName.get(entry.key);
      if (row === undefined) {
        others.push(entry);
        continue;
      }
      if (row.isExtension) reader.leavesLate2020 = true;
      if (row.vmNone !== undefined && !reader.isVersioned && isAtom(entry.value, row.vmNone)) continue;
      const value = row.codec.read(entry.value, reader);
      if (value !== row.default) (target as Fields)[row.field] = value;
    }
    return others;
  }

  write(source: T, entries: Entry[], writer: Writer): void {
    for (const row of this.#rows) {
      const value = (source as Fields)[row.field];
      if (value === undefined || value === row.default) continue;
      if (row.isExtension || value === row.vmNone) writer.usesExtension = true;
      entries.push(entryOf(row.name, row.codec.write(value, writer)));
    }
  }
}

function isAtom(node: SExp, value: unknown): boolean {
  return (node.kind === 'integer' || node.kind === 'symbol') && node.value === value;
}

/**
 * Adds entries to the keys that are kept unread. One object of the model may be spelled as several lists, such
 * as a `def` and its instruction; the keys of all but the main one are filed under `"tag key"`.
 */
export function keepUnknown(
  entries: readonly Entry[],
  kept?: UnknownKeys,
  tag?: string,
): UnknownKeys | undefined {
  if (entries.length === 0) return kept;
  const keys = new Map(kept);
  for (const { key, value } of entries) keys.set(tag === undefined ? key : `${tag} ${key}`, flatText(value));
  return keys;
}

const TAGGED_KEY = /^(def|Constants|Entries) /;

/** Writes the kept keys of one list, sorted, since the order in which they were read is the hash table's. */
export function writeUnknown(kept: UnknownKeys | undefined, entries: Entry[], tag?: string): void {
  if (kept === undefined) return;
  for (const name of [...kept.keys()].sort()) {
    if (TAGGED_KEY.exec(name)?.[1] !== tag) continue;
    const [value] = scanSexps(kept.get(name)!).nodes;
    if (value === undefined) throw new Error(`the unknown key ${name} does not hold an S-expression`);
    entries.push(entryOf(tag === undefined ? name : name.slice(tag.length + 1), value));
  }
}

interface FormSpec<T> {
  /** Absent for a list that starts with its operands. */
  readonly tag?: string;
  readonly expected?: string;
  readonly keys: Keys<T>;
  readonly requiredKeys?: readonly string[];
  /** The object with what its operands give, and with defaults for the fields that must have a value. */
  read(operands: Operands): Partial<T>;
  write(value: T, writer: Writer): readonly SExp[];
}

/** An immutable object of the model that is one list: `(Tag operand… { key value, })`. */
export function form<T extends WithUnknownKeys>(spec: FormSpec<T>): Codec<T> {
  const { tag, expected = `(${tag} …)`, requiredKeys = [] } = spec;
  const table = new KeyTable(spec.keys);
  const head = tag === undefined ? [] : [symbolNode(tag)];
  return {
    expected,
    read(node, reader) {
      if (node.kind !== 'list' || (tag !== undefined && tagOf(node) !== tag)) unexpected(node, expected);
      for (const name of requiredKeys)
        if (valueAt(node, name) === undefined) reject(node, `the key ${name} is missing`);
      const operands = new Operands(node, reader, head.length);
      const value = spec.read(operands);
      operands.end();
      const unknownKeys = keepUnknown(table.read(node.entries, value, reader));
      return (unknownKeys === undefined ? value : { ...value, unknownKeys }) as T;
    },
    write(value, writer) {
      const elements = [...head, ...spec.write(value, writer)];
      const entries: Entry[] = [];
      table.write(value, entries, writer);
      writeUnknown(value.unknownKeys, entries);
      return writer.list(elements, entries);
    },
  };
}
