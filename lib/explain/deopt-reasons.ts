/* The VM's reasons for throwing optimized code away, in plain words. */
import type { Cause } from './remark.js';

const NEW_CLASS = { reason: 'new-class', message: 'a value had a class that was not seen here before' };
const LARGE_INTEGER = {
  reason: 'integer-out-of-range',
  message: 'integer arithmetic left the range that it had kept to before',
};
const OTHER_NUMBER = {
  reason: 'other-kind-of-number',
  message: 'a value was not the kind of number that was seen here before',
  advice:
    'keep the numbers that come here all `double` or all `int`, and declare them so; that can change results, and how they print',
};

/** By the VM's name for the reason. */
const CAUSES: Readonly<Partial<Record<string, Cause>>> = {
  CheckClass: NEW_CLASS,
  PolymorphicInstanceCallTestFail: NEW_CLASS,
  TestCids: NEW_CLASS,
  BinarySmiOp: LARGE_INTEGER,
  BinaryInt64Op: LARGE_INTEGER,
  UnaryOp: LARGE_INTEGER,
  UnaryInt64Op: LARGE_INTEGER,
  CheckSmi: {
    reason: 'not-small-integer',
    message: 'a value was not a small integer, as all before it were',
  },
  DoubleToSmi: { reason: 'double-out-of-range', message: 'a double did not convert to a small integer' },
  CheckArrayBound: { reason: 'index-out-of-range', message: 'an index was out of range' },
  Unbox: OTHER_NUMBER,
  BinaryDoubleOp: OTHER_NUMBER,
  GuardField: {
    reason: 'field-changed',
    message: 'a field was given a kind of value that it had not held before',
  },
  AtCall: {
    reason: 'invalidated',
    message: 'something that the code relied on changed while this call ran',
  },
};

export function causeOfDeopt(vmReason: string): Cause {
  return CAUSES[vmReason] ?? { reason: 'unknown', message: `the VM gives the reason as ${vmReason}` };
}

/** `field` is `Class.field`. */
export function causeOfFieldGuard(field: string): Cause {
  return {
    reason: 'field-changed',
    message: `\`${field}\` was given a class of value, or a length of list, that it had not held before`,
  };
}
