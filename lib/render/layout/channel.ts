/*
 * Routes edges through the empty band between two ranks, as a channel router does on a circuit board. Each edge comes
 * down, follows a horizontal track, and goes on down. All sideways movement happens here, so no edge meets a box.
 */
import type { Point } from './geometry.js';

const TRACK_GAP = 8;
const SIDESTEP = 5;

/** One link's way across a channel. For a back link, one of the two ends is the lane by which it climbs. */
export interface Crossing {
  readonly fromX: number;
  readonly toX: number;
  run: Run | undefined;
}

/** A horizontal segment, shared by crossings that have one source or one target. */
interface Run {
  left: number;
  right: number;
  /** Runs are stacked in this order, from the top. */
  priority: number;
  track: number;
}

export class Channel {
  readonly #crossings: Crossing[] = [];
  /** For each x at which edges come down from above: the lowest track that they reach. */
  readonly #stems = new Map<number, number>();
  #firstTrackY = 0;
  #trackCount = 0;

  cross(fromX: number, toX: number): Crossing {
    const crossing = { fromX, toX, run: undefined };
    this.#crossings.push(crossing);
    return crossing;
  }

  /** Stacks the runs on tracks from `y` down, and returns the height that they take. */
  stackRuns(y: number): number {
    const tracks: Run[][] = [];
    for (const run of this.#bundle().sort((a, b) => a.priority - b.priority)) {
      const isInTheWay = (other: Run): boolean =>
        other.left < run.right + TRACK_GAP && run.left < other.right + TRACK_GAP;
      run.track = tracks.findLastIndex((track) => track.some(isInTheWay)) + 1;
      (tracks[run.track] ??= []).push(run);
    }
    for (const { fromX, run } of this.#crossings) {
      if (run !== undefined) this.#stems.set(fromX, Math.max(this.#stems.get(fromX) ?? 0, run.track));
    }
    this.#firstTrackY = y;
    this.#trackCount = tracks.length;
    return Math.max(0, tracks.length - 1) * TRACK_GAP;
  }

  /** The corners of a crossing, once the runs are stacked. */
  corners({ fromX, toX, run }: Crossing): Point[] {
    if (run === undefined) return [];
    const y = this.#firstTrackY + run.track * TRACK_GAP;
    const start = { x: fromX, y };
    if ((this.#stems.get(toX) ?? 0) <= run.track) return [start, { x: toX, y }];
    // Another edge comes down where this one would: keep beside it until it has turned off.
    const x = toX + Math.sign(fromX - toX) * SIDESTEP;
    const clearY = this.#firstTrackY + (this.#trackCount - 1) * TRACK_GAP + SIDESTEP;
    return [start, { x, y }, { x, y: clearY }, { x: toX, y: clearY }];
  }

  /** Crossings to one target share a run. So do those from one source, where each has its target to itself. */
  #bundle(): Run[] {
    const soleSources = new Map<number, number | undefined>();
    for (const { fromX, toX } of this.#crossings) {
      soleSources.set(toX, !soleSources.has(toX) || soleSources.get(toX) === fromX ? fromX : undefined);
    }
    const bySource = new Map<number, Run>();
    const byTarget = new Map<number, Run>();
    for (const crossing of this.#crossings) {
      const { fromX, toX } = crossing;
      if (fromX === toX) continue;
      const [runs, x] = soleSources.get(toX) === undefined ? [byTarget, toX] : [bySource, fromX];
      const run = runs.get(x) ?? { left: x, right: x, priority: priorityOf(fromX, toX), track: 0 };
      run.left = Math.min(run.left, fromX, toX);
      run.right = Math.max(run.right, fromX, toX);
      runs.set(x, run);
      crossing.run = run;
    }
    return [...bySource.values(), ...byTarget.values()];
  }
}

/** Of two runs that head the same way, the one that starts further along turns first; then they do not cross. */
function priorityOf(fromX: number, toX: number): number {
  return toX > fromX ? -fromX : fromX;
}
