/*
 * The targets of docs/performance.md, each measured beside its baseline. The exit code is 1 if one is missed.
 *
 *   npm run bench [-- targets GROUP…]      GROUP is compiler, memory, validate, parsers, llvm, whole or start
 */
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { FileError } from '../lib/node/errors.js';
import { findSdk } from '../lib/node/sdk.js';
import { scratchFolder } from '../test/support/cli.js';
import { corpusPath, corpusText } from '../test/support/corpus.js';
import { onPath } from '../test/support/programs.js';
import { besideJsonParse, besideNpmParser, sexpTexts } from './parsers.js';
import { dartil, type Job, peakMemory, race, run } from './processes.js';

const ROUNDS = 5;
const WHOLE = 'dumps/dart-3.12.1/whole.txt.gz';
const MOST_MEGABYTES = 400;
/** Ten times the input may take this many times the memory, and still count as flat. */
const MOST_GROWTH = 1.25;
/** Large enough that starting and warming up are not what is compared. */
const THROUGHPUT_SIZE = 100e6;

const folder = scratchFolder();
const DUMP = join(folder, 'every-pass.txt');

type Unit = 's' | 'ms' | 'MB' | 'MB/s';
type Target = readonly ['at most' | 'at least', number];

function printRow(...cells: string[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

function report(
  work: string,
  ours: number,
  baseline: string,
  theirs: number,
  unit: Unit,
  target?: Target,
): void {
  const amount = (value: number): string => `${value.toFixed(unit === 's' ? 2 : 0)} ${unit}`;
  const ratio = ours / theirs;
  const isMet = target === undefined || (target[0] === 'at most' ? ratio <= target[1] : ratio >= target[1]);
  if (!isMet) process.exitCode = 1;
  const verdict = `${target?.join(' ') ?? ''}${isMet ? '' : ', missed'}`;
  printRow(work, amount(ours), `${baseline}: ${amount(theirs)}`, ratio.toFixed(2), verdict);
}

/** The job that writes `DUMP`. Throws `FileError` without an SDK. */
async function dumpJob(): Promise<Job> {
  const sdk = findSdk();
  const kernel = join(folder, 'tour.dill');
  const options = ['--aot', '-Ddart.vm.product=true', `--platform=${sdk.platform}`];
  await run({ command: [...sdk.genKernel, ...options, '-o', kernel, corpusPath('programs/tour.dart')] });
  const snapshot = ['--deterministic', '--snapshot-kind=app-aot-elf', `--elf=${join(folder, 'tour.elf')}`];
  const printing = ['--print-flow-graph-optimized', '--compiler-passes=*'];
  return { command: [sdk.genSnapshot, ...snapshot, ...printing, kernel], errorFile: DUMP };
}

async function compiler(): Promise<void> {
  const times = await race(ROUNDS, {
    writing: await dumpJob(),
    verify: dartil('verify', DUMP),
    alone: dartil('verify', DUMP, '--jobs', '1'),
    roundtrip: dartil('roundtrip', DUMP),
    roundtripAlone: dartil('roundtrip', DUMP, '--jobs', '1'),
    one: dartil('verify', DUMP, '--function', 'tourBoundsCheck'),
    last: dartil('verify', DUMP, '--pass', 'last'),
  });
  const row = (work: string, seconds: number, most?: number): void =>
    report(
      work,
      seconds,
      '`gen_snapshot`',
      times.writing,
      's',
      most === undefined ? undefined : ['at most', most],
    );
  row(`\`verify\`, every pass (${Math.round(statSync(DUMP).size / 1e6)} MB)`, times.verify, 0.5);
  row('the same with `--jobs 1`', times.alone);
  row('the same with `--function`', times.one, 0.15);
  row('the same with `--pass last`', times.last);
  row('`roundtrip`, every pass', times.roundtrip, 1.5);
  row('the same with `--jobs 1`', times.roundtripAlone);
}

async function memory(): Promise<void> {
  if (statSync(DUMP, { throwIfNoEntry: false }) === undefined) await run(await dumpJob());
  // Each thread has a heap, and by default only the longer run would start a worker.
  const peaks = {
    '`verify --jobs 2`, every pass': await peakMemory(dartil('verify', DUMP, '--jobs', '2')),
    'the same, ten times as much in a pipe': await peakMemory({
      ...dartil('verify', '-', '--jobs', '2'),
      piped: Array<string>(10).fill(DUMP),
    }),
    '`roundtrip`, every pass': await peakMemory(dartil('roundtrip', DUMP)),
  };
  for (const [work, peak] of Object.entries(peaks))
    report(`peak memory: ${work}`, peak, 'the limit', MOST_MEGABYTES, 'MB', ['at most', 1]);
  const [once, tenfold] = Object.values(peaks);
  report('growth of memory, ten times as much', tenfold!, 'once', once!, 'MB', ['at most', MOST_GROWTH]);
}

async function validate(): Promise<void> {
  const times = await race(1, { writing: await dumpJob(), validate: dartil('validate', DUMP) });
  report('`validate`, every pass', times.validate, '`gen_snapshot`', times.writing, 's', ['at most', 20]);
  // The largest function sets the peak, so the longer input repeats the shorter.
  const quarter = join(folder, 'quarter.txt');
  const dump = readFileSync(DUMP);
  writeFileSync(quarter, dump.subarray(0, dump.indexOf('*** BEGIN CFG', dump.length / 4)));
  const peakOf = (copies: number): Promise<number> =>
    peakMemory({ ...dartil('validate', '-'), piped: Array<string>(copies).fill(quarter) });
  const [fourfold, once] = [await peakOf(4), await peakOf(1)];
  report('peak memory: `validate`, a quarter of it four times', fourfold, 'once', once, 'MB', [
    'at most',
    MOST_GROWTH,
  ]);
}

function parsers(): void {
  const texts = sexpTexts(corpusText(WHOLE));
  const [scan, json] = besideJsonParse(texts);
  report('parsing S-expressions', scan, '`JSON.parse`', json, 'MB/s', ['at least', 0.8]);
  const [mapless, npm] = besideNpmParser(texts);
  report('the same, without maps', mapless, '`s-expression`', npm, 'MB/s', ['at least', 4]);
}

/** Writes copies of a text until they have the size for a throughput. */
function writeCopies(name: string, copy: (index: number) => string): string {
  const file = join(folder, name);
  for (let index = 0, size = 0; size < THROUGHPUT_SIZE; index++) {
    const bytes = Buffer.from(copy(index));
    writeFileSync(file, bytes, { flag: 'a' });
    size += bytes.length;
  }
  return file;
}

async function llvm(): Promise<void> {
  const [opt, stress] = [onPath('opt'), onPath('llvm-stress')];
  if (opt === undefined || stress === undefined)
    throw new FileError('opt', 'io', "LLVM's opt and llvm-stress are not on the PATH");
  let functions = '';
  for (let seed = 1; seed <= 100; seed++) {
    const module = await run({ command: [stress, `-seed=${seed}`, '-size=100'] });
    functions += module.slice(module.indexOf('define '));
  }
  // A graph comes again only after 1,596 others, so no outcome is reused.
  const text = corpusText(WHOLE);
  const sexp = sexpTexts(text).join('');
  const files = {
    llvm: writeCopies('stress.ll', (index) => functions.replaceAll('@autogen_', `@copy${index}_`)),
    sexp: writeCopies('whole.sexp', () => sexp),
    text: writeCopies('whole.txt', () => text),
  };
  const times = await race(ROUNDS, {
    llvm: { command: [opt, '-passes=verify', '-disable-output', files.llvm] },
    sexp: dartil('verify', files.sexp, '--jobs', '1'),
    text: dartil('verify', files.text, '--jobs', '1'),
  });
  const rate = (name: keyof typeof files): number => statSync(files[name]).size / 1e6 / times[name];
  const baseline = ['`opt -passes=verify`', rate('llvm'), 'MB/s'] as const;
  report('`verify --jobs 1`, S-expressions, no repeats', rate('sexp'), ...baseline, ['at least', 1]);
  report('`verify --jobs 1`, VM text, no repeats', rate('text'), ...baseline);
}

async function whole(): Promise<void> {
  const { roundtrip } = await race(ROUNDS, { roundtrip: dartil('roundtrip', corpusPath(WHOLE)) });
  report('`roundtrip`, whole.txt.gz (3 MB, no repeats)', roundtrip, 'the limit', 3, 's', ['at most', 1]);
}

async function start(): Promise<void> {
  const { node, verify } = await race(21, {
    node: { command: [process.execPath, '-e', '0'] },
    verify: dartil('verify', corpusPath('pastes/clean.txt')),
  });
  report('`verify`, one small graph', verify * 1000, '`node -e 0`', node * 1000, 'ms', ['at most', 7]);
}

const GROUPS = new Map(Object.entries({ compiler, memory, validate, parsers, llvm, whole, start }));
const wanted = process.argv.length > 2 ? process.argv.slice(2) : [...GROUPS.keys()];
const unknown = wanted.find((name) => !GROUPS.has(name));
if (unknown !== undefined) throw new Error(`${unknown} is none of ${[...GROUPS.keys()].join(', ')}`);

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
printRow('Work', 'Measured', 'Baseline', 'Ratio', 'Target');
printRow('---', '---', '---', '---', '---');
const skipped: string[] = [];
for (const name of wanted) {
  try {
    await GROUPS.get(name)!();
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    skipped.push(`skipped the ${name} rows: ${error.diagnostic.message}`);
  }
}
for (const line of skipped) console.log(`\n${line}`);
