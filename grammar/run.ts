import P from 'parsimmon';

/** What a grammar made of a text, or else the furthest offset that it reached and what could have stood there. */
export type GrammarResult<T> =
  { readonly value: T } | { readonly offset: number; readonly expected: readonly string[] };

/** How Parsimmon's own combinators call a parser. Its typings leave this out. */
interface RawParser<T> {
  _(text: string, offset: number): P.Reply<T>;
}

/**
 * Runs a parser over a whole text. Use it in place of `parser.parse`, whose failures keep their input in a
 * cache for ever and, for the text `__proto__`, write to `Object.prototype`.
 */
export function runGrammar<T>(parser: P.Parser<T>, text: string): GrammarResult<T> {
  const reply = (parser.skip(P.eof) as unknown as RawParser<T>)._(text, 0);
  return reply.status ? { value: reply.value } : { offset: reply.furthest, expected: reply.expected };
}

/** `expected A, B or C, found "x"`, for a text that a grammar refused. */
export function describeRefusal(text: string, offset: number, expected: readonly string[]): string {
  const wanted = expected.filter((option) => option !== 'EOF');
  const options = wanted.length > 1 ? `${wanted.slice(0, -1).join(', ')} or ${wanted.at(-1)}` : wanted.join();
  const found = /\S+/.exec(text.slice(offset))?.[0];
  return `expected ${options}, found ${found === undefined ? 'the end' : `"${found}"`}`;
}
