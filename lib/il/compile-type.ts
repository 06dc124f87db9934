import { memoize } from '../common/memoize.js';
import type { DartValue, WithUnknownKeys } from './dart-value.js';
import { withoutPrivateKeys } from './private-keys.js';

/** A type as the S-expression and JSON dumps give it. */
export interface StructuredType extends WithUnknownKeys {
  readonly kind: 'structured';
  readonly nullable: boolean;
  readonly canBeSentinel: boolean;
  /** The exact class, when it was computed. */
  readonly cid?: number;
  readonly className?: string;
  /** The static type. */
  readonly type?: DartValue;
  readonly typeName?: string;
}

/** A type as the text dump gives it: `T{<:int?~}`. */
export interface PrintedType {
  readonly kind: 'printed';
  readonly nullable: boolean;
  readonly canBeSentinel: boolean;
  /** `<:` a subtype of `name`, `==` exactly it. With neither, Dart 3 names a class; Dart 2 may name either. */
  readonly relation: '' | '<:' | '==';
  readonly name: string;
}

/** What the compiler knows of a value's type. Immutable. */
export type CompileType = StructuredType | PrintedType;

/** Reads the text between `T{` and `}`. Any text is a type, and `printedTypeText` gives it back. */
export const parsePrintedType = memoize((text): PrintedType => {
  const relation = text.startsWith('<:') ? '<:' : text.startsWith('==') ? '==' : '';
  let name = text.slice(relation.length);
  const canBeSentinel = name.endsWith('~');
  if (canBeSentinel) name = name.slice(0, -1);
  const nullable = name.endsWith('?');
  if (nullable) name = name.slice(0, -1);
  return { kind: 'printed', nullable, canBeSentinel, relation, name };
});

export function printedTypeText(type: PrintedType): string {
  return type.relation + type.name + (type.nullable ? '?' : '') + (type.canBeSentinel ? '~' : '');
}

/** The class or the static type that a type names, without its library or private key. */
export function typeNameOf(type: CompileType | undefined): string | undefined {
  const name = type?.kind === 'printed' ? type.name : (type?.className ?? type?.typeName);
  return name && withoutPrivateKeys(name.replace(/^dart:\w+:/, ''));
}

/** The one class that a value of this type has, if the dump names it. */
export function exactClassOf(type: CompileType | undefined): string | undefined {
  if (type?.kind === 'structured') return type.className;
  return type === undefined || type.relation === '<:' || type.name === '*' ? undefined : type.name;
}
