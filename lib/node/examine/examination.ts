import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { inferFacts } from '../../vm/facts.js';
import type { FlowGraph, ReadResult } from '../../il/graph.js';
import type { RawPiece } from '../../input/piece.js';
import { peekAtPiece, readPiece } from '../../dump/read.js';
import { type Verdict, verifyGraph } from '../../verify/verify.js';
import { haveSameBody, type Task } from './body.js';
import { PLAIN_PASS } from '../../vm/passes.js';

interface Findings {
  /** Absent when no graph could be built. */
  readonly verdict: Verdict | undefined;
  readonly diagnostics: readonly Diagnostic[];
  /** Whether the round trip changed the graph. */
  readonly isDifferent?: boolean | undefined;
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
  /** How many bytes of graphs take so long that one more thread does more than its warming up costs. */
  readonly sizeWorthAThread: number;
  /** It must not change the graph. */
  readonly judge: (graph: FlowGraph) => Findings;
}

const NO_GRAPH: Findings = { verdict: undefined, diagnostics: [] };

export function isClean({ readerDiagnostics, diagnostics }: Outcome): boolean {
  return readerDiagnostics.length + diagnostics.length === 0;
}

function outcomeOf({ judge }: Examination, read: ReadResult): Outcome {
  const { verdict, diagnostics, isDifferent, unknownOpcodes } =
    read.graph === undefined ? NO_GRAPH : judge(read.graph);
  return { readerDiagnostics: read.diagnostics, verdict, diagnostics, isDifferent, unknownOpcodes };
}

export function examine(examination: Examination, piece: RawPiece): Outcome {
  return outcomeOf(examination, readPiece(piece));
}

export const VERIFICATION: Examination = { name: 'verify', sizeWorthAThread: 80e6, judge: verifyGraph };

/** A graph in which nothing was found, so that its pass gave it facts and no excuses. */
interface CleanGraph {
  readonly task: Task;
  readonly graph: FlowGraph;
}

/** Judges the graph before again if only its pass differs. Its offsets are then wrong, so any finding is void. */
function judgeAgain(
  examination: Examination,
  { task: last, graph }: CleanGraph,
  task: Task,
): Outcome | undefined {
  if (!haveSameBody(last, task) || ![last, task].every(({ pass = '' }) => PLAIN_PASS.test(pass)))
    return undefined;
  graph.pass = task.pass;
  graph.facts.clear();
  inferFacts(graph, 'text');
  const outcome = outcomeOf(examination, { graph, diagnostics: [] });
  return isClean(outcome) ? outcome : undefined;
}

/** Works ahead of the output. A piece that hits a bug gets no outcome, and fails again when its turn comes. */
export function examineAhead(examination: Examination, tasks: readonly Task[]): (Outcome | undefined)[] {
  let last: CleanGraph | undefined;
  return tasks.map((task) => {
    try {
      const again = last && judgeAgain(examination, last, task);
      if (again !== undefined) return again;
      const read = peekAtPiece(task);
      const outcome = outcomeOf(examination, read);
      last = read.graph && isClean(outcome) ? { task, graph: read.graph } : undefined;
      return outcome;
    } catch {
      return undefined;
    }
  });
}
