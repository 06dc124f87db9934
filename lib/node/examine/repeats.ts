/*
 * Four passes in five leave a graph's text as it was, and then the outcome of the earlier graph can serve. The
 * pass still has a say: the reader takes facts and excuses from its name, and diagnostics carry it and their lines.
 */
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { bearingOfPass, type PassBearing } from '../../formats/vm-facts.js';
import { BEGIN_LINE } from '../../formats/vm-text/lines.js';
import type { RawPiece } from '../../input/piece.js';
import type { Outcome } from './examination.js';

const LF = 0x0a;
/** Such a line is read as a pass and as nothing else, and no repair can take it for evidence. */
const PLAIN_PASS = /^(?:After|Before) \w+(?: \(round \d+\))?$/;
const MOST_PASSES = 1000;

/** A graph that is examined in full, and may stand for later ones. */
export interface Original {
  readonly piece: RawPiece;
  outcome: Outcome | undefined;
}

/** The bytes after the pass line, if that line is the pass and no more. */
function bodyOf({ format, content, pass = '' }: RawPiece): Uint8Array | undefined {
  if (format !== 'text' || !(content instanceof Uint8Array)) return undefined;
  const passStart = content.indexOf(LF) + 1;
  const lineBreakSize = passStart - BEGIN_LINE.length;
  const bodyStart = content.indexOf(LF, passStart) + 1;
  return bodyStart === passStart + pass.length + lineBreakSize ? content.subarray(bodyStart) : undefined;
}

/** An explanation may name a line or quote the pass, so a diagnostic that has one is made afresh. */
function isMovable({ severity, notes }: Diagnostic): boolean {
  return severity === 'note' && notes === undefined;
}

/** Finds the graphs that repeat the one before. It remembers one text, so its memory is flat. */
export class Repeats {
  readonly #bearings = new Map<string | undefined, PassBearing>();
  #body: Uint8Array | undefined;
  /** The graphs with that text, by the bearing of their pass on the facts. */
  readonly #originals = new Map<number, Original>();

  /** The original that stands for a piece. It is the piece itself unless that is a repeat. */
  originalOf(piece: RawPiece): Original {
    const bearing = this.#bearings.get(piece.pass);
    // The first graph of each pass is examined in full, so that the pass's name makes the round trip too.
    if (bearing === undefined) this.#learn(piece.pass);
    const body = bearing === undefined ? undefined : bodyOf(piece);
    if (bearing === undefined || body === undefined) return { piece, outcome: undefined };
    if (body.length !== this.#body?.length || Buffer.compare(body, this.#body) !== 0) {
      this.#body = body;
      this.#originals.clear();
    }
    let original = this.#originals.get(bearing.onFacts);
    if (original === undefined) {
      original = { piece, outcome: undefined };
      this.#originals.set(bearing.onFacts, original);
    }
    return original;
  }

  /** What examining `piece` would give, if its original's outcome tells. */
  outcomeOf(piece: RawPiece, { piece: first, outcome }: Original): Outcome | undefined {
    if (outcome === undefined || piece === first) return outcome;
    const { readerDiagnostics, diagnostics } = outcome;
    // An undefined value always has a diagnostic, so here no excuse was needed.
    if (readerDiagnostics.length + diagnostics.length === 0) return outcome;
    if (!readerDiagnostics.every(isMovable) || !diagnostics.every(isMovable)) return undefined;
    if (this.#bearings.get(piece.pass)!.onExcuses !== this.#bearings.get(first.pass)!.onExcuses)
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
      this.#bearings.set(pass, bearingOfPass(pass));
  }
}
