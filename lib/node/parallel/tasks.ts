/* The work that `verify` and `roundtrip` do on each graph, and `validate` on each compilation, in a form that any thread can run and send back. */
import { countUnknownOpcodes, roundTrip } from '../../compare/roundtrip.js';
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { readPiece } from '../../dump/read.js';
import type { FlowGraph } from '../../il/graph.js';
import type { Piece, PieceText } from '../../input/piece.js';
import { isPartlyUnderstood } from '../../verify/operands.js';
import { type Verdict, verifyGraph } from '../../verify/verify.js';
import { validateCompilation, type Validation } from '../../validate/compilation.js';
import { sourceFinder } from '../program-files.js';

/** What a task found in one graph. It is plain data, since sending the graph itself would cost more than reading it. */
export interface GraphReport {
  readonly readerDiagnostics: readonly Diagnostic[];
  /** Absent when no graph could be built. */
  readonly verdict: Verdict | undefined;
  readonly diagnostics: readonly Diagnostic[];
  /** Whether `verify` passed over an instruction that is unknown, not understood or cut short. */
  readonly isPartlyChecked?: boolean;
  /** Whether the round trip changed the graph. */
  readonly isDifferent?: boolean;
  /** How often the round trip met each opcode that has no row. */
  readonly unknownOpcodes?: ReadonlyMap<string, number> | undefined;
}

type GraphTask = (graph: FlowGraph) => Omit<GraphReport, 'readerDiagnostics'>;

const TASKS = {
  verify: (graph) => ({ ...verifyGraph(graph), isPartlyChecked: isPartlyUnderstood(graph) }),
  roundtrip(graph) {
    const { verdict, diagnostics, mismatch } = roundTrip(graph);
    const counts = new Map<string, number>();
    countUnknownOpcodes(graph, counts);
    const unknownOpcodes = counts.size > 0 ? counts : undefined;
    return { verdict, diagnostics, isDifferent: mismatch !== undefined, unknownOpcodes };
  },
} satisfies Record<string, GraphTask>;

export type TaskName = keyof typeof TASKS;

/** Reads a piece and runs a task on its graph. */
export function runTask(task: TaskName, piece: PieceText): GraphReport {
  const { graph, diagnostics: readerDiagnostics } = readPiece(piece);
  if (graph === undefined) return { readerDiagnostics, verdict: undefined, diagnostics: [] };
  return { readerDiagnostics, ...TASKS[task](graph) };
}

interface Batch {
  readonly task: TaskName;
  readonly pieces: readonly PieceText[];
}

/**
 * A piece that throws gets no report. The queue runs it again when its turn comes, so that the reports before it are
 * printed before the error is.
 */
export function runBatch({ task, pieces }: Batch): (GraphReport | undefined)[] {
  return pieces.map((piece) => {
    try {
      return runTask(task, piece);
    } catch {
      return undefined;
    }
  });
}

export function runValidation({
  pieces,
  pass,
}: {
  pieces: readonly Piece[];
  pass: string | undefined;
}): Validation {
  return validateCompilation(pieces, { pass, sourceOf: sourceFinder() });
}
