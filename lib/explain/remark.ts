/* A remark: one cost that the compiler left, or one thing that it declined to do, told in the program's own terms. */
import type { Origin } from '../il/origin.js';
import type { CostClass } from '../query/costs.js';

export type RemarkKind = CostClass | 'not-inlined' | 'deoptimization' | 'megamorphic';

/** Why the compiler left it, and what to change. */
export interface Cause {
  /** A stable name, such as `index-from-memory`. It is `unknown` when the cause is not known, and then has no advice. */
  readonly reason: string;
  readonly message: string;
  readonly advice?: string | undefined;
}

/** What was found at one instruction, before it is charged to a line of the user's and merged with its like. */
export interface Observation extends Cause {
  readonly kind: RemarkKind;
  /** The function whose graph holds the instruction, as the dump spells it. */
  readonly graphName: string;
  readonly origin: Origin | undefined;
  readonly loopDepth: number;
}
