/*
 * The fingerprint by which GitHub's code scanning follows an alert when lines move. GitHub's own uploader computes it
 * too and warns if the two differ, so it must be exactly this: a polynomial hash of the 100 characters from the line's
 * start, spaces and tabs aside, and then which line with that hash this is.
 */
import { increment } from '../common/maps.js';

const WINDOW = 100;
const BASE = 37n;
const END_OF_FILE = '\uffff';

function hashOf(window: string): string {
  let hash = 0n;
  for (let at = 0; at < WINDOW; at++)
    hash = BigInt.asUintN(64, hash * BASE + BigInt(window.charCodeAt(at) || 0));
  return hash.toString(16);
}

/** Gives the fingerprint of a line of the text, whose lines end in LF. The first is line 1. */
export function lineHasher(text: string): (line: number) => string | undefined {
  const dense = text.replace(/[ \t]+/g, '') + END_OF_FILE;
  const counts = new Map<string, number>();
  const lines: { readonly window: string; readonly count: number }[] = [];
  let start = 0;
  return (line) => {
    while (lines.length < line && start >= 0) {
      const window = dense.slice(start, start + WINDOW);
      lines.push({ window, count: increment(counts, window) });
      const end = dense.indexOf('\n', start);
      start = end < 0 ? end : end + 1;
    }
    const found = lines[line - 1];
    return found && `${hashOf(found.window)}:${found.count}`;
  };
}
