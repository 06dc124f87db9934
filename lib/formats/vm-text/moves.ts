import type { Move } from '../../il/attributes.js';
import type { Cursor } from './cursor.js';

// `rax`, `fp[-3] f64`, `S+2`, `?`, or a pair of them in parentheses.
const LOCATION = String.raw`\([^()]{1,80}\)|[\w?+\-[\]]{1,40}(?: f\d{2,3}\b)?`;
const FIRST_MOVE = new RegExp(` (${LOCATION}) <- (${LOCATION})`, 'y');
const NEXT_MOVE = new RegExp(`,${FIRST_MOVE.source}`, 'y');

/** Reads what follows the word `ParallelMove`. */
export function readMoves(cursor: Cursor): Move[] {
  const moves: Move[] = [];
  for (let match = cursor.match(FIRST_MOVE); match !== undefined; match = cursor.match(NEXT_MOVE)) {
    moves.push({ to: match[1]!, from: match[2]! });
  }
  // The VM writes a space after the word, and then another before whatever follows.
  if (moves.length === 0 && cursor.sees('  ')) cursor.at++;
  return moves;
}

export function printMoves(moves: readonly Move[]): string {
  return `ParallelMove ${moves.map((move) => `${move.to} <- ${move.from}`).join(', ')}`;
}
