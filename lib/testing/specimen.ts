import { type Diagnostic, isError } from '../diagnostics/diagnostic.js';
import type { FlowGraph } from '../il/graph.js';
import type { Piece } from '../input/piece.js';
import { readPiece } from '../input/read.js';
import type { Pass } from '../optimize/pass.js';
import { optimizeGraph } from '../optimize/pipeline.js';
import { type Verdict, verifyGraph } from '../verify/verify.js';

/** A graph under test, read and verified once for all the tests that are about it. */
export interface Specimen {
  readonly graph: FlowGraph | undefined;
  readonly verdict: Verdict | 'unreadable';
  /** The reader's and the verifier's. */
  readonly diagnostics: readonly Diagnostic[];
}

export function examine(piece: Piece): Specimen {
  const { graph, diagnostics } = readPiece(piece);
  if (graph === undefined) return { graph, verdict: 'unreadable', diagnostics };
  const verification = verifyGraph(graph);
  const verdict = diagnostics.some(isError) ? 'invalid' : verification.verdict;
  return { graph, verdict, diagnostics: diagnostics.concat(verification.diagnostics) };
}

/** The specimen after the optimizer's passes. A graph that they refuse must not pass for optimized. */
export function optimized(specimen: Specimen, passes: readonly Pass[] | undefined): Specimen {
  if (passes === undefined || specimen.graph === undefined || specimen.verdict !== 'valid') return specimen;
  const { outcome, graph, diagnostics } = optimizeGraph(specimen.graph, passes);
  if (outcome === 'optimized') return { ...specimen, graph };
  return {
    graph,
    verdict: 'invalid',
    diagnostics: diagnostics.map((each) => ({ ...each, severity: 'error' })),
  };
}
