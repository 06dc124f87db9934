// How fast dumps are cut into graphs, beside merely decoding the same bytes: `npm run bench -- input [DUMP]`.

import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { decodeUtf8 } from '../lib/common/bytes.js';
import { PieceReader } from '../lib/dump/piece-reader.js';
import { Selection, type SelectionOptions } from '../lib/dump/selection.js';
import { bestOf } from './timed.js';

const CHUNK_SIZE = 1024 * 1024;
const ROUNDS = 5;

function bundledDump(): Buffer {
  const one = gunzipSync(
    readFileSync(new URL('../corpus/dumps/dart-3.12.1/aot-passes.txt.gz', import.meta.url)),
  );
  return Buffer.concat(Array.from({ length: 50 }, () => one));
}

function chunksOf(bytes: Buffer): Buffer[] {
  const count = Math.ceil(bytes.length / CHUNK_SIZE);
  return Array.from({ length: count }, (_, index) =>
    bytes.subarray(index * CHUNK_SIZE, (index + 1) * CHUNK_SIZE),
  );
}

function split(chunks: readonly Buffer[], options: SelectionOptions): void {
  const reader = new PieceReader('dump', new Selection(options), {
    onDiagnostic: ({ message }) => console.error(message),
  });
  for (const chunk of chunks) reader.push(chunk);
  reader.end();
}

/** Prints and returns the least CPU time of a few rounds, in seconds for each megabyte. */
function measure(title: string, bytes: Buffer, work: (chunks: Buffer[]) => void, baseline?: number): number {
  const chunks = chunksOf(bytes);
  const seconds = bestOf(ROUNDS, () => work(chunks));
  const cost = seconds / (bytes.length / 1e6);
  const ratio = baseline === undefined ? '' : `, ${(cost / baseline).toFixed(1)} times the baseline`;
  console.log(`${title}: ${seconds.toFixed(2)} s, ${Math.round(1 / cost)} MB/s${ratio}`);
  return cost;
}

const dump = process.argv[2] === undefined ? bundledDump() : readFileSync(process.argv[2]);
const log = Buffer.from(dump.toString('utf8', 0, 10 * CHUNK_SIZE).replace(/^/gm, 'I/flutter ( 4242): '));
const baseline = measure('decoding and finding lines', dump, (chunks) => {
  for (const chunk of chunks) decodeUtf8(chunk).split('\n');
});
measure('every graph', dump, (chunks) => split(chunks, {}), baseline);
measure(
  'the last graph of one function',
  dump,
  (chunks) => split(chunks, { function: 'main', pass: 'last' }),
  baseline,
);
measure('behind a logcat prefix', log, (chunks) => split(chunks, {}), baseline);
