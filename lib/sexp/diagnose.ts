import { type Diagnostic, diagnose } from '../diagnostics/diagnostic.js';
import { locate, type Source } from '../diagnostics/source.js';
import type { ScanError } from './scan.js';

/** Places an error from scanning `source.text`. */
export function diagnoseScanError(
  source: Source,
  { rule, message, offset, openedAt }: ScanError,
): Diagnostic {
  if (openedAt === undefined) return diagnose(source, offset, 1, { severity: 'error', rule, message });
  const { line, column } = locate(source, openedAt);
  // The end of the input is shown on its last line that has something on it.
  const end = Math.min(offset, source.text.trimEnd().length);
  return diagnose(source, end, 1, {
    severity: 'error',
    rule,
    message: `${message} (it began at line ${line}, column ${column})`,
  });
}
