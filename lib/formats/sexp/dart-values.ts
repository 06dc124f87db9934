import {
  type CompileType,
  parsePrintedType,
  printedTypeText,
  type StructuredType,
} from '../../il/compile-type.js';
import {
  type ClassValue,
  type ClosureValue,
  type CodeValue,
  type ContextValue,
  type DartValue,
  type FieldValue,
  type FunctionValue,
  type InstanceValue,
  type ListValue,
  type PoolReference,
  type PrintedValue,
  partsOf,
  type TypeArgumentsValue,
  type TypeParameterValue,
  type TypeRefValue,
  type TypeValue,
} from '../../il/dart-value.js';
import {
  booleanNode,
  doubleNode,
  type Entry,
  entryOf,
  integerNode,
  listNode,
  type SExp,
  stringNode,
  symbolNode,
  tagOf,
  valueAt,
} from '../../sexp/tree.js';
import { DOUBLE_WORDS, isSymbolText } from '../../sexp/words.js';
import {
  CLASS_ID,
  type Codec,
  demanding,
  FLAG,
  INT64,
  INTEGER,
  NAME,
  pairOf,
  STRING,
  tuple,
  vmSymbol,
} from './codec.js';
import { reject, unexpected } from './context.js';
import { extensionKey, form, key } from './keys.js';
import { canonicalName, isValueName, valueNamed } from './names.js';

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
const TYPE_ARGUMENTS_OR_NULL = valueOfKind('TypeArguments', 'typeArguments', 'null');
const A_CONTEXT = valueOfKind('a Context', 'context', 'null');

