/* Turns a program into a dump, ahead of time or with the JIT, and says why a function may be missing from it. */
import { aboutInput, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { FunctionMatcher } from '../vm/function-matcher.js';
import { shortFunctionName } from '../vm/function-name.js';
import type { Build } from './build/build.js';
import { dumpBuild, hostsOf } from './build/dump.js';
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

const MOST_HOSTS_NAMED = 4;

/** Why a function that is in the source is missing from its dump. Without a build, there are only likely causes. */
export function whyNotCompiled(options: CompileOptions, build?: Build, matches?: FunctionMatcher): string {
  if (options.jit === true)
    return 'if it is spelled right, it may have been inlined, or not run often enough to be optimized';
  const hosts = build === undefined || matches === undefined ? [] : hostsOf(build, matches);
  if (hosts.length === 0)
    return 'if it is spelled right, it is not in the binary: nothing that main reaches calls it';
  const names = [...new Set(hosts.map(({ name }) => shortFunctionName(name)))];
  if (names.length > MOST_HOSTS_NAMED) names.splice(MOST_HOSTS_NAMED, Infinity, 'others');
  const inlined = `it was inlined into ${names.join(', ')}`;
  return options.withHosts === true
    ? `${inlined}, and there all of it was folded away or found to be dead`
    : `${inlined}, and has no graph of its own; select a caller, or guard it with an expectation`;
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
