import type { Block, BlockKind } from '../../il/block.js';
import { type NameKind, parseCanonicalName } from '../../il/canonical-name.js';
import { kindOfPrefix, type Value } from '../../il/value.js';
import { listNode, type SExp, symbolNode } from '../../sexp/tree.js';
import { CLASS_ID, type Codec, choice, demanding, NAME, refuseKeys } from './codec.js';
import { type Reader, reject, unexpected } from './context.js';

/** Fifteen digits always fit a double exactly. */
const NUMBERED_NAME = /^[vtaB](?:0|[1-9]\d{0,14})$/;

/** The number that follows a word's first letter, as in `v12`, or -1. */
function idIn(word: string): number {
  return NUMBERED_NAME.test(word) ? Number(word.slice(1)) : -1;
}

export function isValueName(word: string): boolean {
  return word === '_' || (word[0] !== 'B' && NUMBERED_NAME.test(word));
}

/** The id of the block that a node names, or -1. */
function blockIdIn(node: SExp): number {
  return node.kind === 'symbol' && node.value[0] === 'B' ? idIn(node.value) : -1;
}

export function isBlockName(node: SExp): boolean {
  return blockIdIn(node) >= 0;
}

/** The value that a word names, whether or not it is a pair. */
export function valueNamed(word: string, { builder }: Reader): Value | undefined {
  if (word === '_') return builder.value(0, 'unnamed');
  const kind = kindOfPrefix(word[0]);
  const id = idIn(word);
  return kind === undefined || id < 0 ? undefined : builder.value(id, kind);
}

/** The first half's name, if the node is a pair such as `(v7 v8)`. */
export function pairName(node: SExp): string | undefined {
  if (node.kind !== 'list' || node.elements.length !== 2) return undefined;
  const [first, second] = node.elements;
  if (
    first?.kind !== 'symbol' ||
    second?.kind !== 'symbol' ||
    first.value === '_' ||
    !isValueName(first.value)
  )
    return undefined;
  return second.value === secondHalf(first.value) ? first.value : undefined;
}

function secondHalf(name: string): string {
  return name[0]! + (Number(name.slice(1)) + 1);
}

/** `v7`, `t0`, `a1`, `_`, or a pair. */
export const VALUE: Codec<Value> = {
  expected: 'a value such as v1, or a pair such as (v1 v2)',
  read(node, reader) {
    const word = node.kind === 'symbol' ? node.value : pairName(node);
    if (word === undefined) unexpected(node, VALUE.expected);
    const isPair = node.kind === 'list';
    if (isPair) refuseKeys(node);
    const value = valueNamed(word, reader) ?? unexpected(node, VALUE.expected);
    if (value.kind === 'unnamed' && !reader.isVersioned) unexpected(node, VALUE.expected);
    if (!reader.metValues.has(value)) {
      reader.metValues.add(value);
      value.isPair = isPair;
    }
    if (value.isPair !== isPair) reject(node, `${word} is written both alone and as a pair`);
    return value;
  },
  write(value, writer) {
    const { name } = value;
    if (value.omission !== undefined) writer.omitted.add(value);
    if (value.kind === 'argument' || value.kind === 'unnamed') writer.usesExtension = true;
    return value.isPair ? listNode([symbolNode(name), symbolNode(secondHalf(name))]) : symbolNode(name);
  },
};

export const BLOCK_ID: Codec<number> = {
  expected: 'a block such as B1',
  read(node) {
    const id = blockIdIn(node);
    return id < 0 ? unexpected(node, BLOCK_ID.expected) : id;
  },
  write: (id) => symbolNode(`B${id}`),
};

export const BLOCK: Codec<Block> = {
  expected: BLOCK_ID.expected,
  read: (node, reader) => reader.builder.block(BLOCK_ID.read(node, reader)),
  write: (block) => symbolNode(block.name),
};

const BLOCK_TYPES: Readonly<Record<BlockKind, string>> = {
  normal: 'Normal',
  unchecked: 'Unchecked',
  osr: 'OSR',
  catch: 'Catch',
  indirect: 'Indirect',
  join: 'Join',
  target: 'Target',
  native: 'Native',
  try: 'Try',
  graph: 'Graph',
  unknown: 'Unknown',
};

function blockKinds(kinds: readonly BlockKind[]): Codec<BlockKind> {
  return choice(kinds.map((kind) => [BLOCK_TYPES[kind], kind] as const));
}

/** The kinds of block that are listed under `Entries`. */
export const ENTRY_KINDS: readonly BlockKind[] = [
  'normal',
  'unchecked',
  'osr',
  'catch',
  'indirect',
  'native',
];
const EXTENSION_KINDS: readonly BlockKind[] = ['native', 'try', 'graph', 'unknown'];

export const ENTRY_KIND = blockKinds(ENTRY_KINDS);
export const BLOCK_KIND = demanding(blockKinds(Object.keys(BLOCK_TYPES) as BlockKind[]), (kind) =>
  EXTENSION_KINDS.includes(kind) ? 'one of Normal Unchecked OSR Catch Indirect Join Target' : undefined,
);

/** A name that, in the VM's dialect, has its library and class. */
function canonicalName(kind: NameKind): Codec<string> {
  const expected = `the canonical name of a ${kind}`;
  return demanding({ ...NAME, expected }, (name) => {
    const parsed = parseCanonicalName(name, kind);
    return 'problem' in parsed ? { expected, because: parsed.problem } : undefined;
  });
}

export const CLASS_NAME = canonicalName('class');
export const FIELD_NAME = canonicalName('field');
export const FUNCTION_NAME = canonicalName('function');

export function classIdOr(name: Codec<string>): Codec<number | string> {
  return {
    expected: 'a class id or name',
    read: (node, reader) => (node.kind === 'integer' ? CLASS_ID : name).read(node, reader),
    write: (value, writer) =>
      typeof value === 'number' ? CLASS_ID.write(value, writer) : name.write(value, writer),
  };
}
