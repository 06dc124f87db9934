/* Computes which entities of a program are live, and the best chain from a root to each. */
import { append } from '../common/maps.js';
import { countLeading } from '../common/search.js';
import type { ProgramEdge, Entity, Program } from './program.js';

/** One guess costs more than a chain of any length, and a sum of both stays exact in a double. */
const GUESS_COST = 2 ** 26;

/** The result of the fixed point: what is live, and the edge that made each entity so. */
export class Reachability {
  constructor(
    readonly program: Program,
    readonly roots: readonly Entity[],
    /** The live entities, each after all that it takes to make it live. */
    readonly live: readonly Entity[],
    private readonly causes: readonly (ProgramEdge | 'root' | undefined)[],
    private readonly costs: Float64Array,
    /** The roots are the program's own, and not a caller's choice. */
    readonly hasDefaultRoots: boolean,
  ) {}

  isLive(entity: Entity): boolean {
    return this.causes[entity.id] !== undefined;
  }

  /** Whether every chain to a live entity has a guess in it. */
  restsOnGuess(entity: Entity): boolean {
    return this.costs[entity.id]! >= GUESS_COST;
  }

  /** The last edge of the best chain to a live entity. A root has none. */
  causeOf(entity: Entity): ProgramEdge | undefined {
    const cause = this.causes[entity.id];
    return cause === 'root' ? undefined : cause;
  }

  /** The edges from a live entity whose condition holds. */
  edgesOf(entity: Entity): ProgramEdge[] {
    return entity.edges.filter(({ needs }) => needs === undefined || this.isLive(needs));
  }
}

/**
 * The fixed point of the VM's precompiler. An edge with a condition has two premises, so this is Knuth's
 * "A generalization of Dijkstra's algorithm" (1977): an entity costs one step more than its costlier premise.
 * A plain search of the finished call graph could explain an allocation by the method that needs it.
 */
export function computeReachability(
  program: Program,
  roots: readonly Entity[] = program.roots,
): Reachability {
  const causes: (ProgramEdge | 'root' | undefined)[] = program.entities.map(() => undefined);
  const costs = new Float64Array(program.entities.length).fill(Infinity);
  const live = new Set<Entity>();
  // Entities of one cost are taken in the order in which they came, so that chains follow the order of the input.
  const waiting = new Map<number, Entity[]>();
  /** The costs that are yet to be taken, highest first. */
  const openCosts: number[] = [];

  function offer(entity: Entity, cost: number, cause: ProgramEdge | 'root'): void {
    if (cost >= costs[entity.id]!) return;
    costs[entity.id] = cost;
    causes[entity.id] = cause;
    if (!waiting.has(cost)) {
      const place = countLeading(openCosts, (other) => other > cost);
      openCosts.splice(place, 0, cost);
    }
    append(waiting, cost, entity);
  }

  function follow(edge: ProgramEdge, cost: number): void {
    if (!live.has(edge.from) || (edge.needs !== undefined && !live.has(edge.needs))) return;
    offer(edge.to, cost + (edge.isGuess ? GUESS_COST : 0) + (edge.to.kind === 'function' ? 1 : 0), edge);
  }

  const allRoots = [...new Set([...roots, ...program.runtimeClasses])];
  for (const root of allRoots) offer(root, 0, 'root');
  for (let cost = openCosts.pop(); cost !== undefined; cost = openCosts.pop()) {
    for (const entity of waiting.get(cost)!) {
      if (live.has(entity)) continue;
      live.add(entity);
      for (const edge of entity.edges) follow(edge, cost);
      for (const edge of entity.neededBy) follow(edge, cost);
    }
  }
  return new Reachability(program, allRoots, [...live], causes, costs, roots === program.roots);
}
