import { messagePattern } from './message-pattern.js';

type Oracle =
  | 'crash'
  | 'hang'
  | 'memory'
  | 'bad-diagnostic'
  | 'round-trip'
  | 'scanner'
  | 'misread'
  | 'false-alarm'
  | 'missed-fault'
  | 'lost-line'
  | 'pattern'
  | 'target-crash'
  | 'target-hang';

/** The oracles that compare with what the generator knows. The others need only the input. */
export const NEEDS_EXPECTATION: ReadonlySet<Oracle> = new Set([
  'misread',
  'false-alarm',
  'missed-fault',
  'lost-line',
  'pattern',
]);

/** What went wrong with one case, and which oracle saw it. */
export interface FuzzFailure {
  readonly oracle: Oracle;
  /** The same for two failures of one oracle that likely have one cause. */
  readonly signature: string;
  readonly message: string;
}

export function failure(oracle: Oracle, message: string, signature = messagePattern(message)): FuzzFailure {
  return { oracle, signature, message };
}

/** The failure for an exception. Its signature is the exception's class and the place that threw it. */
export function crash(error: unknown): FuzzFailure {
  if (!(error instanceof Error)) return failure('crash', `${String(error)} was thrown`);
  const frames = error.stack?.split('\n').filter((line) => /^\s+at .*:\d+/.test(line)) ?? [];
  const place = /[^/\\]+:\d+(?=:\d+\)?$)/.exec(frames[0]?.slice(-200) ?? '')?.[0] ?? '';
  // A stack overflows wherever the last frame happens to be.
  const cause = error.message.includes('call stack') ? error.message : place;
  return failure(
    'crash',
    [`${error.name}: ${error.message}`, ...frames.slice(0, 6)].join('\n'),
    `${error.name} ${cause}`,
  );
}
