/* What the compiler says of a value, by its type, range and representation, and whether a datum bears that out. */
import { memoize } from '../common/memoize.js';
import { type CompileType, viewOfType } from '../il/compile-type.js';
import type { Instruction } from '../il/instruction.js';
import { DartObject, type Datum, GARBAGE, OPTIMIZED_OUT, SENTINEL } from './data.js';

/** `any` is a type that every value has. `unstated` is one that the dump does not show, such as a type parameter's bound. */
export type Kind = 'int' | 'double' | 'num' | 'bool' | 'null' | 'object' | 'any' | 'unstated';

export interface Claim {
  readonly kind: Kind;
  readonly className: string;
  readonly isExact: boolean;
  /** `perhaps`: the text spells "may be null" and "has a nullable static type, but is not null" alike. */
  readonly nullable: 'no' | 'perhaps' | 'yes';
  readonly mayBeSentinel: boolean;
  readonly min: bigint;
  readonly max: bigint;
}

export const INT64 = { min: -(2n ** 63n), max: 2n ** 63n - 1n } as const;
/** On a 64-bit machine. With compressed pointers, and on a 32-bit one, it is `SMALL_SMI`. */
export const LARGE_SMI = { min: -(2n ** 62n), max: 2n ** 62n - 1n } as const;
export const SMALL_SMI = { min: -(2n ** 30n), max: 2n ** 30n - 1n } as const;

export const NO_CLAIM: Claim = {
  kind: 'unstated',
  className: '',
  isExact: false,
  nullable: 'perhaps',
  mayBeSentinel: false,
  ...INT64,
};

export function integersFrom(min: bigint, max: bigint): Claim {
  return { ...NO_CLAIM, kind: 'int', nullable: 'no', min, max };
}

const KINDS: readonly (readonly [RegExp, Kind])[] = [
  [/^(?:int|_Smi|_Mint|_IntegerImplementation)$/, 'int'],
  [/^(?:double|_Double)$/, 'double'],
  [/^num$/, 'num'],
  [/^bool$/, 'bool'],
  [/^(?:Null|null)$/, 'null'],
  [/^(?:|!null|Object|dynamic|void)$/, 'any'],
  [/^(?:[A-Z]\d*|(?:[CF]\d+)?[XY]\d+|Comparable|FutureOr|Never|Sentinel|NoneType)$/, 'unstated'],
];

/** A type's name without its arguments and its marks of nullability. */
export function bareTypeName(name: string): string {
  return name.includes('=>') ? 'Function' : name.replace(/<.*|[?*]+$/s, '');
}

export const kindOfName = memoize(
  (name): Kind => KINDS.find(([pattern]) => pattern.test(name))?.[1] ?? 'object',
);

const TYPE_CLAIMS = new Map<string, Claim>();
const MOST_TYPE_CLAIMS = 10_000;

/** `namesClasses`: a type with no relation is a class, as in Dart 3. */
export function claimOfType(type: CompileType | undefined, namesClasses: boolean): Claim {
  // `T{}` is printed of a value whose type is still being worked out.
  if (type === undefined || (type.kind === 'printed' && type.name === '')) return NO_CLAIM;
  const relation = type.kind === 'printed' ? type.relation : undefined;
  const view = viewOfType(type);
  const key = `${+namesClasses}${+type.nullable}${+type.canBeSentinel}${relation}${view.name}`;
  const known = TYPE_CLAIMS.get(key);
  if (known !== undefined) return known;
  const { plainName = '', exactClass } = view;
  const className = bareTypeName(plainName);
  const kind = kindOfName(className);
  const isClass = relation === '' && (namesClasses || /^_(?:Smi|Mint|Double|\w+ByteString)$/.test(className));
  const isSure = relation === undefined || isClass || /[?*]$/.test(plainName) || kind === 'null';
  const claim: Claim = {
    kind,
    className,
    isExact: kind !== 'any' && (isClass || (relation !== '' && exactClass !== undefined)),
    nullable: type.nullable || kind === 'null' ? (isSure ? 'yes' : 'perhaps') : 'no',
    mayBeSentinel: type.canBeSentinel,
    ...(className === '_Smi' ? LARGE_SMI : INT64),
  };
  if (TYPE_CLAIMS.size === MOST_TYPE_CLAIMS) TYPE_CLAIMS.clear();
  TYPE_CLAIMS.set(key, claim);
  return claim;
}

