/* Mutations that need no parser: of tokens, lines and bytes. */
import { concatBytes, encodeUtf8 } from '../../common/bytes.js';
import { LIMITS } from '../../diagnostics/limits.js';
import type { Random } from '../../common/random.js';
import { bracketedRanges, linesOf, tokensOf } from '../tokens.js';

/** Words that are awkward in some format, or that mean something in one. */
const WORDS = [
  '0 -1 -0 007 1.0 -0.0 .5 1e 1e+21 1e999 - . e1 NaN -Infinity true false null sentinel _ __proto__ constructor',
  '2147483648 4294967296 9007199254740993 9223372036854775807 9223372036854775808 -9223372036854775809',
  'v v0 v1 v01 v-1 v2000000000 v99999999999999999999 t0 a0 a9 arg[0] B B0 B1 B2000000000 B99999999999999999999',
  '( ) { } [ ] , : ; " \' \\ \\u \\u00 \\ud800 "" () {} [] <anonymous <- T{ env={ pred( goto: igoto: ... # $0',
].flatMap((words) => words.split(' '));

const CHARACTERS = Array.from('\0\t\n\v\r \x1b\x7f\x85\xa0é\u2028\ufeff\ufffd😀"\\(){}[],;:<>#0-');

/** Lines that turn up in the middle of dumps and pastes. */
const LINES = [
  '...',
  '',
  '*** BEGIN CFG',
  '*** END CFG',
  '==== other (RegularFunction)',
  'After AllocateRegisters',
  'hello from the program',
  '```',
  '}',
  '; a comment',
  "Code for optimized function 'f' (RegularFunction) {",
  '        ;; B1',
  '0x7f0000000000    55                     push rbp',
];

const LINE_PREFIXES = [
  '> ',
  '12: ',
  'I/flutter ( 1234): ',
  '[   +3 ms] ',
  '2024-01-02T03:04:05.0000000Z ',
  '\t',
];

/** The VM's printer cuts a line after this many bytes. */
const PRINTER_BUFFER = 3999;

type Mutator = (random: Random, text: string, donor: string) => string;

/** Drops, repeats, swaps, replaces or inserts some of the pieces. */
export function mutateList<T>(random: Random, pieces: readonly T[], fresh: () => T): T[] {
  const at = random.below(pieces.length);
  const length = random.oneIn(4) ? random.between(1, 8) : 1;
  const run = pieces.slice(at, at + length);
  return random.pick<() => T[]>([
    () => pieces.toSpliced(at, length),
    () => pieces.toSpliced(at, 0, ...run),
    () => pieces.toSpliced(at, length).toSpliced(random.below(pieces.length), 0, ...run),
    () => pieces.toSpliced(at, 1, fresh()),
    () => pieces.toSpliced(random.below(pieces.length + 1), 0, fresh()),
  ])();
}

/** Replaces a token that matches by another that does, so that the text still parses and means something else. */
function swapAlike(pattern: RegExp): Mutator {
  return (random, text) => {
    const tokens = tokensOf(text);
    const places = tokens.flatMap((token, index) => (pattern.test(token) ? index : []));
    if (places.length === 0) return text;
    const other = random.oneIn(3)
      ? WORDS.filter((word) => pattern.test(word))
      : places.map((at) => tokens[at]!);
    return tokens.with(random.pick(places), random.pickOrNone(other) ?? '').join('');
  };
}

function changeGroup(change: (random: Random, group: string, donor: string) => string): Mutator {
  return (random, text, donor) => {
    const tokens = tokensOf(text);
    const range = random.pickOrNone(bracketedRanges(tokens));
    if (range === undefined) return text;
    const changed = change(random, tokens.slice(range.from, range.to).join(''), donor);
    return tokens.toSpliced(range.from, range.to - range.from, changed).join('');
  };
}

function anyGroup(random: Random, text: string): string {
  const tokens = tokensOf(text);
  const range = random.pickOrNone(bracketedRanges(tokens));
  return tokens.slice(range?.from, range?.to ?? 0).join('');
}

