import type { DartValue, WithUnknownKeys } from './dart-value.js';

/** A class id from an S-expression dump, or a class name from a text one. */
export type ClassReference = number | string;

/** One entry of an inline cache: these argument classes led to this target, `count` times. */
export interface ICCheck extends WithUnknownKeys {
  readonly classes: readonly ClassReference[];
  readonly target: DartValue;
  readonly count: number;
  /** As the VM prints it: `not-exact`, `trivially-exact(1)`. */
  readonly exactness?: string;
}

/** The inline cache of a call site. Immutable. */
export interface ICData extends WithUnknownKeys {
  readonly checks: readonly ICCheck[];
  readonly isMegamorphic: boolean;
  readonly isClosureCall: boolean;
  /** Any name is allowed, since the VM's list keeps growing. */
  readonly deoptReasons: ReadonlySet<string>;
  readonly testedArgumentCount?: number;
  readonly receiversStaticType?: DartValue;
  readonly rebindRule?: string;
  readonly targetName?: string;
  readonly owner?: DartValue;
  readonly argumentsDescriptor?: DartValue;
}

/** An inline cache with no checks, flags or reasons. */
export const EMPTY_IC_DATA: ICData = {
  checks: [],
  isMegamorphic: false,
  isClosureCall: false,
  deoptReasons: new Set(),
};

/** An entry of `Cids[…]`. Both ends are included. */
export interface CidRange extends WithUnknownKeys {
  readonly firstCid: number;
  readonly lastCid: number;
  /** The first class, or in a `CallTarget` over several ids the target's owner. */
  readonly className?: string;
}

/** An entry of `Targets[…]`. */
export interface CallTarget extends CidRange {
  readonly target: DartValue;
  readonly count?: number;
  readonly exactness?: string;
}

/** What a TestCids answers for one class. */
export interface CidResult {
  readonly cid: number;
  readonly result: boolean;
}
