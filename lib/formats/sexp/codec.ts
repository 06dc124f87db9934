import {
  booleanNode,
  doubleNode,
  integerNode,
  listNode,
  type SExp,
  type SList,
  stringNode,
  symbolNode,
} from '../../sexp/tree.js';
import { DOUBLE_WORDS, isSymbolText } from '../../sexp/words.js';
import { Malformed, type Reader, reject, unexpected, type Writer } from './context.js';

/** How one type of the model is spelled, in both directions. */
export interface Codec<T> {
  /** For messages: `an integer`. */
  readonly expected: string;
  read(node: SExp, reader: Reader): T;
  write(value: T, writer: Writer): SExp;
}

export const FLAG: Codec<boolean> = {
  expected: 'true or false',
  read: (node) => (node.kind === 'boolean' ? node.value : unexpected(node, FLAG.expected)),
  write: (value) => booleanNode(value),
};

export const INT64: Codec<bigint> = {
  expected: 'an integer',
  read: (node) => (node.kind === 'integer' ? BigInt(node.value) : unexpected(node, INT64.expected)),
  write: (value) => integerNode(value),
};

export const INTEGER: Codec<number> = {
  expected: 'an integer',
  read(node) {
    if (node.kind !== 'integer') unexpected(node, INTEGER.expected);
    return typeof node.value === 'number' ? node.value : unexpected(node, 'an integer of at most 53 bits');
  },
  write: (value) => integerNode(value),
};

export const STRING: Codec<string> = {
  expected: 'a string',
  read: (node) => (node.kind === 'string' ? node.value : unexpected(node, STRING.expected)),
  write: (value) => stringNode(value),
};

/** A symbol; or a string, for a name that no symbol can spell. */
export const NAME: Codec<string> = {
  expected: 'a symbol',
  read(node, reader) {
    if (node.kind === 'symbol') return node.value;
    if (node.kind === 'double' && !Number.isFinite(node.value)) return String(node.value);
    if (node.kind === 'string' && reader.isVersioned) return node.value;
    return unexpected(node, NAME.expected);
  },
  write(name, writer) {
    if (isSymbolText(name)) return symbolNode(name);
    if (DOUBLE_WORDS.has(name) && !writer.isVersioned) return doubleNode(Number(name));
    return writer.extension(stringNode(name));
  },
};

function alternatives(words: readonly string[]): string {
  return words.length === 1 ? words[0]! : `one of ${words.join(' ')}`;
}

/** A closed set of symbols, each standing for one value. */
export function choice<T>(spellings: Iterable<readonly [string, T]>): Codec<T> {
  const values = new Map(spellings);
  const words = new Map([...values].map(([word, value]) => [value, word]));
  const expected = alternatives([...values.keys()]);
  return {
    expected,
    read: (node) =>
      node.kind === 'symbol' && values.has(node.value)
        ? (values.get(node.value) as T)
        : unexpected(node, expected),
    write: (value) => symbolNode(words.get(value)!),
  };
}

/** A list that has no keys. `read` starts at its first element. */
export function tuple<T>(
  expected: string,
  read: (operands: Operands) => T,
  write: (value: T, writer: Writer) => readonly SExp[],
): Codec<T> {
  return {
    expected,
    read(node, reader) {
      if (node.kind !== 'list') unexpected(node, expected);
      refuseKeys(node);
      const operands = new Operands(node, reader, 0);
      const value = read(operands);
      operands.end();
      return value;
    },
    write: (value, writer) => listNode(write(value, writer)),
  };
}

export function pairOf<A, B>(expected: string, first: Codec<A>, second: Codec<B>): Codec<readonly [A, B]> {
  return tuple<readonly [A, B]>(
    expected,
    (operands) => [operands.take(first), operands.take(second)],
    ([a, b], writer) => [first.write(a, writer), second.write(b, writer)],
  );
}

export function listOf<T>(item: Codec<T>, expected: string): Codec<T[]> {
  return tuple(
    expected,
    (operands) => operands.takeRest(item),
    (values, writer) => values.map((value) => item.write(value, writer)),
  );
}

/** For a list whose keys the model would have nowhere to keep. */
export function refuseKeys(list: SList): void {
  if (list.entries.length > 0) reject(list, `this list takes no keys, but has ${list.entries[0]!.key}`);
}

/** What was expected of a value that the VM would never write there, perhaps with the reason. */
type Shortfall = string | { readonly expected: string; readonly because: string } | undefined;

/**
 * Narrows a codec to what the VM writes. Anything else is malformed in a graph without a version, and makes
 * the writer give the graph one; so both sides hold to one definition of the VM's dialect.
 */
export function demanding<T>(codec: Codec<T>, check: (value: T) => Shortfall): Codec<T> {
  return {
    expected: codec.expected,
    read(node, reader) {
      const value = codec.read(node, reader);
      if (reader.isVersioned) return value;
      reader.demand(() => {
        const shortfall = check(value);
        if (shortfall === undefined) return;
        throw new Malformed(node, typeof shortfall === 'string' ? { expected: shortfall } : shortfall);
      });
      return value;
    },
    write(value, writer) {
      if (!writer.isVersioned && check(value) !== undefined) writer.usesExtension = true;
      return codec.write(value, writer);
    },
  };
}

/** A name of which the VM writes only these. */
export function vmSymbol(words: readonly string[]): Codec<string> {
  return demanding(NAME, (word) => (words.includes(word) ? undefined : alternatives(words)));
}

export const CLASS_ID = demanding(INTEGER, (cid) => (cid > 0 ? undefined : 'a class id, which is above 0'));

/** A cursor over a list's elements. */
export class Operands {
  constructor(
    readonly list: SList,
    readonly reader: Reader,
    /** Past the tag, unless the list has none. */
    private index = 1,
  ) {}

  peek(): SExp | undefined {
    return this.list.elements[this.index];
  }

  skip(): void {
    this.index++;
  }

  take<T>(codec: Pick<Codec<T>, 'expected' | 'read'>): T {
    const node = this.list.elements[this.index++];
    if (node === undefined) reject(this.list, `an operand is missing: expected ${codec.expected}`);
    return codec.read(node, this.reader);
  }

  takeIfAny<T>(codec: Codec<T>): T | undefined {
    return this.peek() === undefined ? undefined : this.take(codec);
  }

  takeRest<T>(codec: Codec<T>): T[] {
    const values: T[] = [];
    while (this.peek() !== undefined) values.push(this.take(codec));
    return values;
  }

  end(): void {
    const surplus = this.peek();
    if (surplus !== undefined) unexpected(surplus, 'nothing more');
  }
}
