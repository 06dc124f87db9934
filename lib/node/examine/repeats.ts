/*
 * Four passes in five leave a graph's text as it was, and then the outcome of the earlier graph can serve. The
 * pass still has a say: the reader takes facts and excuses from its name, and diagnostics carry it and their lines.
 */
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { stageBoundsOf, type StageBounds } from '../../vm/facts.js';
import type { RawPiece } from '../../input/piece.js';
import { haveSameBody } from './body.js';
import { isClean, type Outcome } from './examination.js';
import { PLAIN_PASS } from '../../vm/passes.js';

const MOST_PASSES = 1000;

/** A graph that is examined in full, and may stand for later ones. */
export interface Original {
  readonly piece: RawPiece;
  outcome: Outcome | undefined;
}

/** An explanation may name a line or quote the pass, so a diagnostic that has one is made afresh. */
function isMovable({ severity, notes }: Diagnostic): boolean {
  return severity === 'note' && notes === undefined;
}

/** Finds the graphs that repeat the one before. It remembers one text, so its memory is flat. */
export class Repeats {
  readonly #bearings = new Map<string | undefined, StageBounds>();
  /** The first graph that had the latest text. */
  #first: RawPiece | undefined = undefined;
  /** The graphs with that text, by the bearing of their pass on the facts. */
  #originals: (Original | undefined)[] = [];

  /** The original that stands for a piece. It is the piece itself unless that is a repeat. */
  originalOf(piece: RawPiece): Original {
    const bearing = this.#bearings.get(piece.pass);
    // The first graph of each pass is examined in full, so that the pass's name makes the round trip too.
    if (bearing === undefined) {
      this.#learn(piece.pass);
      return { piece, outcome: undefined };
    }
    if (this.#first === undefined || !haveSameBody(piece, this.#first)) {
      this.#first = piece;
      this.#originals = [];
    }
    return (this.#originals[bearing.least] ??= { piece, outcome: undefined });
  }

  /** What examining `piece` would give, if its original's outcome tells. */
  outcomeOf(piece: RawPiece, { piece: first, outcome }: Original): Outcome | undefined {
    if (outcome === undefined || piece === first) return outcome;
    const { readerDiagnostics, diagnostics } = outcome;
    // An undefined value always has a diagnostic, so here no excuse was needed.
    if (isClean(outcome)) return outcome;
    if (!readerDiagnostics.every(isMovable) || !diagnostics.every(isMovable)) return undefined;
    if (this.#bearings.get(piece.pass)!.greatest !== this.#bearings.get(first.pass)!.greatest)
      return undefined;
    const { file, pass } = piece;
    const move = (each: Diagnostic): Diagnostic => ({
      ...each,
      pass,
      file,
      line: each.line - first.line + piece.line,
    });
    return { ...outcome, readerDiagnostics: readerDiagnostics.map(move), diagnostics: diagnostics.map(move) };
  }

  #learn(pass = ''): void {
    if (this.#bearings.size < MOST_PASSES && PLAIN_PASS.test(pass))
      this.#bearings.set(pass, stageBoundsOf(pass));
  }
}
