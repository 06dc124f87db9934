/* Turns a program into a dump, ahead of time or with the JIT, and says why a function may be missing from it. */
import { aboutInput, type Diagnostic } from '../diagnostics/diagnostic.js';
import { dumpBuild } from './build/dump.js';
import { buildProgram } from './build/find-build.js';
import { dumpJit } from './build/jit.js';
import type { CompileOptions } from './build/options.js';

export type { CompileOptions };

/** Has the SDK compile a `.dart` or `.dill` file, and yields the dump. Throws `FileError`. */
export async function* dumpDart(file: string, options: CompileOptions = {}): AsyncGenerator<Uint8Array> {
  yield* options.jit === true
    ? dumpJit(file, options)
    : dumpBuild(await buildProgram(file, options), file, options);
}

/** Why a function that is in the source may be missing from its dump. */
export function whyNotCompiled({ jit }: CompileOptions): string {
  const cause = jit === true ? 'inlined, or not run often enough to be optimized' : 'inlined or tree-shaken';
  return `if it is spelled right, it may have been ${cause}; mark it @pragma('vm:never-inline'), and call it from main`;
}

/** The error for a program that compiled, and whose dump holds no graph. */
export function explainEmptyDump(file: string, options: CompileOptions): Diagnostic {
  const names = [options.function ?? []].flat().map((name) => `'${name}'`);
  const message =
    names.length === 0 ? 'the VM optimized no function' : `no function matches ${names.join(' or ')}`;
  const notes = [
    names.length === 0 ? 'the JIT optimizes only code that runs often' : whyNotCompiled(options),
  ];
  return aboutInput(file, {
    severity: 'error',
    rule: 'no-match',
    message,
    notes,
    unmatched: names.length > 0 ? 'function' : undefined,
  });
}
