import { type RawPiece, sourceOfPiece } from '../input/piece.js';

/** A frame other than the graph's own, as an annotation and an S-expression both spell it. */
const INLINED_FRAME = /\(\s*[1-9]\d*\s+"((?:[^"\\]|\\.)+)"\s*[{)]/g;

/** The functions that a piece's origins name as inlined, found without parsing it. It may give too many. */
export function inlinedNamesIn(piece: RawPiece): string[] {
  const { text } = sourceOfPiece(piece);
  if (!text.includes('frame')) return [];
  return Array.from(text.matchAll(INLINED_FRAME), ([, name]) => name!.replace(/\\(.)/g, '$1'));
}
