/* Reads a whole input that is already in memory. */
import { aboutInput, type Diagnostic } from '../diagnostics/diagnostic.js';
import { readSexp } from '../formats/sexp/read.js';
import { readVmJson } from '../formats/vm-json/read.js';
import { readVmText } from '../formats/vm-text/read.js';
import type { FlowGraph, ReadResult } from '../il/graph.js';
import { encodeUtf8 } from '../common/bytes.js';
import { type Piece, type PieceText, sourceOfPiece } from '../input/piece.js';
import { type InputListener, PieceReader } from './piece-reader.js';
import { Selection, type SelectionOptions } from './selection.js';

/** Which graphs to read, what to call their input, and who gets the lines between them. */
export interface ReadOptions extends SelectionOptions, Pick<InputListener, 'onOtherOutput'> {
  /** What diagnostics call the input. */
  readonly file?: string | undefined;
}

const READERS = { text: readVmText, json: readVmJson, sexp: readSexp };

/** Parses one piece with the reader of its format. */
export function readPiece(piece: PieceText): ReadResult {
  return READERS[piece.format](sourceOfPiece(piece));
}

/** Finds the selected graphs of a dump, a paste or a log, and parses none of them. */
export function splitGraphs(
  input: string | Uint8Array,
  options: ReadOptions = {},
): { pieces: Piece[]; diagnostics: Diagnostic[] } {
  const { file = '<text>', onOtherOutput } = options;
  const diagnostics: Diagnostic[] = [];
  const selection = new Selection(options);
  const reader = new PieceReader(file, selection, {
    onOtherOutput,
    onDiagnostic: (each) => diagnostics.push(each),
  });
  const pieces = reader.push(typeof input === 'string' ? encodeUtf8(input) : input).concat(reader.end());
  for (const miss of selection.misses()) diagnostics.push(aboutInput(file, miss));
  return { pieces, diagnostics };
}

/**
 * Reads the selected graphs of a dump, a paste or a log, in any of the formats. Bad input never throws: a graph
 * that cannot be built is left out, and a diagnostic says why.
 */
export function readGraphs(
  input: string | Uint8Array,
  options: ReadOptions = {},
): { graphs: FlowGraph[]; diagnostics: Diagnostic[] } {
  const { pieces, diagnostics } = splitGraphs(input, options);
  const graphs: FlowGraph[] = [];
  for (const piece of pieces) {
    const result = readPiece(piece);
    if (result.graph !== undefined) graphs.push(result.graph);
    for (const diagnostic of result.diagnostics) diagnostics.push(diagnostic);
  }
  return { graphs, diagnostics };
}
