import { CODE_HEADER, BEGIN_LINE, END_LINE, looksLikeIl, NAME_MARK } from '../../formats/vm-text/lines.js';
import { isIlComment, isMachineLine } from '../../formats/vm-text/listing-lines.js';
import type { Heading } from '../piece.js';

/** What a line of a text dump or of the text around it is, as far as finding graphs goes. */
export type LineKind =
  | 'begin'
  | 'end'
  | 'name'
  /** `Code for function … {` */
  | 'code-start'
  | 'block'
  | 'instruction'
  /** A comment of a disassembly that repeats an instruction or names a block. */
  | 'il-comment'
  | 'machine'
  /** A line that can continue a graph but cannot start one, such as `}` or `...`. */
  | 'filler'
  | 'blank'
  | 'fence'
  | 'other';

const BLOCK = /^(?:\d+:\s*)?B(\d+)\[/;
export const ELISION = /^(?:\d+:)?\s*(?:[[(<]\s*)?(?:\.{3}|…|⋮|snip\b)/;
const FENCE = /^(?:```|~~~|\{(?:code|noformat)\b|<\/?(?:pre|code|details)\b)/;

/** `plain` is a line without its log prefix, escapes and indentation. */
export function kindOfLine(plain: string): LineKind {
  if (plain === '') return 'blank';
  // Most lines of a dump with disassembly.
  if (plain.startsWith('0x') && isMachineLine(plain)) return 'machine';
  if (plain === BEGIN_LINE) return 'begin';
  if (plain === END_LINE) return 'end';
  if (plain.startsWith(NAME_MARK)) return plain.endsWith(' ====') ? 'other' : 'name';
  if (plain.startsWith('}') || ELISION.test(plain)) return 'filler';
  if (BLOCK.test(plain)) return 'block';
  if (looksLikeIl(plain)) return 'instruction';
  if (isIlComment(plain)) return 'il-comment';
  if (isMachineLine(plain)) return 'machine';
  if (CODE_HEADER.test(plain)) return 'code-start';
  return FENCE.test(plain) ? 'fence' : 'other';
}

/** Whether a line of this kind repeats or is a line of a graph's body. */
export function isIlKind(kind: LineKind): boolean {
  return kind === 'block' || kind === 'instruction' || kind === 'il-comment';
}

export function blockIdOf(blockLine: string): number {
  return Number(BLOCK.exec(blockLine)![1]);
}

/** The number that register allocation puts before a line. */
export function positionOf(plain: string): number | undefined {
  const digits = /^(\d+):/.exec(plain)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export function splitCodeStart(plain: string): Omit<Heading, 'pass'> {
  const match = CODE_HEADER.exec(plain)!;
  return { name: match[1]!, functionKind: match[2] };
}
