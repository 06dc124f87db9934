import { bracketedRanges, linesOf, tokensOf } from '../tokens.js';
import { type Items, type ReductionTest, removeChunks, shrinkList } from './chunks.js';

/** Characters are tried one by one only in a text this short. */
const SHORT_TEXT = 200;

/** Shrinks a text that need not parse: by lines, bracketed groups, tokens and then characters. */
export async function reduceText(text: string, test: ReductionTest<string>): Promise<string> {
  const shrinkPieces = async (pieces: readonly string[]): Promise<string> =>
    (await shrinkList(pieces, (candidate) => test(candidate.join('')))).join('');
  let best = text;
  for (let before = Infinity; best.length < before; ) {
    before = best.length;
    best = await shrinkPieces(linesOf(best));
    for (const takesKey of [false, true])
      best = await removeChunks(best, (each) => groupsOf(each, takesKey), test);
    best = await hoistGroups(best, test);
    best = await shrinkPieces(tokensOf(best));
    if (best.length === before && best.length <= SHORT_TEXT) best = await shrinkPieces(Array.from(best));
  }
  return best;
}

const PUNCTUATION = /^[\s,:]+$/;

/** Groups such as `(def …)` or, with `takesKey`, entries such as `key (…),` and `"key":[…],`. */
function groupsOf(text: string, takesKey: boolean): Items<string> {
  const tokens = tokensOf(text);
  const ranges = bracketedRanges(tokens);
  return {
    count: ranges.length,
    without(first, last) {
      const kept = [...tokens];
      let cleared = 0;
      for (let { from, to } of ranges.slice(first, last)) {
        if (from < cleared) continue;
        if (takesKey) from -= PUNCTUATION.test(tokens[from - 1] ?? '') ? 2 : 1;
        if (tokens[to] === ',') to++;
        else if (kept[from - 1] === ',') from--;
        kept.fill('', Math.max(0, from), to);
        cleared = to;
      }
      return kept.join('');
    },
  };
}

/** Puts a group in the place of the one around it. */
async function hoistGroups(text: string, test: ReductionTest<string>): Promise<string> {
  let tokens = tokensOf(text);
  let ranges = bracketedRanges(tokens);
  for (let index = ranges.length - 1; index > 0; index = Math.min(index, ranges.length) - 1) {
    const inner = ranges[index]!;
    const outer = ranges.findLast(({ from, to }) => from < inner.from && to > inner.to);
    if (outer === undefined) continue;
    const candidate = [
      tokens.slice(0, outer.from),
      tokens.slice(inner.from, inner.to),
      tokens.slice(outer.to),
    ].flat();
    if (!(await test(candidate.join('')))) continue;
    tokens = candidate;
    ranges = bracketedRanges(tokens);
  }
  return tokens.join('');
}
