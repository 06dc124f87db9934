/* What the window last showed of each function in each view, and where it should look next. */
import { oncePer } from '../common/memoize.js';
import type { Box, Size } from '../render/layout/geometry.js';
import { type Camera, initialCamera, landmarks, reveal } from './camera.js';
import type { History } from './history.js';
import { isListing, type Mode, rowOf, type Scene, type SceneRow } from './scene.js';
import { isIn, type Subject } from './subject.js';

interface View {
  readonly mode: Mode;
  readonly pass: number;
  readonly places: Scene['places'];
  readonly focus: SceneRow | undefined;
  readonly window: Size;
  readonly camera: Camera;
}

const viewsOf = oncePer<History, Map<Mode, View>>(() => new Map());

export function rememberView(history: History, view: View): void {
  const views = viewsOf(history);
  views.delete(view.mode);
  views.set(view.mode, view);
}

/** Whether the view was last seen with this same row selected. */
export function hadFocus(history: History, mode: Mode, focus: SceneRow | undefined): boolean {
  const before = viewsOf(history).get(mode)?.focus;
  return before !== undefined && before.subject === focus?.subject && before.machine === focus?.machine;
}

/** The first landmark of an earlier view that this scene has too: where it was, and where it is. */
function sharedLandmark(history: History, before: View, scene: Scene, pass: number): [Box, Box] | undefined {
  const { graph } = history.snapshot(before.pass);
  // A removed row belongs to another graph than that of its scene.
  const carried = (subject: Subject): Subject | undefined =>
    isIn(graph!, subject) ? (history.at({ pass: before.pass, subject }, pass) ?? subject) : subject;
  for (const row of landmarks(before.camera, before.window, before.places, before.focus)) {
    const key = row.machine ?? (row.subject && carried(row.subject));
    const now = key && scene.rows.get(key);
    if (now !== undefined) return [before.places.get(row)!, scene.places.get(now)!];
  }
  return undefined;
}

/**
 * In a view that the user has had before, one row keeps its place in the window. A new view opens on the part that the
 * last one showed.
 */
export function cameraFor(history: History, scene: Scene, now: Omit<View, 'camera' | 'places'>): Camera {
  const views = viewsOf(history);
  const same = views.get(now.mode);
  if (same?.places === scene.places) return same.camera;
  const before = same ?? [...views.values()].at(-1);
  const [was, is] = (before && sharedLandmark(history, before, scene, now.pass)) ?? [];
  if (same !== undefined) {
    const { camera } = same;
    return was && is ? { ...camera, x: camera.x + is.x - was.x, y: camera.y + is.y - was.y } : camera;
  }
  const entry = rowOf(scene, history.snapshot(now.pass).graph!.blocks[1]);
  const start = isListing(now.mode)
    ? { x: 0, y: 0, scale: 1 }
    : initialCamera(scene.layout, now.window, (entry && scene.places.get(entry)) ?? { x: 0, y: 0 });
  const hottest = [...scene.places.keys()].reduce<SceneRow | undefined>(
    (best, row) => ((row.share ?? 0) > (best?.share ?? 0) ? row : best),
    undefined,
  );
  const wanted = is ?? (hottest && scene.places.get(hottest));
  return wanted === undefined ? start : reveal(start, now.window, wanted);
}
