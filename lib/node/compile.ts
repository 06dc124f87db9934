import { spawn } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { aboutInput, type Diagnostic } from '../diagnostics/diagnostic.js';
import { END_LINE } from '../formats/vm-text/lines.js';
import { parsePassChoice, type SelectionOptions } from '../dump/selection.js';
import { cleanUpAtExit, makeTemporaryFolder } from './cleanup.js';
import { adviceOn } from './compile-advice.js';
import { FileError, toFileError } from './errors.js';
import { PackageConfig } from './packages.js';
import { logInput } from './read-log.js';
import { type DartSdk, findSdk } from './sdk.js';
import { literalPartOf } from '../vm/function-matcher.js';
import { passAt } from '../vm/passes.js';

/** How a `.dart` file becomes a dump. `function` and `pass` narrow what the VM prints. */
export interface CompileOptions extends SelectionOptions {
  /** See `findSdk`. */
  readonly sdk?: string | undefined;
  /** Run the program, and dump what the JIT compiles. */
  readonly jit?: boolean | undefined;
  /** Print a graph after every pass, and not only the final one. `pass: 'all'` does so too. */
  readonly allPasses?: boolean | undefined;
  /** Set to false to print no graphs, when only the effect of `vmFlags` is wanted. */
  readonly printGraphs?: boolean | undefined;
  /** More flags for `gen_snapshot` or the JIT, such as `--trace-precompiler-to=FILE`. They override ours. */
  readonly vmFlags?: readonly string[] | undefined;
  /** The arguments of a program run with `jit`. */
  readonly programArguments?: readonly string[] | undefined;
}

// Low enough that a short run optimizes its loops, and high enough for type feedback to be there.
const JIT_FLAGS = ['--no-background-compilation', '--optimization-counter-threshold=200'];
const KEPT_OUTPUT_SIZE = 64 * 1024;

function printFlags({ function: functions = [], pass, allPasses }: CompileOptions): string[] {
  const flags = ['--print-flow-graph-optimized', '--print-environments', '--print-redundant-il'];
  const parts = [functions].flat().map(literalPartOf);
  if (parts.length > 0 && !parts.includes('')) flags.push(`--print-flow-graph-filter=${parts.join(',')}`);
  const choice = parsePassChoice(pass ?? 'last');
  // The VM refuses a pass that it does not know by its exact spelling, so all are printed. `+` means "and the rest".
  if (typeof choice !== 'string' && choice.when === 'before')
    flags.push(`--compiler-passes=*${passAt('optimized-start')}+`);
  else if (allPasses === true || choice !== 'last') flags.push('--compiler-passes=*');
  if (typeof choice !== 'string' && choice.landmark === 'unoptimized-start') flags.push('--print-flow-graph');
  return flags;
}

/** Runs a tool and yields its standard error. If it fails, what it said after its last graph is the error. */
async function* runTool(
  file: string,
  failure: string,
  [tool, ...args]: readonly [string, ...string[]],
  output: 'inherit' | 'pipe',
): AsyncGenerator<Uint8Array> {
  // What a program prints is a message to us, so it goes to our standard error.
  const child = spawn(tool, args, { stdio: ['ignore', output === 'inherit' ? 2 : 'pipe', 'pipe'] });
  const stop = cleanUpAtExit(() => child.kill('SIGKILL'));
  const ending = new Promise<Error | string | number>((settle) => {
    child.on('error', settle).on('close', (status, signal) => settle(status ?? signal ?? 1));
  });
  const said: Buffer[] = [];
  let saidSize = 0;
  const keep = (chunk: Buffer): void => {
    said.push(chunk);
    saidSize += chunk.length;
    while (saidSize - said[0]!.length > KEPT_OUTPUT_SIZE) saidSize -= said.shift()!.length;
  };
  child.stdout?.on('data', keep);
  try {
    for await (const chunk of child.stderr as AsyncIterable<Buffer>) {
      keep(chunk);
      yield chunk;
    }
    const result = await ending;
    if (result instanceof Error) throw toFileError(result, tool, 'run');
    if (result === 0) return;
    const words = Buffer.concat(said).toString().split(`\n${END_LINE}`).at(-1)!.trim();
    const how = typeof result === 'number' ? `exit code ${result}` : result;
    throw new FileError(
      file,
      'compile',
      `${failure} (${how})`,
      words === '' ? [] : [{ output: words }, ...adviceOn(file, words)],
    );
  } finally {
    stop();
    await ending;
  }
}

async function* compileAhead(sdk: DartSdk, file: string, flags: string[]): AsyncGenerator<Uint8Array> {
  const folder = makeTemporaryFolder();
  try {
    const kernel = join(folder.path, 'app.dill');
    const config = PackageConfig.above(file).path;
    const packages = config === undefined ? [] : [`--packages=${config}`];
    const options = ['--aot', '-Ddart.vm.product=true', `--platform=${sdk.platform}`, ...packages];
    const genKernel = [...sdk.genKernel, ...options, '-o', kernel, resolve(file)] as const;
    // Its warnings are no part of the dump.
    await buffer(runTool(file, `${file} does not compile`, genKernel, 'pipe'));
    const snapshot = ['--snapshot-kind=app-aot-elf', `--elf=${join(folder.path, 'app.elf')}`];
    const genSnapshot = [sdk.genSnapshot, '--deterministic', ...snapshot, ...flags, kernel] as const;
    yield* runTool(file, `gen_snapshot failed on ${file}`, genSnapshot, 'pipe');
  } finally {
    folder.remove();
  }
}

/** Has the SDK compile a Dart file, and yields the dump as it is printed. Throws `FileError`. */
export async function* dumpDart(file: string, options: CompileOptions = {}): AsyncGenerator<Uint8Array> {
  try {
    accessSync(file, constants.R_OK);
  } catch (error) {
    throw toFileError(error, file, 'read');
  }
  // A program that is run may well read the files that its arguments name.
  for (const path of [file, PackageConfig.above(file).path ?? [], options.programArguments ?? []].flat())
    logInput(path);
  const sdk = findSdk(options.sdk);
  const printing = options.printGraphs === false ? [] : printFlags(options);
  // Each SDK has some of the printing flags only.
  const flags = ['--ignore-unrecognized-flags', ...printing, ...(options.vmFlags ?? [])];
  const program = [resolve(file), ...(options.programArguments ?? [])];
  yield* options.jit === true
    ? runTool(file, `${file} failed`, [sdk.dart, ...JIT_FLAGS, ...flags, ...program], 'inherit')
    : compileAhead(sdk, file, flags);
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
