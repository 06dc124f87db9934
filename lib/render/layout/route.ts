/*
 * Routes the links of a level: forward links through the channels between ranks, and back links up lanes on the left.
 */
import { Channel, type Crossing } from './channel.js';
import type { Point } from './geometry.js';
import type { Item, Level, Link, Port } from './level.js';

const LANE_GAP = 10;
/** Room for the arrowhead between the last lane and the boxes. */
const LANE_CLEARANCE = 10;
/** How far below a node's top a back link enters its left side. */
const SIDE_ENTRY = 11;
/** Between a box and the nearest track. */
const CLEARANCE = 17;
/** Between a frame and the nearest track. */
const BORDER_CLEARANCE = 8;

/** The vertical lines, left of all boxes, by which back links climb. */
interface Lanes {
  /** By the port that the links lead to. */
  readonly xs: ReadonlyMap<Port, number>;
  /** Where boxes may begin. */
  readonly right: number;
}

/** Gives short back links the inner lanes, and lets those that span no common rank share a lane. */
export function assignLanes(level: Level, left: number): Lanes {
  const lowestSources = new Map<Port, number>();
  for (const { isBack, from, to } of level.links) {
    if (isBack) lowestSources.set(to, Math.max(lowestSources.get(to) ?? to.item.rank, from.item.rank));
  }
  const climbs = [...lowestSources]
    .map(([port, bottom]) => ({ port, top: port.item.rank - 1, bottom, lane: 0 }))
    .sort((a, b) => a.bottom - a.top - (b.bottom - b.top));
  const lanesBeside: number[] = [];
  let count = 0;
  for (const climb of climbs) {
    for (let at = climb.top; at <= climb.bottom; at++)
      climb.lane = Math.max(climb.lane, lanesBeside[at] ?? 0);
    for (let at = climb.top; at <= climb.bottom; at++) lanesBeside[at] = climb.lane + 1;
    count = Math.max(count, climb.lane + 1);
  }
  return {
    xs: new Map(climbs.map(({ port, lane }) => [port, left + (count - 1 - lane) * LANE_GAP])),
    right: count === 0 ? left : left + count * LANE_GAP + LANE_CLEARANCE,
  };
}

/** Gives each item its y and each link its path. Returns the level's height. */
export function routeLinks(level: Level, ranks: readonly (readonly Item[])[], lanes: Lanes): number {
  // The channel with a rank's number lies below that rank.
  const channels = ranks.slice(1).map(() => new Channel());
  const routes = level.links.map((link) => planRoute(link, ranks, channels, lanes));

  let y = 0;
  ranks.forEach((items, rank) => {
    let height = 0;
    for (const item of items) {
      item.y = y;
      height = Math.max(height, item.height);
    }
    y += height;
    const channel = channels[rank];
    if (channel === undefined) return;
    const above = rank === 0 ? BORDER_CLEARANCE : CLEARANCE;
    const below = rank === channels.length - 1 ? BORDER_CLEARANCE : CLEARANCE;
    y += above + channel.stackRuns(y + above) + below;
  });

  for (const { link, crossings, entersSide } of routes) {
    const { from, to } = link;
    const path: Point[] = [{ x: from.x, y: from.item.y + from.item.height }];
    for (const [channel, crossing] of crossings) path.push(...channel.corners(crossing));
    const sideY = to.item.y + Math.min(SIDE_ENTRY, to.item.height / 2);
    if (entersSide) path.push({ x: lanes.xs.get(to)!, y: sideY }, { x: to.item.x, y: sideY });
    else path.push({ x: to.x, y: to.item.y });
    link.path = path;
  }
  return y;
}

interface Route {
  readonly link: Link;
  readonly crossings: readonly (readonly [Channel, Crossing])[];
  readonly entersSide: boolean;
}

function planRoute(
  link: Link,
  ranks: readonly (readonly Item[])[],
  channels: readonly Channel[],
  lanes: Lanes,
): Route {
  const { from, to, isBack } = link;
  const first = channels[from.item.rank]!;
  const last = channels[to.item.rank - 1]!;
  if (!isBack && first === last) {
    return { link, crossings: [[first, first.cross(from.x, to.x)]], entersSide: false };
  }
  const viaX = isBack ? lanes.xs.get(to)! : link.trunk!.x;
  const crossings: [Channel, Crossing][] = [[first, first.cross(from.x, viaX)]];
  const firstBox = isBack ? ranks[to.item.rank]!.find((item) => item.kind !== 'trunk') : undefined;
  const entersSide = firstBox === to.item && to.item.kind === 'node';
  if (!entersSide) crossings.push([last, last.cross(viaX, to.x)]);
  return { link, crossings, entersSide };
}
