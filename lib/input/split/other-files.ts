// Files that people mistake for dumps, told by their first bytes.

import type { Finding } from '../../diagnostics/diagnostic.js';
import { decodeUtf8, hasBytesAt } from '../../common/bytes.js';

/** How many bytes `identifyOtherFile` wants. */
export const SNIFF_SIZE = 32;

const GZIP_SIGNATURE = [0x1f, 0x8b];
const UNPACK = 'unpack it first';
const COMPILED = 'give the .dart file instead';

const SIGNATURES: readonly (readonly [readonly number[], string, string])[] = [
  [GZIP_SIGNATURE, 'gzip data', UNPACK],
  [[0x50, 0x4b, 0x03, 0x04], 'a zip archive', UNPACK],
  [[0x28, 0xb5, 0x2f, 0xfd], 'Zstandard data', UNPACK],
  [[0xfd, 0x37, 0x7a, 0x58], 'xz data', UNPACK],
  [[0x42, 0x5a, 0x68, 0x39], 'bzip2 data', UNPACK],
  [[0x7b, 0x5c, 0x72, 0x74, 0x66], 'rich text (RTF)', 'save it as plain text'],
  [[0x90, 0xab, 0xcd, 0xef], 'a kernel file', COMPILED],
  [[0x7f, 0x45, 0x4c, 0x46], 'compiled code', COMPILED],
  [[0xcf, 0xfa, 0xed, 0xfe], 'compiled code', COMPILED],
];

export function isGzip(start: Uint8Array): boolean {
  return GZIP_SIGNATURE.every((byte, at) => start[at] === byte);
}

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
  if (isPrecompilerTrace(decodeUtf8(start))) {
    const message = 'this is a precompiler trace, which holds no graphs; `dartil reach` reads it';
    return { rule: 'precompiler-trace', message };
  }
  const [, what, advice] = SIGNATURES.find(([bytes]) => hasBytesAt(start, 0, Uint8Array.from(bytes))) ?? [];
  if (what === undefined) return undefined;
  return {
    rule: 'no-graph',
    message: `this is ${what}, not S-expressions, VM text or VM JSON; ${advice}`,
  };
}
