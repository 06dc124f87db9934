import type {
  ClosureValue,
  CodeValue,
  ContextValue,
  DartValue,
  FieldValue,
  FunctionValue,
  InstanceValue,
  ListValue,
  PrintedValue,
} from '../../il/dart-value.js';
import { type Entry, entryOf, listNode, type SExp, stringNode, symbolNode, tagOf } from '../../sexp/tree.js';
import { DOUBLE_WORDS, isSymbolText } from '../../sexp/words.js';
import { CLASS_ID, type Codec, INTEGER, NAME, pairOf, STRING, tuple, vmSymbol } from './codec.js';
import { reject, unexpected } from './context.js';
import { form, key } from './keys.js';
import { FIELD_NAME, FUNCTION_NAME, isValueName } from './names.js';
import type { NestedCodecs } from './type-forms.js';

export function fieldForm(nested: NestedCodecs): Codec<FieldValue> {
  return form<FieldValue>({
    tag: 'Field',
    keys: { guardedType: key('type', nested.compileType) },
    read: (operands) => ({ kind: 'field', name: operands.take(FIELD_NAME) }),
    write: ({ name }, writer) => [FIELD_NAME.write(name, writer)],
  });
}

const FUNCTION_KINDS = (
  'RegularFunction ClosureFunction ImplicitClosureFunction SignatureFunction GetterFunction SetterFunction ' +
  'Constructor ImplicitGetter ImplicitSetter ImplicitStaticGetter FieldInitializer MethodExtractor ' +
  'NoSuchMethodDispatcher InvokeFieldDispatcher IrregexpFunction DynamicInvocationForwarder FfiTrampoline'
).split(' ');

export function functionForm(nested: NestedCodecs): Codec<FunctionValue> {
  return form<FunctionValue>({
    tag: 'Function',
    keys: {
      recognized: key('recognized', NAME),
      nativeName: key('native_name', NAME),
      functionKind: key('kind', vmSymbol(FUNCTION_KINDS), { vmNone: 'RegularFunction' }),
      typeParameters: key('type_args', nested.typeArguments, { olderName: 'type_params' }),
    },
    read: (operands) => ({ kind: 'function', name: operands.take(FUNCTION_NAME) }),
    write: ({ name }, writer) => [FUNCTION_NAME.write(name, writer)],
  });
}

export function closureForm(nested: NestedCodecs): Codec<ClosureValue> {
  return form<ClosureValue>({
    tag: 'Closure',
    keys: {
      context: key('context', nested.context),
      functionTypeArguments: key('func_type_args', nested.typeArguments),
      instantiatorTypeArguments: key('inst_type_args', nested.typeArguments),
      delayedTypeArguments: key('delayed_type_args', nested.typeArguments),
    },
    read: (operands) => ({ kind: 'closure', function: operands.take(nested.function) }),
    write: (closure, writer) => [nested.function.write(closure.function, writer)],
  });
}

export function contextForm(nested: NestedCodecs): Codec<ContextValue> {
  return form<ContextValue>({
    tag: 'Context',
    keys: { parent: key('parent', nested.context) },
    read: (operands) => ({ kind: 'context', variables: operands.takeRest(nested.any) }),
    write: ({ variables }, writer) => variables.map((variable) => nested.any.write(variable, writer)),
  });
}

export function listForm(nested: NestedCodecs, tag: string, isOlder: boolean): Codec<ListValue> {
  return form<ListValue>({
    tag,
    keys: { typeArguments: key('type_args', nested.typeArguments) },
    read(operands) {
      operands.reader.leavesLate2020 ||= isOlder;
      return { kind: 'list', elements: operands.takeRest(nested.any) };
    },
    write: ({ elements }, writer) => elements.map((element) => nested.any.write(element, writer)),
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

function codeOwner(nested: NestedCodecs): Codec<string | DartValue> {
  return {
    expected: "a stub's name, or a class, type or function",
    read(node, reader) {
      if (node.kind === 'symbol' && isStubSymbol(node.value)) return node.value;
      return (tagOf(node) === 'Stub' ? STUB : nested.any).read(node, reader);
    },
    write(owner, writer) {
      if (typeof owner !== 'string') return nested.any.write(owner, writer);
      return isSymbolText(owner) && isStubSymbol(owner) ? symbolNode(owner) : STUB.write(owner, writer);
    },
  };
}

export function codeForm(nested: NestedCodecs): Codec<CodeValue> {
  const owners = codeOwner(nested);
  return form<CodeValue>({
    tag: 'Code',
    keys: { codeKind: key('kind', vmSymbol(['stub', 'allocate', 'type_test', 'function'])) },
    read: (operands) => ({ kind: 'code', owner: operands.take(owners) }),
    write: ({ owner }, writer) => [owners.write(owner, writer)],
  });
}

/** A field whose name cannot be a key is an element: `(Fields ("a b" 1) { c 2, })`. */
function fieldsForm(nested: NestedCodecs): Codec<ReadonlyMap<string, DartValue>> {
  const quotedField = pairOf('("name" value)', STRING, nested.any);
  return {
    expected: '(Fields { name value, … })',
    read(node, reader) {
      if (node.kind !== 'list' || tagOf(node) !== 'Fields') unexpected(node, this.expected);
      const fields = new Map(node.entries.map(({ key, value }) => [key, nested.any.read(value, reader)]));
      for (const pair of node.elements.slice(1)) {
        const [name, field] = quotedField.read(pair, reader);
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
          entries.push(entryOf(name, nested.any.write(field, writer)));
        else elements.push(writer.extension(quotedField.write([name, field], writer)));
      }
      // Fields that were read are in the VM's order already, and hashing them again could change it.
      return listNode(elements, entries);
    },
  };
}

export function instanceForm(nested: NestedCodecs): Codec<InstanceValue> {
  const fieldMaps = fieldsForm(nested);
  return form<InstanceValue>({
    tag: 'Instance',
    keys: {
      typeArguments: key('type_args', nested.typeArguments),
      size: key('size', INTEGER),
      class: key('class', nested.class),
    },
    read: (operands) => ({
      kind: 'instance',
      cid: operands.take(CLASS_ID),
      fields: operands.takeIfAny(fieldMaps) ?? new Map(),
    }),
    write: ({ cid, fields }, writer) => [
      CLASS_ID.write(cid, writer),
      ...(fields.size === 0 ? [] : [fieldMaps.write(fields, writer)]),
    ],
  });
}

const PRINTED_TEXT = textForm('Printed');

export const PRINTED: Codec<PrintedValue> = {
  expected: PRINTED_TEXT.expected,
  read: (node, reader) => ({ kind: 'printed', text: PRINTED_TEXT.read(node, reader) }),
  write: ({ text }, writer) => PRINTED_TEXT.write(text, writer),
};
