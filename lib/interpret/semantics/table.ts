/*
 * What each opcode does. This goes by names, and never asks the opcode table for effects, so that it can catch that table
 * out. The machine itself runs phis, parameters, constants and the instructions that end a block.
 */
import { halt, raise } from '../data.js';
import type { SemanticsTable } from '../machine.js';
import { ARITHMETIC } from './arithmetic.js';
import { CALLS } from './calls.js';
import { CHECKS } from './checks.js';
import { family } from './family.js';
import { MEMORY } from './memory.js';

/** These change nothing that Dart code can see. A stack never overflows here. */
export const NO_OPERATIONS: ReadonlySet<string> = new Set(
  (
    'CheckStackOverflow ParallelMove MoveArgument RecordCoverage DebugStepCheck ReachabilityFence MaterializeObject ' +
    'TsanFuncEntryExit SanReadWrite SanReadWriteIndexed'
  ).split(' '),
);

export const SEMANTICS: SemanticsTable = {
  ...ARITHMETIC,
  ...MEMORY,
  ...CHECKS,
  ...CALLS,
  PushArgument: (_, __, [a]) => a!,
  ...family('Throw ReThrow', (_, __, [exception = null]) => raise(exception)),
  ...family('DartReturn Return NativeReturn TailCall', (_, __, [result = null]) =>
    halt('returns', '', result),
  ),
  Deoptimize: () => halt('deoptimizes'),
  Stop: () => halt('cannot happen'),
};
