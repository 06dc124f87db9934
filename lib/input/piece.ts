/* A piece is the text of one graph, cut out of its input and not yet parsed. */
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import type { RuleId } from '../diagnostics/rules.js';
import type { Source } from '../diagnostics/source.js';
import { decodeUtf8 } from '../common/bytes.js';
import { repairGraphText, repairNodeText } from './paste/repair.js';

export type InputFormat = 'text' | 'json' | 'sexp';

/** What a graph's first lines say about it. */
export interface Heading {
  /** The function, spelled as the input spelled it. Empty for a fragment. */
  readonly name: string;
  /** `RegularFunction`. Only text dumps give it. */
  readonly functionKind: string | undefined;
  readonly pass: string | undefined;
}

/** One graph's share of an input, found but not parsed. It is plain data, so it can cross threads. */
export interface RawPiece extends Heading {
  readonly format: InputFormat;
  readonly file: string;
  /** The line of the file where it begins. */
  readonly line: number;
  /** Bytes that nobody has decoded yet, or the text that was recovered from a paste. See `sourceOfPiece`. */
  readonly content: Uint8Array | Source;
  /** Two graphs of VM text in one input that have the same number here differ at most in their pass lines. */
  readonly bodyId?: number | undefined;
}

/** All of a piece that its reader needs. */
export type PieceText = Pick<RawPiece, 'format' | 'file' | 'line' | 'content'>;

/** What a compilation is for: a function's own code, a copy that is being inlined, or its intrinsic entry. */
export type CompilationRole = 'main' | 'inlinee' | 'intrinsic';

/** A piece and its place among the others of its input. All three numbers start at 1. */
export interface Piece extends RawPiece {
  /** Counts the input's graphs, selected or not. */
  readonly index: number;
  /** Counts the input's compilations. The graphs of one run of the pipeline over one function share it. */
  readonly compilation: number;
  /** Counts the graphs with this pass in the compilation: the 3 of `Canonicalize#3`. */
  readonly occurrence: number;
  readonly role: CompilationRole;
}

/** Receives what a splitter finds, in input order. */
export interface PieceSink {
  piece(piece: RawPiece): void;
  /** A line that belongs to no graph, without its log prefix. */
  otherOutput(text: string, line: number): void;
  /** Something that had to be left unread. */
  refuse(rule: RuleId, message: string, line: number): void;
  warn(warning: Diagnostic): void;
}

/** Decodes a piece, and undoes what a web page or a terminal did to it. */
export function sourceOfPiece({ content, file, format, line }: PieceText): Source {
  if (!(content instanceof Uint8Array)) return content;
  const text = decodeUtf8(content);
  return {
    file,
    text: format === 'text' ? repairGraphText(text) : repairNodeText(text),
    start: { line, column: 1 },
  };
}

/** The same for the pieces of one compilation, and for no others among several inputs. */
export function compilationKeyOf({ compilation, file }: Piece): string {
  return `${compilation} ${file}`;
}

/** As `--pass` takes it: `After Canonicalize#3`. */
export function passLabel({ pass = '', occurrence }: Pick<Piece, 'pass' | 'occurrence'>): string {
  return occurrence > 1 ? `${pass}#${occurrence}` : pass;
}

/** A copy to keep. A piece points into a chunk of its input, all of which it would keep alive. */
export function detachedPiece(piece: Piece): Piece {
  return piece.content instanceof Uint8Array ? { ...piece, content: new Uint8Array(piece.content) } : piece;
}

/** Its length as it is held: in bytes, or for a recovered paste in characters. */
export function pieceSize({ content }: RawPiece): number {
  return content instanceof Uint8Array ? content.length : content.text.length;
}
