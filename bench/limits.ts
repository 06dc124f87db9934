/*
 * Shows that time is linear below the limits: each hostile input is read, verified, round-tripped and written at two
 * sizes, a factor of 4 apart. Linear work gives a ratio near 4, quadratic work one near 16.
 *
 *   npm run bench -- limits [WORDS OF A NAME]
 */
import { roundTrip } from '../lib/compare/roundtrip.js';
import { writeJson } from '../lib/formats/json/write.js';
import { writeVmText } from '../lib/formats/vm-text/write.js';
import { readGraphs } from '../lib/dump/read.js';
import { HOSTILE_INPUTS } from './hostile-inputs.js';
import { timed } from './timed.js';

const LARGE = Number(process.env.SIZE ?? 100_000);
const MOST_RATIO = 9;

function cpuSeconds(input: string): number {
  const [, seconds] = timed(() => {
    for (const graph of readGraphs(input).graphs) {
      roundTrip(graph);
      writeVmText(graph);
      writeJson(graph);
    }
  });
  return seconds;
}

for (const [name, { make }] of Object.entries(HOSTILE_INPUTS)) {
  if (!name.includes(process.argv[2] ?? '')) continue;
  cpuSeconds(make(LARGE / 50));
  const [small, large] = [cpuSeconds(make(LARGE / 4)), cpuSeconds(make(LARGE))];
  // Below this the clock says little.
  const ratio = large / Math.max(small, 0.05);
  console.log(`${name.padEnd(50)} ${large.toFixed(2).padStart(6)} s  ratio ${ratio.toFixed(1)}`);
  if (ratio > MOST_RATIO) process.exitCode = 1;
}
