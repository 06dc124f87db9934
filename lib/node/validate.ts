/* Validates the passes of programs and dumps, a compilation at a time and on several threads. */
import { setImmediate } from 'node:timers/promises';
import { aboutInput, type Diagnostic } from '../diagnostics/diagnostic.js';
import { Selection } from '../dump/selection.js';
import { addValidation, noValidation, type Validation } from '../validate/compilation.js';
import type { PassFinding } from '../validate/finding.js';
import { displayName, isProgram } from './files.js';
import { Workers } from './parallel/pool.js';
import { runValidation } from './parallel/tasks.js';
import { type InputOptions, streamCompilations } from './read-inputs.js';

/** What to validate. `pass` chooses the steps that end in that pass. */
export interface ValidateOptions extends InputOptions {
  /** The most threads to use, the calling one included. */
  readonly jobs?: number | undefined;
  /** Gets each finding as it is made, in the order of the input. */
  readonly onFinding?: ((finding: PassFinding) => void) | undefined;
}

/** The SDK's own functions are the same in every program, and take minutes. */
const OUTSIDE_SDK = ['file:*', 'package:*'];

const COMPILATIONS_PER_WORKER = 16;
/** How many results may wait for an earlier one. */
const MOST_WAITING = 512;

/** The options for reading every pass. `onDiagnostic` does not hear that the default selection has missed. */
export function everyPassOf<Options extends InputOptions>(
  inputs: readonly string[],
  options: Options,
): Options {
  const isDefault = options.function === undefined && inputs.every(isProgram);
  const onDiagnostic = (diagnostic: Diagnostic): void => {
    if (!isDefault || diagnostic.unmatched !== 'function') options.onDiagnostic(diagnostic);
  };
  return { ...options, function: isDefault ? OUTSIDE_SDK : options.function, pass: 'all', onDiagnostic };
}

/** What goes wrong with reading goes to `onDiagnostic`, as does the lack of anything to compare. */
export async function validate(inputs: readonly string[], options: ValidateOptions): Promise<Validation> {
  const { pass } = options;
  const total = noValidation();
  const workers = new Workers(options.jobs, COMPILATIONS_PER_WORKER);
  const waiting: Promise<Validation>[] = [];
  const takeOldest = async (): Promise<void> => {
    const part = await waiting.shift()!;
    addValidation(total, part);
    for (const diagnostic of part.diagnostics) options.onDiagnostic(diagnostic);
    for (const finding of part.findings) options.onFinding?.(finding);
  };
  const passes = new Selection({ pass });
  let [pairCount, hasFailed] = [0, false];
  const onDiagnostic = (diagnostic: Diagnostic): void => {
    hasFailed ||= diagnostic.severity === 'error';
    options.onDiagnostic(diagnostic);
  };
  try {
    for await (const compilation of streamCompilations(
      inputs,
      everyPassOf(inputs, { ...options, onDiagnostic }),
    )) {
      const { pieces } = compilation;
      passes.chooseFrom([compilation]);
      pairCount += pieces.length - 1;
      if (pieces.length < 2) continue;
      await workers.startIfItRepays(workers.areWelcome ? Infinity : 1);
      const result = workers.hasRoom
        ? workers.run('runValidation', { pieces, pass })
        : Promise.resolve(workers.runHere(() => runValidation({ pieces, pass })));
      // A failure is thrown in its turn.
      result.catch(() => {});
      waiting.push(result);
      if (waiting.length > (workers.isStarted ? MOST_WAITING : 0)) await takeOldest();
      // Workers' answers, and signals, are heard only between turns of the event loop.
      await setImmediate();
    }
    while (waiting.length > 0) await takeOldest();
  } finally {
    await workers.stop();
  }
  const notes = [
    options.jit === true && inputs.every(isProgram)
      ? "the JIT optimized none of the program's own functions; it optimizes only code that runs often"
      : 'give the .dart file, or a dump that `dartil dump --all-passes` or `--compiler-passes=*` has printed',
  ];
  const nothing = {
    severity: 'error',
    rule: 'one-pass',
    message: 'no function has two graphs to compare',
    notes,
  } as const;
  const misses = hasFailed ? [] : pairCount === 0 ? [nothing] : passes.misses();
  for (const miss of misses) options.onDiagnostic(aboutInput(inputs.map(displayName).join(', '), miss));
  return total;
}
