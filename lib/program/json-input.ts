import type { RuleId } from '../diagnostics/rules.js';
import { type Diagnostic, diagnose } from '../diagnostics/diagnostic.js';
import type { Source } from '../diagnostics/source.js';

/** What a reader makes of one of the SDK's JSON reports. There is no value only when an error says why. */
export type JsonReport<Value> =
  | { readonly value: Value; readonly error?: undefined }
  | { readonly value?: undefined; readonly error: Diagnostic };

/** Parses `source` and hands it to `read`, which returns a string to say what is wrong with it. */
export function readJsonReport<Value extends object>(
  source: Source,
  what: string,
  read: (json: unknown) => Value | string,
): JsonReport<Value> {
  const fail = (rule: RuleId, cause: string, offset: number): JsonReport<Value> => ({
    error: diagnose(source, offset, 1, { severity: 'error', rule, message: `not a valid ${what}: ${cause}` }),
  });
  let json: unknown;
  try {
    json = JSON.parse(source.text);
  } catch (error) {
    const { message } = error as SyntaxError;
    return fail('syntax', message, Number(/at position (\d+)/.exec(message)?.[1] ?? -1));
  }
  const value = read(json);
  return typeof value === 'string' ? fail('malformed', value, -1) : { value };
}
