import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { readPiece } from '../dump/read.js';
import type { FlowGraph } from '../il/graph.js';
import type { Piece } from '../input/piece.js';
import { type Verdict, verifyGraph } from '../verify/verify.js';

/** A piece's graph, with all that is wrong with it. */
export interface VerifiedGraph {
  readonly graph: FlowGraph | undefined;
  readonly verdict: Verdict | 'unreadable';
  /** The reader's and the verifier's. */
  readonly diagnostics: readonly Diagnostic[];
}

export function readAndVerify(piece: Piece): VerifiedGraph {
  const { graph, diagnostics } = readPiece(piece);
  if (graph === undefined) return { graph, verdict: 'unreadable', diagnostics };
  const verification = verifyGraph(graph);
  return { graph, verdict: verification.verdict, diagnostics: diagnostics.concat(verification.diagnostics) };
}
