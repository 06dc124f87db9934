import type { DartValue } from '../../il/dart-value.js';
import {
  type CallTarget,
  type CidRange,
  type CidResult,
  EMPTY_IC_DATA,
  type ICCheck,
  type ICData,
} from '../../il/feedback.js';
import type { Cursor } from './cursor.js';
import { firstLineOf, printDartValue } from './values.js';

const NUMBER = String.raw`(\d{1,15})`;
const CLASS = String.raw`[^\s,|]+`;
const HIT = String.raw` cnt:(-?\d{1,15}) trgt:'([^']*)'(?: ([a-z][^\s\]]*))?`;

const STATIC_TYPE = /\((.{1,2000}?)\) (?=\d+: )/y;
const LENGTH = /\d+: ?/y;
const CHECK = new RegExp(`(${CLASS}(?:, ${CLASS}){0,7})?${HIT}`, 'y');
/** In 2014 a check gave its target's address: `Square #40 <0xf1002001>`. */
const CHECK_OF_2014 = new RegExp(`(${CLASS}(?:, ${CLASS}){0,7})? #${NUMBER} (<0x[\\da-f]{1,16}>)`, 'y');
const TARGET = new RegExp(`(?:(${CLASS}) cid ${NUMBER}|cid ${NUMBER}-${NUMBER} (${CLASS}))${HIT}`, 'y');
const CIDS = new RegExp(String.raw`(${CLASS}) etc\. {1,2}cid ${NUMBER}(?:-${NUMBER})?`, 'y');
const CID_RESULT = /0x([\da-f]{1,12}):(true|false) /y;

/** Stands for a class whose name the graph does not have. */
const NO_NAME = '?';

/** Reads `2: entry | entry`. */
function readEntries<Entry>(
  cursor: Cursor,
  pattern: RegExp,
  toEntry: (match: RegExpExecArray) => Entry,
): Entry[] | undefined {
  const stated = cursor.match(LENGTH);
  if (stated === undefined) return undefined;
  const entries: Entry[] = [];
  for (let match = cursor.match(pattern); match !== undefined; ) {
    entries.push(toEntry(match));
    match = cursor.skip(' | ') ? cursor.match(pattern) : undefined;
  }
  return entries.length === Number.parseInt(stated[0], 10) || cursor.isCut ? entries : undefined;
}

function printEntries<Entry>(entries: readonly Entry[], print: (entry: Entry) => string): string {
  return firstLineOf(`${entries.length}: ${entries.map(print).join(' | ')}`);
}

interface Hit {
  readonly count: number;
  readonly target: DartValue;
  readonly exactness?: string;
}

function toHit([count, text = '', exactness]: (string | undefined)[]): Hit {
  return { count: Number(count) + 0, target: { kind: 'printed', text }, ...(exactness && { exactness }) };
}

function printHit({ count = 0, target, exactness }: ICCheck | CallTarget): string {
  const name = target.kind === 'function' ? target.name : printDartValue(target);
  return ` cnt:${count} trgt:'${name}'${exactness === undefined ? '' : ` ${exactness}`}`;
}

function toCidRange(
  className: string | undefined,
  first: string | undefined,
  last: string | undefined,
): CidRange {
  return {
    firstCid: Number(first),
    lastCid: Number(last ?? first),
    ...(className !== NO_NAME && { className }),
  };
}

function toCheck(match: RegExpExecArray): ICCheck {
  const classes = match[1]?.split(', ').map((name) => (/^\d{1,15}$/.test(name) ? Number(name) : name));
  return { classes: classes ?? [], ...toHit(match.slice(2)) };
}

export function readICData(cursor: Cursor): ICData | undefined {
  const staticType = cursor.match(STATIC_TYPE)?.[1];
  const start = cursor.at;
  let checks = readEntries(cursor, CHECK, toCheck);
  if (checks === undefined) {
    cursor.at = start;
    checks = readEntries(cursor, CHECK_OF_2014, toCheck);
  }
  if (checks === undefined) return undefined;
  return {
    ...EMPTY_IC_DATA,
    checks,
    ...(staticType && { receiversStaticType: { kind: 'printed', text: staticType } }),
  };
}

export function printICData({ checks, receiversStaticType }: ICData): string {
  const staticType = receiversStaticType === undefined ? '' : `(${printDartValue(receiversStaticType)}) `;
  return staticType + printEntries(checks, (check) => check.classes.join(', ') + printHit(check));
}

export function readTargets(cursor: Cursor): CallTarget[] | undefined {
  return readEntries(cursor, TARGET, (match) => {
    const [, className, cid, first, last, owner] = match;
    return { ...toCidRange(className ?? owner, cid ?? first, last), ...toHit(match.slice(6)) };
  });
}

export function printTargets(targets: readonly CallTarget[]): string {
  return printEntries(targets, (target) => {
    const { firstCid, lastCid, className = NO_NAME } = target;
    const classes =
      firstCid === lastCid ? `${className} cid ${firstCid}` : `cid ${firstCid}-${lastCid} ${className}`;
    return classes + printHit(target);
  });
}

export function readCids(cursor: Cursor): CidRange[] | undefined {
  return readEntries(cursor, CIDS, ([, className, first, last]) => toCidRange(className, first, last));
}

export function printCids(cids: readonly CidRange[]): string {
  return printEntries(
    cids,
    ({ firstCid, lastCid, className = NO_NAME }) =>
      `${className} etc.  cid ${firstCid}${firstCid === lastCid ? '' : `-${lastCid}`}`,
  );
}

export function readCidResults(cursor: Cursor): CidResult[] {
  const results: CidResult[] = [];
  for (let match = cursor.match(CID_RESULT); match !== undefined; match = cursor.match(CID_RESULT)) {
    results.push({ cid: Number.parseInt(match[1]!, 16), result: match[2] === 'true' });
  }
  return results;
}

export function printCidResults(results: readonly CidResult[]): string {
  return results.map(({ cid, result }) => `0x${cid.toString(16)}:${result} `).join('');
}
