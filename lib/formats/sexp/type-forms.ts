import type { CompileType } from '../../il/compile-type.js';
import {
  type ClassValue,
  type DartValue,
  partsOf,
  type TypeArgumentsValue,
  type TypeParameterValue,
  type TypeRefValue,
  type TypeValue,
} from '../../il/dart-value.js';
import { listNode, valueAt } from '../../sexp/tree.js';
import { CLASS_ID, type Codec, demanding, INT64, INTEGER, NAME, STRING } from './codec.js';
import { reject } from './context.js';
import { form, key } from './keys.js';
import { CLASS_NAME, classIdOr, FUNCTION_NAME } from './names.js';

/** The codecs for what stands inside a form. They are handed in, since values nest within one another. */
export interface NestedCodecs
  extends Readonly<
    Record<'any' | 'class' | 'function' | 'type' | 'typeArguments' | 'context', Codec<DartValue>>
  > {
  readonly compileType: Codec<CompileType>;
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
export const CLASS: Codec<ClassValue> = {
  ...CLASS_FORM,
  write(value, writer) {
    if (value.cid !== undefined) return CLASS_FORM.write(value, writer);
    const bare = CLASS_FORM.write({ ...value, name: undefined }, writer);
    if (value.name === undefined || bare.kind !== 'list') return writer.extension(bare);
    return listNode([...bare.elements, CLASS_NAME.write(value.name, writer)], bare.entries);
  },
};

const HASH = key('hash', INT64);

function reopensHash(value: DartValue, hash: bigint): boolean {
  // A TypeRef with a body spells its type out afresh.
  if (value.kind === 'typeRef') return false;
  return partsOf(value).some(
    (part) => (part.kind === 'type' && part.hash === hash) || reopensHash(part, hash),
  );
}

export function typeForm(nested: NestedCodecs): Codec<TypeValue> {
  return demanding(
    form<TypeValue>({
      tag: 'Type',
      keys: {
        tokenPosition: key('token_pos', INTEGER, { vmNone: -1 }),
        hash: HASH,
        name: key('name', STRING),
        signature: key('signature', nested.function),
        typeArguments: key('type_args', nested.typeArguments),
      },
      read(operands) {
        const first = operands.peek();
        if (first === undefined) return { kind: 'type' };
        if (first.kind !== 'string' || operands.reader.isVersioned)
          return { kind: 'type', class: operands.take(nested.class) };
        operands.reader.leavesLate2020 = true;
        return { kind: 'type', name: operands.take(STRING) };
      },
      write: (type, writer) => (type.class === undefined ? [] : [nested.class.write(type.class, writer)]),
    }),
    (type) => {
      if (type.class === undefined && type.name === undefined) return 'a Type with a class or a name';
      if (type.hash === undefined || !reopensHash(type, type.hash)) return undefined;
      return { expected: 'a Type', because: `its hash ${type.hash} is opened again inside it` };
    },
  );
}

export function typeRefForm(nested: NestedCodecs): Codec<TypeRefValue> {
  return form<TypeRefValue>({
    tag: 'TypeRef',
    keys: { hash: HASH, displayName: key('type', STRING) },
    read: (operands) => ({
      kind: 'typeRef',
      target: operands.takeIfAny(nested.type),
      offset: operands.list.offset,
    }),
    write: ({ target }, writer) => (target === undefined ? [] : [nested.type.write(target, writer)]),
  });
}

export const TYPE_PARAMETER = form<TypeParameterValue>({
  tag: 'TypeParameter',
  keys: { ownerFunction: key('function', FUNCTION_NAME), ownerClass: key('class', CLASS_ID_OR_NAME) },
  read: (operands) => ({ kind: 'typeParameter', name: operands.take(NAME) }),
  write: ({ name }, writer) => [NAME.write(name, writer)],
});

export function typeArgumentsForm(nested: NestedCodecs): Codec<TypeArgumentsValue> {
  return form<TypeArgumentsValue>({
    tag: 'TypeArguments',
    keys: { hash: HASH },
    read: (operands) => ({ kind: 'typeArguments', types: operands.takeRest(nested.type) }),
    write: ({ types }, writer) => types.map((type) => nested.type.write(type, writer)),
  });
}
