import { computeDominators } from '../analysis/dominators.js';
import { GraphBuilder } from '../il/builder.js';
import type { FlowGraph } from '../il/graph.js';
import type { Entity } from './program.js';
import type { Reachability } from './reach.js';
import { isTracedTearOff } from '../vm/spelling.js';

/** What would go if one function did: itself and all that it dominates. */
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
  const graph = asFlowGraph(reachability);
  const dominators = computeDominators(graph);
  // Block 0 stands above the roots. `live` lists a dominator before what it dominates.
  const parents = graph.blocks.map((block) => dominators.immediateDominator(block)?.id ?? 0);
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

/** A block for each live entity, so that the dominator tree of flow graphs serves here too. */
function asFlowGraph(reachability: Reachability): FlowGraph {
  const builder = new GraphBuilder();
  const entry = builder.defineBlock(0, 'graph', 0);
  const blocks = new Map(
    reachability.live.map((entity, index) => [entity, builder.defineBlock(index + 1, 'join', 0)]),
  );
  // A trace shows what a constant holds only for its first user, so no one function is known to keep a tear-off.
  const shared = reachability.live.filter(({ kind, name }) => kind === 'function' && isTracedTearOff(name));
  entry.entrySuccessors = [...new Set([...reachability.roots, ...shared])].map((root) => blocks.get(root)!);
  for (const [entity, block] of blocks) {
    block.entrySuccessors = reachability.edgesOf(entity).map((edge) => blocks.get(edge.to)!);
  }
  return builder.finish();
}
