/* Judges every step of one compilation. What it takes and gives is plain data, so any thread can do it. */
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { readPiece } from '../dump/read.js';
import { isChosen, parsePassChoice } from '../dump/selection.js';
import type { FlowGraph } from '../il/graph.js';
import { type Piece, passLabel } from '../input/piece.js';
import { targetOf } from '../interpret/setting.js';
import type { SourceFinder } from '../query/describe-hits.js';
import { parsePassName } from '../vm/passes.js';
import { type PassFinding, placeFinding } from './finding.js';
import { StepJudge } from './step.js';

/** What came of the steps that changed the code. */
export interface Validation {
  steps: number;
  agreed: number;
  wrong: number;
  unchecked: number;
  /** How many steps were unchecked for each reason. */
  readonly reasons: Record<string, number>;
  readonly findings: PassFinding[];
  /** Why some graph could not be read. */
  readonly diagnostics: Diagnostic[];
}

export function noValidation(): Validation {
  return { steps: 0, agreed: 0, wrong: 0, unchecked: 0, reasons: {}, findings: [], diagnostics: [] };
}

export function addValidation(total: Validation, part: Validation): void {
  for (const count of ['steps', 'agreed', 'wrong', 'unchecked'] as const) total[count] += part[count];
  for (const [reason, count] of Object.entries(part.reasons))
    total.reasons[reason] = (total.reasons[reason] ?? 0) + count;
  total.findings.push(...part.findings);
  total.diagnostics.push(...part.diagnostics);
}

/** Which steps to judge, and where Dart source is found. */
interface CompilationOptions {
  /** Only the steps of this pass, named as for `--pass`. */
  readonly pass?: string | undefined;
  readonly sourceOf?: SourceFinder | undefined;
}

/** No SDK runs fewer passes on a function of its own. */
const FEWEST_PASSES = 20;

/** Whether nothing ran between two graphs but the pass that the second names. A dump does not say which it leaves out. */
function isOnePass(before: Piece, after: Piece, all: readonly Piece[]): boolean {
  const [from, to] = [before, after].map(({ pass = '' }) => parsePassName(pass));
  const isWhole = after.role !== 'main' || all.length >= FEWEST_PASSES;
  return to!.when === 'after' && (isWhole || (from!.when === 'before' && from!.name === to!.name));
}

function advice(before: Piece, after: Piece, isExact: boolean): string {
  if (!isExact)
    return `the dump may lack passes since ${passLabel(before) || 'the graph before'}, and one of those may be to blame`;
  if (parsePassName(after.pass ?? '').landmark === 'register-allocator')
    return 'to confirm it, compare a run with --optimization-counter-threshold=-1';
  const name = after.pass?.replace(/^After | .*/g, '') ?? 'NAME';
  return `to confirm it, see whether the program behaves otherwise when it is built with --compiler-passes=-${name}`;
}

export function validateCompilation(
  pieces: readonly Piece[],
  { pass, sourceOf }: CompilationOptions = {},
): Validation {
  const result = noValidation();
  const choice = parsePassChoice(pass);
  const graphs = new Map<Piece, FlowGraph | undefined>();
  const read = (piece: Piece): FlowGraph | undefined => {
    if (graphs.has(piece)) return graphs.get(piece);
    const { graph, diagnostics } = readPiece(piece);
    if (graph === undefined) result.diagnostics.push(...diagnostics);
    graphs.set(piece, graph);
    return graph;
  };
  const last = pieces.length > 1 ? read(pieces.at(-1)!) : undefined;
  let judge: StepJudge | undefined;
  // Of graphs with the same text, the first stands for all.
  let alike = pieces[0]!;
  for (const [at, piece] of pieces.entries()) {
    if (at === 0 || (piece.bodyId !== undefined && piece.bodyId === alike.bodyId)) continue;
    const isWanted =
      choice === 'all' || (choice === 'last' ? at === pieces.length - 1 : isChosen(piece, choice));
    const [before, after] = isWanted ? [read(alike), read(piece)] : [];
    graphs.delete(alike);
    alike = piece;
    if (before === undefined || after === undefined) continue;
    const isExact = isOnePass(pieces[at - 1]!, piece, pieces);
    before.pass = pieces[at - 1]!.pass;
    const verdict = (judge ??= new StepJudge(targetOf(last ?? after))).judge(before, after, !isExact);
    if (verdict.outcome === 'unchanged') continue;
    result.steps++;
    result[verdict.outcome === 'agrees' ? 'agreed' : verdict.outcome]++;
    if (verdict.outcome === 'unchecked')
      result.reasons[verdict.reason] = (result.reasons[verdict.reason] ?? 0) + 1;
    if (verdict.outcome !== 'wrong') continue;
    const finding = placeFinding(verdict.finding, passLabel(piece), sourceOf);
    result.findings.push({ ...finding, notes: [...finding.notes!, advice(pieces[at - 1]!, piece, isExact)] });
  }
  return result;
}
