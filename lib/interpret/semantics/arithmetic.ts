/* Dart's numbers, and the instructions that compute with them, convert them and compare them. */
import type { Instruction } from '../../il/instruction.js';
import { isInRange, LARGE_SMI, SMALL_SMI } from '../claims.js';
import { DartObject, type Datum, ERRORS, GARBAGE, halt, raise } from '../data.js';
import type { Machine, Semantics, SemanticsTable } from '../machine.js';
import { family } from './family.js';

/** The question that decides the sense of every test that the text prints without one. */
export const TESTS_ARE_NEGATED = 'tests are negated';

/** Wraps to a representation such as `uint32`. Any other word stands for `int64`. */
export function wrap(value: bigint, representation: string | undefined): bigint {
  if (representation === undefined || representation === 'int64' || !representation.includes('int'))
    return BigInt.asIntN(64, value);
  const bits = Number(representation.replace(/\D+/, ''));
  return representation.startsWith('u') ? BigInt.asUintN(bits, value) : BigInt.asIntN(bits, value);
}

/** The exact result, before it is wrapped. Undefined for an operator that gives no integer. */
export function integerResult(operator: string | undefined, a: bigint, b: bigint): bigint | undefined {
  switch (operator) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '&':
      return a & b;
    case '|':
      return a | b;
    case '^':
      return a ^ b;
    case '~/':
      return b === 0n ? raise(ERRORS.division) : a / b;
    case '%':
      if (b === 0n) raise(ERRORS.division);
      return a % b < 0n ? (a % b) + (b < 0n ? -b : b) : a % b;
    case '<<':
    case '>>':
    case '>>>': {
      if (b < 0n) raise(ERRORS.argument);
      const count = b > 64n ? 64n : b;
      return operator === '<<' ? a << count : (operator === '>>' ? a : BigInt.asUintN(64, a)) >> count;
    }
    default:
      return undefined;
  }
}

export function doubleResult(operator: string | undefined, a: number, b: number): number | undefined {
  return operator === '+'
    ? a + b
    : operator === '-'
      ? a - b
      : operator === '*'
        ? a * b
        : operator === '/'
          ? a / b
          : undefined;
}

export function orderResult(
  operator: string | undefined,
  a: bigint | number,
  b: bigint | number,
): boolean | undefined {
  return operator === '<'
    ? a < b
    : operator === '>'
      ? a > b
      : operator === '<='
        ? a <= b
        : operator === '>='
          ? a >= b
          : undefined;
}

/** As `toInt`, which saturates. */
export function truncated(value: number): bigint {
  if (!Number.isFinite(value)) raise(ERRORS.unsupported);
  return value >= 2 ** 63 ? 2n ** 63n - 1n : value <= -(2 ** 63) ? -(2n ** 63n) : BigInt(Math.trunc(value));
}

/** JIT code checks what it has only guessed. Other code computes on, with whatever bits it finds. */
function wrongClass(machine: Machine, { deoptId }: Instruction, datum: Datum | undefined): Datum {
  // The compiler may know the class from a declaration that the dump does not show.
  if (datum !== null) machine.assume("a value's type");
  return deoptId !== undefined && !machine.graph.facts.has('aot') ? halt('deoptimizes', 'class') : GARBAGE;
}

/** `smi` and `int32` operations deoptimize where they would throw or overflow, unless they are told to truncate. */
function fitted(machine: Machine, { attributes }: Instruction, exact: bigint, width: string): bigint {
  if (width === 'int64' || width === 'uint32') return wrap(exact, width);
  if (width === 'smi' && !machine.setting.hasLargeSmis && !isInRange(SMALL_SMI, exact))
    halt('is stuck', 'the size of a Smi');
  const result = BigInt.asIntN(width === 'smi' ? 63 : 32, exact);
  return result === exact || attributes.is_truncating || attributes.cannot_overflow
    ? result
    : halt('deoptimizes', 'overflow');
}

function binary(width: string, speculates = width === 'smi' || width === 'int32'): Semantics {
  return (machine, instruction, [a, b]) => {
    if (typeof a !== 'bigint' || typeof b !== 'bigint') return GARBAGE;
    const { operator } = instruction.attributes;
    const isShift = operator === '<<' || operator === '>>' || operator === '>>>';
    if (speculates && (isShift ? b < 0n : b === 0n && (operator === '~/' || operator === '%')))
      halt('deoptimizes', 'operand');
    const left = width === 'uint32' ? wrap(a, width) : a;
    const exact = integerResult(operator, left, b) ?? halt('is stuck', 'a hidden operation');
    return fitted(machine, instruction, operator === '>>>' ? wrap(exact, 'int64') : exact, width);
  };
}

function unary(width: string): Semantics {
  return (machine, instruction, [a]) => {
    const { operator } = instruction.attributes;
    if (typeof a !== 'bigint') return GARBAGE;
    if (operator !== '~' && operator !== 'unary-') return machine.uninterpreted(instruction, [a]);
    return fitted(machine, instruction, operator === '~' ? ~a : -a, width);
  };
}

