/* The arithmetic of panning and zooming. Each function returns a new camera. */
import { type Box, intersects, type Point, type Size } from '../render/layout/geometry.js';
import type { Subject } from './subject.js';

/** The scene's point `x`, `y` is at the window's top left corner. */
export interface Camera extends Point {
  readonly scale: number;
}

const MARGIN = 16;
const MAX_SCALE = 3;
const MIN_SCALE = 0.001;
/** Below this, text is hard to read. */
const READABLE_SCALE = 0.8;

export function visibleBox({ x, y, scale }: Camera, window: Size): Box {
  return { x, y, width: window.width / scale, height: window.height / scale };
}

function centreOf({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function pan({ x, y, scale }: Camera, dx: number, dy: number): Camera {
  return { x: x + dx / scale, y: y + dy / scale, scale };
}

/** Zooms so that what is at a point of the window stays there. */
export function zoom(camera: Camera, factor: number, at: Point): Camera {
  const scale = Math.min(MAX_SCALE, Math.max(MIN_SCALE, camera.scale * factor));
  return pan({ ...pan(camera, at.x, at.y), scale }, -at.x, -at.y);
}

export function fit(scene: Size, window: Size): Camera {
  const [width, height] = [window.width - 2 * MARGIN, window.height - 2 * MARGIN];
  const scale = Math.max(MIN_SCALE, Math.min(1, width / scene.width, height / scene.height));
  return { x: (scene.width - window.width / scale) / 2, y: -MARGIN / scale, scale };
}

/** Shows the whole scene if its text is then readable, and otherwise its beginning, with `start` well in view. */
export function initialCamera(scene: Size, window: Size, start: Point): Camera {
  const whole = fit(scene, window);
  if (whole.scale >= READABLE_SCALE) return whole;
  const scale = Math.max(READABLE_SCALE, fit({ width: scene.width, height: 1 }, window).scale);
  const x = Math.max(
    start.x - window.width / scale / 2,
    Math.min(0, (scene.width - window.width / scale) / 2),
  );
  return { x, y: Math.max(-MARGIN, start.y - window.height / scale / 3), scale };
}

/** Brings a row into view, if it is not. */
export function reveal(camera: Camera, window: Size, row: Box): Camera {
  const view = visibleBox(camera, window);
  const fitsAcross = row.x >= view.x && row.x + Math.min(row.width, view.width / 2) <= view.x + view.width;
  const fitsDown = row.y >= view.y && row.y + row.height <= view.y + view.height;
  return {
    x: fitsAcross ? view.x : row.x - Math.max(MARGIN, (view.width - row.width) / 2),
    y: fitsDown ? view.y : row.y - view.height / 2,
    scale: camera.scale,
  };
}

/**
 * Moves the camera from one scene to the next so that one row keeps its place in the window: the selected one if it
 * is in view, or else the one nearest the middle that is in both scenes. `placeAfter` finds a row in the next scene.
 */
export function keepAnchored(
  camera: Camera,
  window: Size,
  places: ReadonlyMap<Subject, Box>,
  selected: Subject | undefined,
  placeAfter: (subject: Subject) => Box | undefined,
): Camera {
  const view = visibleBox(camera, window);
  const middle = centreOf(view);
  const distance = (subject: Subject, box: Box): number => {
    if (subject === selected && intersects(box, view)) return -1;
    const { x, y } = centreOf(box);
    return Math.max(0, Math.abs(x - middle.x) - box.width / 2) + Math.abs(y - middle.y);
  };
  const candidates = [...places].map(([subject, box]) => ({
    subject,
    box,
    distance: distance(subject, box),
  }));
  for (const { subject, box } of candidates.sort((a, b) => a.distance - b.distance)) {
    const after = placeAfter(subject);
    if (after !== undefined)
      return { ...camera, x: camera.x + after.x - box.x, y: camera.y + after.y - box.y };
  }
  return camera;
}
