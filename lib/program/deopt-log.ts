import { getOrAdd, increment } from '../common/maps.js';

/** How often one function was deoptimized, by reason. */
export interface FunctionDeopts {
  readonly function: string;
  /** The most frequent first. A failed field guard is `field guard on Class.field`. */
  readonly reasons: readonly { readonly reason: string; readonly count: number }[];
}

const REASON = /Deoptimizing \(reason \d+ '(\w+)'\) at pc[= ]\w+(?: fp=\w+)? '(.*)' \(count \d+\)/;
const GUARD_ON_STACK = /Deoptimizing (.*) because guard on field (.*) failed\./;
const GUARD_OFF_STACK = /Switching '(.*)' to unoptimized code because (.*)\./;
/** The VM's own lines are far shorter, and the patterns above backtrack. */
const MAX_LINE = 4000;

/** Gathers the reasons in `--trace-deoptimization` output, which name a function and no instruction. */
export class DeoptLog {
  readonly #counts = new Map<string, Map<string, number>>();

  /** Takes any line, and returns whether it gave a reason. */
  add(line: string): boolean {
    const event = line.length <= MAX_LINE ? eventOf(line) : undefined;
    if (event === undefined) return false;
    const counts = getOrAdd(this.#counts, event.function, () => new Map<string, number>());
    increment(counts, event.reason);
    return true;
  }

  /** The most often deoptimized first. */
  functions(): FunctionDeopts[] {
    const total = ({ reasons }: FunctionDeopts): number => reasons.reduce((sum, { count }) => sum + count, 0);
    return Array.from(this.#counts, ([name, counts]) => ({
      function: name,
      reasons: Array.from(counts, ([reason, count]) => ({ reason, count })).sort((a, b) => b.count - a.count),
    })).sort((a, b) => total(b) - total(a));
  }
}

function eventOf(line: string): { function: string; reason: string } | undefined {
  const stated = REASON.exec(line);
  if (stated !== null) return { function: stated[2]!, reason: stated[1]! };
  const [, name, cause] = GUARD_ON_STACK.exec(line) ?? GUARD_OFF_STACK.exec(line) ?? [];
  if (name === undefined || cause === undefined) return undefined;
  const field = /Field <([^>]*)>/.exec(cause)?.[1];
  return { function: name, reason: field === undefined ? cause : `field guard on ${field}` };
}