const unboxInteger =
  (representation: string): Semantics =>
  (machine, instruction, [a]) =>
    typeof a === 'bigint' ? wrap(a, representation) : wrongClass(machine, instruction, a);

const toDouble: Semantics = (_, __, [a]) => (typeof a === 'bigint' ? Number(a) : GARBAGE);
const same: Semantics = (_, __, [a]) => a!;
const rounded = ({ representation }: Instruction, value: number): number =>
  representation === 'float' ? Math.fround(value) : value;

const UNARY_DOUBLE: Partial<Record<string, (value: number) => number>> = {
  'unary-': (value) => -value,
  square: (value) => value * value,
  'double-square': (value) => value * value,
  sqrt: Math.sqrt,
  abs: Math.abs,
};

const unaryDouble: Semantics = (machine, instruction, [a]) => {
  const compute = UNARY_DOUBLE[instruction.attributes.operator ?? instruction.attributes.kind ?? ''];
  if (typeof a !== 'number') return GARBAGE;
  return compute === undefined ? machine.uninterpreted(instruction, [a]) : rounded(instruction, compute(a));
};

/** Once ranges are known, so are representations. The SDK's own code may then order tagged integers that it trusts to be Smis. */
function ordersMintAsSmi(machine: Machine, { inputs }: Instruction, data: readonly Datum[]): boolean {
  return (
    machine.graph.facts.has('representations_stated') &&
    data.some((datum, at) => {
      const source = inputs[at]?.value.definition;
      const isTagged = source?.range !== undefined && source.representation === undefined;
      return isTagged && typeof datum === 'bigint' && !isInRange(LARGE_SMI, datum);
    })
  );
}

/** A comparison, or the condition of an IfThenElse or a CheckCondition, which the dump tells only by its shape. */
export function holds(
  machine: Machine,
  instruction: Instruction,
  [a = null, b]: readonly Datum[],
): boolean | typeof GARBAGE {
  const { opcode, attributes } = instruction;
  const { operator, lower, upper, test } = attributes;
  if (a === GARBAGE || b === GARBAGE) return GARBAGE;
  if (lower !== undefined && upper !== undefined) {
    return typeof a === 'bigint' ? (a >= lower && a <= upper) === (operator === 'is') : GARBAGE;
  }
  if (attributes.cid_results !== undefined)
    return machine.guess(
      "an object's class",
      `${machine.show(a)} passes the test of classes ${instruction.deoptId}`,
      2,
    );
  const sense = (): boolean =>
    operator === undefined
      ? !machine.guess('whether a test is negated', TESTS_ARE_NEGATED, 2)
      : operator === '==' || operator === '===';
  if (b === undefined) {
    const name = test ?? attributes.kind ?? '';
    if (typeof a !== 'number') return GARBAGE;
    const isSo = name.includes('NaN')
      ? Number.isNaN(a)
      : name.includes('Infinite')
        ? Math.abs(a) === Infinity
        : a < 0 || Object.is(a, -0);
    return isSo === (attributes.kind === undefined ? sense() : !attributes.kind.includes('Not'));
  }
  if (operator === undefined || opcode.name === 'TestInt' || opcode.name === 'TestSmi')
    return typeof a === 'bigint' && typeof b === 'bigint' ? ((a & b) === 0n) === sense() : GARBAGE;
  if (operator === '===' || operator === '!==') {
    if (a instanceof DartObject && b instanceof DartObject && a.nature !== 'made' && b.nature !== 'made')
      machine.assume("an object's class");
    return Object.is(a, b) === (operator === '===');
  }
  // The JIT compares a Smi with a double as the double of its value, also before it has put in the unboxing.
  const kinds = [typeof a, typeof b];
  if (kinds.includes('number') && kinds.includes('bigint') && !machine.graph.facts.has('aot'))
    return holds(machine, instruction, [Number(a), Number(b)]);
  if (operator === '==' || operator === '!=') return (a === b) === (operator === '==');
  if (ordersMintAsSmi(machine, instruction, [a, b!])) halt('is stuck', 'whether an integer is a Smi');
  const areNumbers = typeof a === typeof b && (typeof a === 'bigint' || typeof a === 'number');
  return areNumbers
    ? (orderResult(operator, a, b as typeof a) ?? halt('is stuck', 'a hidden operation'))
    : GARBAGE;
}

const uninterpreted: Semantics = (machine, instruction, data) => machine.uninterpreted(instruction, data);

