/* The values that a graph computes with, and the ways in which a run can end. */

/**
 * - `given`: it was there before the run, or a call made it. Its contents are chosen as they are first read.
 * - `made`: the graph allocated it.
 * - `opaque`: like `given`, but the compiler knows contents that the dump does not show, as of a constant.
 * - `stranger`: it is of a class that no code expects. It has no fields, and fails every test of its type.
 */
type Nature = 'given' | 'made' | 'opaque' | 'stranger';

/** An object's identity. Its contents are in the heap of each run. */
export class DartObject {
  constructor(
    /** Where it was first met: `list`, `p.next`. */
    readonly id: string,
    readonly nature: Nature,
    /** Its class, or else its static type, without type arguments. */
    readonly className = '',
    readonly isExact = false,
  ) {}
}

/** A raw pointer into the elements of typed data. */
export class Pointer {
  constructor(
    readonly array: DartObject,
    readonly offset: number,
  ) {}
}

/** A number has the same datum in every representation, boxed or not. An array is the two results of one instruction. */
export type Datum = bigint | number | boolean | null | DartObject | Pointer | readonly Datum[];

/** What a `late` variable holds until it is set. */
export const SENTINEL = new DartObject('sentinel', 'stranger');
/** What a variable holds once the compiler has found it dead. */
export const OPTIMIZED_OUT = new DartObject('<optimized out>', 'stranger');
/** What comes of unboxing something that is no number. It is harmless until it is used. */
export const GARBAGE = new DartObject('garbage', 'stranger');

/**
 * - `faults`: the code did what the VM never checks for, such as a load out of bounds.
 * - `breaks a claim`: a computed value is outside the range or the type that the compiler states for it.
 * - `cannot happen`: the input is one that the compiler has shown the function never to get.
 * - `is stuck`: the dump does not say what comes next.
 */
export type Ending =
  | 'returns'
  | 'throws'
  | 'deoptimizes'
  | 'faults'
  | 'breaks a claim'
  | 'cannot happen'
  | 'is stuck'
  | 'runs out of fuel';

/** Leaves the instruction that is running. It is no `Error`, since millions are thrown and none needs a stack trace. */
export class Halt {
  constructor(
    readonly ending: Ending,
    readonly detail: string,
    /** For `throws`: the exception. */
    readonly thrown: Datum = null,
  ) {}
}

export function halt(ending: Ending, detail = '', thrown?: Datum): never {
  // oxlint-disable-next-line typescript/only-throw-error
  throw new Halt(ending, detail, thrown);
}

/** The exceptions that the VM throws by itself. Those of one kind are not told apart. */
export const ERRORS = {
  range: new DartObject('a RangeError', 'opaque', 'RangeError'),
  null: new DartObject('an error for a null', 'opaque', 'Error'),
  type: new DartObject('a TypeError', 'opaque', 'TypeError'),
  division: new DartObject('an IntegerDivisionByZeroException', 'opaque', 'UnsupportedError'),
  argument: new DartObject('an ArgumentError', 'opaque', 'ArgumentError'),
  unsupported: new DartObject('an UnsupportedError', 'opaque', 'UnsupportedError'),
  late: new DartObject('a LateInitializationError', 'opaque', 'LateError'),
} as const;

export function raise(exception: Datum): never {
  halt('throws', '', exception);
}

/** `nameOf` names an object where its id will not do. */
export function show(datum: Datum, nameOf = (object: DartObject): string => object.id): string {
  if (typeof datum === 'number')
    return Object.is(datum, -0) ? '-0.0' : Number.isInteger(datum) ? datum.toFixed(1) : String(datum);
  if (datum instanceof DartObject) return nameOf(datum);
  if (datum instanceof Pointer) return `${nameOf(datum.array)}+${datum.offset}`;
  return typeof datum === 'object' && datum !== null
    ? `(${datum.map((part) => show(part, nameOf)).join(', ')})`
    : String(datum);
}
