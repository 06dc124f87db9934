/*
 * The CPU time and memory of goldens, `diff` and `reach --prune` on a large dump of final graphs, and on a third of it.
 * The dump is copies of a real program's, each in a package of its own.
 *
 *   npm run bench -- goldens [MEGABYTES]
 */
import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { makeTemporaryFolder } from '../lib/node/cleanup.js';
import { corpusText } from '../test/support/corpus.js';
import { dartil, type Usage, usageOf } from './processes.js';

const MOST_MEGABYTES = 500;
/** Of the time for a byte of the large dump to that for a byte of the small one. */
const MOST_SLOWDOWN = 1.3;

const megabytes = Number(process.argv[2] ?? 150);
if (!(megabytes > 0)) throw new Error('usage: npm run bench -- goldens [MEGABYTES]');
const program = corpusText('dumps/dart-3.12.1/whole.txt.gz');

interface Measurement extends Usage {
  readonly secondsPerByte: number;
}

async function measure(size: number): Promise<Map<string, Measurement>> {
  const folder = makeTemporaryFolder();
  const [dump, rebuilt] = [join(folder.path, 'a.txt'), join(folder.path, 'b.txt')];
  for (let copy = 0; copy * program.length < size * 1e6; copy++) {
    const text =
      copy === 0 ? program : program.replace(/^==== (?:dart:|app:\/+)/gm, `==== package:copy${copy}/`);
    appendFileSync(dump, text);
    // Another build of the same code has other numbers for its values.
    appendFileSync(
      rebuilt,
      text.replace(/\(#.*|\bv(\d+)\b/g, (constant, id?: string) =>
        id === undefined ? constant : `v${Number(id) + 7}`,
      ),
    );
  }
  const jobs = {
    verify: dartil('verify', dump, '--jobs', '1'),
    'test --update': dartil('test', dump, '--update'),
    test: dartil('test', dump),
    diff: dartil('diff', dump, rebuilt),
    'reach --prune': dartil('reach', dump, '--prune', '-o', join(folder.path, 'live.sexp')),
  };
  const measurements = new Map<string, Measurement>();
  for (const [name, job] of Object.entries(jobs)) {
    const usage = await usageOf(job);
    console.error(`${name} on ${size} MB: ${usage.peak.toFixed(0)} MB, ${usage.cpuSeconds.toFixed(1)} s`);
    measurements.set(name, { ...usage, secondsPerByte: usage.cpuSeconds / statSync(dump).size });
  }
  folder.remove();
  return measurements;
}

const [small, large] = await Promise.all([measure(megabytes / 3), measure(megabytes)]);
const [baseline] = large.values();
console.log(
  `| On ${megabytes} MB | Peak memory | CPU time | To the baseline | For each byte, to a third of the dump |`,
);
console.log('| --- | --- | --- | --- | --- |');
for (const [name, measured] of large) {
  const { peak, cpuSeconds, secondsPerByte } = measured;
  const slowdown = secondsPerByte / small.get(name)!.secondsPerByte;
  const missed = (isMet: boolean): string => {
    if (isMet || measured === baseline) return '';
    process.exitCode = 1;
    return ', missed';
  };
  const cells = [
    `\`${name}\`${measured === baseline ? ' (the baseline)' : ''}`,
    `${peak.toFixed(0)} MB${missed(peak <= MOST_MEGABYTES)}`,
    `${cpuSeconds.toFixed(0)} s`,
    (cpuSeconds / baseline!.cpuSeconds).toFixed(2),
    `${slowdown.toFixed(2)}${missed(slowdown <= MOST_SLOWDOWN)}`,
  ];
  console.log(`| ${cells.join(' | ')} |`);
}
