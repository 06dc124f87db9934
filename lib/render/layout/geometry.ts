export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Box extends Point, Size {}

/** Keeps only the ends and the corners of a path of horizontal and vertical segments. */
export function cornersOf(path: readonly Point[]): Point[] {
  const corners: Point[] = [];
  for (const point of path) {
    const last = corners.at(-1);
    const before = corners.at(-2);
    if (last?.x === point.x && last.y === point.y) continue;
    if (last !== undefined && before !== undefined) {
      const isVertical = before.x === last.x && last.x === point.x;
      if (isVertical || (before.y === last.y && last.y === point.y)) corners.pop();
    }
    corners.push(point);
  }
  return corners;
}

export function intersects(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}
