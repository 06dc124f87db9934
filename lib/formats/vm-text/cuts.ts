/* The VM prints each instruction through a buffer that keeps 3,999 bytes and drops the rest with no mark. */
import { encodeUtf8 } from '../../common/bytes.js';

export const BUFFER_BYTES = 3999;

/** Shorter text cannot fill the buffer, since a character takes at most three bytes. */
export const SHORTEST_FULL_TEXT = Math.floor(BUFFER_BYTES / 3) - 4;

/** How much shorter a cut line can be after a paste lost its indentation or trailing space. */
const PASTE_SLACK = 16;

/** Whether `text` is what a buffer with room for `room` bytes kept. */
export function fillsBuffer(text: string, room: number): boolean {
  if (text.length < SHORTEST_FULL_TEXT || text.length > room) return false;
  const excess = encodeUtf8(text).length - room;
  // Part of a character decodes to U+FFFD, which is up to two bytes longer than the part.
  return excess === 0 || (excess > 0 && excess <= 2 && text.endsWith('\uFFFD'));
}

/** Whether a line that does not parse is long enough for the buffer to be the cause. */
export function nearlyFillsBuffer(line: string): boolean {
  return line.length >= SHORTEST_FULL_TEXT && Math.abs(encodeUtf8(line).length - BUFFER_BYTES) <= PASTE_SLACK;
}

/** Drops the last token of a cut line: `v12` may have been `v123`. */
export function withoutLastToken(line: string): string {
  let end = line.length;
  while (end > 0 && end > line.length - 64 && /[\w\uFFFD+-]/.test(line[end - 1]!)) end--;
  return line.slice(0, end);
}
