/* Adds to the graphs that the VM printed what its other output tells of them. */
import type { FunctionRecord, ProgramRecords } from './records.js';

const INLINING_ID = / iid: -?\d+$/gm;

/**
 * `text` is what some run printed while it compiled this function to the same code: graphs of any passes, with
 * inlining ids, and whatever stands between them.
 */
export function annotate(text: string, _record: FunctionRecord, _program: ProgramRecords): string {
  return text.replace(INLINING_ID, '');
}
