// What loggers, editors and mail put before each line.

import { BEGIN_LINE, looksLikeIl } from '../../formats/vm-text/lines.js';
import { blockNamedBy } from '../../formats/vm-text/listing-lines.js';
import { plainLine } from './repair.js';

const TIME = String.raw`\d\d:\d\d:\d\d(?:[.,]\d{1,9})?`;
const DATE = String.raw`(?:\d{4}-)?\d\d-\d\d`;

/** They may be stacked. A pattern's groups name the writer, so that two writers' lines can be told apart. */
const KNOWN_PREFIXES = [
  // adb logcat -v threadtime
  String.raw`${DATE} ${TIME} +(\d+) +(\d+) [VDIWEF] ([^:]{1,60}):(?: |$)`,
  // Android Studio, today and before 2022
  String.raw`${DATE} ${TIME} +(\d+-\d+) +(\S+) +\S+ +[VDIWEF](?:  |$)`,
  String.raw`${DATE} ${TIME} +(\d+-\d+)/\S+ [VDIWEF]/([^:]{1,60}):(?: |$)`,
  // adb logcat -v brief and -v tag; flutter run
  String.raw`[VDIWEF]/([\w.$ -]{1,60})(?:\( *(\d+)\))?:(?: |$)`,
  // CI timestamps
  String.raw`\[?(?:${DATE}[T ])?${TIME}(?:Z|[+-]\d\d:?\d\d)?\]?(?: |$)`,
  // flutter -v
  String.raw` {0,40}\[ {0,9}(?:\+\d+ ms| {4})\](?: |$)`,
  // A quotation
  ' {0,3}(?:>|&gt;)(?: |(?=>|&gt;)|$)',
  // cat -n, nl
  String.raw` {0,9}\d+\t`,
  // A profiler's percentages, and the margin of perf annotate
  String.raw` {0,20}(?:\d{1,3}(?:\.\d{1,3})?%(?: \(\d+\))?|\d{1,3}\.\d\d(?=  | [│:]))(?: {1,20}[│:|])?(?:[ \t]|$)`,
  String.raw` {4,40}[│:](?:[ \t]|$)`,
  // docker compose
  String.raw`([a-z][\w.-]{0,60}[-_]\d+) +\|(?: |$)`,
].map((pattern) => new RegExp(pattern, 'y'));

const MAX_STACKED = 12;

interface KnownPrefix {
  readonly length: number;
  /** The process or thread that wrote the line. Empty when the prefix does not say. */
  readonly writer: string;
}

const NO_PREFIX: KnownPrefix = { length: 0, writer: '' };

export function findKnownPrefix(text: string): KnownPrefix {
  // Most lines of a dump with disassembly start so, and no prefix does.
  if (text.startsWith('0x') || text.startsWith('        ;; ')) return NO_PREFIX;
  let length = 0;
  let writer = '';
  for (let stacked = 0, before = -1; stacked < MAX_STACKED && length > before; stacked++) {
    before = length;
    for (const pattern of KNOWN_PREFIXES) {
      pattern.lastIndex = length;
      const match = pattern.exec(text);
      if (match === null) continue;
      length = pattern.lastIndex;
      writer += match.slice(1).join(' ');
      break;
    }
  }
  return { length, writer };
}

const MAX_PREFIX_LENGTH = 200;
const NAME_ANCHOR = /==== \S.* \([A-Z]\w+(?:, \([^()]*\))?\)$/;
const JSON_ANCHOR = /\{"p":"[^"]{0,200}","f":"/;
const OTHER_ANCHOR =
  /==== \S+:|(?:\d+: )?B\d+\[[a-z]|(?:\d+: {5})?[vt]\d+ <- [A-Za-z]\w*[:(]|Code for [a-z ]*function '|\(FlowGraph\s/;
const LINE_NUMBER = /^ {0,40}\d{1,9} {1,40}(?=[A-Za-z(])/;
// Prose ends in a word; a prefix ends in a sign or a number.
const PREFIX_END = /(?:[-+:|│\]>#/*`\d]|\dZ)\s*$/;

const isComment = (plain: string): boolean => looksLikeIl(plain) || blockNamedBy(plain) !== undefined;

/** The `-` or `+` that a diff put before a line of IL. */
export function diffSignOf(text: string): string | undefined {
  const sign = text[0];
  return (sign === '-' || sign === '+') && looksLikeIl(plainLine(text.slice(1))) ? sign : undefined;
}

/** Where a graph starts in a line that has something unknown before it, or -1. */
export function findAnchor(text: string): number {
  const begin = text.lastIndexOf(BEGIN_LINE);
  if (begin > 0 && text.slice(begin + BEGIN_LINE.length).trim() === '') return begin;
  if (text.trimStart().startsWith(';')) return -1;
  if (diffSignOf(text) !== undefined) return 1;
  // gdb numbers the VM's comments as if they were lines of source.
  const number = LINE_NUMBER.exec(text)?.[0].length;
  if (number !== undefined && isComment(plainLine(text.slice(number)))) return number;
  const head = text.slice(0, MAX_PREFIX_LENGTH * 5);
  const name = head.search(NAME_ANCHOR);
  if (name > 0) return name;
  const json = text.search(JSON_ANCHOR);
  if (json > 0) return json;
  const other = head.search(OTHER_ANCHOR);
  return other > 0 && other <= MAX_PREFIX_LENGTH && PREFIX_END.test(head.slice(0, other)) ? other : -1;
}

const PREFIX_TOKEN = /\[[^[\]]*\]| *\d+[:-]?$| *\d+|\s+|[A-Za-z]+|./gsu;

/** A pattern for prefixes like this one, whatever their numbers and padding. */
export function generalizePrefix(prefix: string): RegExp | undefined {
  const trimmed = prefix.trimEnd();
  if (trimmed === '' || trimmed.length > MAX_PREFIX_LENGTH) return undefined;
  const shape = trimmed.replace(PREFIX_TOKEN, (token) => {
    if (token.length > 1 && token.startsWith('[')) return String.raw`\[[^[\]]{0,200}\]`;
    // grep -n writes `12:` before a match and `13-` before its context.
    if (/\d[:-]$/.test(token)) return String.raw` {0,40}\d{1,20}[:-]`;
    if (/\d$/.test(token)) return String.raw` {0,40}\d{1,20}(?![\dx])`;
    if (token.trim() === '') return String.raw`\s{1,200}(?!\s)`;
    return token === ':' || token === '-' ? '[:-]' : token.replace(/[\\^$.*+?()[\]{}|]/, '\\$&');
  });
  return new RegExp(`^${shape}${trimmed === prefix ? '' : String.raw`\s?`}`);
}