const TOKEN_MUTATORS: readonly Mutator[] = [
  (random, text) => mutateList(random, tokensOf(text), () => random.pick(WORDS)).join(''),
  (random, text, donor) =>
    mutateList(random, tokensOf(text), () => random.pickOrNone(tokensOf(donor)) ?? '').join(''),
  (random, text, donor) => mutateList(random, linesOf(text), () => random.pick(linesOf(donor))).join(''),
  (random, text) => mutateList(random, linesOf(text), () => `${random.pick(LINES)}\n`).join(''),
  swapAlike(/^[vta]\d+$/),
  swapAlike(/^B\d+$/),
  swapAlike(/^-?\d+$/),
  swapAlike(/^"?[A-Z][a-z]/),
  swapAlike(/^"?[a-z_]{2}/),
  changeGroup((random, group) =>
    random.pick(['', group + group, group.slice(1, -1), group[0]! + group.at(-1)!]),
  ),
  changeGroup((random, _, donor) => (random.oneIn(2) ? random.pick(WORDS) : anyGroup(random, donor))),
];

/** These make long or strange texts, which are slow to judge. */
const RARE_MUTATORS: readonly Mutator[] = [
  (random, text) => {
    const prefix = random.pick(LINE_PREFIXES);
    return linesOf(text)
      .map((line) => prefix + line)
      .join('');
  },
  (random, text) => text.replaceAll('\n', random.pick(['\r\n', '\n\n', ' \n', ' '])),
  (_, text) => text.replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
  (_, text) => text.replace(/^ +/gm, ''),
  (_, text, donor) => text + donor,
  changeGroup((random, group) => {
    const depth = LIMITS.nestingDepth - random.below(8);
    return group[0]!.repeat(depth) + group + group.at(-1)!.repeat(depth);
  }),
  (random, text) => {
    const lines = linesOf(text);
    const at = random.below(lines.length);
    const line = lines[at]!.trimEnd();
    const from = random.below(line.length);
    const filler = line.slice(from, from + random.between(1, 12));
    const cut = (line.slice(0, from) + filler.repeat(PRINTER_BUFFER)).slice(0, PRINTER_BUFFER);
    return lines.with(at, `${cut}\n`).join('');
  },
];

/** Changes tokens, bracketed groups or lines of a text in any format. New material may come from `donor`. */
export function mutateTokens(random: Random, text: string, donor: string): string {
  return random.pick(random.oneIn(16) ? RARE_MUTATORS : TOKEN_MUTATORS)(random, text, donor);
}

/** Work that is quadratic in this many characters takes longer than any time limit. */
const STRETCHED_LENGTH = 200_000;

/** Repeats a few tokens, a group or a line very many times, which is what makes a regular expression backtrack. */
export function stretch(random: Random, text: string): string {
  const pieces = random.oneIn(5) ? linesOf(text) : tokensOf(text);
  const at = random.below(pieces.length);
  const { from, to } = random.maybe(5, () => random.pickOrNone(bracketedRanges(pieces))) ?? {
    from: at,
    to: at + random.between(1, 4),
  };
  const unit = random.oneIn(4)
    ? random.pick([...CHARACTERS, ...WORDS])
    : pieces.slice(from, to).join('') || ' ';
  // Spoil what follows the repetition, since a pattern backtracks through everything only when it fails.
  const after = random.oneIn(3) ? random.pick(WORDS) + random.pick(['', '\n']) : '';
  return pieces.toSpliced(from, 0, unit.repeat(Math.ceil(STRETCHED_LENGTH / unit.length)), after).join('');
}

export function mutateBytes(random: Random, bytes: Uint8Array): Uint8Array {
  const at = random.below(bytes.length);
  const replace = (length: number, inserted: ArrayLike<number>): Uint8Array =>
    concatBytes([bytes.subarray(0, at), Uint8Array.from(inserted), bytes.subarray(at + length)]);
  return random.pick<() => Uint8Array>([
    () => replace(random.between(1, 4), []),
    () => replace(1, [(bytes[at] ?? 0) ^ (1 << random.below(8))]),
    () => replace(random.below(2), encodeUtf8(random.pick(CHARACTERS))),
    () => replace(0, bytes.subarray(at, at + random.between(1, 32))),
    () => (random.oneIn(4) ? bytes.slice(at) : bytes.slice(0, at)),
  ])();
}
