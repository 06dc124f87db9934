import type { CompileType } from '../../il/compile-type.js';
import { Environment, framesOf, Use } from '../../il/instruction.js';
import {
  booleanNode,
  type Entry,
  entryOf,
  listNode,
  type SExp,
  type SList,
  symbolNode,
  tagOf,
} from '../../sexp/tree.js';
import { type Codec, demanding, FLAG, INTEGER, listOf, NAME, Operands, refuseKeys } from './codec.js';
import { type Reader, reject, unexpected, type Writer } from './context.js';
import { COMPILE_TYPE } from './dart-values.js';
import { extensionKey, KeyTable, keepUnknown, key, writeUnknown } from './keys.js';
import { isValueName, pairName, VALUE, valueNamed } from './names.js';

const VALUE_TAG = symbolNode('value');
const AT_TAG = symbolNode('at');
const FRAME_ARGUMENT = /^arg\[(\d{1,15})\]$/;

/** Whether a list that starts with this word is a use. */
export function isUseTag(tag: string): boolean {
  return tag === 'value' || tag === 'at' || isValueName(tag);
}

export function looksLikeUse(node: SExp): boolean {
  if (node.kind === 'symbol') return isValueName(node.value);
  const tag = tagOf(node);
  return tag !== undefined && isUseTag(tag);
}

interface UseKeys {
  type?: CompileType;
  inheritsType?: boolean;
}

const USE_KEYS = new KeyTable<UseKeys>({
  type: key('type', COMPILE_TYPE),
  inheritsType: key('inherit_type', FLAG),
});

function readUse(node: SExp, reader: Reader): Use {
  const tag = tagOf(node);
  if (node.kind !== 'list' || (tag !== 'value' && tag !== 'at'))
    return new Use(VALUE.read(node, reader), node.offset);
  const operands = new Operands(node, reader);
  let use: Use;
  if (tag === 'at') {
    refuseKeys(node);
    use = operands.take(USE);
    use.location = operands.take(NAME);
  } else {
    const offset = operands.peek()?.offset;
    use = new Use(operands.take(VALUE), offset);
    const keys: UseKeys = {};
    use.unknownKeys = keepUnknown(USE_KEYS.read(node.entries, keys, reader));
    if (keys.inheritsType && keys.type !== undefined)
      reject(node, 'this use both inherits a type and has its own');
    use.type = keys.type ?? (keys.inheritsType === false ? undefined : 'inherited');
  }
  operands.end();
  return use;
}

function writeUse(use: Use, writer: Writer): SExp {
  let node = VALUE.write(use.value, writer);
  if (use.type !== undefined || use.unknownKeys !== undefined) {
    const entries: Entry[] = [];
    if (use.type === undefined) entries.push(entryOf('inherit_type', booleanNode(false)));
    else if (use.type !== 'inherited') entries.push(entryOf('type', COMPILE_TYPE.write(use.type, writer)));
    writeUnknown(use.unknownKeys, entries);
    node = writer.list([VALUE_TAG, node], entries);
  }
  return use.location === undefined
    ? node
    : writer.extension(listNode([AT_TAG, node, NAME.write(use.location, writer)]));
}

/** `v1`, `(value v1 { type … })`, or with its location `(at v1 rax)`. */
export const USE = demanding<Use>(
  { expected: VALUE.expected, read: readUse, write: writeUse },
  ({ type, value }) => {
    if (value.kind === 'argument')
      return { expected: VALUE.expected, because: 'only an environment may name a pushed argument' };
    if (type !== 'inherited' || value.definition === undefined || value.definition.type !== undefined)
      return undefined;
    return {
      expected: `${value.name} alone or with a type`,
      because: 'its definition has no type to inherit',
    };
  },
);

function readFrameEntry(node: SExp, reader: Reader): Use {
  const index =
    node.kind === 'symbol' && !reader.isVersioned ? FRAME_ARGUMENT.exec(node.value)?.[1] : undefined;
  if (index === undefined) return USE.read(node, reader);
  const use = new Use(reader.builder.value(Number(index), 'argument'), node.offset);
  reader.frameArguments.add(use);
  return use;
}

/** Older dialects put the outer frame last among the entries, where it can look like a pair. */
function isOuterFrame(node: SExp, reader: Reader): boolean {
  if (node.kind !== 'list' || reader.isVersioned || tagOf(node) === 'value' || tagOf(node) === 'at')
    return false;
  const pair = pairName(node);
  if (pair === undefined || node.entries.length > 0) return true;
  return reader.hasNoBlockTypes && valueNamed(pair, reader)?.isPair !== true;
}

// Deeper chains are written side by side, so as to stay within the nesting limit.
const MAX_NESTED_FRAMES = 100;

export const ENVIRONMENT: Codec<Environment> = {
  expected: 'an environment, which is a list of values',
  read(node, reader) {
    if (node.kind !== 'list') unexpected(node, ENVIRONMENT.expected);
    const last = node.elements.at(-1);
    const hasOuterLast = last !== undefined && isOuterFrame(last, reader);
    const elements = hasOuterLast ? node.elements.slice(0, -1) : node.elements;
    const frame = new Environment(elements.map((element) => readFrameEntry(element, reader)));
    if (hasOuterLast) {
      reader.leavesLate2020 = true;
      frame.outer = ENVIRONMENT.read(last, reader);
    }
    if (node.entries.length > 0) readFrameKeys(node, frame, reader);
    return frame;
  },
  write(innermost, writer) {
    const outers = framesOf(innermost.outer);
    if (outers.length > MAX_NESTED_FRAMES) {
      const chain = listNode(outers.map((frame) => writeFrame(frame, undefined, writer)));
      return writeFrame(innermost, writer.extension(entryOf('outer_frames', chain)), writer);
    }
    let outer: Entry | undefined;
    for (const frame of outers.reverse()) outer = entryOf('outer', writeFrame(frame, outer, writer));
    return writeFrame(innermost, outer, writer);
  },
};

const FRAME_KEYS = new KeyTable<Environment>({
  deoptId: key('deopt_id', INTEGER, { vmNone: -1 }),
  fixedParameterCount: key('fixed_param_count', INTEGER, { vmNone: 0 }),
});

interface OuterKeys {
  outer?: Environment;
  chain?: Environment[];
}

const OUTER_KEYS = new KeyTable<OuterKeys>({
  outer: key('outer', ENVIRONMENT),
  chain: extensionKey('outer_frames', listOf(ENVIRONMENT, 'a list of environments')),
});

function readFrameKeys(node: SList, frame: Environment, reader: Reader): void {
  const keys: OuterKeys = {};
  const others = OUTER_KEYS.read(FRAME_KEYS.read(node.entries, frame, reader), keys, reader);
  frame.unknownKeys = keepUnknown(others);
  let inner = frame;
  for (const outer of [keys.outer ?? [], keys.chain ?? []].flat()) {
    if (inner.outer !== undefined) reject(node, 'a frame of this environment has two outer frames');
    inner.outer = outer;
    inner = outer;
  }
}

function writeFrame(frame: Environment, outer: Entry | undefined, writer: Writer): SExp {
  const elements = frame.entries.map((use) => USE.write(use, writer));
  const entries: Entry[] = [];
  FRAME_KEYS.write(frame, entries, writer);
  if (outer !== undefined) entries.push(outer);
  writeUnknown(frame.unknownKeys, entries);
  return writer.list(elements, entries);
}
