import type { Entity, Program } from './program.js';
import { graphSpelling } from '../vm/spelling.js';
import { functionMatcher } from '../vm/function-matcher.js';

/**
 * The functions that a name or a glob selects, as `--function` does. Only when nothing has the name itself does
 * it select a field's initializer, or the tear-off into which the function was inlined.
 */
export function findFunctions(program: Program, pattern: string): Entity[] {
  const { functions } = program;
  const exact = functions.filter(({ name }) => name === pattern);
  if (exact.length > 0) return exact;
  const matching = (patterns: readonly string[]): Entity[] => {
    const matches = functionMatcher(patterns);
    return functions.filter(({ name, functionKind }) => matches(graphSpelling(name), functionKind));
  };
  const found = matching([pattern]);
  if (found.length > 0) return found;
  const memberStart = pattern.lastIndexOf('.') + 1;
  const [owner, member] = [pattern.slice(0, memberStart), pattern.slice(memberStart)];
  return matching([`${owner}init_${member}`, `${owner}${member}_${member}`]);
}
