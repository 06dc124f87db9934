// What the status line says while inputs are compiled and read.

import { statSync } from 'node:fs';
import { filesUnder, isProgram, isFolder, STANDARD_INPUT } from '../lib/node/files.js';
import type { StatusLine } from './terminal.js';

const QUIET_START_MS = 700;
const INTERVAL_MS = 200;
const MEGABYTE = 1e6;

const megabytes = (bytes: number): string => `${Math.round(bytes / MEGABYTE)} MB`;

/** The size of the inputs, or NaN when one is a pipe or is yet to be compiled. */
export function totalSize(inputs: readonly string[]): number {
  try {
    return inputs
      .flatMap((input) => (isFolder(input) ? filesUnder(input).filter((file) => !isProgram(file)) : [input]))
      .map((file) => ({ file, stats: statSync(file) }))
      .reduce(
        (sum, { file, stats }) => sum + (stats.isFile() && !isProgram(file) ? stats.size : Number.NaN),
        0,
      );
  } catch {
    return Number.NaN;
  }
}

/** `41 MB of 176 MB, 3 s left`, or just what is done when the total is not known. */
export function describeProgress(done: number, total: number, elapsedMs: number): string {
  if (!(total >= done)) return `${megabytes(done)} read`;
  const secondsLeft = Math.ceil(((total - done) / done) * (elapsedMs / 1000));
  return `${megabytes(done)} of ${megabytes(total)}, ${secondsLeft} s left`;
}

/** Says so when dartil is waiting for a paste from the keyboard. */
export function announceInputs(status: StatusLine, inputs: readonly string[]): void {
  if (status.isVisible && inputs.includes(STANDARD_INPUT) && process.stdin.isTTY) {
    const end = process.platform === 'win32' ? 'Ctrl-Z and Enter' : 'Ctrl-D';
    process.stderr.write(`paste the graphs, then press ${end}\n`);
  }
}

/** Shows what `onProgress` is told while the compiler runs. */
export function showCompiling(status: StatusLine, line: string | undefined): void {
  if (line === undefined) status.clear();
  else status.show(line);
}

/** Returns what to call with each number of bytes read. Short work shows nothing. */
export function trackProgress(status: StatusLine, inputs: readonly string[]): (count: number) => void {
  const started = performance.now();
  let due = started + QUIET_START_MS;
  let done = 0;
  let total: number | undefined;
  return (count) => {
    done += count;
    const now = performance.now();
    if (!status.isVisible || now < due || done < MEGABYTE) return;
    due = now + INTERVAL_MS;
    total ??= totalSize(inputs);
    status.show(describeProgress(done, total, now - started));
  };
}
