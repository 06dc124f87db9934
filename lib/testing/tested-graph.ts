import { type Diagnostic, isError } from '../diagnostics/diagnostic.js';
import type { FlowGraph } from '../il/graph.js';
import type { Piece } from '../input/piece.js';
import { readPiece } from '../dump/read.js';
import type { Pass } from '../optimize/pass.js';
import { optimizeGraph } from '../optimize/pipeline.js';
import { type Verdict, verifyGraph } from '../verify/verify.js';

/** A graph under test, read and verified once for all the tests that are about it. */
export interface TestedGraph {
  readonly graph: FlowGraph | undefined;
  readonly verdict: Verdict | 'unreadable';
  /** The reader's and the verifier's. */
  readonly diagnostics: readonly Diagnostic[];
}

export function readAndVerify(piece: Piece): TestedGraph {
  const { graph, diagnostics } = readPiece(piece);
  if (graph === undefined) return { graph, verdict: 'unreadable', diagnostics };
  const verification = verifyGraph(graph);
  const verdict = diagnostics.some(isError) ? 'invalid' : verification.verdict;
  return { graph, verdict, diagnostics: diagnostics.concat(verification.diagnostics) };
}

/** The graph after the optimizer's passes. A graph that they refuse must not pass for optimized. */
export function optimized(tested: TestedGraph, passes: readonly Pass[] | undefined): TestedGraph {
  if (passes === undefined || tested.graph === undefined || tested.verdict !== 'valid') return tested;
  const { outcome, graph, diagnostics } = optimizeGraph(tested.graph, passes);
  if (outcome === 'optimized') return { ...tested, graph };
  return {
    graph,
    verdict: 'invalid',
    diagnostics: diagnostics.map((each) => ({ ...each, severity: 'error' })),
  };
}
