/*
 * A layered layout made for control flow, over plain sized nodes. It promises:
 *
 * - Boxes do not overlap, and no edge passes through a node.
 * - Edges lead down, except those that close a cycle, which climb on the left.
 * - A group's frame holds its own nodes and no others, and what follows a group is below the whole of it.
 * - The same input gives the same drawing.
 */
import { type Box, cornersOf, type Point, type Size } from './geometry.js';
import { Item, Level, type Link, Port } from './level.js';
import { placeItems } from './place.js';
import { NODE_SPINE, rankItems } from './rank.js';
import { assignLanes, routeLinks } from './route.js';
import { addTrunks } from './trunks.js';

const PADDING = 12;

export interface LayoutNode extends Size {
  /** The innermost group that holds it. */
  readonly group?: number | undefined;
  /** The highest row of its group that it may stand in, counting from 1. */
  readonly minRank?: number | undefined;
}

export interface LayoutEdge {
  readonly from: number;
  readonly to: number;
  /** A node's edges that have the same port leave it at one point. */
  readonly port?: string | undefined;
  /** Keeps the edge's target off the main line of flow, as suits an exceptional edge. */
  readonly isAside?: boolean | undefined;
  /** Break its cycle here. Cycles with no such edge are broken where a search from the first node closes them. */
  readonly isBack?: boolean | undefined;
}

/** A frame around some nodes, such as a loop. It holds at least one. */
export interface LayoutGroup {
  /** A group that comes earlier in the list. */
  readonly parent?: number | undefined;
  readonly minWidth?: number | undefined;
}

/** Nodes and groups are named by their places in these lists. */
export interface LayoutInput {
  readonly nodes: readonly LayoutNode[];
  readonly edges: readonly LayoutEdge[];
  readonly groups?: readonly LayoutGroup[] | undefined;
  /** Whether long edges merge when they have one target, which suits control flow, or when they have one source. */
  readonly bundle?: 'target' | 'source' | undefined;
}

export interface EdgeRoute {
  /** From the source's border to the target's, in horizontal and vertical segments. */
  readonly points: readonly Point[];
  readonly isBack: boolean;
}

/** Each list is in the order of the input's. */
export interface Layout extends Size {
  readonly nodes: readonly Box[];
  readonly edges: readonly EdgeRoute[];
  readonly groups: readonly Box[];
}

export function computeLayout(input: LayoutInput): Layout {
  const root = new Level(undefined);
  const groups: Level[] = [];
  const levelOf = (group: number | undefined): Level => (group === undefined ? root : groups[group]!);
  for (const { parent, minWidth = 0 } of input.groups ?? []) {
    const level = new Level(levelOf(parent));
    level.box.width = minWidth;
    groups.push(level);
  }
  const nodes = input.nodes.map((node) => addNode(levelOf(node.group), node));
  const edges = input.edges.map((edge) => linkEdge(edge, nodes));

  for (const level of [...groups.toReversed(), root]) layOutLevel(level, input.bundle === 'source');
  for (const level of groups) level.origin = absolute(level.parent!, level.box);

  return {
    width: root.box.width,
    height: root.box.height,
    nodes: nodes.map(({ level, top }) => boxOf(level, top.item)),
    groups: groups.map((level) => boxOf(level.parent!, level.box)),
    edges: edges.map((links) => ({
      points: cornersOf(links.flatMap(({ level, path }) => path.map((point) => absolute(level, point)))),
      isBack: links.some((link) => link.isBack),
    })),
  };
}

interface PlacedNode {
  readonly level: Level;
  readonly top: Port;
  readonly bottoms: Map<string | undefined, Port>;
}

function addNode(level: Level, { width, height, minRank = 1 }: LayoutNode): PlacedNode {
  // A group takes its first node's place in its parent's order.
  for (let inner = level; inner.parent !== undefined; inner = inner.parent) {
    if (inner.isListed) break;
    inner.isListed = true;
    inner.parent.items.push(inner.box);
  }
  const top = new Port(new Item('node', width, height));
  top.item.rank = minRank;
  top.offset = top.item.spine = Math.min(NODE_SPINE, Math.floor(width / 2));
  level.items.push(top.item);
  return { level, top, bottoms: new Map() };
}

/** Cuts an edge into links: out of the groups around its source, across, and into those around its target. */
function linkEdge(edge: LayoutEdge, nodes: readonly PlacedNode[]): Link[] {
  const { isAside = false, isBack = false } = edge;
  const source = nodes[edge.from]!;
  let from = source.bottoms.get(edge.port) ?? new Port(source.top.item);
  source.bottoms.set(edge.port, from);
  let fromLevel = source.level;
  let { level: toLevel, top: to } = nodes[edge.to]!;
  const leaving: Link[] = [];
  const entering: Link[] = [];
  while (fromLevel !== toLevel) {
    if (fromLevel.depth >= toLevel.depth) {
      const gate = fromLevel.gate('exit', edge.to);
      leaving.push(fromLevel.link(from, gate.inside, isAside, false));
      from = gate.outside;
      fromLevel = fromLevel.parent!;
    } else {
      const gate = toLevel.gate('entry', edge.to);
      entering.push(toLevel.link(gate.inside, to, isAside, false));
      to = gate.outside;
      toLevel = toLevel.parent!;
    }
  }
  return [...leaving, fromLevel.link(from, to, isAside, isBack), ...entering.reverse()];
}

function layOutLevel(level: Level, bundlesBySource: boolean): void {
  const { box, gates } = level;
  const rankCount = rankItems(level);
  const lanes = assignLanes(level, PADDING);
  const ranks = placeItems(addTrunks(level, bundlesBySource), rankCount, lanes.right);
  box.height = routeLinks(level, ranks, lanes);
  box.width = Math.max(box.width, 2 * PADDING);
  for (const item of ranks.flat()) box.width = Math.max(box.width, item.x + item.width + PADDING);
  for (const { inside, outside } of [...gates.entry.values(), ...gates.exit.values()])
    outside.offset = inside.x;
  box.spine = ranks[0]![0]?.x ?? lanes.right + NODE_SPINE;
}

function absolute({ origin }: Level, { x, y }: Point): Point {
  return { x: origin.x + x, y: origin.y + y };
}

function boxOf(level: Level, item: Item): Box {
  return { ...absolute(level, item), width: item.width, height: item.height };
}
