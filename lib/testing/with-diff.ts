import type { Diagnostic } from '../diagnostics/diagnostic.js';
import type { TestResult } from './test-run.js';

/** An annotation has room for about this much. */
const MOST_LINES = 40;

/** A test's diagnostics, with the start of its diff as a note, for the formats that show nothing else. */
export function diagnosticsWithDiff({ diagnostics, diff = [] }: TestResult): readonly Diagnostic[] {
  const [first, ...others] = diagnostics;
  if (first === undefined || diff.length === 0) return diagnostics;
  const lines = diff.slice(0, MOST_LINES).map(({ sign, text }) => sign + text);
  if (diff.length > MOST_LINES) lines.push(`and ${diff.length - MOST_LINES} more lines`);
  return [{ ...first, notes: [...(first.notes ?? []), { output: lines.join('\n') }] }, ...others];
}
