// The fast half of the splitter: it finds the end of a graph that stands just as its printer wrote it, and
// decodes only the heading. On the least doubt it declines, and the graph is read line by line.

import {
  BEGIN_CODE_LINE,
  BEGIN_LINE,
  END_LINE,
  NAME_MARK,
  splitNameLine,
} from '../../formats/vm-text/lines.js';
import { BracketScanner, NOT_CLOSED } from './brackets.js';
import { decodeUtf8, encodeUtf8, hasBytesAt, isSameRun, viewOf } from '../../common/bytes.js';
import { jsonHeading, sexpHeading } from './node-heading.js';
import type { Heading, InputFormat } from '../piece.js';
import { plainLine } from '../paste/repair.js';

const LF = 0x0a;
const CR = 0x0d;
const OPEN_PAREN = 0x28;
const STAR = 0x2a;
const EQUALS = 0x3d;
const BACKTICK = 0x60;
const OPEN_BRACE = 0x7b;

const BEGIN = encodeUtf8(BEGIN_LINE);
const END = encodeUtf8(END_LINE);
const NAME = encodeUtf8(NAME_MARK);
const CODE = encodeUtf8('Code for ');
const BEGIN_CODE = encodeUtf8(BEGIN_CODE_LINE);
const SEXP = encodeUtf8('(FlowGraph ');
const JSON_GRAPH = encodeUtf8('{"p":"');

/** A larger graph is read line by line, so that waiting for its end never means scanning much again. */
const LARGEST_CLEAN_GRAPH = 1024 * 1024;
const HEADING_SIZE = 1000;

interface CleanGraph {
  readonly format: InputFormat;
  readonly heading: Heading;
  readonly bodyId?: number | undefined;
  /** Where its last line ends, before the line break. */
  readonly end: number;
  /** Where the next line starts. */
  readonly next: number;
  readonly lineCount: number;
}

/** `unfinished` asks for more bytes. */
type SearchResult = CleanGraph | 'unfinished' | undefined;

export function mayStartCleanGraph(byte: number): boolean {
  return byte === STAR || byte === OPEN_PAREN || byte === OPEN_BRACE;
}

function isLetter(byte: number): boolean {
  return (byte | 0x20) >= 0x61 && (byte | 0x20) <= 0x7a;
}

/** Where the next line starts if this one ends at `at`, or -1. */
function afterLineBreak(bytes: Uint8Array, at: number): number {
  const lineFeed = bytes[at] === CR ? at + 1 : at;
  return bytes[lineFeed] === LF ? lineFeed + 1 : -1;
}

function lineAt(bytes: Uint8Array, from: number, to: number): string {
  return plainLine(decodeUtf8(viewOf(bytes, from, to)));
}

/** A graph's text from its name line to the line break after its end. */
interface Body {
  readonly id: number;
  readonly bytes: Uint8Array;
  readonly start: number;
  readonly length: number;
  /** Of the whole graph. */
  readonly lineCount: number;
  readonly title: Omit<Heading, 'pass'>;
}

function standsAt(body: Body, bytes: Uint8Array, at: number): boolean {
  const end = at + body.length;
  if (end > bytes.length || bytes[end - 1] !== LF) return false;
  return isSameRun(bytes, at, body.bytes, body.start, body.length);
}

export class CleanGraphFinder {
  /** Most passes leave the body as it was, and comparing it is quicker than counting its lines. */
  #lastBody: Body | undefined = undefined;

  /** Looks at the line that starts at `start`. `bytes` holds whole lines only. */
  find(bytes: Uint8Array, start: number, isLast: boolean): SearchResult {
    let found: SearchResult;
    if (hasBytesAt(bytes, start, BEGIN)) found = this.#text(bytes, start, isLast);
    else if (hasBytesAt(bytes, start, SEXP)) found = findSexp(bytes, start);
    else if (hasBytesAt(bytes, start, JSON_GRAPH)) found = findJson(bytes, start);
    if (found === undefined || (found === 'unfinished' && isLast)) return undefined;
    const size = (found === 'unfinished' ? bytes.length : found.next) - start;
    return size > LARGEST_CLEAN_GRAPH ? undefined : found;
  }

