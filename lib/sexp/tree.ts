import { NO_OFFSET } from '../diagnostics/source.js';

interface Atom<Kind extends string, T> {
  readonly kind: Kind;
  readonly value: T;
  /** In the text that was scanned. It takes no part in equality. */
  readonly offset: number;
}

type SBoolean = Atom<'boolean', boolean>;
/** Signed 64-bit: a `number` whenever it is a safe integer, and only otherwise a `bigint`. */
type SInteger = Atom<'integer', number | bigint>;
type SDouble = Atom<'double', number>;
type SString = Atom<'string', string>;
type SSymbol = Atom<'symbol', string>;
/** A node with no parts. `kind` tells the type of its `value`. */
export type SAtom = SBoolean | SInteger | SDouble | SString | SSymbol;

/** One pair of a list's map. `offset` is the key's. */
export interface Entry {
  readonly key: string;
  readonly value: SExp;
  readonly offset: number;
}

/** `(element … { key value, })`. In IL the first element is usually its tag. */
export interface SList {
  readonly kind: 'list';
  readonly elements: readonly SExp[];
  /** The map, in the order that it was read or is to be printed. No key repeats. */
  readonly entries: readonly Entry[];
  readonly offset: number;
  /** The offset of the `)`. */
  readonly close: number;
}

/** A node of an S-expression. Immutable. */
export type SExp = SAtom | SList;

export const NO_ENTRIES: readonly Entry[] = [];

const LEAST_SAFE = BigInt(Number.MIN_SAFE_INTEGER);
const LARGEST_SAFE = BigInt(Number.MAX_SAFE_INTEGER);

export function booleanNode(value: boolean, offset = NO_OFFSET): SBoolean {
  return { kind: 'boolean', value, offset };
}

export function integerNode(value: number | bigint, offset = NO_OFFSET): SInteger {
  const shrinks = typeof value === 'bigint' && value >= LEAST_SAFE && value <= LARGEST_SAFE;
  return { kind: 'integer', value: shrinks ? Number(value) : value, offset };
}

export function doubleNode(value: number, offset = NO_OFFSET): SDouble {
  return { kind: 'double', value, offset };
}

export function stringNode(value: string, offset = NO_OFFSET): SString {
  return { kind: 'string', value, offset };
}

/** The caller answers for the spelling: see `isSymbolText`. */
export function symbolNode(value: string, offset = NO_OFFSET): SSymbol {
  return { kind: 'symbol', value, offset };
}

export function listNode(
  elements: readonly SExp[],
  entries = NO_ENTRIES,
  offset = NO_OFFSET,
  close = NO_OFFSET,
): SList {
  return { kind: 'list', elements, entries, offset, close };
}

export function entryOf(key: string, value: SExp, offset = NO_OFFSET): Entry {
  return { key, value, offset };
}

/** The symbol that a list starts with. */
export function tagOf(node: SExp | undefined): string | undefined {
  const first = node?.kind === 'list' ? node.elements[0] : undefined;
  return first?.kind === 'symbol' ? first.value : undefined;
}

export function valueAt(list: SList, key: string): SExp | undefined {
  return list.entries.find((entry) => entry.key === key)?.value;
}
