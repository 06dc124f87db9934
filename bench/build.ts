/*
 * Measures a first and a second question about one function of a program, beside `dart compile exe`.
 *
 *   npm run bench -- build PROGRAM.dart [FUNCTION [ROUNDS]]
 */
import { join } from 'node:path';
import { makeTemporaryFolder } from '../lib/node/cleanup.js';
import { findSdk } from '../lib/node/sdk.js';
import { dartil, race } from './processes.js';
import { median } from './timed.js';

const MOST_RATIOS = { first: 2.5, second: 0.25 };

async function measure(program: string, name: string, rounds: number): Promise<void> {
  const question = dartil('list', program, '--function', name);
  const times: Record<'compile' | 'first' | 'second', number>[] = [];
  for (let round = 0; round < rounds; round++) {
    // Each round starts with an empty cache, which its first question fills.
    const folder = makeTemporaryFolder();
    const env = { DARTIL_CACHE_DIR: folder.path };
    times.push(
      await race(1, {
        compile: { command: [findSdk().dart, 'compile', 'exe', '-o', join(folder.path, 'app.exe'), program] },
        first: { ...question, env },
        second: { ...question, env },
      }),
    );
    folder.remove();
  }
  const baseline = median(times.map(({ compile }) => compile));
  console.log(`dart compile exe  ${baseline.toFixed(2)} s`);
  for (const turn of ['first', 'second'] as const) {
    const seconds = median(times.map((each) => each[turn]));
    const [ratio, most] = [seconds / baseline, MOST_RATIOS[turn]];
    const verdict = `at most ${most}${ratio > most ? ', missed' : ''}`;
    console.log(
      `${`${turn} question`.padEnd(18)}${seconds.toFixed(2)} s, ratio ${ratio.toFixed(2)} (${verdict})`,
    );
    if (ratio > most) process.exitCode = 1;
  }
}

const [program, name = 'main', rounds = '5'] = process.argv.slice(2);
if (program === undefined) {
  console.error('usage: npm run bench -- build PROGRAM.dart [FUNCTION [ROUNDS]]');
  process.exitCode = 2;
} else await measure(program, name, Number(rounds));
