/* Runs the graphs before and after a pass on one input, and compares all that could be seen of the two runs. */
import type { Instruction } from '../il/instruction.js';
import { GARBAGE } from '../interpret/data.js';
import type { Input } from '../interpret/input.js';
import { type Run, type RunEvent, type RunOptions, run, USES_GARBAGE } from '../interpret/machine.js';
import type { Program } from '../interpret/program.js';
import { originalOf } from '../interpret/setting.js';

/** How the two runs part. */
interface Divergence {
  readonly rule: 'different-behaviour' | 'new-fault' | 'false-claim';
  /** What each graph does: `returns 100`. */
  readonly before: string;
  readonly after: string;
  /** In the graph after. */
  readonly at: Instruction | undefined;
}

export interface Trial {
  readonly before: Run;
  /** Absent when the first run shows that the input is of no use. */
  readonly after: Run | undefined;
  readonly divergence: Divergence | undefined;
  /** Both runs came to their end, so all that they did was compared. */
  readonly isWhole: boolean;
}

/** Enough for a few turns of nested loops. */
const FUEL = 800;
const FUEL_PER_BLOCK = 10;

const isWhole = ({ ending }: Run): boolean => ending === 'returns' || ending === 'throws';

function describe(event: RunEvent, other: RunEvent): string {
  if (event.action !== other.action) return event.action;
  const own = event.changes.filter((change) => !other.changes.includes(change));
  const others = other.changes.filter((change) => !event.changes.includes(change));
  const heap = own.length > 0 ? `with ${own[0]}` : `with no change to ${others[0]?.split(' = ')[0]}`;
  return `${event.action} ${heap}`;
}

function isSame(a: RunEvent, b: RunEvent): boolean {
  return (
    a.action === b.action &&
    a.changes.length === b.changes.length &&
    a.changes.every((change, at) => change === b.changes[at])
  );
}

/**
 * A parameter, a result or a field is unboxed only if the compiler knows that it gets nothing but numbers. So where the
 * first run passed on something else, its input is one that the program never gives.
 */
function passesOnNoNumber(before: Run, after: Run): boolean {
  const { opcode, inputs, block } = after.last!;
  if (after.detail !== USES_GARBAGE || !/Call$|Return$|^Store(?:Instance)?Field$/.test(opcode.name))
    return false;
  const at = inputs.findIndex(({ value }) => after.datumOf(value) === GARBAGE);
  const code = [...before.blocks].find(({ id }) => id === block!.id)?.body ?? [];
  const ran = before.thrower?.block?.id === block!.id ? code.slice(0, before.thrower.index + 1) : code;
  const unboxed = after.datumOf(originalOf(inputs[at]!.value));
  return ran.some(
    ({ opcode: own, inputs: passed }) =>
      own === opcode && passed[at] !== undefined && Object.is(before.datumOf(passed[at].value), unboxed),
  );
}

function divergenceOf(before: Run, after: Run): Divergence | undefined {
  const common = Math.min(before.events.length, after.events.length);
  for (let at = 0; at < common; at++) {
    const [old, now] = [before.events[at]!, after.events[at]!];
    if (!isSame(old, now))
      return {
        rule: 'different-behaviour',
        before: describe(old, now),
        after: describe(now, old),
        at: now.instruction,
      };
  }
  const next = before.events[common]?.action;
  const { ending, detail, last } = after;
  // Past a deoptimization the unoptimized code goes on, which is not in the dump. It would check the bounds, though.
  const failsBoundsCheck = before.detail === 'bounds' && ending === 'faults' && detail.includes('element');
  if (next === undefined && !(failsBoundsCheck && before.events.length === after.events.length))
    return undefined;
  const does = next ?? 'fails a bounds check';
  if (ending === 'faults' && passesOnNoNumber(before, after)) return undefined;
  if (ending === 'faults') return { rule: 'new-fault', before: does, after: detail, at: last };
  if (ending === 'breaks a claim')
    return {
      rule: 'false-claim',
      before: does,
      after: `gives ${last?.result?.name} the value ${detail}`,
      at: last,
    };
  return ending === 'runs out of fuel' && isWhole(before)
    ? { rule: 'different-behaviour', before: does, after: 'does not end', at: last }
    : undefined;
}

/** The graph after may know more of its input. But a call that the first run never made there says nothing about that. */
function refutesInput(before: Run, { ending, last, events }: Run): boolean {
  if (ending !== 'cannot happen' || last?.opcode.name === 'Stop') return false;
  const [own, other] = [events.at(-1), before.events[events.length - 1]];
  return own?.instruction !== last || other?.instruction.deoptId === last?.deoptId;
}

function runBoth(old: Program, now: Program, input: Input, onSteps: readonly RunOptions['onStep'][]): Trial {
  const before = run(old, input, {
    fuel: input.stamina * (FUEL + FUEL_PER_BLOCK * old.graph.blocks.length),
    onStep: onSteps[0],
  });
  // A graph that faults, or belies itself, has been given something that the real program never gives it.
  if (before.ending === 'faults' || before.ending === 'breaks a claim' || before.ending === 'cannot happen')
    return { before, after: undefined, divergence: undefined, isWhole: false };
  const fuel = isWhole(before) ? 20 * before.length + FUEL : before.length;
  const after = run(now, input, { fuel, onStep: onSteps[1] });
  const divergence = refutesInput(before, after) ? undefined : divergenceOf(before, after);
  return { before, after, divergence, isWhole: isWhole(before) && isWhole(after) };
}

/** `onSteps` hear each graph's run, but only one that diverges. */
export function runTrial(
  old: Program,
  now: Program,
  input: Input,
  onSteps: readonly RunOptions['onStep'][] = [],
): Trial {
  input.rewind();
  const trial = runBoth(old, now, input, []);
  // The second run may have read parts of the input that bear on what the first one showed.
  return trial.divergence === undefined ? trial : runBoth(old, now, input, onSteps);
}
