/* Profiles the snapshot of a build with Linux's `perf`. */
import { spawn } from 'node:child_process';
import { realpathSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { getOrAdd, groupBy } from '../../common/maps.js';
import type { Profile, StackPlace } from '../../explain/profile.js';
import { type CodeSymbol, codeSymbolsOf } from '../build/elf.js';
import { buildProgram } from '../build/find-build.js';
import type { CompileOptions } from '../build/options.js';
import { FILES } from '../build/runs.js';
import { type CommandLine, supervise, toolError } from '../build/tool.js';
import { makeTemporaryFolder } from '../cleanup.js';
import { FileError, toFileError } from '../errors.js';
import { findSdk } from '../sdk.js';
import { type PerfMapping, type PerfSample, perfEvents } from './perf-stream.js';
import { relay, StackCounts } from './program-run.js';
import { SnapshotPlaces } from './snapshot-places.js';
import { symbolAt, Unwinder } from './unwind.js';

const RECORD = [
  'record',
  // Time in user code needs neither privileges nor hardware counters.
  '--event=cpu-clock:u',
  // A prime, so that the samples do not keep step with a timer of the program's.
  '--freq=997',
  // Each sample gets a copy of the top of the stack, which `Unwinder` walks.
  '--call-graph=dwarf,8192',
  '--no-buildid-cache',
  // With this, perf sends the program's standard output to standard error.
  '--output=-',
];
const WAY_OUT = '`--profile --jit` needs no perf, and works on any system';
const PERF_TOTALS = /\[ perf record: .*\n/;

interface Stack {
  readonly thread: number;
  readonly time: number;
  readonly addresses: readonly number[];
}

interface Recording {
  readonly snapshot: PerfMapping;
  readonly mappings: readonly PerfMapping[];
  readonly stacks: readonly Stack[];
}

/** Undefined when the snapshot was never loaded. */
async function readRecording(
  chunks: AsyncIterable<Buffer>,
  path: string,
  symbols: readonly CodeSymbol[],
): Promise<Recording | undefined> {
  const mappings: PerfMapping[] = [];
  const stacks: Stack[] = [];
  const waiting: PerfSample[] = [];
  let snapshot: PerfMapping | undefined;
  for await (const event of perfEvents(chunks)) {
    if (event.kind === 'sample') waiting.push(event);
    else mappings.push(event);
    if (event.kind === 'mapping' && event.path === path) snapshot ??= event;
    if (snapshot === undefined) continue;
    const unwinder = new Unwinder(symbols, snapshot.base);
    for (const sample of waiting.splice(0)) {
      if (sample.process === snapshot.process)
        stacks.push({ thread: sample.thread, time: sample.time, addresses: unwinder.addressesOf(sample) });
    }
  }
  return (
    snapshot && { snapshot, mappings: mappings.filter((each) => each.process === snapshot.process), stacks }
  );
}

async function record(
  file: string,
  command: CommandLine,
  path: string,
  symbols: readonly CodeSymbol[],
): Promise<Recording> {
  const child = spawn('perf', [...RECORD, '--', ...command], { stdio: ['ignore', 'pipe', 'pipe'] });
  // On this signal perf ends the program too.
  const { ending, stop } = supervise(child, 'SIGTERM');
  const [recording, said, status] = await Promise.all([
    readRecording(child.stdout, path, symbols),
    relay(child.stderr, PERF_TOTALS),
    ending,
  ]).finally(stop);
  if (status instanceof Error)
    throw new FileError(file, 'io', toFileError(status, 'perf', 'run').diagnostic.message, [
      "install it, as Debian's package linux-perf does",
      WAY_OUT,
    ]);
  if (recording === undefined)
    throw new FileError(file, 'io', `perf could not record ${file}`, [{ output: said.trim() }, WAY_OUT]);
  if (status !== 0) throw toolError(file, `${file} failed`, 'perf', status, said);
  return recording;
}

/** Each thread from its first sample in Dart code to its last. That leaves out start-up, shutdown and the GC's helpers. */
function whileInDart({ stacks, snapshot }: Recording): Stack[] {
  const isInDart = ({ addresses }: Stack): boolean => addresses.some((address) => holds(snapshot, address));
  return [...groupBy(stacks, ({ thread }) => thread).values()].flatMap((own) => {
    own.sort((a, b) => a.time - b.time);
    return own.slice(Math.max(0, own.findIndex(isInDart)), own.findLastIndex(isInDart) + 1);
  });
}

function holds({ start, end }: PerfMapping, address: number): boolean {
  return start <= address && address < end;
}

/** Throws `FileError`. */
export async function profileWithPerf(file: string, options: CompileOptions): Promise<Profile> {
  if (process.platform !== 'linux' || process.arch !== 'x64')
    throw new FileError(file, 'io', 'an AOT build is profiled with perf, on Linux for x64 only', [WAY_OUT]);
  const build = await buildProgram(file, options);
  const binary = build.binary();
  if (binary === undefined)
    throw new FileError(file, 'compile', `the compiler did not make the same code twice for ${file}`, [
      WAY_OUT,
    ]);
  const symbols = codeSymbolsOf(Buffer.from(binary));
  const folder = makeTemporaryFolder();
  let recording: Recording;
  try {
    const path = join(realpathSync(folder.path), FILES.binary);
    writeFileSync(path, binary);
    const command = [findSdk(options.sdk).aotRuntime, path, ...(options.programArguments ?? [])] as const;
    recording = await record(file, command, path, symbols);
  } catch (error) {
    throw toFileError(error, file, 'profile');
  } finally {
    folder.remove();
  }
  const snapshotPlaces = new SnapshotPlaces(build, symbols);
  const placesAt = (address: number): StackPlace[] => {
    const offset = address - recording.snapshot.base;
    const symbol = symbolAt(symbols, offset);
    if (symbol !== undefined) return snapshotPlaces.placesAt(symbol, offset - symbol.start);
    // The SDK's runtime has no symbols, so native code goes by the name of its file.
    const mapping = recording.mappings.findLast((each) => holds(each, address));
    return [{ function: `[${basename(mapping?.path ?? 'unknown')}]` }];
  };
  const known = new Map<number, StackPlace[]>();
  const counts = new StackCounts();
  for (const { addresses } of whileInDart(recording))
    counts.add(addresses.flatMap((address) => getOrAdd(known, address, () => placesAt(address))));
  return counts.profile('the AOT build, by perf');
}
