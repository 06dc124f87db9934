import { getOrAdd } from '../../common/maps.js';
import {
  ATTRIBUTES,
  type AttributeKind,
  type AttributeName,
  type Attributes,
  type AttributeTypes,
  type AttributeValue,
  attributeSpec,
  type LocalVariable,
  type Move,
  type Slot,
  setAttribute,
} from '../../il/attributes.js';
import type { Instruction } from '../../il/instruction.js';
import type { Opcode, RowSpec } from '../../il/opcodes/row.js';
import { type Entry, listNode, stringNode, symbolNode } from '../../sexp/tree.js';
import { parseConstraint, printConstraint } from '../vm-text/range.js';
import {
  type Codec,
  choice,
  demanding,
  FLAG,
  INT64,
  INTEGER,
  listOf,
  NAME,
  STRING,
  tuple,
  vmSymbol,
} from './codec.js';
import { unexpected } from './context.js';
import {
  A_CLASS,
  A_FIELD,
  A_FUNCTION,
  A_FUNCTION_OR_NULL,
  A_STRING,
  A_TYPE,
  COMPILE_TYPE,
  DART_VALUE,
} from './dart-values.js';
import { CALL_TARGET, CID_RANGE, CID_RESULT, IC_DATA } from './feedback.js';
import { extensionKey, form, type Key, KeyTable, key } from './keys.js';

const SLOT_KINDS = ['DartField', 'CapturedVariable', 'TypeArguments', 'TypeArgumentsIndex', 'ArrayElement'];
const OLDER_SLOT_KIND = /^k(?:DartField|CapturedVariable|TypeArguments|NativeSlot)$/;

const SLOT_KIND = demanding(
  {
    ...NAME,
    read(node, reader) {
      const kind = NAME.read(node, reader);
      return !reader.isVersioned && OLDER_SLOT_KIND.test(kind) ? kind.slice(1) : kind;
    },
  },
  (kind) =>
    SLOT_KINDS.includes(kind) || kind === 'NativeSlot' || /^[A-Z][A-Za-z\d]*_\w+$/.test(kind)
      ? undefined
      : `one of ${SLOT_KINDS.join(' ')}, or a native slot such as Array_length`,
);

/** An older dialect gives the name as a string. */
const SLOT_NAME: Codec<string> = {
  ...NAME,
  read: (node, reader) => (node.kind === 'string' ? node.value : NAME.read(node, reader)),
};

const SLOT_FORM = form<Slot>({
  tag: 'Slot',
  keys: {
    slotKind: key('kind', SLOT_KIND),
    field: key('field', A_FIELD),
    name: extensionKey('name', SLOT_NAME),
  },
  read(operands) {
    const { list, reader } = operands;
    const first = operands.peek();
    if (reader.isVersioned && first?.kind !== 'integer') return { name: operands.takeIfAny(NAME) };
    if (
      !list.entries.some(
        ({ key, value }) => key === 'kind' && value.kind === 'symbol' && value.value[0] !== 'k',
      )
    ) {
      reader.leavesLate2020 = true;
    }
    return { byteOffset: operands.take(INTEGER) };
  },
  write: ({ byteOffset }, writer) =>
    byteOffset === undefined ? writer.extension([]) : [INTEGER.write(byteOffset, writer)],
});

/** `(Slot 16 { kind Array_length, })`, or with no offset `(Slot Array.length)`. */
const SLOT: Codec<Slot> = {
  ...SLOT_FORM,
  write(slot, writer) {
    if (slot.byteOffset !== undefined || slot.name === undefined) return SLOT_FORM.write(slot, writer);
    const bare = SLOT_FORM.write({ ...slot, name: undefined }, writer);
    return bare.kind === 'list'
      ? listNode([...bare.elements, NAME.write(slot.name, writer)], bare.entries)
      : bare;
  },
};

const LOCAL = form<LocalVariable>({
  tag: 'LocalVariable',
  keys: { index: key('index', INTEGER) },
  read: (operands) => ({ name: operands.takeIfAny(NAME) }),
  write: ({ name }, writer) => (name === undefined ? [] : [NAME.write(name, writer)]),
});

const ARROW = choice([['<-', true]]);

const MOVE = tuple<Move>(
  'a move such as (rax <- rdx)',
  (operands) => {
    const to = operands.take(NAME);
    operands.take(ARROW);
    return { to, from: operands.take(NAME) };
  },
  ({ to, from }, writer) => [NAME.write(to, writer), ARROW.write(true, writer), NAME.write(from, writer)],
);

export const MOVES: Codec<readonly Move[]> = listOf(MOVE, 'a list of moves');

/** A string, spelled as in the text dump: `"[0, v5-1]"`. */
const CONSTRAINT: Codec<AttributeTypes['range']> = {
  expected: STRING.expected,
  read: (node, reader) => parseConstraint(STRING.read(node, reader), reader.builder),
  write: (constraint) => stringNode(printConstraint(constraint)),
};

