/* Short keys by which the fuzzer recognizes an input, or a failure, that it has seen before. */

/** Eight hexadecimal digits that tell inputs apart: FNV-1a. */
export function fingerprint(bytes: Uint8Array): string {
  let hash = 0x811c9dc5;
  for (const byte of bytes) hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}

/** A message without what varies between two reports of one cause: numbers, and what it quotes or found. */
export function messagePattern(message: string): string {
  return message
    .slice(0, 300)
    .replace(/(?:, |; | but )found .*/s, '')
    .replace(/"[^"]*"|`[^`]*`|0x[\da-f]+|-?\d+/gi, '#');
}
