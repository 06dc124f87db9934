/* Runs one of the SDK's tools, and turns its failure into an error that quotes it. */
import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, createReadStream, openSync, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { END_LINE } from '../../formats/vm-text/lines.js';
import { cleanUpAtExit } from '../cleanup.js';
import { adviceOn } from '../compile-advice.js';
import { FileError, toFileError } from '../errors.js';
import type { CompileOptions } from './options.js';
import { lastWordsOf } from './sections.js';

export type CommandLine = readonly [string, ...string[]];

/** An exit code, a signal, or why the tool did not start. */
type Ending = number | string | Error;

export const KEPT_OUTPUT_SIZE = 64 * 1024;

/** The child does not outlive this process, and `stop` ends it sooner. */
export function supervise(
  child: ChildProcess,
  killSignal: NodeJS.Signals = 'SIGKILL',
): { ending: Promise<Ending>; stop: () => void } {
  const stop = cleanUpAtExit(() => child.kill(killSignal));
  const ending = new Promise<Ending>((settle) => {
    child.on('error', settle).on('close', (status, signal) => settle(status ?? signal ?? 1));
  });
  return { ending: ending.finally(stop), stop };
}

/** What a tool said after its last graph is the reason why it failed. */
export function toolError(
  file: string,
  failure: string,
  tool: string,
  ending: Ending,
  said: string,
): FileError {
  if (ending instanceof Error) return toFileError(ending, tool, 'run');
  const words = lastWordsOf(said.split(`\n${END_LINE}`).at(-1)!).trim();
  const how = typeof ending === 'number' ? `exit code ${ending}` : ending;
  const notes = words === '' ? [] : [{ output: words }, ...adviceOn(file, words)];
  return new FileError(file, 'compile', `${failure} (${how})`, notes);
}

/** Runs a tool with all its output going straight to the file `log`, which is much faster than a pipe. */
export async function runTool(
  file: string,
  failure: string,
  [tool, ...args]: CommandLine,
  log: string,
  signal?: AbortSignal,
): Promise<void> {
  const output = openSync(log, 'w');
  const { ending } = supervise(spawn(tool, args, { stdio: ['ignore', output, output], signal }));
  closeSync(output);
  if ((await ending) === 0) return;
  const start = Math.max(0, statSync(log).size - KEPT_OUTPUT_SIZE);
  throw toolError(file, failure, tool, await ending, await text(createReadStream(log, { start })));
}

/** All that a tool prints, whether or not it fails. */
export async function askTool([tool, ...args]: CommandLine): Promise<string> {
  const child = spawn(tool, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  const [ending, ...said] = await Promise.all([
    supervise(child).ending,
    text(child.stdout),
    text(child.stderr),
  ]);
  if (ending instanceof Error) throw toFileError(ending, tool, 'run');
  return said.join('\n');
}

/** Tells `onProgress` of the work until it is done. */
export async function withProgress<Result>(
  { onProgress }: CompileOptions,
  activity: string,
  work: () => Promise<Result>,
): Promise<Result> {
  let seconds = 0;
  onProgress?.(activity);
  const timer = setInterval(() => onProgress?.(`${activity}, ${++seconds} s`), 1000);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    onProgress?.(undefined);
  }
}
