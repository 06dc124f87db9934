import { CODE_HEADER, BEGIN_LINE, END_LINE, looksLikeIl, NAME_MARK } from '../../formats/vm-text/lines.js';
import type { Heading } from '../piece.js';

/** What a line of a text dump or of the text around it is, as far as finding graphs goes. */
export type LineKind =
  | 'begin'
  | 'end'
  | 'name'
  /** `Code for function … {` */
  | 'code-start'
  | 'block'
  /** An instruction, or a line of disassembly. */
  | 'instruction'
  /** A line that can continue a graph but cannot start one, such as `}` or `...`. */
  | 'filler'
  | 'blank'
  | 'fence'
  | 'other';

const BLOCK = /^(?:\d+:\s*)?B(\d+)\[/;
const MACHINE_CODE = /^0x[\da-f]+\s+[\da-f]{2,}\s+\S|^;; B\d+$/;
const ELISION = /^(?:\d+:)?\s*(?:[[(<]\s*)?(?:\.{3}|…|⋮|snip\b)/;
const FENCE = /^(?:```|~~~|\{(?:code|noformat)\b|<\/?(?:pre|code|details)\b)/;

/** `plain` is a line without its log prefix, escapes and indentation. */
export function kindOfLine(plain: string): LineKind {
  if (plain === '') return 'blank';
  if (plain === BEGIN_LINE) return 'begin';
  if (plain === END_LINE) return 'end';
  if (plain.startsWith(NAME_MARK)) return plain.endsWith(' ====') ? 'other' : 'name';
  if (plain.startsWith('}') || ELISION.test(plain)) return 'filler';
  if (BLOCK.test(plain)) return 'block';
  if (MACHINE_CODE.test(plain) || looksLikeIl(plain.startsWith(';; ') ? plain.slice(3) : plain)) {
    return 'instruction';
  }
  if (CODE_HEADER.test(plain)) return 'code-start';
  return FENCE.test(plain) ? 'fence' : 'other';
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
