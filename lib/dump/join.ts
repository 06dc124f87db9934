import { concatBytes, encodeUtf8 } from '../common/bytes.js';
import type { Piece } from '../input/piece.js';
import type { OtherOutput } from './piece-reader.js';

const LINE_BREAK = encodeUtf8('\n');

/** Puts pieces of one input, and lines from between them, together again in the order of the input. */
export function joinPieces(pieces: readonly Piece[], between: readonly OtherOutput[]): Uint8Array {
  const parts = [...pieces, ...between].sort((a, b) => a.line - b.line);
  return concatBytes(
    parts.flatMap((part) => {
      const content = 'content' in part ? part.content : part;
      return [content instanceof Uint8Array ? content : encodeUtf8(content.text), LINE_BREAK];
    }),
  );
}