const CODECS: { readonly [Kind in AttributeKind]: Codec<AttributeTypes[Kind]> } = {
  flag: FLAG,
  integer: INTEGER,
  int64: INT64,
  symbol: NAME,
  string: STRING,
  strings: listOf(STRING, 'a list of strings'),
  integers: listOf(INTEGER, 'a list of integers'),
  dartValue: DART_VALUE,
  compileType: COMPILE_TYPE,
  range: CONSTRAINT,
  slot: SLOT,
  local: LOCAL,
  icData: IC_DATA,
  targets: listOf(CALL_TARGET, 'a list of targets'),
  cids: listOf(CID_RANGE, 'a list of classes'),
  cidResults: listOf(CID_RESULT, 'a list of class ids with their answers'),
  moves: MOVES,
};

/** The VM writes the symbol `null` for a call that has no name. */
const CALL_NAME: Codec<string> = {
  ...STRING,
  read: (node, reader) => (node.kind === 'symbol' && node.value === 'null' ? '' : STRING.read(node, reader)),
  write: (name, writer) => (name === '' && !writer.isVersioned ? symbolNode('null') : stringNode(name)),
};

const LENGTH = demanding(INTEGER, (length) => (length >= 0 ? undefined : 'a length, which is not negative'));

/** The attributes of which the VM writes less than their kind allows. */
const NARROWED: { readonly [Name in AttributeName]?: Codec<Exclude<Attributes[Name], undefined>> } = {
  class: A_CLASS,
  function: A_FUNCTION,
  interface_target: A_FUNCTION_OR_NULL,
  tearoff_interface_target: A_FUNCTION_OR_NULL,
  closure_function: A_FUNCTION_OR_NULL,
  name: A_STRING,
  type: A_TYPE,
  function_name: CALL_NAME,
  args_len: LENGTH,
  type_args_len: LENGTH,
};

/** The attributes that the VM writes as keys. The others are extensions. */
export const VM_KEYS: ReadonlySet<AttributeName> = new Set<AttributeName>([
  ...(['type_args_len', 'args_len', 'arg_names', 'function', 'function_name', 'ic_data', 'targets'] as const),
  ...(['interface_target', 'tearoff_interface_target', 'token_kind', 'result_type', 'entry_kind'] as const),
  ...(['checked_arg_count', 'call_count', 'rebind_rule', 'name', 'link_lazily', 'type', 'kind'] as const),
  ...(['size', 'closure_function', 'identity', 'calls_initializer', 'is_init', 'emit_barrier'] as const),
  ...(['aligned', 'scale', 'cid', 'offset', 'mask', 'needs_check', 'stack_depth', 'loop_depth'] as const),
  ...(['stub_kind', 'param_offset', 'llvm_index'] as const),
]);

/** An operand that is an attribute, or `%` for an input that stands before one. */
export type Positional =
  '%' | { readonly name: AttributeName; readonly codec: Codec<AttributeValue>; readonly isWord: boolean };

/** Where an opcode's attributes stand in its list. */
interface AttributeLayout {
  readonly positionals: readonly Positional[];
  readonly keys: KeyTable<Attributes>;
}

function codecOf(name: AttributeName, row: RowSpec): Codec<AttributeValue> {
  const { kind, vmSymbols } = attributeSpec(name);
  const words = name === 'kind' ? row.kinds : vmSymbols;
  return words === undefined ? (NARROWED[name] ?? CODECS[kind]) : vmSymbol(words);
}

function keyTable(names: readonly AttributeName[], row: RowSpec): KeyTable<Attributes> {
  const keys = names.map((name): [string, Key<AttributeValue>] => [
    name,
    key(name, codecOf(name, row), { default: attributeSpec(name).default, isExtension: !VM_KEYS.has(name) }),
  ]);
  return new KeyTable<Attributes>(Object.fromEntries(keys));
}

const ANY_ATTRIBUTE = keyTable(Object.keys(ATTRIBUTES) as AttributeName[], {});

/** `( { size 8, })`: attributes that the opcode does not take, which only a broken graph has. */
export const STRAY_ATTRIBUTES: Codec<Attributes> = {
  expected: 'a list that holds only a map of attributes',
  read(node, reader) {
    const attributes: Attributes = {};
    const isBare = node.kind === 'list' && node.elements.length === 0;
    if (!isBare || ANY_ATTRIBUTE.read(node.entries, attributes, reader).length > 0)
      unexpected(node, this.expected);
    return attributes;
  },
  write(attributes, writer) {
    const entries: Entry[] = [];
    ANY_ATTRIBUTE.write(attributes, entries, writer);
    return listNode([], entries);
  },
};

export function strayAttributesOf({ opcode, attributes }: Instruction): Attributes | undefined {
  let strays: Attributes | undefined;
  let name: AttributeName;
  for (name in attributes) {
    if (attributes[name] !== undefined && !opcode.attributes.includes(name))
      setAttribute((strays ??= {}), name, attributes[name]);
  }
  return strays;
}

// By row, since each unknown opcode is a new object and all share one row.
const layouts = new Map<RowSpec, AttributeLayout>();

export function layoutOf({ spec, attributes }: Opcode): AttributeLayout {
  return getOrAdd(layouts, spec, () => ({
    positionals: (spec.sexp ?? []).map((name) =>
      name === '%'
        ? name
        : { name, codec: codecOf(name, spec), isWord: attributeSpec(name).kind === 'symbol' },
    ),
    keys: keyTable(
      attributes.filter((name) => !spec.sexp?.includes(name)),
      spec,
    ),
  }));
}
