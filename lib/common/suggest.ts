const LONGEST_COMPARED = 200;

/** The number of insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`. */
function editDistance(a: string, b: string): number {
  let twoAbove: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const replaced = above[j - 1]! + (a[i - 1] === b[j - 1] ? 0 : 1);
      row.push(Math.min(replaced, above[j]! + 1, row[j - 1]! + 1, isSwap ? twoAbove[j - 2]! + 1 : Infinity));
    }
    twoAbove = above;
    above = row;
  }
  return above[b.length]!;
}

/** How far a candidate is from what was typed, or `Infinity` when it is no near miss. */
function remoteness(typed: string, candidate: string): number {
  const allowed = Math.max(1, Math.floor(typed.length / 3));
  if (Math.abs(typed.length - candidate.length) <= allowed && typed.length <= LONGEST_COMPARED) {
    const distance = editDistance(typed, candidate);
    if (distance <= allowed) return distance;
  }
  return typed.length > 2 && candidate.includes(typed) ? 2 - typed.length / candidate.length : Infinity;
}

/** The candidates that `typed` may have been meant for, best first. `A.b` is also compared as `b`. */
export function nearNames(typed: string, candidates: Iterable<string>, limit = 5): string[] {
  const wanted = typed.toLowerCase();
  const scored: { candidate: string; score: number }[] = [];
  for (const candidate of new Set(candidates)) {
    const lower = candidate.toLowerCase();
    const member = lower.slice(lower.indexOf('.') + 1);
    const score = Math.min(
      remoteness(wanted, lower),
      member === lower ? Infinity : remoteness(wanted, member),
    );
    if (score < Infinity) scored.push({ candidate, score });
  }
  return scored
    .sort((a, b) => a.score - b.score)
    .slice(0, limit)
    .map(({ candidate }) => candidate);
}
