/*
 * The layout's working model. Each group is laid out on its own, as a level, and then stands in its parent's
 * level as one box. An edge is cut into a link for each level that it passes through.
 */
import type { Point } from './geometry.js';

/**
 * - `node` and `group` are boxes.
 * - `entry` and `exit` are the points where edges cross a group's top and bottom.
 * - `trunk` is a vertical segment, shared by the links that skip ranks on their way to one port, or from one.
 */
type ItemKind = 'node' | 'group' | 'entry' | 'exit' | 'trunk';

/** Something that takes room in a level. */
export class Item {
  readonly incoming: Link[] = [];
  readonly outgoing: Link[] = [];
  rank = 0;
  /** Only a trunk spans several ranks. */
  lastRank = 0;
  /** `Row` maintains these three, to keep the items of a rank in order. */
  position = 0;
  left: Item | undefined = undefined;
  right: Item | undefined = undefined;
  /** The ports in the rank above that lead here. */
  readonly feeders: Port[] = [];
  x = 0;
  y = 0;
  /** How far from the left side the main line of flow runs. */
  spine = 0;

  constructor(
    readonly kind: ItemKind,
    public width = 0,
    public height = 0,
  ) {}
}

/** A point on an item's top or bottom where links meet it. */
export class Port {
  /** From the item's left side. */
  offset = 0;
  /** Which of its item's bottom ports leads furthest left: 0 for the first. */
  order = 0;
  /** Whether this bottom port has so many targets that they are spread over several ranks, beside its trunk. */
  isFan = false;

  constructor(readonly item: Item) {}

  get x(): number {
    return this.item.x + this.offset;
  }
}

export interface Link {
  readonly level: Level;
  readonly from: Port;
  readonly to: Port;
  readonly isAside: boolean;
  /** It closes a cycle, and so runs upwards. */
  isBack: boolean;
  /** The trunk that it follows, if it skips ranks. */
  trunk: Item | undefined;
  /** Relative to the level. */
  path: Point[];
}

/** A way through a group's border: the same point, as the group's level and as its parent's see it. */
interface Gate {
  readonly inside: Port;
  readonly outside: Port;
}

export class Level {
  readonly items: Item[] = [];
  readonly links: Link[] = [];
  /** This level as its parent sees it. */
  readonly box = new Item('group');
  /** Keyed by the node that the edges finally lead to. */
  readonly gates = { entry: new Map<number, Gate>(), exit: new Map<number, Gate>() };
  readonly depth: number;
  /** Whether `box` is among the parent's items yet. */
  isListed = false;
  /** The level's top left corner in the whole drawing. */
  origin: Point = { x: 0, y: 0 };

  constructor(readonly parent: Level | undefined) {
    this.depth = parent === undefined ? 0 : parent.depth + 1;
  }

  gate(kind: 'entry' | 'exit', target: number): Gate {
    let gate = this.gates[kind].get(target);
    if (gate === undefined) {
      gate = { inside: new Port(new Item(kind)), outside: new Port(this.box) };
      this.gates[kind].set(target, gate);
      this.items.push(gate.inside.item);
    }
    return gate;
  }

  link(from: Port, to: Port, isAside: boolean, isBack: boolean): Link {
    const link: Link = { level: this, from, to, isAside, isBack, trunk: undefined, path: [] };
    from.item.outgoing.push(link);
    to.item.incoming.push(link);
    this.links.push(link);
    return link;
  }
}

export const isForward = (link: Link): boolean => !link.isBack;
