/* What is common to running a program under either profiler. */
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { increment } from '../../common/maps.js';
import type { Profile, StackPlace } from '../../explain/profile.js';
import { KEPT_OUTPUT_SIZE } from '../build/tool.js';

/** Passes what a program says on to our standard error, without the profiler's `noise`, and returns the end of it. */
export async function relay(stream: Readable, noise: RegExp): Promise<string> {
  let said = '';
  for await (const line of createInterface({ input: stream, crlfDelay: Infinity })) {
    const text = `${line}\n`.replace(noise, '');
    process.stderr.write(text);
    said = (said + text).slice(-KEPT_OUTPUT_SIZE);
  }
  return said;
}

/** Counts the samples that have the same stack. */
export class StackCounts {
  readonly #counts = new Map<string, number>();

  add(places: readonly StackPlace[]): void {
    increment(this.#counts, JSON.stringify(places));
  }

  profile(method: string): Profile {
    const stacks = Array.from(this.#counts, ([text, count]) => ({
      places: JSON.parse(text) as StackPlace[],
      count,
    }));
    return { method, stacks };
  }
}