const DOUBLES: Claim = { ...NO_CLAIM, kind: 'double', nullable: 'no' };
const REPRESENTATIONS = new Map<string | undefined, Claim>([
  ['int64', integersFrom(INT64.min, INT64.max)],
  ['int32', integersFrom(-(2n ** 31n), 2n ** 31n - 1n)],
  ['uint32', integersFrom(0n, 2n ** 32n - 1n)],
  ['int16', integersFrom(-32_768n, 32_767n)],
  ['uint16', integersFrom(0n, 65_535n)],
  ['int8', integersFrom(-128n, 127n)],
  ['uint8', integersFrom(0n, 255n)],
  ['double', DOUBLES],
  ['float', DOUBLES],
]);

export function claimOfRepresentation(representation: string | undefined): Claim {
  return REPRESENTATIONS.get(representation) ?? NO_CLAIM;
}

/** A symbolic bound is left out, since it goes stale. */
export function claimOf(
  { type, range, representation, attributes }: Instruction,
  namesClasses: boolean,
): Claim {
  const typed = bothOf(claimOfType(type, namesClasses), claimOfType(attributes.result_type, namesClasses));
  const claim = bothOf(typed, claimOfRepresentation(representation));
  if (range === undefined) return claim;
  const [min, max] = [range.min, range.max].map((bound) =>
    bound.kind === 'constant' ? bound.value : undefined,
  );
  return bothOf(claim, { ...NO_CLAIM, min: min ?? INT64.min, max: max ?? INT64.max });
}

const VAGUENESS: Partial<Record<Kind, number>> = { unstated: 3, any: 2, num: 1 };

/** What holds when both do. */
export function bothOf(a: Claim, b: Claim): Claim {
  if (a === b || b === NO_CLAIM) return a;
  if (a === NO_CLAIM) return b;
  const vagueness = ({ kind, isExact, className }: Claim): number =>
    VAGUENESS[kind] ?? (isExact ? -2 : className === '' ? 0 : -1);
  const nullables = [a.nullable, b.nullable];
  return {
    ...(vagueness(a) <= vagueness(b) ? a : b),
    nullable: nullables.includes('no') ? 'no' : nullables.includes('yes') ? 'yes' : 'perhaps',
    mayBeSentinel:
      (a.mayBeSentinel || a.nullable === 'perhaps') &&
      (b.mayBeSentinel || b.nullable === 'perhaps') &&
      (a.mayBeSentinel || b.mayBeSentinel),
    min: a.min > b.min ? a.min : b.min,
    max: a.max < b.max ? a.max : b.max,
  };
}

export function isInRange({ min, max }: Pick<Claim, 'min' | 'max'>, datum: Datum): boolean {
  return typeof datum !== 'bigint' || (datum >= min && datum <= max);
}

/** Whether the datum may be of the claim's type. No dump says which class extends which, so most objects may. */
export function hasType(claim: Claim, datum: Datum): boolean {
  const { kind } = claim;
  if (datum === null) return claim.nullable !== 'no';
  if (kind === 'any' || kind === 'unstated') return true;
  if (typeof datum === 'bigint') return kind === 'int' || kind === 'num';
  if (typeof datum === 'number') return kind === 'double' || kind === 'num';
  if (typeof datum === 'boolean') return kind === 'bool';
  if (!(datum instanceof DartObject) || datum === GARBAGE || datum === OPTIMIZED_OUT) return true;
  if (datum === SENTINEL) return claim.mayBeSentinel;
  const isOtherClass = claim.isExact && datum.isExact && claim.className !== datum.className;
  return kind === 'object' && datum.nature !== 'stranger' && !isOtherClass;
}

export function fits(claim: Claim, datum: Datum): boolean {
  return claim === NO_CLAIM || (isInRange(claim, datum) && hasType(claim, datum));
}
