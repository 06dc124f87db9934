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
    const event = deoptLineOf(line);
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

/** What one line of the trace says. */
interface DeoptLine {
  readonly function: string;
  readonly reason: string;
  /** `Class.field`, if the guard of a field failed. */
  readonly field?: string | undefined;
  /** The code was on the stack. */
  readonly isRunning: boolean;
}

/** Undefined for a line that gives no reason. */
export function deoptLineOf(line: string): DeoptLine | undefined {
  if (line.length > MAX_LINE) return undefined;
  const stated = REASON.exec(line);
  if (stated !== null) return { function: stated[2]!, reason: stated[1]!, isRunning: true };
  const onStack = GUARD_ON_STACK.exec(line);
  const [, name, cause] = onStack ?? GUARD_OFF_STACK.exec(line) ?? [];
  if (name === undefined || cause === undefined) return undefined;
  const field = /Field <([^>]*)>/.exec(cause)?.[1];
  const reason = field === undefined ? cause : `field guard on ${field}`;
  return { function: name, reason, field, isRunning: onStack !== null };
}
