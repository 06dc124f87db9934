/* Reads and verifies one graph, and attaches each diagnostic to the row that should show it. */
import { readAndVerify, type VerifiedGraph } from '../query/verified.js';
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { locate, type Place } from '../diagnostics/source.js';
import type { FlowGraph } from '../il/graph.js';
import type { Piece } from '../input/piece.js';
import { blockOf, type Subject, subjectsOf } from './subject.js';

export type Status = VerifiedGraph['verdict'];

export interface PlacedFinding {
  readonly diagnostic: Diagnostic;
  /** Undefined when it is about the graph as a whole. */
  readonly subject: Subject | undefined;
  /** For a finding about a pass: an input on which the graphs before and after it differ. */
  readonly counterexample?: string | undefined;
}

/** A note says what the VM's printer left out, and is no fault. */
export function isNote({ diagnostic }: PlacedFinding): boolean {
  return diagnostic.severity === 'note';
}

export interface Snapshot {
  readonly graph: FlowGraph | undefined;
  readonly status: Status;
  readonly findings: readonly PlacedFinding[];
}

export function takeSnapshot(piece: Piece): Snapshot {
  const { graph, verdict: status, diagnostics } = readAndVerify(piece);
  const findings =
    graph !== undefined && diagnostics.length > 0
      ? placeFindings(graph, diagnostics)
      : diagnostics.map((diagnostic) => ({ diagnostic, subject: undefined }));
  return { graph, status, findings };
}

const comparePlaces = (a: Place, b: Place): number => a.line - b.line || a.column - b.column;

/** A finding belongs to the last instruction or header that begins before it, if that is in the block it names. */
export function placeFindings(graph: FlowGraph, diagnostics: readonly Diagnostic[]): PlacedFinding[] {
  const starts = subjectsOf(graph)
    .filter(({ offset }) => offset >= 0)
    .map((subject) => ({ subject, place: locate(graph.source!, subject.offset) }))
    .sort((a, b) => comparePlaces(a.place, b.place));
  const blocks = new Map(graph.blocks.map((block) => [block.name, block]));
  const subjects = new Map<Diagnostic, Subject | undefined>();
  let next = 0;
  for (const diagnostic of diagnostics.toSorted(comparePlaces)) {
    while (next < starts.length && comparePlaces(starts[next]!.place, diagnostic) <= 0) next++;
    const subject = starts[next - 1]?.subject;
    const { block } = diagnostic;
    const agrees = block === undefined || (subject !== undefined && blockOf(subject).name === block);
    subjects.set(diagnostic, agrees ? subject : blocks.get(block));
  }
  return diagnostics.map((diagnostic) => ({ diagnostic, subject: subjects.get(diagnostic) }));
}
