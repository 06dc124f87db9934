/* Random numbers, strings and names, drawn from those most likely to trip up a reader or a writer. */
import type { Random } from '../../common/random.js';

const INT64_MAX = 2n ** 63n - 1n;

const INTEGERS = [0n, 1n, -1n, 255n, 2n ** 30n, 2n ** 31n, 2n ** 32n, 2n ** 53n + 1n, 2n ** 62n, INT64_MAX];
const DOUBLES = [
  1.5,
  0,
  -0,
  1,
  NaN,
  Infinity,
  -Infinity,
  1e21,
  1e20,
  1e-7,
  5e-324,
  Number.MAX_VALUE,
  0.1 + 0.2,
];

/** Dart identifiers that look like numbers, values, blocks, tags or JavaScript's inherited properties. */
const IDENTIFIERS = [
  ...'x length _hidden@1234 e e1 NaN Infinity v1 B2 t0 a0 T goto phi env def value'.split(' '),
  ...'__proto__ constructor toString $0 a$$b'.split(' '),
];
const OPERATOR_NAMES = ['-', '+', '[]=', '==', '<', '<<', '~/', 'unary-', 'get:length', 'dyn:set:x'];
const LIBRARIES = ['dart:core', 'package:a/a.dart', 'file:///a.dart'];

const STRING_PIECES = [
  'a| |"|\\|/|\n|\r|\t|\b|\f|\0|\x1b[31m|\x7f|\x85|\u2028|\ufeff|é|😀|\ud800|\udfff|\\u0041',
  "(|)|{|}|,|;| ; |...|$0|#|'|-|1e5|true|null",
  ') T{int} <- v3| env={ v1 }|*** END CFG|</script>|&amp;|```',
].flatMap((pieces) => pieces.split('|'));

export function anyInt64(random: Random): bigint {
  const magnitude = random.pick(INTEGERS);
  return random.oneIn(4) ? -magnitude - 1n : magnitude;
}

export function anyDouble(random: Random): number {
  return random.pick(DOUBLES);
}

/** A count, an offset or an id. */
export function anyNatural(random: Random): number {
  return random.oneIn(16) ? 2 ** 31 - 1 : random.below(100);
}

export function anyIdentifier(random: Random): string {
  return random.pick(IDENTIFIERS);
}

export function anyMemberName(random: Random): string {
  return random.pick(random.oneIn(4) ? OPERATOR_NAMES : IDENTIFIERS);
}

export function anyString(random: Random): string {
  return random.oneIn(4) ? anyIdentifier(random) : random.some(3, () => random.pick(STRING_PIECES)).join('');
}

export function anyClassName(random: Random): string {
  return `${random.pick(LIBRARIES)}:${random.pick(['', 'C', '_List'])}`;
}

export function anyFunctionName(random: Random): string {
  const closure = random.oneIn(6) ? ':<anonymous closure>' : '';
  return `${anyClassName(random)}:${anyMemberName(random)}${closure}`;
}

export function anyLocation(random: Random): string {
  return random.pick(['rax', 'r8', 'xmm0', 'fp[-3]', 'S+2', 'C']);
}
