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
export function parsePrintedType(text: string): PrintedType {
  const relation = text.startsWith('<:') ? '<:' : text.startsWith('==') ? '==' : '';
  let name = text.slice(relation.length);
  const canBeSentinel = name.endsWith('~');
  if (canBeSentinel) name = name.slice(0, -1);
  const nullable = name.endsWith('?');
  if (nullable) name = name.slice(0, -1);
  return { kind: 'printed', nullable, canBeSentinel, relation, name };
}

export function printedTypeText(type: PrintedType): string {
  return type.relation + type.name + (type.nullable ? '?' : '') + (type.canBeSentinel ? '~' : '');
}

/** What a type says, in the same terms whichever dump it came from. All but the formats ask this, and not `kind`. */
class TypeView {
  /** The class, or else the static type, as the dump spells it. */
  readonly name: string | undefined;
  /** The one class that the value has, if the dump names it. */
  readonly exactClass: string | undefined;
  /** The id of that class. Only S-expression dumps give it. */
  readonly cid: number | undefined;
  /** The static type, where the dump gives it apart from the class. The text dump never does. */
  readonly staticType: DartValue | undefined;
  readonly staticTypeName: string | undefined;
  /** Whether the value is surely neither null nor the sentinel. */
  readonly isNonNull: boolean;
  /** Whether it was read from a text dump, which hides more than the others. */
  readonly isFromText: boolean;

  constructor(type: CompileType | undefined) {
    this.isNonNull = type !== undefined && !type.nullable && !type.canBeSentinel;
    this.isFromText = type?.kind === 'printed';
    if (type?.kind === 'printed') {
      this.name = type.name;
      this.exactClass = type.relation === '<:' || type.name === '*' ? undefined : type.name;
    } else if (type !== undefined) {
      this.name = type.className ?? type.typeName;
      this.exactClass = type.className;
      this.cid = type.cid;
      this.staticType = type.type;
      this.staticTypeName = type.typeName;
    }
  }

  /** `name` without its library or private key: `_Smi` for `dart:core:_Smi`. */
  get plainName(): string | undefined {
    return this.name && withoutPrivateKeys(this.name.replace(/^dart:\w+:/, ''));
  }
}

/** An absent type says nothing: its view has no names, and the value may be null. */
export function viewOfType(type: CompileType | undefined): TypeView {
  return new TypeView(type);
}
