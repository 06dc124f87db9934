import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import type { FlowGraph } from '../../il/graph.js';
import type { RawPiece } from '../../input/piece.js';
import { readPiece } from '../../input/read.js';
import { type Verdict, verifyGraph } from '../../verify/verify.js';

interface Findings {
  /** Absent when no graph could be built. */
  readonly verdict: Verdict | undefined;
  readonly diagnostics: readonly Diagnostic[];
  /** Whether the round trip changed the graph. */
  readonly isDifferent?: boolean;
  /** How often the round trip met each opcode that has no row. */
  readonly unknownOpcodes?: ReadonlyMap<string, number> | undefined;
}

/** All that is kept of a graph. It is plain data: sending the graph itself would cost more than reading it. */
export interface Outcome extends Findings {
  readonly readerDiagnostics: readonly Diagnostic[];
}

/** What can be done to each graph of a dump on any thread. */
export interface Examination {
  /** What a worker knows it by. */
  readonly name: string;
  readonly judge: (graph: FlowGraph) => Findings;
}

const NO_GRAPH: Findings = { verdict: undefined, diagnostics: [] };

export function examine({ judge }: Examination, piece: RawPiece): Outcome {
  const { graph, diagnostics } = readPiece(piece);
  return { readerDiagnostics: diagnostics, ...(graph === undefined ? NO_GRAPH : judge(graph)) };
}

export const VERIFICATION: Examination = { name: 'verify', judge: verifyGraph };

/** Works ahead of the output. A piece that hits a bug gets no outcome, and fails again when its turn comes. */
export function examineAhead(examination: Examination, pieces: readonly RawPiece[]): (Outcome | undefined)[] {
  return pieces.map((piece) => {
    try {
      return examine(examination, piece);
    } catch {
      return undefined;
    }
  });
}
