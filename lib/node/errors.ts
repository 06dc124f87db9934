import { getSystemErrorMap } from 'node:util';
import { aboutInput, type Diagnostic, type Note } from '../diagnostics/diagnostic.js';
import type { RuleId } from '../diagnostics/rules.js';

/** A problem with a file or a tool. The user can fix it, so it is reported without a stack trace. */
export class FileError extends Error {
  readonly diagnostic: Diagnostic;

  constructor(file: string, rule: RuleId, message: string, notes?: readonly Note[]) {
    super(`${file}: ${message}`);
    this.diagnostic = aboutInput(file, { severity: 'error', rule, message, notes });
  }
}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** Turns an error of the operating system or of zlib into a readable one. Any other is our bug, and is rethrown. */
export function toFileError(error: unknown, file: string, action: string): FileError {
  if (error instanceof FileError) return error;
  const code = errorCode(error);
  if (code === undefined || code.startsWith('ERR_')) throw error;
  const cause = code.startsWith('Z_')
    ? `its gzip data is damaged (${(error as Error).message})`
    : ([...getSystemErrorMap().values()].find(([name]) => name === code)?.[1] ?? code);
  return new FileError(file, 'io', `cannot ${action} ${file}: ${cause}`);
}
