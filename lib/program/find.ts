import { functionMatcher } from '../input/function-name.js';
import type { Entity, Program } from './program.js';

/** The functions that a name or a glob selects, as `--function` does. A tear-off is not its function. */
export function findFunctions(program: Program, pattern: string): Entity[] {
  const exact = program.functions.filter(({ name }) => name === pattern);
  if (exact.length > 0) return exact;
  const matches = functionMatcher(pattern);
  return program.functions.filter(({ name, functionKind }) => matches(selectableName(name), functionKind));
}

/** A trace writes `new Point.` and `<anonymous closure @12>` where a graph has `Point.` and no position. */
export function selectableName(name: string): string {
  return name
    .replace(':new ', ':')
    .replace(/ @\d+>/g, '>')
    .replace(/@<\d+>/g, '');
}
