/* The grammar of S-expressions. Dumps are read by the faster lib/sexp/scan.ts; a property test compares the two. */
import P from 'parsimmon';
import { LIMITS } from '../lib/diagnostics/limits.js';
import {
  booleanNode,
  doubleNode,
  type Entry,
  entryOf,
  integerNode,
  listNode,
  type SExp,
  stringNode,
  symbolNode,
} from '../lib/sexp/tree.js';
import { unescapeCharacter } from '../lib/sexp/words.js';

export const blank = P.regexp(/(?:[ \t-\r]+|;[^\n\r\0]*)*/);

function token<T>(parser: P.Parser<T>): P.Parser<T> {
  return parser.skip(blank);
}

export function mark(character: string): P.Parser<string> {
  return token(P.string(character));
}

function withinLimit(parser: P.Parser<string>): P.Parser<string> {
  return parser.assert((text) => text.length <= LIMITS.tokenSize, 'a shorter word or string');
}

// The one space that a word may hold is that of `<anonymous closure>`.
const word = token(
  withinLimit(
    P.regexp(/(?!;)[^ \t-\r(){},"\0]+(?:(?<=<anonymous) (?=[a-z]+>)[^ \t-\r(){},"\0]+)*/).desc('a word'),
  ),
);

/** The first row that matches a word decides its kind. A number that cannot be converted is refused. */
const WORD_KINDS: readonly (readonly [RegExp, (text: string) => SExp | undefined])[] = [
  [
    /^-?\d+$/,
    (text) => (BigInt(text) === BigInt.asIntN(64, BigInt(text)) ? integerNode(BigInt(text)) : undefined),
  ],
  [/^-?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/, (text) => doubleNode(Number(text))],
  [/^-?(?:\d+(?:\.\d*)?|\.\d+)e-?$/, () => undefined],
  [/^(?:NaN|-?Infinity)$/, (text) => doubleNode(Number(text))],
  [/^(?:true|false)$/, (text) => booleanNode(text === 'true')],
];

function atomOf(text: string): SExp | undefined {
  const row = WORD_KINDS.find(([pattern]) => pattern.test(text));
  return row === undefined ? symbolNode(text) : row[1](text);
}

export const atom = word.chain((text): P.Parser<SExp> => {
  const node = atomOf(text);
  return node === undefined ? P.fail('a number that can be converted') : P.succeed(node);
});

const escaped = P.string('\\').then(
  P.alt(
    P.regexp(/u([\da-fA-F]{4})/, 1).map((digits) => String.fromCharCode(Number.parseInt(digits, 16))),
    P.regexp(/[^u\0]/).map(unescapeCharacter),
  ).desc('an escape'),
);

const characters = P.alt(P.regexp(/[^"\\\0]+/), escaped)
  .many()
  .tie();
export const string: P.Parser<SExp> = token(withinLimit(characters).trim(P.string('"'))).map((text) =>
  stringNode(text),
);

/** The VM writes a field called `NaN` or `Infinity` as a key too. */
export const key = word.assert(
  (text) => atomOf(text)?.kind === 'symbol' || /^(?:NaN|-?Infinity)$/.test(text),
  'a symbol',
);

function mapOf(node: P.Parser<SExp>): P.Parser<Entry[]> {
  const pair = P.seqMap(key, node, (name, value) => entryOf(name, value));
  return pair
    .skip(P.alt(mark(','), P.lookahead('}')))
    .many()
    .wrap(mark('{'), mark('}'));
}

/** Maps may stand anywhere among the elements, and are merged. */
function listOf(node: P.Parser<SExp>): P.Parser<SExp> {
  return P.alt<SExp | Entry[]>(node, mapOf(node))
    .many()
    .wrap(mark('('), mark(')'))
    .map((parts) =>
      listNode(
        parts.flatMap((part) => (Array.isArray(part) ? [] : [part])),
        parts.filter((part) => Array.isArray(part)).flat(),
      ),
    )
    .assert(
      ({ entries }) => new Set(entries.map((entry) => entry.key)).size === entries.length,
      'no key twice',
    );
}

function nodeOf(levelsLeft: number): P.Parser<SExp> {
  return levelsLeft === 0
    ? P.alt(atom, string)
    : P.alt(atom, string, listOf(P.lazy(() => nodeOf(levelsLeft - 1))));
}

/** One node, and the white space and comments after it. */
export const sexpNode: P.Parser<SExp> = nodeOf(LIMITS.nestingDepth);

/** Any number of nodes. A NUL ends the input, and only padding may follow it. */
export const sexpFile: P.Parser<SExp[]> = blank.then(sexpNode.many()).skip(P.regexp(/[\0 \t-\r]*/));
