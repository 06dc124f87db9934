import { patternForms } from '../../../grammar/pattern.js';
import { describeRefusal, runGrammar } from '../../../grammar/run.js';
import { describeSize } from '../../diagnostics/limits.js';
import { PatternAudit } from './faults.js';
import type { Pattern } from './forms.js';

/** A pattern, or else where its text goes wrong and why. */
export type ParsedPattern =
  | { readonly pattern: Pattern }
  | { readonly pattern?: undefined; readonly offset: number; readonly message: string };

const LONGEST_PATTERN = 1024 * 1024;

/**
 * Reads forms such as `(def ?i (Phi 0 ?next))`, for `checkPattern`. An opcode or a key that dartil does not know is
 * left for that to refuse, since the graph may have it.
 */
export function parsePattern(text: string): ParsedPattern {
  if (text.length > LONGEST_PATTERN)
    return { offset: 0, message: `a pattern may be at most ${describeSize(LONGEST_PATTERN)} long` };
  const result = runGrammar(patternForms, text);
  if (!('value' in result)) {
    const offset = Math.min(result.offset, text.trimEnd().length);
    return { offset, message: describeRefusal(text, offset, result.expected) };
  }
  const pattern = { text, forms: result.value };
  const [fault] = new PatternAudit(pattern).faults;
  return fault === undefined ? { pattern } : { offset: fault.at.offset, message: fault.message };
}

/** `column 7`, or in a text of several lines `line 2, column 7`. */
export function describeOffset(text: string, offset: number): string {
  const lines = text.slice(0, offset).split('\n');
  return `${text.includes('\n') ? `line ${lines.length}, ` : ''}column ${lines.at(-1)!.length + 1}`;
}
