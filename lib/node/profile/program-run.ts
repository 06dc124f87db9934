/* What is common to running a program under either profiler. */
import type { Readable } from 'node:stream';
import { KEPT_OUTPUT_SIZE } from '../build/tool.js';

/** Passes what a program says on to our standard error, without the profiler's `noise`, and returns the end of it. */
export async function relay(stream: Readable, noise: RegExp): Promise<string> {
  let said = '';
  for await (const chunk of stream.setEncoding('utf8') as AsyncIterable<string>) {
    const text = chunk.replace(noise, '');
    process.stderr.write(text);
    said = (said + text).slice(-KEPT_OUTPUT_SIZE);
  }
  return said;
}
