import type { CompileType } from './compile-type.js';
import type { Value } from './value.js';

/** S-expression keys that dartil does not know, each with its value in the compact layout. */
export type UnknownKeys = ReadonlyMap<string, string>;

export interface WithUnknownKeys {
  readonly unknownKeys?: UnknownKeys;
}

export type Literal =
  | { readonly kind: 'null' }
  | { readonly kind: 'sentinel' }
  | { readonly kind: 'bool'; readonly value: boolean }
  | { readonly kind: 'int'; readonly value: bigint }
  | { readonly kind: 'double'; readonly value: number }
  | { readonly kind: 'string'; readonly value: string };

/** The name of a pool constant, standing for its value. `resolveConstant` follows it. */
export interface PoolReference {
  readonly kind: 'reference';
  readonly value: Value;
  readonly offset?: number;
}

/** An object known only by how the VM printed it. Two that print alike are not known to be equal. */
export interface PrintedValue {
  readonly kind: 'printed';
  readonly text: string;
}

export interface ClassValue extends WithUnknownKeys {
  readonly kind: 'class';
  readonly cid?: number;
  /** Canonical in the VM's S-expressions, bare in its text. */
  readonly name?: string;
}

export interface TypeValue extends WithUnknownKeys {
  readonly kind: 'type';
  readonly class?: DartValue;
  readonly tokenPosition?: number;
  /** A label for the TypeRefs inside a recursive type. */
  readonly hash?: bigint;
  /** The display name of a type with no class. */
  readonly name?: string;
  readonly signature?: DartValue;
  readonly typeArguments?: DartValue;
}

/** With no `target`, it points to the enclosing type that has the same `hash`. */
export interface TypeRefValue extends WithUnknownKeys {
  readonly kind: 'typeRef';
  readonly target?: DartValue;
  readonly hash?: bigint;
  readonly displayName?: string;
  readonly offset?: number;
}

export interface TypeParameterValue extends WithUnknownKeys {
  readonly kind: 'typeParameter';
  readonly name: string;
  /** A canonical name. With no owner at all, the parameter is the graph's own function's. */
  readonly ownerFunction?: string;
  /** A class id or a canonical name. */
  readonly ownerClass?: number | string;
}

export interface TypeArgumentsValue extends WithUnknownKeys {
  readonly kind: 'typeArguments';
  readonly types: readonly DartValue[];
  readonly hash?: bigint;
}

export interface FieldValue extends WithUnknownKeys {
  readonly kind: 'field';
  /** Canonical in the VM's S-expressions, bare in its text. */
  readonly name: string;
  readonly guardedType?: CompileType;
}

export interface FunctionValue extends WithUnknownKeys {
  readonly kind: 'function';
  /** Canonical. */
  readonly name: string;
  readonly recognized?: string;
  readonly nativeName?: string;
  /** Absent for a RegularFunction. */
  readonly functionKind?: string;
  readonly typeParameters?: DartValue;
}

export interface ClosureValue extends WithUnknownKeys {
  readonly kind: 'closure';
  readonly function: DartValue;
  readonly context?: DartValue;
  readonly functionTypeArguments?: DartValue;
  readonly instantiatorTypeArguments?: DartValue;
  readonly delayedTypeArguments?: DartValue;
}

export interface ContextValue extends WithUnknownKeys {
  readonly kind: 'context';
  readonly variables: readonly DartValue[];
  readonly parent?: DartValue;
}

export interface ListValue extends WithUnknownKeys {
  readonly kind: 'list';
  readonly elements: readonly DartValue[];
  readonly typeArguments?: DartValue;
}

export interface CodeValue extends WithUnknownKeys {
  readonly kind: 'code';
  /** A stub's name, or the class, type or function that the code belongs to. */
  readonly owner: string | DartValue;
  readonly codeKind?: string;
}

export interface InstanceValue extends WithUnknownKeys {
  readonly kind: 'instance';
  readonly cid: number;
  readonly fields: ReadonlyMap<string, DartValue>;
  readonly typeArguments?: DartValue;
  readonly size?: number;
  readonly class?: DartValue;
}

/** A Dart object as a dump describes it. Immutable, so graphs and instructions may share one. */
export type DartValue =
  | Literal
  | PoolReference
  | PrintedValue
  | ClassValue
  | TypeValue
  | TypeRefValue
  | TypeParameterValue
  | TypeArgumentsValue
  | FieldValue
  | FunctionValue
  | ClosureValue
  | ContextValue
  | ListValue
  | CodeValue
  | InstanceValue;

/** The VM writes one name at most. The bound keeps a long chain of them from costing its length at each link. */
const MOST_NAMES_FOLLOWED = 32;

/** Follows pool names to the value. Undefined when a name has no constant, or the names go round or on and on. */
export function resolveConstant(value: DartValue | undefined): Exclude<DartValue, PoolReference> | undefined {
  let current = value;
  for (let followed = 0; current?.kind === 'reference'; followed++) {
    if (followed === MOST_NAMES_FOLLOWED) return undefined;
    current = current.value.definition?.attributes.value;
  }
  return current;
}

/** The values directly inside `value`. Pool names are not followed. */
export function partsOf(value: DartValue): readonly DartValue[] {
  return optionalPartsOf(value).filter((part) => part !== undefined);
}

function optionalPartsOf(value: DartValue): readonly (DartValue | undefined)[] {
  switch (value.kind) {
    case 'type':
      return [value.class, value.signature, value.typeArguments];
    case 'typeRef':
      return [value.target];
    case 'typeArguments':
      return value.types;
    case 'field':
      return [value.guardedType?.kind === 'structured' ? value.guardedType.type : undefined];
    case 'function':
      return [value.typeParameters];
    case 'closure':
      return [
        value.function,
        value.context,
        value.functionTypeArguments,
        value.instantiatorTypeArguments,
        value.delayedTypeArguments,
      ];
    case 'context':
      return [...value.variables, value.parent];
    case 'list':
      return [...value.elements, value.typeArguments];
    case 'code':
      return typeof value.owner === 'string' ? [] : [value.owner];
    case 'instance':
      return [...value.fields.values(), value.typeArguments, value.class];
    default:
      return [];
  }
}
