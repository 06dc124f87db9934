/* Dart's operators on the evaluator's values. */
import { DartObject, type Datum, Fault, show } from './world.js';

export class Thrown extends Error {}

export function integer(datum: Datum | undefined): bigint {
  if (typeof datum !== 'bigint') throw new Fault(`${show(datum ?? null)} is not an integer`);
  return datum;
}

export function double(datum: Datum | undefined): number {
  if (typeof datum !== 'number') throw new Fault(`${show(datum ?? null)} is not a double`);
  return datum;
}

export function object(datum: Datum | undefined): DartObject {
  if (!(datum instanceof DartObject)) throw new Fault(`${show(datum ?? null)} has no fields`);
  return datum;
}

/** Wraps to a representation such as `uint32`; anything else is `int64`. */
export function wrap(value: bigint, representation: string): bigint {
  const [, unsigned, bits = '64'] = /(u)?int(\d+)/i.exec(representation) ?? [];
  return unsigned ? BigInt.asUintN(Number(bits), value) : BigInt.asIntN(Number(bits), value);
}

/** The exact result, before it is wrapped. */
export function integerOperation(operator: string | undefined, a: bigint, b: bigint): bigint {
  if ((operator === '~/' || operator === '%') && b === 0n) throw new Thrown('IntegerDivisionByZeroException');
  if (/^(<<|>>)/.test(operator ?? '') && b < 0n) throw new Thrown('ArgumentError');
  const count = b > 64n ? 64n : b;
  switch (operator) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '~/':
      return a / b;
    case '%':
      return a % b < 0n ? (a % b) + (b < 0n ? -b : b) : a % b;
    case '&':
      return a & b;
    case '|':
      return a | b;
    case '^':
      return a ^ b;
    case '<<':
      return a << count;
    case '>>':
      return a >> count;
    case '>>>':
      return BigInt.asUintN(64, a) >> count;
    default:
      throw new Error(`the evaluator lacks the integer operator ${operator}`);
  }
}

export function doubleOperation(operator: string | undefined, a: number, b: number): number {
  switch (operator) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '/':
      return a / b;
    default:
      throw new Error(`the evaluator lacks the double operator ${operator}`);
  }
}

export function comparison(operator: string, a: Datum, b: Datum): boolean {
  if (operator === '===' || operator === '!==') return (show(a) === show(b)) === (operator === '===');
  if (operator === '==' || operator === '!=') {
    return (typeof a === 'number' ? a === b : show(a) === show(b)) === (operator === '==');
  }
  const [x, y] = typeof a === 'number' ? [a, double(b)] : [integer(a), integer(b)];
  switch (operator) {
    case '<':
      return x < y;
    case '>':
      return x > y;
    case '<=':
      return x <= y;
    case '>=':
      return x >= y;
    default:
      throw new Error(`the evaluator lacks the comparison ${operator}`);
  }
}
