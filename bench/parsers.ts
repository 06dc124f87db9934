/* The S-expression scanner beside other parsers, on the same data. */
import { createRequire } from 'node:module';
import { writeSexp } from '../lib/formats/sexp/write.js';
import { readPiece, splitGraphs } from '../lib/input/read.js';
import { printSexp } from '../lib/sexp/print.js';
import { scanSexps } from '../lib/sexp/scan.js';
import { listNode, type SExp, symbolNode } from '../lib/sexp/tree.js';
import { bestOf } from './timed.js';

const parseWithPackage = createRequire(import.meta.url)('s-expression') as (text: string) => unknown;
const ROUNDS = 7;

/** MB/s by CPU time, in the best round. Results are dropped at once, as when streaming. */
export function speed(texts: readonly string[], work: (text: string) => unknown): number {
  const size = texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);
  return size / 1e6 / bestOf(ROUNDS, () => texts.forEach((text) => work(text)));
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

/** Each graph of a dump, as an S-expression. */
export function sexpTexts(dump: string): string[] {
  return splitGraphs(dump).pieces.flatMap((piece) => {
    const { graph } = readPiece(piece);
    return graph === undefined ? [] : [flat(writeSexp(graph))];
  });
}

/** Our MB/s, then the other parser's. */
type Speeds = readonly [ours: number, theirs: number];

const treeOf = (text: string): SExp => scanSexps(text).nodes[0]!;

export function besideJsonParse(texts: readonly string[]): Speeds {
  const json = texts.map((text) => flat(JSON.stringify(asJson(treeOf(text)))));
  return [speed(texts, scanSexps), speed(json, JSON.parse)];
}

/** The `s-expression` package knows no maps, so both read text without them. */
export function besideNpmParser(texts: readonly string[]): Speeds {
  const mapless = texts.map((text) => flat(printSexp(withoutMaps(treeOf(text)), 'compact')));
  return [speed(mapless, scanSexps), speed(mapless, parseWithPackage)];
}
