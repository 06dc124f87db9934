/* Runs a program under the JIT, and streams what the VM prints. Nothing is kept, since each run may differ. */
import { spawn } from 'node:child_process';
import { basename, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { JitOutput } from '../../annotate/jit-output.js';
import { SourceFiles } from '../../dart/source-files.js';
import { languageFlags } from '../../vm/build-settings.js';
import { FileError } from '../errors.js';
import { programFiles } from '../program-files.js';
import { logInput } from '../read-log.js';
import type { CompileOptions } from './options.js';
import { type Request, requestOf } from './request.js';
import { KEPT_OUTPUT_SIZE, supervise, toolError } from './tool.js';
import { refuseUnknownFlags } from './unknown-flags.js';
import { DISASSEMBLY, INLINING_IDS } from './runs.js';
import { graphFlags, sortVmFlags, joinPassFlags, withDashes } from './vm-flags.js';

// Low enough that a short run optimizes its loops, and high enough for type feedback to be there.
const JIT_FLAGS = ['--no-background-compilation', '--optimization-counter-threshold=200'];

const ORIGIN_FLAGS = ['--disassemble', ...DISASSEMBLY, '--trace-inlining', INLINING_IDS];

/** These print while the program runs, and so between two compilations. */
const PRINTS_AT_RUN_TIME = /^--(?:no-)?trace-deoptimization(?:-verbose)?(?:=|$)/;

async function* annotated(stream: Readable, output: JitOutput): AsyncGenerator<Buffer> {
  for await (const text of stream.setEncoding('utf8') as AsyncIterable<string>)
    yield Buffer.from(output.push(text));
  yield Buffer.from(output.end());
}

/** Checks that the JIT can do what the options ask. Throws `FileError`. */
export async function jitRequestOf(file: string, options: CompileOptions): Promise<Request> {
  const request = requestOf(file, options);
  if (options.targetOs !== undefined)
    throw new FileError(file, 'compile', 'a target OS has no effect with the JIT, which runs on this system');
  await refuseUnknownFlags(request);
  return request;
}

/** What every run of the program is given. Each SDK has some of our other flags only. */
export function programFlags({ options, packages }: Request): string[] {
  return [
    '--ignore-unrecognized-flags',
    ...languageFlags(options),
    ...(options.packages === undefined ? [] : [`--packages=${packages.path}`]),
  ];
}

/** Throws `FileError`. */
export async function* dumpJit(file: string, options: CompileOptions): AsyncGenerator<Uint8Array> {
  const { vmFlags = [], programArguments = [] } = options;
  const request = await jitRequestOf(file, options);
  const { sdk, packages } = request;
  // A program may well read the files that its arguments name.
  for (const path of programArguments) logInput(path);
  // What a user has the compiler print would be cut out with ours.
  const findsOrigins =
    options.annotate !== false &&
    options.printGraphs !== false &&
    sortVmFlags(vmFlags).printing.every((flag) => PRINTS_AT_RUN_TIME.test(withDashes(flag)));
  const output = findsOrigins
    ? new JitOutput(new SourceFiles(programFiles(sdk.root, packages, [])))
    : undefined;
  // The callees of a selected function give the lines of the calls inlined into it, and many are in the same file.
  const selected = [options.function ?? []].flat();
  const printed = findsOrigins && selected.length > 0 ? [...selected, basename(file)] : selected;
  const flags = [
    ...JIT_FLAGS,
    ...programFlags(request),
    ...(findsOrigins ? ORIGIN_FLAGS : []),
    ...joinPassFlags([...graphFlags({ ...options, function: printed }), ...vmFlags]),
  ];
  // What a program prints is a message to us, so it goes to our standard error.
  const child = spawn(sdk.dart, [...flags, resolve(file), ...programArguments], {
    stdio: ['ignore', 2, 'pipe'],
  });
  const { ending, stop } = supervise(child);
  const said: Buffer[] = [];
  let saidSize = 0;
  try {
    for await (const chunk of output
      ? annotated(child.stderr!, output)
      : (child.stderr as AsyncIterable<Buffer>)) {
      said.push(chunk);
      saidSize += chunk.length;
      while (saidSize - said[0]!.length > KEPT_OUTPUT_SIZE) saidSize -= said.shift()!.length;
      yield chunk;
    }
    if ((await ending) !== 0)
      throw toolError(file, `${file} failed`, sdk.dart, await ending, Buffer.concat(said).toString());
  } finally {
    stop();
    await ending;
  }
}
