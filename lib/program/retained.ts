import { Dominators } from '../analysis/dominators.js';
import { SearchOrder } from '../analysis/order.js';
import type { Entity } from './program.js';
import type { Reachability } from './reach.js';
import { isTracedTearOff } from '../vm/spelling.js';

/** What removing one function would free: itself and all that it dominates. */
export interface Retention {
  readonly function: string;
  readonly functions: number;
  /** Absent when no function's size is known. */
  readonly bytes?: number | undefined;
  /** The nearest function that alone keeps this one alive. */
  readonly keptBy?: string | undefined;
}

/**
 * Each live function with what it alone keeps alive, largest first. A method counts as called by the senders
 * of its selector. Allocations are not edges, so removing a function frees at least this much.
 */
export function computeRetention(reachability: Reachability): Retention[] {
  const { live, program } = reachability;
  // `live` lists a dominator before what it dominates.
  const parents = dominatorsOf(reachability);
  const entities: (Entity | undefined)[] = [undefined, ...live];
  const functions = entities.map((entity): number => (entity?.kind === 'function' ? 1 : 0));
  const bytes = entities.map((entity) => entity?.bytes ?? 0);
  for (let id = live.length; id > 0; id--) {
    functions[parents[id]!]! += functions[id]!;
    bytes[parents[id]!]! += bytes[id]!;
  }

  const hasBytes = program.entities.some((entity) => entity.bytes !== undefined);
  const nearestFunctions: (string | undefined)[] = [];
  const retention: Retention[] = [];
  for (const [id, entity] of entities.entries()) {
    const keptBy = nearestFunctions[parents[id]!];
    nearestFunctions.push(entity?.kind === 'function' ? entity.name : keptBy);
    if (entity?.kind !== 'function') continue;
    retention.push({
      function: entity.name,
      functions: functions[id]!,
      bytes: hasBytes ? bytes[id] : undefined,
      keptBy,
    });
  }
  return retention.sort((a, b) => (b.bytes ?? 0) - (a.bytes ?? 0) || b.functions - a.functions);
}

/** For each live entity, counted from 1, the one that immediately dominates it. Number 0 stands above the roots. */
function dominatorsOf(reachability: Reachability): number[] {
  const { live, roots } = reachability;
  const nodes = [undefined, ...live].map((entity, index) => ({ entity, index }));
  const nodeOf = new Map(nodes.map((node) => [node.entity, node]));
  // A trace shows what a constant holds only for its first user, so no one function is known to keep a tear-off.
  const shared = live.filter(({ kind, name }) => kind === 'function' && isTracedTearOff(name));
  const successors = ({ entity }: (typeof nodes)[number]): typeof nodes =>
    (entity ? reachability.edgesOf(entity).map(({ to }) => to) : [...roots, ...shared]).map(
      (to) => nodeOf.get(to)!,
    );
  const dominators = new Dominators(new SearchOrder({ nodes, entry: nodes[0]!, successors }));
  return nodes.map((node) => dominators.immediateDominator(node)?.index ?? 0);
}
