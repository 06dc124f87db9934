/* Where the user is in a dump, and the steps from there. */
import { oncePer } from '../common/memoize.js';
import type { Camera } from './camera.js';
import { type ListedCompilation, passNamed, portableLabel } from './dump.js';
import { type Followed, type History, historyOf, type SubjectAtPass } from './history.js';
import type { Mode } from './scene.js';

/** What the colours of added, removed, moved and changed rows are relative to. */
export const BASELINES = ['previous', 'other', 'none'] as const;

export type Baseline = (typeof BASELINES)[number];

/** Kept with the pass at which it was picked, so that it survives stepping through passes that lack it. */
export interface Picked extends SubjectAtPass {
  /** Our own, or that of the same function in the other dump. */
  readonly history: History;
  /** It was picked as a row that the next pass struck out, and so is not to be taken for its replacement there. */
  readonly isStruck: boolean;
}

interface Choice {
  readonly selection: Picked | undefined;
  /** A line of Dart, as `lineName` spells it. */
  readonly line: string | undefined;
  /** A machine instruction of the selection. */
  readonly address: string | undefined;
}

export const NO_CHOICE: Choice = { selection: undefined, line: undefined, address: undefined };

export interface Place extends Choice {
  readonly history: History;
  readonly pass: number;
  /** The `portableLabel` of the pass that the user chose last, which this function or view may lack. */
  readonly wantedPass: string | undefined;
  readonly mode: Mode;
  readonly baseline: Baseline;
  /** Incremented to ask the canvas to bring the selection into view. */
  readonly revealCount: number;
  /** Set by Back, to return the window to where it was. */
  readonly camera?: Camera | undefined;
}

const lastVisitTo = oncePer<History, { choice: Choice }>(() => ({ choice: NO_CHOICE }));

/** Only the last pass has machine code. */
function passFor({ compilation }: History, mode: Mode, wantedPass: string | undefined): number {
  return passNamed(compilation, mode === 'code' ? undefined : wantedPass);
}

/** Moves to another compilation, at the same pass if it has that pass, and to what was selected there before. */
export function inCompilation(place: Place, compilation: ListedCompilation): Place {
  if (compilation === place.history.compilation) return place;
  const { selection, line, address, mode, wantedPass } = place;
  lastVisitTo(place.history).choice = { selection, line, address };
  const history = historyOf(compilation);
  const pass = passFor(history, mode, wantedPass);
  return { ...place, ...lastVisitTo(history).choice, history, pass, camera: undefined };
}

export function inMode(place: Place, mode: Mode): Place {
  if (mode === place.mode) return place;
  return { ...place, mode, pass: passFor(place.history, mode, place.wantedPass), camera: undefined };
}

export function atPass(place: Place, pass: number): Place {
  return { ...place, pass, wantedPass: portableLabel(place.history.compilation, pass) };
}

/** Moves to the next pass in a direction. With `skipsQuiet`, passes that changed nothing are skipped. */
export function stepPass(place: Place, direction: 1 | -1, skipsQuiet: boolean): Place {
  const { history } = place;
  let pass = place.pass + direction;
  while (skipsQuiet && pass > 0 && pass < history.length - 1 && history.diff(pass)?.isSame) pass += direction;
  return pass < 0 || pass >= history.length ? place : atPass(place, pass);
}

/** The pass of another dump's compilation that the one shown is compared with. */
export function matchingPass({ history, pass }: Pick<Place, 'history' | 'pass'>, other: History): number {
  return passNamed(other.compilation, portableLabel(history.compilation, pass));
}

/** What the selection has become at the pass shown, or where it was last seen. */
export function reachedFrom(place: Place): Followed | undefined {
  const { selection, history, pass } = place;
  if (selection === undefined) return undefined;
  if (selection.history !== history)
    return selection.history.follow(selection, matchingPass(place, selection.history));
  return history.follow(selection, selection.isStruck && pass === selection.pass + 1 ? selection.pass : pass);
}
