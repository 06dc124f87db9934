/* The names that a misspelled one may have been meant for. */
import editDistance from 'damerau-levenshtein';

const LONGEST_COMPARED = 200;

/** How far a candidate is from what was typed, or `Infinity` when it is no near miss. */
function remoteness(typed: string, candidate: string): number {
  const allowed = Math.max(1, Math.floor(typed.length / 3));
  if (Math.abs(typed.length - candidate.length) <= allowed && typed.length <= LONGEST_COMPARED) {
    const distance = editDistance(typed, candidate).steps;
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
