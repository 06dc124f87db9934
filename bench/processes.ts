/* Measures whole processes by the wall clock, start-up included. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, createReadStream, openSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { CLI } from '../test/support/cli.js';
import { median } from './timed.js';

export interface Job {
  readonly command: readonly [string, ...string[]];
  /** Files to pipe in, one after another. */
  readonly piped?: readonly string[];
  readonly errorFile?: string;
  /** Added to the environment. */
  readonly env?: Readonly<Record<string, string>>;
}

// Loading extra certificates triples Node's start-up, which would flatter every ratio to it.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

export function dartil(...args: string[]): Job {
  return { command: [process.execPath, CLI, ...args] };
}

async function* chunksOf(files: readonly string[]): AsyncGenerator<Buffer> {
  for (const file of files) yield* createReadStream(file) as AsyncIterable<Buffer>;
}

/** Runs a job, which must succeed, and returns its standard output. */
export async function run({
  command: [program, ...args],
  piped,
  errorFile,
  env: added,
}: Job): Promise<string> {
  const errors = errorFile === undefined ? 'pipe' : openSync(errorFile, 'w');
  const child = spawn(program, args, {
    env: { ...env, ...added },
    stdio: [piped === undefined ? 'ignore' : 'pipe', 'pipe', errors],
  });
  const [output, messages] = await Promise.all([
    text(child.stdout!),
    child.stderr === null ? '' : text(child.stderr),
    once(child, 'close'),
    piped && pipeline(chunksOf(piped), child.stdin!),
  ]);
  if (errors !== 'pipe') closeSync(errors);
  if (child.exitCode !== 0) throw new Error(`${program} ${args.join(' ')} failed\n${output}${messages}`);
  return output;
}

/** The median seconds of each job. The jobs take turns, so that a change in the machine's load falls on all. */
export async function race<Name extends string>(
  rounds: number,
  jobs: Record<Name, Job>,
): Promise<Record<Name, number>> {
  const entrants = Object.entries<Job>(jobs).map(([name, job]) => ({ name, job, times: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { job, times } of entrants) {
      const start = performance.now();
      await run(job);
      times.push((performance.now() - start) / 1000);
    }
  }
  return Object.fromEntries(entrants.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

const PRINT_USAGE = `import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => console.log(JSON.stringify(process.resourceUsage())));`;

export interface Usage {
  /** The most megabytes that were resident. */
  readonly peak: number;
  readonly cpuSeconds: number;
}

/** What a run of dartil took, on all of its threads. */
export async function usageOf({ command: [node, ...args], piped }: Job): Promise<Usage> {
  const probe = `--import=data:text/javascript,${encodeURIComponent(PRINT_USAGE)}`;
  const output = await run({ command: [node, probe, ...args], piped });
  const usage = JSON.parse(output.trimEnd().split('\n').at(-1)!) as NodeJS.ResourceUsage;
  return { peak: (usage.maxRSS * 1024) / 1e6, cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6 };
}

export async function peakMemory(job: Job): Promise<number> {
  return (await usageOf(job)).peak;
}
