/* Reading and writing S-expressions, beside baselines measured in the same run: npx tsx bench/sexp.ts [DUMP] */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { gunzipSync } from 'node:zlib';
import { sourceOf } from '../lib/diagnostics/source.js';
import { readSexp } from '../lib/formats/sexp/read.js';
import { writeSexp } from '../lib/formats/sexp/write.js';
import { readPiece, splitGraphs } from '../lib/input/read.js';
import { printSexp } from '../lib/sexp/print.js';
import { scanSexps } from '../lib/sexp/scan.js';
import { listNode, type SExp, symbolNode } from '../lib/sexp/tree.js';
import { verifyGraph } from '../lib/verify/verify.js';

const parseWithPackage = createRequire(import.meta.url)('s-expression') as (text: string) => unknown;
const ROUNDS = 7;

/** MB/s by CPU time, in the best round. Results are dropped at once, as when streaming. */
function speed(texts: readonly string[], work: (text: string) => unknown): number {
  let best = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const start = process.cpuUsage();
    for (const text of texts) work(text);
    const { user, system } = process.cpuUsage(start);
    best = Math.min(best, user + system);
  }
  return texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0) / best;
}

/** A list is an array, with its map as an object at the end. */
function asJson(node: SExp): unknown {
  if (node.kind !== 'list') return typeof node.value === 'bigint' ? Number(node.value) : node.value;
  const elements = node.elements.map(asJson);
  const map = Object.fromEntries(node.entries.map(({ key, value }) => [key, asJson(value)]));
  return node.entries.length === 0 ? elements : [...elements, map];
}

function withoutMaps(node: SExp): SExp {
  if (node.kind !== 'list') return node;
  const pairs = node.entries.flatMap(({ key, value }) => [symbolNode(key), value]);
  return listNode([...node.elements, ...pairs].map(withoutMaps));
}

/** As a file would give it: one flat string, not a rope. */
function flat(text: string): string {
  return Buffer.from(text).toString();
}

const path = process.argv[2] ?? 'corpus/dumps/dart-3.12.1/whole.txt.gz';
const bytes = path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path);
const texts = splitGraphs(bytes).pieces.flatMap((piece) => {
  const { graph } = readPiece(piece);
  return graph === undefined ? [] : [flat(writeSexp(graph))];
});
const treeOf = (text: string): SExp => scanSexps(text).nodes[0]!;
const json = texts.map((text) => flat(JSON.stringify(asJson(treeOf(text)))));
const mapless = texts.map((text) => flat(printSexp(withoutMaps(treeOf(text)), 'compact')));

function report(work: string, ours: number, baseline?: readonly [string, number]): void {
  const ratio =
    baseline && `, ${(ours / baseline[1]).toFixed(2)} times ${baseline[0]} (${baseline[1].toFixed(0)} MB/s)`;
  console.log(`${work}: ${ours.toFixed(0)} MB/s${ratio ?? ''}`);
}

report('scan', speed(texts, scanSexps), ['JSON.parse', speed(json, JSON.parse)]);
report('scan, no maps', speed(mapless, scanSexps), ['s-expression', speed(mapless, parseWithPackage)]);
report(
  'scan, deserialize and verify',
  speed(texts, (text) => verifyGraph(readSexp(sourceOf(text)).graph!)),
);
report(
  'scan, deserialize and write',
  speed(texts, (text) => writeSexp(readSexp(sourceOf(text)).graph!)),
);
