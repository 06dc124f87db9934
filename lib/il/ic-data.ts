import { splitTargetName, targetNameOf } from './calls.js';
import type { DartValue } from './dart-value.js';
import type { ClassReference, ICCheck, ICData } from './feedback.js';

/** Names for class ids, which belong to one VM build and one program. Text dumps name classes and need none. */
export type ClassNames = ReadonlyMap<number, string>;

const SMI = /^(?:dart:core:)?_Smi(?:@\d+)?$/;
const NUMBER = /^(?:dart:core:)?_(?:Smi|Mint|Bigint|Double)(?:@\d+)?$/;

function classMatches(pattern: RegExp, reference: ClassReference | undefined, names?: ClassNames): boolean {
  const name = typeof reference === 'number' ? names?.get(reference) : reference;
  return name !== undefined && pattern.test(name);
}

/** How often the call ran. */
export function totalCount({ checks }: Pick<ICData, 'checks'>): number {
  return checks.reduce((sum, { count }) => sum + count, 0);
}

/**
 * The cache as if it had tested one argument, with the counts of each class merged. A class keeps its first
 * target: only the receiver, argument 0, decides the target.
 */
export function projectOntoArgument(data: ICData, argument: number): ICData {
  const merged = new Map<ClassReference, ICCheck>();
  for (const check of data.checks) {
    const tested = check.classes[argument];
    if (tested === undefined) throw new RangeError(`the inline cache does not test argument ${argument}`);
    const earlier = merged.get(tested);
    merged.set(tested, {
      ...(earlier ?? check),
      classes: [tested],
      count: (earlier?.count ?? 0) + check.count,
    });
  }
  return { ...data, checks: [...merged.values()], testedArgumentCount: 1 };
}

/** The function that the call ran for a receiver of this class, if the cache has seen one. */
export function targetForReceiver({ checks }: ICData, receiver: ClassReference): DartValue | undefined {
  return checks.find(({ classes }) => classes[0] === receiver)?.target;
}

/** False for an empty cache, as are the two tests below. */
export function hasOneTarget({ checks }: Pick<ICData, 'checks'>): boolean {
  return areAllSame(checks.map(({ target }) => targetNameOf(target)));
}

/** Whether one class declares every target. */
export function allTargetsHaveOneOwner({ checks }: ICData): boolean {
  return areAllSame(checks.map(({ target }) => ownerOf(targetNameOf(target) ?? '')));
}

/** A class id that `names` lacks is not known to be a number. */
export function allReceiversAreNumbers({ checks }: ICData, names?: ClassNames): boolean {
  return checks.length > 0 && checks.every(({ classes }) => classMatches(NUMBER, classes[0], names));
}

/**
 * The cache with one more check. If it has these classes already, the counts add up and the new target holds.
 * A check of Smis alone goes first, where the VM's stubs look for it.
 */
export function addCheck(data: ICData, check: ICCheck, names?: ClassNames): ICData {
  const { classes } = check;
  const tested = data.checks[0]?.classes.length ?? data.testedArgumentCount ?? classes.length;
  if (classes.length !== tested) {
    throw new RangeError(`the inline cache tests ${tested} arguments, and the check ${classes.length}`);
  }
  const place = data.checks.findIndex((other) => other.classes.every((name, at) => name === classes[at]));
  const earlier = data.checks[place];
  if (earlier !== undefined) {
    return {
      ...data,
      checks: data.checks.with(place, { ...earlier, ...check, count: earlier.count + check.count }),
    };
  }
  const isSmiCheck = classes.every((name) => classMatches(SMI, name, names));
  return { ...data, checks: isSmiCheck ? [check, ...data.checks] : [...data.checks, check] };
}

/** The cache with one more reason beside the earlier ones. */
export function addDeoptReason(data: ICData, reason: string): ICData {
  return { ...data, deoptReasons: new Set([...data.deoptReasons, reason]) };
}

function areAllSame(names: readonly (string | undefined)[]): boolean {
  return names[0] !== undefined && names.every((name) => name === names[0]);
}

function ownerOf(target: string): string | undefined {
  const canonical = splitTargetName(target);
  if (canonical !== undefined) return `${canonical.library}:${canonical.className}`;
  return target.includes('.') ? target.slice(0, target.indexOf('.')) : undefined;
}
