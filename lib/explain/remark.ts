/* A remark: one cost that the compiler left, or one thing that it declined to do, told in the program's own terms. */
import type { Origin } from '../il/origin.js';
import { COST_CLASSES } from '../query/costs.js';

export const REMARK_KINDS = [...COST_CLASSES, 'not-inlined', 'deoptimization', 'megamorphic'] as const;

/** A cost class, or one of the things that are no single instruction's cost. */
export type RemarkKind = (typeof REMARK_KINDS)[number];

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
  /** How many instructions `eachInstruction` visits before this one. Holding the instruction would hold its graph. */
  readonly ordinal?: number | undefined;
}

/** A function and a line in it. A dump with no origins gives the function alone. */
export interface RemarkPlace {
  /** As `--function` takes it. */
  readonly function: string;
  readonly file: string | undefined;
  readonly line: number | undefined;
}

/** What `dartil explain` says of one line and one cause, however often the line was inlined. */
export interface Remark extends Cause, RemarkPlace {
  readonly kind: RemarkKind;
  /** The calls through which it came into its hottest or else deepest loop, innermost first. */
  readonly inlinedInto: readonly RemarkPlace[];
  readonly loopDepth: number;
  /** How many instructions it stands for. */
  readonly count: number;
  /** The line's part of all samples, from 0 to 1. */
  readonly share?: number | undefined;
  /** The profile has no lines, so the share is that of the whole function. */
  readonly isShareOfFunction?: true | undefined;
  /** The line's text, where the file is at hand. */
  readonly excerpt?: string | undefined;
}
