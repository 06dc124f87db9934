/* Adds up the differences between two programs, one function at a time. */
import { counted } from '../common/counted.js';
import { addHidden, type HiddenCounts } from './blind-spots.js';
import type { FunctionDiff } from './programs.js';
import { addCounts, countsOf, type DiffCounts, noCounts } from './report.js';

export class DiffTotals {
  readonly counts = noCounts();
  readonly functions = { same: 0, noVisibleDifference: 0, changed: 0, added: 0, removed: 0 };
  /** What could not be seen of the functions that have no visible difference. */
  readonly hidden: HiddenCounts = {};
  /** Whether the two sides of some function came from different formats or SDKs. */
  mixesDialects = false;

  /** Returns the function's own counts. */
  add(result: FunctionDiff): DiffCounts {
    const counts = countsOf(result);
    const { status } = result;
    addCounts(this.counts, counts);
    this.functions[status === 'no-visible-difference' ? 'noVisibleDifference' : status]++;
    if (status === 'no-visible-difference') addHidden(this.hidden, counts.hidden);
    this.mixesDialects ||= 'diff' in result && result.diff.distance !== 'same';
    return counts;
  }

  /** The verdict on the two programs, in one line. */
  describe(): string {
    const { same, noVisibleDifference, changed, added, removed } = this.functions;
    if (changed + added + removed > 0) {
      const unsure = noVisibleDifference === 0 ? '' : `${noVisibleDifference} with no visible difference, `;
      return `${counted(changed, 'function')} changed, ${added} added, ${removed} removed, ${unsure}${same} the same`;
    }
    if (noVisibleDifference === 0) return `no difference in ${counted(same, 'function')}`;
    return `no visible difference in ${counted(noVisibleDifference, 'function')}, ${same} the same`;
  }
}
