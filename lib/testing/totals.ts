import { addHidden, type HiddenCounts } from '../compare/blind-spots.js';
import { hasNoVisibleDifference, type TestResult } from './test-run.js';

type Count = 'passed' | 'noVisibleDifference' | 'failed' | 'updated' | 'unseenOperands' | 'opaqueOperands';

/** Counts the results of a run. A test that could not be run counts as failed. */
export function totalsOf(results: readonly TestResult[]): Record<Count, number> & { hidden: HiddenCounts } {
  const unsure = results.filter(hasNoVisibleDifference);
  const totals = {
    passed: 0,
    noVisibleDifference: unsure.length,
    failed: 0,
    updated: 0,
    hidden: {},
    unseenOperands: 0,
    opaqueOperands: 0,
  };
  for (const { hidden = {} } of unsure) addHidden(totals.hidden, hidden);
  for (const { status, unseenOperands = 0, opaqueOperands = 0 } of results) {
    totals[status === 'error' ? 'failed' : status]++;
    totals.unseenOperands += unseenOperands;
    totals.opaqueOperands += opaqueOperands;
  }
  return totals;
}