const STRUCTURED_TYPE = form<StructuredType>({
  tag: 'CompileType',
  keys: {
    cid: key('cid', CLASS_ID, { vmNone: 0 }),
    nullable: key('nullable', FLAG, { default: true }),
    type: key('type', A_TYPE),
    canBeSentinel: extensionKey('can_be_sentinel', FLAG, { default: false }),
    className: extensionKey('class_name', STRING),
    typeName: extensionKey('type_name', STRING, { olderName: 'name' }),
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

const CLASS_NAME = canonicalName('class');
const FIELD_NAME = canonicalName('field');
export const FUNCTION_NAME = canonicalName('function');

export function classIdOr(name: Codec<string>): Codec<number | string> {
  return {
    expected: 'a class id or name',
    read: (node, reader) => (node.kind === 'integer' ? CLASS_ID : name).read(node, reader),
    write: (value, writer) =>
      typeof value === 'number' ? CLASS_ID.write(value, writer) : name.write(value, writer),
  };
}

const CLASS_ID_OR_NAME = classIdOr(CLASS_NAME);

const CLASS_FORM = form<ClassValue>({
  tag: 'Class',
  keys: { name: key('name', CLASS_NAME) },
  read(operands) {
    if (operands.peek() === undefined && operands.reader.isVersioned) return { kind: 'class' };
    const id = operands.take(CLASS_ID_OR_NAME);
    if (typeof id === 'number') return { kind: 'class', cid: id };
    if (valueAt(operands.list, 'name') !== undefined) reject(operands.list, 'this class has two names');
    return { kind: 'class', name: id };
  },
  write: ({ cid }, writer) => (cid === undefined ? [] : [CLASS_ID.write(cid, writer)]),
});

/** `(Class 53 { name … })`, or with no id `(Class name)`. */
const CLASS: Codec<ClassValue> = {
  ...CLASS_FORM,
  write(value, writer) {
    if (value.cid !== undefined) return CLASS_FORM.write(value, writer);
    const bare = CLASS_FORM.write({ ...value, name: undefined }, writer);
    if (value.name === undefined || bare.kind !== 'list') return writer.extension(bare);
    return listNode([...bare.elements, CLASS_NAME.write(value.name, writer)], bare.entries);
  },
};

const HASH = key('hash', INT64);
const TYPE_ARGS = key('type_args', TYPE_ARGUMENTS_OR_NULL);

function reopensHash(value: DartValue, hash: bigint): boolean {
  // A TypeRef with a body spells its type out afresh.
  if (value.kind === 'typeRef') return false;
  return partsOf(value).some(
    (part) => (part.kind === 'type' && part.hash === hash) || reopensHash(part, hash),
  );
}

const TYPE = demanding(
  form<TypeValue>({
    tag: 'Type',
    keys: {
      tokenPosition: key('token_pos', INTEGER, { vmNone: -1 }),
      hash: HASH,
      name: key('name', STRING),
      signature: key('signature', A_FUNCTION),
      typeArguments: TYPE_ARGS,
    },
    read(operands) {
      const first = operands.peek();
      if (first === undefined) return { kind: 'type' };
      if (first.kind !== 'string' || operands.reader.isVersioned)
        return { kind: 'type', class: operands.take(A_CLASS) };
      operands.reader.leavesLate2020 = true;
      return { kind: 'type', name: operands.take(STRING) };
    },
    write: (type, writer) => (type.class === undefined ? [] : [A_CLASS.write(type.class, writer)]),
  }),
  (type) => {
    if (type.class === undefined && type.name === undefined) return 'a Type with a class or a name';
    if (type.hash === undefined || !reopensHash(type, type.hash)) return undefined;
    return { expected: 'a Type', because: `its hash ${type.hash} is opened again inside it` };
  },
);

const TYPE_REF = form<TypeRefValue>({
  tag: 'TypeRef',
  keys: { hash: HASH, displayName: key('type', STRING) },
  read: (operands) => ({ kind: 'typeRef', target: operands.takeIfAny(A_TYPE), offset: operands.list.offset }),
  write: ({ target }, writer) => (target === undefined ? [] : [A_TYPE.write(target, writer)]),
});

const TYPE_PARAMETER = form<TypeParameterValue>({
  tag: 'TypeParameter',
  keys: { ownerFunction: key('function', FUNCTION_NAME), ownerClass: key('class', CLASS_ID_OR_NAME) },
  read: (operands) => ({ kind: 'typeParameter', name: operands.take(NAME) }),
  write: ({ name }, writer) => [NAME.write(name, writer)],
});

const TYPE_ARGUMENTS = form<TypeArgumentsValue>({
  tag: 'TypeArguments',
  keys: { hash: HASH },
  read: (operands) => ({ kind: 'typeArguments', types: operands.takeRest(A_TYPE) }),
  write: ({ types }, writer) => types.map((type) => A_TYPE.write(type, writer)),
});

const FIELD = form<FieldValue>({
  tag: 'Field',
  keys: { guardedType: key('type', COMPILE_TYPE) },
  read: (operands) => ({ kind: 'field', name: operands.take(FIELD_NAME) }),
  write: ({ name }, writer) => [FIELD_NAME.write(name, writer)],
});

const FUNCTION_KINDS = (
  'RegularFunction ClosureFunction ImplicitClosureFunction SignatureFunction GetterFunction SetterFunction ' +
  'Constructor ImplicitGetter ImplicitSetter ImplicitStaticGetter FieldInitializer MethodExtractor ' +
  'NoSuchMethodDispatcher InvokeFieldDispatcher IrregexpFunction DynamicInvocationForwarder FfiTrampoline'
).split(' ');

const FUNCTION = form<FunctionValue>({
  tag: 'Function',
  keys: {
    recognized: key('recognized', NAME),
    nativeName: key('native_name', NAME),
    functionKind: key('kind', vmSymbol(FUNCTION_KINDS), { vmNone: 'RegularFunction' }),
    typeParameters: { ...TYPE_ARGS, olderName: 'type_params' },
  },
  read: (operands) => ({ kind: 'function', name: operands.take(FUNCTION_NAME) }),
  write: ({ name }, writer) => [FUNCTION_NAME.write(name, writer)],
});

const CLOSURE = form<ClosureValue>({
  tag: 'Closure',
  keys: {
    context: key('context', A_CONTEXT),
    functionTypeArguments: key('func_type_args', TYPE_ARGUMENTS_OR_NULL),
    instantiatorTypeArguments: key('inst_type_args', TYPE_ARGUMENTS_OR_NULL),
    delayedTypeArguments: key('delayed_type_args', TYPE_ARGUMENTS_OR_NULL),
  },
  read: (operands) => ({ kind: 'closure', function: operands.take(A_FUNCTION) }),
  write: (closure, writer) => [A_FUNCTION.write(closure.function, writer)],
});

const CONTEXT = form<ContextValue>({
  tag: 'Context',
  keys: { parent: key('parent', A_CONTEXT) },
  read: (operands) => ({ kind: 'context', variables: operands.takeRest(DART_VALUE) }),
  write: ({ variables }, writer) => variables.map((variable) => DART_VALUE.write(variable, writer)),
});

function listForm(tag: string, isOlder: boolean): Codec<ListValue> {
  return form<ListValue>({
    tag,
    keys: { typeArguments: TYPE_ARGS },
    read(operands) {
      operands.reader.leavesLate2020 ||= isOlder;
      return { kind: 'list', elements: operands.takeRest(DART_VALUE) };
    },
    write: ({ elements }, writer) => elements.map((element) => DART_VALUE.write(element, writer)),
  });
}

/** `(Tag "text")`, an extension. */
function textForm(tag: string): Codec<string> {
  return tuple(
    `(${tag} "…")`,
    (operands) => {
      operands.skip();
      return operands.take(STRING);
    },
    (text, writer) => writer.extension([symbolNode(tag), stringNode(text)]),
  );
}

const STUB = textForm('Stub');

function isStubSymbol(word: string): boolean {
  return word !== 'null' && word !== 'sentinel' && !isValueName(word);
}

const CODE_OWNER: Codec<string | DartValue> = {
  expected: "a stub's name, or a class, type or function",
  read(node, reader) {
    if (node.kind === 'symbol' && isStubSymbol(node.value)) return node.value;
    return (tagOf(node) === 'Stub' ? STUB : DART_VALUE).read(node, reader);
  },
  write(owner, writer) {
    if (typeof owner !== 'string') return DART_VALUE.write(owner, writer);
    return isSymbolText(owner) && isStubSymbol(owner) ? symbolNode(owner) : STUB.write(owner, writer);
  },
};

const CODE = form<CodeValue>({
  tag: 'Code',
  keys: { codeKind: key('kind', vmSymbol(['stub', 'allocate', 'type_test', 'function'])) },
  read: (operands) => ({ kind: 'code', owner: operands.take(CODE_OWNER) }),
  write: ({ owner }, writer) => [CODE_OWNER.write(owner, writer)],
});

const QUOTED_FIELD = pairOf('("name" value)', STRING, DART_VALUE);

/** A field whose name cannot be a key is an element: `(Fields ("a b" 1) { c 2, })`. */
const FIELDS: Codec<ReadonlyMap<string, DartValue>> = {
  expected: '(Fields { name value, … })',
  read(node, reader) {
    if (node.kind !== 'list' || tagOf(node) !== 'Fields') unexpected(node, FIELDS.expected);
    const fields = new Map(node.entries.map(({ key, value }) => [key, DART_VALUE.read(value, reader)]));
    for (const pair of node.elements.slice(1)) {
      const [name, field] = QUOTED_FIELD.read(pair, reader);
      if (fields.has(name)) reject(pair, `the field ${JSON.stringify(name)} is repeated`);
      fields.set(name, field);
    }
    return fields;
  },
  write(fields, writer) {
    const elements: SExp[] = [symbolNode('Fields')];
    const entries: Entry[] = [];
    for (const [name, field] of fields) {
      if (isSymbolText(name) || DOUBLE_WORDS.has(name))
        entries.push(entryOf(name, DART_VALUE.write(field, writer)));
      else elements.push(writer.extension(QUOTED_FIELD.write([name, field], writer)));
    }
    // Fields that were read are in the VM's order already, and hashing them again could change it.
    return listNode(elements, entries);
  },
};

const INSTANCE = form<InstanceValue>({
  tag: 'Instance',
  keys: { typeArguments: TYPE_ARGS, size: key('size', INTEGER), class: key('class', A_CLASS) },
  read: (operands) => ({
    kind: 'instance',
    cid: operands.take(CLASS_ID),
    fields: operands.takeIfAny(FIELDS) ?? new Map(),
  }),
  write: ({ cid, fields }, writer) => [
    CLASS_ID.write(cid, writer),
    ...(fields.size === 0 ? [] : [FIELDS.write(fields, writer)]),
  ],
});

const PRINTED_TEXT = textForm('Printed');

const PRINTED: Codec<PrintedValue> = {
  expected: PRINTED_TEXT.expected,
  read: (node, reader) => ({ kind: 'printed', text: PRINTED_TEXT.read(node, reader) }),
  write: ({ text }, writer) => PRINTED_TEXT.write(text, writer),
};

const FORMS = {
  printed: ['Printed', PRINTED],
  class: ['Class', CLASS],
  type: ['Type', TYPE],
  typeRef: ['TypeRef', TYPE_REF],
  typeParameter: ['TypeParameter', TYPE_PARAMETER],
  typeArguments: ['TypeArguments', TYPE_ARGUMENTS],
  field: ['Field', FIELD],
  function: ['Function', FUNCTION],
  closure: ['Closure', CLOSURE],
  context: ['Context', CONTEXT],
  list: ['ImmutableList', listForm('ImmutableList', false)],
  code: ['Code', CODE],
  instance: ['Instance', INSTANCE],
} as const;

const FORMS_BY_TAG = new Map<string | undefined, Codec<DartValue>>([
  ...Object.values(FORMS),
  ['Array', listForm('Array', true)],
]);

export function isDartValueTag(tag: string | undefined): boolean {
  return FORMS_BY_TAG.has(tag);
}
