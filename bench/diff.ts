/*
 * Times the diff and the normal form against reading the same dumps, and compares the diff's length with a
 * plain line diff of each pair of functions.
 *
 *   npm run bench -- diff A B
 */
import { diffLines } from 'diff';
import { normalizeGraph } from '../lib/compare/normalize.js';
import { diffPrograms, programEntryOf } from '../lib/compare/programs.js';
import { unifiedLines } from '../lib/compare/unified.js';
import { readGraphs } from '../lib/dump/read.js';
import { readText } from '../lib/node/files.js';
import { timed } from './timed.js';

const files = process.argv.slice(2);
if (files.length !== 2) throw new Error('usage: npm run bench -- diff A B');

const texts = await Promise.all(files.map(readText));
const [[before = [], after = []], reading] = timed(() =>
  texts.map((text) => readGraphs(text, { pass: 'last' }).graphs),
);
const [results, diffing] = timed(() => [
  ...diffPrograms(before.map(programEntryOf), after.map(programEntryOf)),
]);
const [, normalizing] = timed(() => before.concat(after).map((graph) => normalizeGraph(graph)));

let plainLines = 0;
let structuralLines = 0;
for (const result of results) {
  if (!('diff' in result)) continue;
  const { diff } = result;
  const parts = diffLines(diff.before.source!.text, diff.after.source!.text);
  for (const { added, removed, count } of parts) if (added || removed) plainLines += count;
  structuralLines += unifiedLines(diff, 0).filter(({ sign }) => sign !== '@').length;
}

const share = (seconds: number): string =>
  `${seconds.toFixed(2)} s of CPU, ${(seconds / reading).toFixed(1)} times reading`;
console.log(`graphs: ${before.length} and ${after.length}, read in ${reading.toFixed(2)} s of CPU`);
console.log(
  `diff: ${share(diffing)}; ${results.filter(({ status }) => status === 'changed').length} functions changed`,
);
console.log(`normal form of both: ${share(normalizing)}`);
console.log(`lines that differ in paired functions: ${plainLines} in a plain diff, ${structuralLines} here`);
