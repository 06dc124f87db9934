/* What the list of functions says about each, worked out in the background. */
import { oncePer } from '../common/memoize.js';
import type { Dump, ListedCompilation } from './dump.js';
import { reportOf } from './remarks.js';
import { type Snapshot, type Status, takeSnapshot } from './snapshot.js';

const WORST_FIRST: readonly Status[] = ['unreadable', 'invalid', 'incomplete', 'valid'];

/** The worst status among each compilation's graphs, as far as `survey` has come. */
export const statusesOf = oncePer<Dump, Map<ListedCompilation, Status>>(() => new Map());

/** Finds each compilation's status and remarks, and yields after each graph. No graph is kept. */
export function* survey(dump: Dump): Generator<void> {
  const statuses = statusesOf(dump);
  for (const compilation of dump.compilations) {
    if (statuses.has(compilation)) continue;
    const seen = new Set<Status>();
    let last: Snapshot | undefined;
    for (const piece of compilation.pieces) {
      last = takeSnapshot(piece);
      seen.add(last.status);
      yield;
    }
    reportOf(dump, compilation, last!);
    statuses.set(compilation, WORST_FIRST.find((status) => seen.has(status))!);
  }
}
