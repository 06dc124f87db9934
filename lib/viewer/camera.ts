/* The arithmetic of panning and zooming. Each function returns a new camera. */
import { type Box, intersects, type Point, type Size } from '../render/layout/geometry.js';

/** The scene's point `x`, `y` is at the window's top left corner. */
export interface Camera extends Point {
  readonly scale: number;
}

const MARGIN = 16;
const MAX_SCALE = 3;
const MIN_SCALE = 0.001;
/** Below this, text is hard to read. */
const READABLE_SCALE = 0.8;
/** Below this, rows are too thin to be seen lit. */
export const FAR_SCALE = 0.45;
/** How much of a box the wheel leaves in the window, in pixels. */
const LEAST_SIGHT = 96;

export function visibleBox({ x, y, scale }: Camera, window: Size): Box {
  return { x, y, width: window.width / scale, height: window.height / scale };
}

export function centreOf({ x, y, width, height }: Box): Point {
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

/** Brings a row into view, if it is not. From far away, the window first comes near enough to read it. */
export function reveal(from: Camera, window: Size, row: Box): Camera {
  const isFar = from.scale < FAR_SCALE;
  const camera = isFar ? { x: Infinity, y: Infinity, scale: READABLE_SCALE } : from;
  const view = visibleBox(camera, window);
  const fitsAcross =
    row.x >= view.x && row.x + Math.min(row.width, view.width - 2 * MARGIN) <= view.x + view.width;
  const fitsDown = row.y >= view.y && row.y + row.height <= view.y + view.height;
  if (fitsAcross && fitsDown) return camera;
  return {
    x: fitsAcross ? view.x : row.x - Math.max(MARGIN, (view.width - row.width) / 2),
    y: fitsDown ? view.y : row.y - view.height / 2,
    scale: camera.scale,
  };
}

/** Where a point of the scene is in the window. */
export function toWindow({ x, y, scale }: Camera, point: Point): Point {
  return { x: (point.x - x) * scale, y: (point.y - y) * scale };
}

/** Moves as little as it takes for some box to be well in view. */
export function keepInSight(camera: Camera, window: Size, boxes: readonly Box[]): Camera {
  const view = visibleBox(camera, window);
  const shortfall = (start: number, length: number, viewStart: number, viewLength: number): number => {
    const least = Math.min(length, viewLength / 2, LEAST_SIGHT / camera.scale);
    return (
      Math.min(0, start + length - least - viewStart) + Math.max(0, start + least - viewStart - viewLength)
    );
  };
  let best = { x: 0, y: 0, distance: Infinity };
  for (const box of boxes) {
    const x = shortfall(box.x, box.width, view.x, view.width);
    const y = shortfall(box.y, box.height, view.y, view.height);
    if (Math.hypot(x, y) < best.distance) best = { x, y, distance: Math.hypot(x, y) };
  }
  return { ...camera, x: camera.x + best.x, y: camera.y + best.y };
}

/** The rows by which the user knows the place: `focus` if it is in view, and then the nearest to the middle. */
export function landmarks<Row>(
  camera: Camera,
  window: Size,
  places: ReadonlyMap<Row, Box>,
  focus: Row | undefined,
): Row[] {
  const view = visibleBox(camera, window);
  const middle = centreOf(view);
  const distanceOf = (row: Row, box: Box): number => {
    if (row === focus && intersects(box, view)) return -1;
    const { x, y } = centreOf(box);
    return Math.max(0, Math.abs(x - middle.x) - box.width / 2) + Math.abs(y - middle.y);
  };
  return Array.from(places, ([row, box]) => ({ row, distance: distanceOf(row, box) }))
    .sort((a, b) => a.distance - b.distance)
    .map(({ row }) => row);
}
