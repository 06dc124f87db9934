import {
  type CompileType,
  parsePrintedType,
  printedTypeText,
  type StructuredType,
} from '../../il/compile-type.js';
import type { DartValue, PoolReference } from '../../il/dart-value.js';
import {
  booleanNode,
  doubleNode,
  integerNode,
  stringNode,
  symbolNode,
  tagOf,
  valueAt,
} from '../../sexp/tree.js';
import { CLASS_ID, type Codec, demanding, FLAG, NAME, STRING } from './codec.js';
import { unexpected } from './context.js';
import { extensionKey, form, key } from './keys.js';
import { valueNamed } from './names.js';
import {
  closureForm,
  codeForm,
  contextForm,
  fieldForm,
  functionForm,
  instanceForm,
  listForm,
  PRINTED,
} from './object-forms.js';
import {
  CLASS,
  type NestedCodecs,
  TYPE_PARAMETER,
  typeArgumentsForm,
  typeForm,
  typeRefForm,
} from './type-forms.js';

/** Any Dart value, inline or by its name in the pool. */
export const DART_VALUE: Codec<DartValue> = {
  expected: 'a Dart value',
  read(node, reader) {
    switch (node.kind) {
      case 'boolean':
        return { kind: 'bool', value: node.value };
      case 'integer':
        return { kind: 'int', value: BigInt(node.value) };
      case 'double':
        return { kind: 'double', value: node.value };
      case 'string':
        return { kind: 'string', value: node.value };
      case 'symbol':
        if (node.value === 'null' || node.value === 'sentinel') return { kind: node.value };
        return REFERENCE.read(node, reader);
      case 'list':
        return (FORMS_BY_TAG.get(tagOf(node)) ?? unexpected(node, DART_VALUE.expected)).read(node, reader);
    }
  },
  write(value, writer) {
    switch (value.kind) {
      case 'bool':
        return booleanNode(value.value);
      case 'int':
        return integerNode(value.value);
      case 'double':
        return doubleNode(value.value);
      case 'string':
        return stringNode(value.value);
      case 'null':
      case 'sentinel':
        return symbolNode(value.kind);
      case 'reference':
        return REFERENCE.write(value, writer);
      default:
        return (FORMS[value.kind][1] as Codec<DartValue>).write(value, writer);
    }
  },
};

const REFERENCE: Codec<PoolReference> = {
  expected: DART_VALUE.expected,
  read(node, reader) {
    const value = node.kind === 'symbol' ? valueNamed(node.value, reader) : undefined;
    return { kind: 'reference', value: value ?? unexpected(node, DART_VALUE.expected), offset: node.offset };
  },
  write({ value }, writer) {
    if (value.omission !== undefined) writer.omitted.add(value);
    return symbolNode(value.name);
  },
};

/** A Dart value that, in the VM's dialect, is of one of these kinds. What is undefined is the verifier's. */
function valueOfKind(expected: string, ...kinds: DartValue['kind'][]): Codec<DartValue> {
  return demanding({ ...DART_VALUE, expected }, (value) => {
    const named = value.kind === 'reference' ? value.value.definition?.attributes.value : value;
    return named === undefined || named.kind === 'reference' || kinds.includes(named.kind)
      ? undefined
      : expected;
  });
}

export const A_CLASS = valueOfKind('a Class', 'class');
export const A_FIELD = valueOfKind('a Field', 'field');
export const A_FUNCTION = valueOfKind('a Function', 'function');
export const A_FUNCTION_OR_NULL = valueOfKind('a Function or null', 'function', 'null');
export const A_STRING = valueOfKind('a string', 'string');
export const A_TYPE = valueOfKind('a Type, TypeRef or TypeParameter', 'type', 'typeRef', 'typeParameter');

/** Beside a class id, an older dialect may give the class's canonical name, which is a symbol. */
const TYPE_NAME: Codec<string> = {
  ...STRING,
  read: (node, reader) => (node.kind === 'symbol' && !reader.isVersioned ? NAME : STRING).read(node, reader),
};

const STRUCTURED_TYPE = form<StructuredType>({
  tag: 'CompileType',
  keys: {
    cid: key('cid', CLASS_ID, { vmNone: 0 }),
    nullable: key('nullable', FLAG, { default: true }),
    type: key('type', A_TYPE),
    canBeSentinel: extensionKey('can_be_sentinel', FLAG, { default: false }),
    className: extensionKey('class_name', STRING),
    typeName: extensionKey('type_name', TYPE_NAME, { olderName: 'name' }),
  },
  read(operands) {
    const type = { kind: 'structured', nullable: true, canBeSentinel: false } as const;
    if (operands.peek() === undefined) return type;
    operands.reader.leavesLate2020 = true;
    return { ...type, cid: operands.take(CLASS_ID) };
  },
  write: () => [],
});

export const COMPILE_TYPE: Codec<CompileType> = {
  expected: STRUCTURED_TYPE.expected,
  read(node, reader) {
    if (node.kind === 'string' && reader.isVersioned) return parsePrintedType(node.value);
    const type = STRUCTURED_TYPE.read(node, reader);
    if (type.cid === undefined || node.kind !== 'list' || valueAt(node, 'name') === undefined) return type;
    // Beside a class id, an older dialect's `name` is the class's.
    const { typeName, ...rest } = type;
    return { ...rest, className: typeName };
  },
  write: (type, writer) =>
    type.kind === 'printed'
      ? writer.extension(stringNode(printedTypeText(type)))
      : STRUCTURED_TYPE.write(type, writer),
};

const NESTED: NestedCodecs = {
  any: DART_VALUE,
  class: A_CLASS,
  function: A_FUNCTION,
  type: A_TYPE,
  typeArguments: valueOfKind('TypeArguments', 'typeArguments', 'null'),
  context: valueOfKind('a Context', 'context', 'null'),
  compileType: COMPILE_TYPE,
};

const FORMS = {
  printed: ['Printed', PRINTED],
  class: ['Class', CLASS],
  type: ['Type', typeForm(NESTED)],
  typeRef: ['TypeRef', typeRefForm(NESTED)],
  typeParameter: ['TypeParameter', TYPE_PARAMETER],
  typeArguments: ['TypeArguments', typeArgumentsForm(NESTED)],
  field: ['Field', fieldForm(NESTED)],
  function: ['Function', functionForm(NESTED)],
  closure: ['Closure', closureForm(NESTED)],
  context: ['Context', contextForm(NESTED)],
  list: ['ImmutableList', listForm(NESTED, 'ImmutableList', false)],
  code: ['Code', codeForm(NESTED)],
  instance: ['Instance', instanceForm(NESTED)],
} as const;

const FORMS_BY_TAG = new Map<string | undefined, Codec<DartValue>>([
  ...Object.values(FORMS),
  ['Array', listForm(NESTED, 'Array', true)],
]);

export function isDartValueTag(tag: string | undefined): boolean {
  return FORMS_BY_TAG.has(tag);
}
