/* The lines of a disassembly, as the VM, gdb, objdump and perf print them, and as people trim them. */
import type { CodeLine } from '../../il/machine-code.js';
import { CODE_HEADER, END_LINE, isBlockHeader, looksLikeIl } from './lines.js';

// These mnemonics are hexadecimal numbers too.
const BYTES = String.raw`(?!(?:fadd|addb|adcb|decb)\b)(?:[\da-f]{2})+(?: [\da-f]{2}(?!\S)){0,15}`;
const PERCENTAGES = String.raw`(?:\s+\d{1,3}(?:\.\d{1,3})?%(?: \(\d+\))?){0,4}`;
const ADDRESSED = new RegExp(
  String.raw`^\s*(?:=> )?(0x[\da-f]+|[\da-f]{4,16}(?=:))(?: <[^\n]{1,200}?>)?:?${PERCENTAGES}` +
    String.raw`(?:\s+(${BYTES})(?:\s+(.*))?|\s+([a-z].*))$`,
  's',
);

const REGISTER = String.raw`[re]?(?:[a-d]x|[sd]i|[sb]p)|[a-d]l|[rxwvdsqat]\d{1,2}[bwdl]?|[xy]mm\d{1,2}|[xwc]?(?:sp|zr)|fp|lr|pp|ip|pc|thr|tmp2?`;
/** On a terminal, perf marks the target of a jump with its offset, and a jump, call or return with an arrow. */
const PERF_MARKS = String.raw`(?:[\da-f]{1,3}: +)?(?:(?:[↑↓→←]|<-|->) )?`;
const ASSEMBLY = new RegExp(
  String.raw`^\s*${PERF_MARKS}(?:(?:lock|rep) )?(?:${[
    String.raw`[a-z][a-z\d.]{0,15}\s+(?:[*%{]{0,2}(?:${REGISTER})(?=[,.!}]|\s*$|\s+;)|[*$#+-]{0,2}0x[\da-f]|[$#+-]\d|\[[a-z%]|->\w|(?:[dq]?word|byte) )`,
    String.raw`(?:j[a-z]{1,3}|callq?|b|bl|b\.?(?:eq|ne|[lg][te]|ls|hi|c[cs]|v[cs]|mi|pl))\s+\S+(?: <.*>)?\s*$`,
    String.raw`(?:retq?|nop|int3|leaveq?|cdq|cqo|hlt)\s*$`,
  ].join('|')})`,
);
const LABEL = /^\s*[.\w$]{1,60}:\s*$/;

/** The VM starts a comment with `;;`, and objdump with `;`. */
const COMMENT = /^\s*;;? ?(.*)$/s;
const BLOCK_COMMENT = /^\s*B(\d{1,15})$/;

/** Reads a machine instruction. The address and the bytes are empty where the line has none. */
export function readMachineLine(line: string): CodeLine | undefined {
  const match = ADDRESSED.exec(line);
  if (match === null)
    return ASSEMBLY.test(line)
      ? { kind: 'instruction', address: '', bytes: '', text: line.trim() }
      : undefined;
  const [, address = '', bytes = '', afterBytes, text = afterBytes ?? ''] = match;
  return { kind: 'instruction', address, bytes: bytes.replaceAll(' ', ''), text };
}

export function isMachineLine(line: string): boolean {
  return ADDRESSED.test(line) || ASSEMBLY.test(line);
}

export function isLabel(line: string): boolean {
  return LABEL.test(line);
}

/** A comment without its mark. gdb and perf print the VM's comments with none, so any other line is left as it is. */
export function commentIn(line: string): string {
  return COMMENT.exec(line)?.[1] ?? line;
}

/** The block that a comment such as `B5` begins. */
export function blockNamedBy(comment: string): number | undefined {
  const digits = BLOCK_COMMENT.exec(comment)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** Whether a line is a comment that repeats an instruction or names a block. */
export function isIlComment(line: string): boolean {
  const comment = COMMENT.exec(line)?.[1];
  return comment !== undefined && (BLOCK_COMMENT.test(comment) || looksLikeIl(comment));
}

export function isCodeLine(line: string): boolean {
  return line.trimStart().startsWith(';;') || isMachineLine(line);
}

/** Whether the text from `offset` on is part of a disassembly: it has lines of one, and no block header. */
export function isListingFrom(text: string, offset: number): boolean {
  const lines = /[^\n]+/g;
  lines.lastIndex = offset;
  let hasCode = false;
  for (let line = lines.exec(text)?.[0]; line !== undefined; line = lines.exec(text)?.[0]) {
    if (isBlockHeader(line) || line.trim() === END_LINE) return false;
    if (CODE_HEADER.test(line)) break;
    hasCode ||= isIlComment(line.trimEnd()) || isMachineLine(line);
  }
  return hasCode;
}
