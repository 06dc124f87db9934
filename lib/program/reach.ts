/* Computes which entities of a program are live, and the best chain from a root to each. */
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
  const isSettled = new Uint8Array(program.entities.length);
  const queue = new CostQueue();
  const live: Entity[] = [];

  function offer(entity: Entity, cost: number, cause: ProgramEdge | 'root'): void {
    if (cost >= costs[entity.id]!) return;
    costs[entity.id] = cost;
    causes[entity.id] = cause;
    queue.push(entity, cost);
  }

  function follow(edge: ProgramEdge, cost: number): void {
    if (!isSettled[edge.from.id] || (edge.needs !== undefined && !isSettled[edge.needs.id])) return;
    offer(edge.to, cost + (edge.isGuess ? GUESS_COST : 0) + (edge.to.kind === 'function' ? 1 : 0), edge);
  }

  const allRoots = [...new Set([...roots, ...program.runtimeClasses])];
  for (const root of allRoots) offer(root, 0, 'root');
  for (let entity = queue.pop(); entity !== undefined; entity = queue.pop()) {
    if (isSettled[entity.id]) continue;
    isSettled[entity.id] = 1;
    live.push(entity);
    for (const edge of entity.edges) follow(edge, costs[entity.id]!);
    for (const edge of entity.neededBy) follow(edge, costs[entity.id]!);
  }
  return new Reachability(program, allRoots, live, causes, costs, roots === program.roots);
}

/** Cheapest first, and first come among equals, so that chains follow the order of the input. */
class CostQueue {
  readonly #buckets = new Map<number, { readonly entities: Entity[]; next: number }>();
  /** The costs that have a bucket, highest first. Few are open at once, and a new one is seldom far from an end. */
  readonly #costs: number[] = [];

  push(entity: Entity, cost: number): void {
    const bucket = this.#buckets.get(cost);
    if (bucket !== undefined) {
      bucket.entities.push(entity);
      return;
    }
    this.#buckets.set(cost, { entities: [entity], next: 0 });
    const place = countLeading(this.#costs, (other) => other > cost);
    this.#costs.splice(place, 0, cost);
  }

  pop(): Entity | undefined {
    while (this.#costs.length > 0) {
      const bucket = this.#buckets.get(this.#costs.at(-1)!)!;
      if (bucket.next < bucket.entities.length) return bucket.entities[bucket.next++];
      this.#buckets.delete(this.#costs.pop()!);
    }
    return undefined;
  }
}