/** These compute their results, so the compiler's claims about them can be wrong. They pass garbage on. */
export const ARITHMETIC: SemanticsTable = {
  BinarySmiOp: binary('smi'),
  BinaryInt32Op: binary('int32'),
  ...family('BinaryUint32Op ShiftUint32Op', binary('uint32')),
  ...family('BinaryInt64Op ShiftInt64Op', binary('int64')),
  SpeculativeShiftInt64Op: binary('int64', true),
  SpeculativeShiftUint32Op: binary('uint32', true),
  UnarySmiOp: unary('smi'),
  UnaryInt32Op: unary('int32'),
  UnaryUint32Op: unary('uint32'),
  UnaryInt64Op: unary('int64'),
  TruncDivMod(_, __, [a, b]) {
    if (typeof a !== 'bigint' || typeof b !== 'bigint') return GARBAGE;
    if (b === 0n || (b === -1n && a === LARGE_SMI.min)) halt('deoptimizes', 'operand');
    return [integerResult('~/', a, b)!, integerResult('%', a, b)!];
  },
  MakePair: (_, __, data) => data,
  ExtractNthOutput: (machine, instruction, [pair]) =>
    Array.isArray(pair)
      ? (pair as Datum[])[instruction.attributes.index ?? 0]!
      : machine.uninterpreted(instruction, [pair!]),

  BinaryDoubleOp(machine, instruction, [a, b]) {
    if (typeof a !== 'number' || typeof b !== 'number') return GARBAGE;
    const result = doubleResult(instruction.attributes.operator, a, b);
    return result === undefined ? machine.uninterpreted(instruction, [a, b]) : rounded(instruction, result);
  },
  ...family('UnaryDoubleOp MathUnary', unaryDouble),
  MathMinMax(machine, instruction, [a, b]) {
    const kind = instruction.attributes.kind?.toLowerCase();
    if (kind === undefined || typeof a !== 'bigint' || typeof b !== 'bigint')
      return machine.uninterpreted(instruction, [a!, b!]);
    return a < b === kind.includes('min') ? a : b;
  },
  ...family('SmiToDouble Int32ToDouble Int64ToDouble', toDouble),
  DoubleToFloat: (_, __, [a]) => (typeof a === 'number' ? Math.fround(a) : GARBAGE),
  DoubleToInteger(machine, instruction, [a]) {
    if (typeof a !== 'number') return GARBAGE;
    const { kind } = instruction.attributes;
    if (kind === undefined) machine.assume('a hidden operation');
    return truncated(/floor/i.test(kind ?? '') ? Math.floor(a) : /ceil/i.test(kind ?? '') ? Math.ceil(a) : a);
  },
  DoubleToSmi: (_, __, [a]) =>
    typeof a !== 'number' ? GARBAGE : Math.abs(a) < 2 ** 30 ? truncated(a) : halt('deoptimizes', 'overflow'),
  IntConverter(machine, instruction, [a]) {
    const { from, to, is_truncating } = instruction.attributes;
    if (from === undefined || to === undefined) halt('is stuck', 'a hidden operation');
    if (from === 'untagged' || to === 'untagged') halt('is stuck', 'an address in memory');
    if (typeof a !== 'bigint') return GARBAGE;
    const result = wrap(wrap(a, from), to);
    const speculates =
      to === 'int32' &&
      !is_truncating &&
      instruction.deoptId !== undefined &&
      !machine.graph.facts.has('aot');
    return speculates && result !== a ? halt('deoptimizes', 'overflow') : result;
  },

  ...family('Box BoxDouble BoxInteger BoxInt64 BoxUint8 BoxSmallInt FloatToDouble', same),
  BoxInt32: (_, __, [a]) => (typeof a === 'bigint' ? wrap(a, 'int32') : GARBAGE),
  BoxUint32: (_, __, [a]) => (typeof a === 'bigint' ? wrap(a, 'uint32') : GARBAGE),
  ...family('UnboxInt64 UnboxInteger', unboxInteger('int64')),
  UnboxInt32: unboxInteger('int32'),
  UnboxUint32: unboxInteger('uint32'),
  Unbox(machine, instruction, [a]) {
    // The JIT unboxes a Smi as the double of its value.
    if (typeof a === 'bigint') return machine.graph.facts.has('aot') ? GARBAGE : Number(a);
    if (typeof a === 'number') return rounded(instruction, a);
    const isScalar = instruction.representation === 'double' || instruction.representation === 'float';
    return isScalar || a === null ? wrongClass(machine, instruction, a) : a!;
  },

  ...family(
    'StrictCompare EqualityCompare RelationalOp TestInt TestSmi TestRange TestCids DoubleTestOp',
    holds,
  ),
  IfThenElse(machine, instruction, data) {
    const isSo = holds(machine, instruction, data);
    const { if_true, if_false } = instruction.attributes;
    return isSo === GARBAGE
      ? GARBAGE
      : ((isSo ? if_true : if_false) ?? halt('is stuck', 'a hidden operation'));
  },
  BooleanNegate: (_, __, [a]) => (typeof a === 'boolean' ? !a : GARBAGE),
  BoolToInt: (_, __, [a]) => (typeof a === 'boolean' ? (a ? -1n : 0n) : GARBAGE),
  IntToBool: (_, __, [a]) => (typeof a === 'bigint' ? a !== 0n : GARBAGE),

  // Each of these gives the same result for the same inputs, and that is all that is known of it.
  ...family(
    'SimdOp InvokeMathCFunction DoubleToDouble HashIntegerOp HashDoubleOp BitCast BoxLanes UnboxLane FloatCompare CompareAsMask ' +
      'StringToCharCode OneByteStringFromCharCode CaseInsensitiveCompare LoadCodeUnits InstantiateType InstantiateTypeArguments LoadThread',
    uninterpreted,
  ),
};
