import { opcodeNamed } from '../../il/opcodes/table.js';

export const BEGIN_LINE = '*** BEGIN CFG';
export const END_LINE = '*** END CFG';
/** Stood between a graph and its disassembly around 2014. */
export const BEGIN_CODE_LINE = '*** BEGIN CODE';

/** Begins a disassembly. It captures the function's name and kind. */
export const CODE_HEADER = /^\s*Code for (?:optimized |unoptimized )?function '(.*)'(?: \((\w.*)\))? \{\s*$/s;
/** Stands above an instruction in a disassembly, with a line of Dart below it. It captures the line and the function. */
export const SOURCE_COMMENT = /^\s*;; Line (\d{1,9}) in '(.*)':\s*$/s;
export const NAME_MARK = '==== ';

/** Follows a line that the VM had cut when the writer prints it again, now shorter than the VM's buffer. */
export const CUT_MARK = ' // cut by the VM';
/** The same in an incomplete graph, where the paste may be to blame. */
export const SHORT_MARK = ' // cut short';
/** Stands in a graph whose lines may be those of several graphs. */
export const MIXED_LINE = '... lines of several compilers';

/** How people say that they left something out. */
export const ELLIPSIS = /\.\.\.|…|⋮|\b(?:snip|omitted|elided|truncated)\b/i;

const POSITION = String.raw`^[ \t]*(?:\d+:[ \t]+)?`;
const UNMISTAKABLE = new RegExp(
  `${POSITION}(?:${[
    String.raw`B\d+\[[a-z]`,
    String.raw`(?:[vt]\d+|\(v\d+, v\d+\)) <- [A-Za-z]\w*[:(]`,
    'Branch if ',
    String.raw`ParallelMove(?: *$| \S+.{0,40} <- | +goto| +env=)`,
    String.raw`goto:\d* B?\d`,
    String.raw`igoto:\d*\(`,
    String.raw`[A-Z]\w*:\d+\(`,
  ].join('|')})`,
);
const CALL_FORM = new RegExp(String.raw`${POSITION}([A-Z]\w*)\((\(?[vt]\d)?`);

const BLOCK_HEADER = new RegExp(String.raw`${POSITION}B\d+\[`);

export function isBlockHeader(line: string): boolean {
  return BLOCK_HEADER.test(line);
}

/** Whether a line is the first few characters of a block's header, with the rest cut off. */
export function isHeaderStub(plain: string): boolean {
  return /^(?:\d+:\s*B?|(?:\d+:\s*)?B\d+(?:\[[^\]]*)?)$/.test(plain);
}

/** Whether a line is a block header or an instruction of a text dump. */
export function looksLikeIl(line: string): boolean {
  if (UNMISTAKABLE.test(line)) return true;
  const [, name, firstInput] = CALL_FORM.exec(line) ?? [];
  return name !== undefined && (firstInput !== undefined || opcodeNamed(name).isKnown);
}

const FUNCTION_KIND = / \(([A-Z]\w*(?:, \(.*\))?)\)$/;

/** The pattern backtracks, so it sees only this much of a line's end. */
const LONGEST_KIND = 2000;

/** Takes apart what follows `NAME_MARK`: `dart:core_::_print (RegularFunction)`. */
export function splitNameLine(text: string): { name: string; functionKind: string | undefined } {
  const kind = FUNCTION_KIND.exec(text.slice(-LONGEST_KIND));
  return { name: text.slice(0, text.length - (kind?.[0].length ?? 0)), functionKind: kind?.[1] };
}
