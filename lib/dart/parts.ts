import { dartTokens } from './tokens.js';

const PART = /^\s*part\s+(of\s+)?(?:['"](.*?)['"]|[\w.]+)\s*;/gm;

/** The `part` and `part of` directives of a Dart file. One that gives its library's name has no URI. */
export function partsIn(text: string): { isPartOf: boolean; uri: string | undefined }[] {
  const matches = [...text.matchAll(PART)];
  const last = matches.at(-1);
  // Directives come first, so most of the file need not be read.
  const tokens = last === undefined ? [] : dartTokens(text.slice(0, last.index + last[0].length));
  const starts = new Set(tokens.flatMap(({ text, offset }) => (text === 'part' ? offset : [])));
  return matches
    .filter((match) => starts.has(match.index + match[0].indexOf('part')))
    .map(([, of, uri]) => ({ isPartOf: of !== undefined, uri }));
}