  #text(bytes: Uint8Array, start: number, isLast: boolean): SearchResult {
    const passStart = afterLineBreak(bytes, start + BEGIN.length);
    if (passStart < 0) return undefined;
    const nameStart = bytes.indexOf(LF, passStart) + 1;
    if (nameStart === 0 || nameStart === bytes.length) return 'unfinished';
    if (!isLetter(bytes[passStart]!)) return undefined;
    const last = this.#lastBody;
    const body = last !== undefined && standsAt(last, bytes, nameStart) ? last : this.#body(bytes, nameStart);
    if (body === undefined || body === 'unfinished') return body;
    this.#lastBody = body;

    const next = nameStart + body.length;
    let following = next;
    while (following < bytes.length && (bytes[following] === LF || bytes[following] === CR)) following++;
    if (following === bytes.length && !isLast) return 'unfinished';
    if (hasBytesAt(bytes, following, CODE) || hasBytesAt(bytes, following, BEGIN_CODE)) return undefined;

    const { name, functionKind } = body.title;
    const pass = lineAt(bytes, passStart, nameStart);
    const end = next - (bytes[next - 2] === CR ? 2 : 1);
    // A pass line that needed a repair is evidence for repairing the whole graph, so its body is no longer the same.
    const bodyId = afterLineBreak(bytes, passStart + pass.length) === nameStart ? body.id : undefined;
    return {
      format: 'text',
      heading: { name, functionKind, pass },
      bodyId,
      end,
      next,
      lineCount: body.lineCount,
    };
  }

  #body(bytes: Uint8Array, nameStart: number): Body | 'unfinished' | undefined {
    if (!hasBytesAt(bytes, nameStart, NAME)) return undefined;
    const nameEnd = bytes.indexOf(LF, nameStart) + 1;
    let lineCount = 4;
    let at = nameEnd;
    for (; at < bytes.length && bytes[at] !== STAR; lineCount++) {
      if (bytes[at] === EQUALS || bytes[at] === BACKTICK) return undefined;
      at = bytes.indexOf(LF, at) + 1;
    }
    if (at === bytes.length) return 'unfinished';
    const next = hasBytesAt(bytes, at, END) ? afterLineBreak(bytes, at + END.length) : -1;
    if (next < 0) return undefined;
    return {
      id: (this.#lastBody?.id ?? 0) + 1,
      bytes,
      start: nameStart,
      length: next - nameStart,
      lineCount,
      title: splitNameLine(lineAt(bytes, nameStart, nameEnd).slice(NAME_MARK.length)),
    };
  }
}

function findSexp(bytes: Uint8Array, start: number): SearchResult {
  const scanner = new BracketScanner('sexp');
  for (let at = start, lineCount = 1; at < bytes.length; lineCount++) {
    const next = bytes.indexOf(LF, at) + 1;
    const end = scanner.scan(bytes, at, next);
    if (end !== NOT_CLOSED) {
      if (afterLineBreak(bytes, end) < 0) return undefined;
      const { rootMap } = scanner;
      const heading = sexpHeading(
        decodeUtf8(bytes.subarray(start, Math.min(end, start + HEADING_SIZE))),
        rootMap === undefined ? '' : decodeUtf8(bytes.subarray(start + rootMap.start, start + rootMap.end)),
      );
      return heading.name.length > HEADING_SIZE / 4
        ? undefined
        : { format: 'sexp', heading, end, next, lineCount };
    }
    at = next;
    // Every printer indents what continues a node.
    if (at < bytes.length && bytes[at] !== 0x20) return undefined;
  }
  return 'unfinished';
}

function findJson(bytes: Uint8Array, start: number): SearchResult {
  const lineEnd = bytes.indexOf(LF, start);
  const end = new BracketScanner('json').scan(bytes, start, lineEnd);
  if (end === NOT_CLOSED || afterLineBreak(bytes, end) < 0) return undefined;
  const heading = jsonHeading(decodeUtf8(bytes.subarray(start, Math.min(end, start + HEADING_SIZE))));
  return heading.name === '' ? undefined : { format: 'json', heading, end, next: lineEnd + 1, lineCount: 1 };
}
