import { type Box, intersects, type Point } from '../../lib/render/layout/geometry.js';
import type { Layout, LayoutInput } from '../../lib/render/layout/layout.js';

const holds = (outer: Box, inner: Box) =>
  outer.x <= inner.x &&
  outer.y <= inner.y &&
  inner.x + inner.width <= outer.x + outer.width &&
  inner.y + inner.height <= outer.y + outer.height;

const strokeOf = (a: Point, b: Point): Box => ({
  x: Math.min(a.x, b.x),
  y: Math.min(a.y, b.y),
  width: Math.abs(a.x - b.x),
  height: Math.abs(a.y - b.y),
});

const isOnBorder = (point: Point, box: Box) => {
  const dot = strokeOf(point, point);
  return holds(box, dot) && !intersects(box, dot);
};

/** Whether two strokes lie along each other for some length. */
const coincide = (a: Box, b: Box) =>
  a.width === 0
    ? b.width === 0 && a.x === b.x && a.y < b.y + b.height && b.y < a.y + a.height
    : b.height === 0 && a.y === b.y && a.x < b.x + b.width && b.x < a.x + a.width;

/** Checks the layout's promises by plain geometry, each thing against every other. */
export function layoutFaults(
  input: Omit<LayoutInput, 'nodes'> & { nodes: readonly { group?: number }[] },
  layout: Layout,
): string[] {
  const faults: string[] = [];
  const whole = { x: 0, y: 0, width: layout.width, height: layout.height };
  layout.nodes.forEach((box, node) => {
    if (!holds(whole, box)) faults.push(`node ${node} is outside the drawing`);
    for (let other = 0; other < node; other++) {
      if (intersects(box, layout.nodes[other]!)) faults.push(`nodes ${other} and ${node} overlap`);
    }
    const around = new Set<number>();
    for (let at = input.nodes[node]!.group; at !== undefined; at = input.groups![at]!.parent) around.add(at);
    layout.groups.forEach((frame, group) => {
      if (around.has(group) ? !holds(frame, box) : intersects(frame, box)) {
        faults.push(`node ${node} is on the wrong side of frame ${group}`);
      }
    });
  });
  const strokes = layout.edges.map(({ points }) =>
    points.slice(1).map((to, at) => strokeOf(points[at]!, to)),
  );
  layout.edges.forEach(({ points, isBack }, edge) => {
    const { from, to } = input.edges[edge]!;
    if (!isOnBorder(points[0]!, layout.nodes[from]!)) faults.push(`edge ${edge} misses its source`);
    if (!isOnBorder(points.at(-1)!, layout.nodes[to]!)) faults.push(`edge ${edge} misses its target`);
    if (!isBack && points.some((point, at) => at > 0 && point.y < points[at - 1]!.y)) {
      faults.push(`edge ${edge} climbs`);
    }
    for (const stroke of strokes[edge]!) {
      if ((stroke.width === 0) === (stroke.height === 0)) faults.push(`edge ${edge} is not orthogonal`);
      if (!holds(whole, stroke)) faults.push(`edge ${edge} is outside the drawing`);
      const crossed = layout.nodes.findIndex((box) => intersects(box, stroke));
      if (crossed >= 0) faults.push(`edge ${edge} crosses node ${crossed}`);
    }
    for (let other = 0; other < edge; other++) {
      if (input.edges[other]!.from === from || input.edges[other]!.to === to) continue;
      if (strokes[edge]!.some((a) => strokes[other]!.some((b) => coincide(a, b)))) {
        faults.push(`edges ${other} and ${edge} share a stroke but no end`);
      }
    }
  });
  return faults;
}
