/* Loads precompiler traces and code sizes, from files or by running the SDK. */
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { constants, gunzipSync } from 'node:zlib';
import { type Source, sourceOf } from '../../diagnostics/source.js';
import { decodeFile } from '../../common/bytes.js';
import { isGzip, isPrecompilerTrace } from '../../input/split/other-files.js';
import type { JsonReport } from '../../program/json-input.js';
import type { Program } from '../../program/program.js';
import { applyCodeSizes, type CodeSizes, readCodeSizes } from '../../program/sizes.js';
import { readTrace } from '../../program/trace.js';
import { type GraphHeading, TracedGraphs } from '../../program/traced-graphs.js';
import type { Build } from '../build/build.js';
import { dumpBuild } from '../build/dump.js';
import { buildProgram } from '../build/find-build.js';
import type { CompileOptions } from '../compile.js';
import { FileError } from '../errors.js';
import { displayName, readChunks, readText, STANDARD_INPUT } from '../files.js';

const HEAD_SIZE = 256;

/** Whether a file or standard input holds a precompiler trace. It can still be read afterwards. */
export async function holdsTrace(path: string): Promise<boolean> {
  try {
    const head = path === STANDARD_INPUT ? await peekAtStandardInput() : await peekAtFile(path);
    return head !== undefined && isPrecompilerTrace(decodeFile(head.subarray(0, HEAD_SIZE)));
  } catch {
    // Reading it as graphs will say what is wrong with it.
    return false;
  }
}

async function peekAtFile(path: string): Promise<Uint8Array | undefined> {
  // A pipe would lose what was read.
  if (!statSync(path).isFile()) return undefined;
  for await (const chunk of readChunks(path)) return chunk;
  return undefined;
}

async function peekAtStandardInput(): Promise<Uint8Array | undefined> {
  await once(process.stdin, 'readable');
  const head = process.stdin.read() as Buffer | null;
  if (head === null) return undefined;
  process.stdin.unshift(head);
  return isGzip(head)
    ? gunzipSync(head.subarray(0, 4 * HEAD_SIZE), { finishFlush: constants.Z_SYNC_FLUSH })
    : head;
}

function valueOf<Value>({ value, error }: JsonReport<Value>): Value {
  if (error === undefined) return value;
  throw Object.assign(new FileError(error.file, error.rule, error.message), { diagnostic: error });
}

async function load<Value>(path: string, read: (source: Source) => JsonReport<Value>): Promise<Value> {
  return valueOf(read(sourceOf(await readText(path), displayName(path))));
}

/** Reads a `--trace-precompiler-to` file. Throws `FileError`. */
export function loadTrace(path: string): Promise<Program> {
  return load(path, readTrace);
}

/** Reads a `--print-instructions-sizes-to` file. Throws `FileError`. */
export function loadCodeSizes(path: string): Promise<CodeSizes> {
  return load(path, readCodeSizes);
}

/** Has the SDK compile a `.dart` or `.dill` file, and returns the program of its trace, with sizes. Throws `FileError`. */
export async function traceDart(file: string, options: CompileOptions = {}): Promise<Program> {
  const build = await buildProgram(file, options);
  // No graph is needed, but a VM flag may ask for a file.
  await finished(Readable.from(dumpBuild(build, file, { ...options, printGraphs: false })).resume());
  return programOfBuild(build, file);
}

/** The program of a build's trace, with sizes. Throws `FileError`. */
export function programOfBuild(build: Build, file: string): Program {
  const [trace, sizes] = [build.trace(), build.sizes()];
  if (trace === undefined || sizes === undefined)
    throw new FileError(file, 'compile', `gen_snapshot wrote no precompiler trace for ${file}`);
  const program = valueOf(readTrace(sourceOf(trace, `${file} (trace)`)));
  applyCodeSizes(program, valueOf(readCodeSizes(sourceOf(sizes, `${file} (sizes)`))));
  return program;
}

/** Reads the trace of the compilation that printed these graphs. Throws `FileError`, also if it is another's. */
export async function loadTraceOf(graphs: readonly GraphHeading[], path: string): Promise<Program> {
  const program = await loadTrace(path);
  const untraced = new TracedGraphs(program, graphs).findUntracedGraph();
  if (untraced === undefined) return program;
  const message = `this is not the trace of the compilation that printed ${untraced.name}`;
  throw new FileError(displayName(path), 'precompiler-trace', message, [
    'give --print-flow-graph-optimized and --trace-precompiler-to to one run of gen_snapshot',
  ]);
}
