// Files that people mistake for dumps, told by their first bytes.

import type { Finding } from '../../diagnostics/diagnostic.js';
import { decodeUtf8 } from '../../common/bytes.js';

/** How many bytes `identifyOtherFile` wants. */
export const SNIFF_SIZE = 32;

export function isGzip([first, second]: Uint8Array): boolean {
  return first === 0x1f && second === 0x8b;
}

/** Whether text that was decoded as UTF-8 has a zero in every other place, as ASCII has in UTF-16. */
export function isUnmarkedUtf16(text: string): boolean {
  // oxlint-disable-next-line no-control-regex
  return /^\0?(?:[\t-~]\0){4}/.test(text);
}

export const UNMARKED_UTF16 = 'this looks like UTF-16 without a byte-order mark; save it as UTF-8';

/** Whether a finding says that its input is no dump at all, rather than a damaged one. */
export function saysNotDump({ rule }: Finding): boolean {
  return rule === 'no-graph' || rule === 'precompiler-trace';
}

/** Whether the start of an input is that of `--trace-precompiler-to`'s file. */
export function isPrecompilerTrace(start: string): boolean {
  return /^\s*\{\s*"(?:trace|entities|strings)"\s*:\s*\[/.test(start);
}

/** Why an input with these first bytes is not worth reading, if it is not. */
export function identifyOtherFile(start: Uint8Array): Pick<Finding, 'rule' | 'message'> | undefined {
  const text = decodeUtf8(start);
  if (isPrecompilerTrace(text)) {
    const message = 'this is a precompiler trace, which holds no graphs; `dartil reach` reads it';
    return { rule: 'precompiler-trace', message };
  }
  if (isUnmarkedUtf16(text)) return { rule: 'no-graph', message: UNMARKED_UTF16 };
  // Files are unpacked on reading, so only a caller that passes bytes gets here with gzip data.
  return isGzip(start) ? { rule: 'no-graph', message: 'this is gzip data; unpack it first' } : undefined;
}
