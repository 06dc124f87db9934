/*
 * Four passes in five leave a graph's text as it was, and then the report on the earlier graph can serve again. The
 * pass still matters in two ways: the reader infers facts and omissions from its name, and diagnostics carry it.
 */
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import type { RawPiece } from '../../input/piece.js';
import { stageBoundsOf, type StageBounds } from '../../vm/facts.js';
import { PLAIN_PASS } from '../../vm/passes.js';
import type { GraphReport } from './tasks.js';

const MOST_PASSES = 1000;

/** A graph that is read in full, and may stand for others. */
export interface Original {
  piece: RawPiece;
  report: GraphReport | undefined;
}

/** An error, a warning or a note's own notes may name a line or quote the pass, so those are never reused. */
function isReusable({ severity, notes }: Diagnostic): boolean {
  return severity === 'note' && notes === undefined;
}

function hasSameText(first: RawPiece, later: RawPiece): boolean {
  return first.bodyId === later.bodyId && first.file === later.file && first.line < later.line;
}

/** Finds the graphs that repeat a neighbour. It remembers only the latest text, so its memory is flat. */
export class Repeats {
  readonly #passes = new Map<string | undefined, StageBounds>();
  #last: Original | undefined;

  /**
   * The original of each piece. Of those with one text, it is the one at the latest stage. A later stage only adds
   * rules, so a graph that has no diagnostic there has none at an earlier one.
   */
  originalsOf(batch: readonly RawPiece[]): Original[] {
    const earlier = this.#last;
    return batch.map((piece) => {
      const pass = this.#passes.get(piece.pass);
      // The first graph of each pass is read in full, so that the pass's name makes the round trip too.
      if (pass === undefined) this.#learn(piece.pass);
      if (pass === undefined || piece.bodyId === undefined) return { piece, report: undefined };
      const last = this.#last;
      if (last !== undefined && hasSameText(last.piece, piece)) {
        if (pass.least <= this.#passes.get(last.piece.pass)!.least) return last;
        // An earlier batch's original is being read already.
        if (last !== earlier) return Object.assign(last, { piece });
      }
      return (this.#last = { piece, report: undefined });
    });
  }

  /** The report that `piece` would get, if that of its original tells. */
  reportOn(piece: RawPiece, { piece: first, report }: Original): GraphReport | undefined {
    if (report === undefined || piece === first) return report;
    const { readerDiagnostics, diagnostics } = report;
    // An undefined value always has a diagnostic, so without one it cannot matter which omissions the pass allows.
    if (readerDiagnostics.length + diagnostics.length === 0) return report;
    if (!readerDiagnostics.every(isReusable) || !diagnostics.every(isReusable)) return undefined;
    const [own, its] = [this.#passes.get(piece.pass)!, this.#passes.get(first.pass)!];
    if (own.least !== its.least || own.greatest !== its.greatest) return undefined;
    const { file, pass } = piece;
    const move = (each: Diagnostic): Diagnostic => ({
      ...each,
      pass,
      file,
      line: each.line - first.line + piece.line,
    });
    return { ...report, readerDiagnostics: readerDiagnostics.map(move), diagnostics: diagnostics.map(move) };
  }

  #learn(pass = ''): void {
    if (this.#passes.size < MOST_PASSES && PLAIN_PASS.test(pass)) this.#passes.set(pass, stageBoundsOf(pass));
  }
}
