/* The S-expression scanner beside other parsers, on the same data. */
import { createRequire } from 'node:module';
import { writeSexp } from '../lib/formats/sexp/write.js';
import { readPiece, splitGraphs } from '../lib/dump/read.js';
import { printSexp } from '../lib/sexp/print.js';
import { scanSexps } from '../lib/sexp/scan.js';
import { listNode, type SExp, symbolNode } from '../lib/sexp/tree.js';
import { timed } from './timed.js';

const parseWithPackage = createRequire(import.meta.url)('s-expression') as (text: string) => unknown;
const ROUNDS = 15;

/** Our MB/s, then the other parser's. */
type Speeds = readonly [ours: number, theirs: number];

type Work = readonly [texts: readonly string[], parse: (text: string) => unknown];

/** MB/s by CPU time. Results are dropped at once, as when streaming. */
function speedOf([texts, parse]: Work): number {
  const size = texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);
  return size / 1e6 / timed(() => texts.forEach((text) => parse(text)))[1];
}

/** The round with the median ratio. The two take turns, so that a change in the machine's speed falls on both. */
function speeds(ours: Work, theirs: Work): Speeds {
  const rounds = Array.from({ length: ROUNDS }, (): Speeds => [speedOf(ours), speedOf(theirs)]);
  return rounds.sort(([a, b], [c, d]) => a / b - c / d)[ROUNDS >> 1]!;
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

const treeOf = (text: string): SExp => scanSexps(text).nodes[0]!;

export function besideJsonParse(texts: readonly string[], work: Work[1] = scanSexps): Speeds {
  const json = texts.map((text) => flat(JSON.stringify(asJson(treeOf(text)))));
  return speeds([texts, work], [json, JSON.parse]);
}

/** The `s-expression` package knows no maps, so both read text without them. */
export function besideNpmParser(texts: readonly string[]): Speeds {
  const mapless = texts.map((text) => flat(printSexp(withoutMaps(treeOf(text)), 'compact')));
  return speeds([mapless, scanSexps], [mapless, parseWithPackage]);
}
