/* A short key by which the fuzzer recognizes a failure that it has seen before. */

/** A message without what varies between two reports of one cause: numbers, and what it quotes or found. */
export function messagePattern(message: string): string {
  return message
    .slice(0, 300)
    .replace(/(?:, |; | but )found .*/s, '')
    .replace(/"[^"]*"|`[^`]*`|0x[\da-f]+|-?\d+/gi, '#');
}
