/*
 * expectation = quantity name ("," name)* ["matching" string] [place] ["ignoring calls"]
 * quantity    = "no" | "some" | ("exactly" | "at most" | "at least") count
 * place       = "in loop" | "in innermost loop" | "outside loop"
 *
 * "ignoring calls" may also stand before the place.
 */
import { describeRefusal, runGrammar } from './run.js';

import P from 'parsimmon';

export type LoopPlace = 'anywhere' | 'loop' | 'innermost loop' | 'outside loop';

/** A claim about how many instructions of some kinds a graph holds. */
export interface Expectation {
  /** As it was written. */
  readonly text: string;
  readonly min: number;
  readonly max: number;
  /** Opcodes, globs over opcodes, and classes. An instruction counts once if any of them fits it. */
  readonly names: readonly string[];
  readonly matching: string | undefined;
  readonly place: LoopPlace;
  /** Only the function's own instructions count as `allocation`, and not what its callees do. */
  readonly ignoresCalls: boolean;
}

/** An expectation, or else where its text goes wrong and why. */
export type ParsedExpectation =
  | { readonly expectation: Expectation }
  | { readonly expectation?: undefined; readonly offset: number; readonly message: string };

const token = <Result>(parser: P.Parser<Result>): P.Parser<Result> => parser.skip(P.optWhitespace);

/** Words with any space between them. `loop` may be `loops`. */
function phrase(words: string): P.Parser<string> {
  const pattern = words.replaceAll(' ', '\\s+').replace('loop', 'loops?');
  return token(P.regexp(new RegExp(`${pattern}(?![\\w*?-])`))).desc(`"${words}"`);
}

const count = token(P.regexp(/\d{1,9}(?![\w*?-])/))
  .map(Number)
  .desc('a number');

const quantity = P.alt(
  phrase('no').result({ min: 0, max: 0 }),
  phrase('some').result({ min: 1, max: Infinity }),
  phrase('exactly').then(count.map((number) => ({ min: number, max: number }))),
  phrase('at most').then(count.map((max) => ({ min: 0, max }))),
  phrase('at least').then(count.map((min) => ({ min, max: Infinity }))),
);

const name = token(P.regexp(/(?!(?:in|matching|outside|ignoring)(?![\w*?-]))[A-Za-z_*?][\w*?-]*/)).desc(
  'an opcode, a glob or a class',
);

const string = token(P.regexp(/"(?:[^"\\]|\\.)+"|'(?:[^'\\]|\\.)+'/))
  .map((quoted) => quoted.slice(1, -1).replace(/\\(["'\\])/g, '$1'))
  .desc('some text in quotes');

const place = P.alt<LoopPlace>(
  phrase('in').then(
    P.alt(
      phrase('loop').result<LoopPlace>('loop'),
      phrase('innermost loop').result<LoopPlace>('innermost loop'),
    ),
  ),
  phrase('outside').then(phrase('loop')).result('outside loop'),
  P.of('anywhere'),
);

const ignoringCalls = phrase('ignoring calls').result(true).fallback(false);

const expectation = P.seqMap(
  P.optWhitespace.then(quantity),
  P.sepBy1(name, token(P.string(',')).desc('","')),
  phrase('matching').then(string).fallback(undefined),
  ignoringCalls,
  place,
  ignoringCalls.skip(P.eof.desc('the end')),
  (bounds, names, matching, early, where, late) => ({
    ...bounds,
    names,
    matching,
    place: where,
    ignoresCalls: early || late,
  }),
);

/** Reads a claim such as `no allocation, boxing in loop`, for `checkExpectation`. */
export function parseExpectation(text: string): ParsedExpectation {
  const result = runGrammar(expectation, text);
  if ('value' in result) return { expectation: { text: text.trim(), ...result.value } };
  return { offset: result.offset, message: describeRefusal(text, result.offset, result.expected) };
}
