import { append } from '../common/maps.js';
import type { EntityKind } from './program.js';
import type { Reachability } from './reach.js';
import { findUndecided } from './undecided.js';

interface MissingCallee {
  readonly callee: string;
  readonly callers: readonly string[];
}

/** The names of the live and the dropped functions, with totals. It is plain data. */
export interface ReachSummary {
  /** Nearest to a root first. */
  readonly reachable: readonly string[];
  /** The functions that no chain reaches, in the order of the input. Those in `undecided` may still run. */
  readonly dropped: readonly string[];
  /** Those of `dropped` that the input does not prove dead. */
  readonly undecided: readonly string[];
  /** What the input does not show, when any function is undecided. */
  readonly undecidedBecause?: string | undefined;
  readonly counts: {
    readonly functions: number;
    readonly classes: number;
    readonly selectors: number;
    /** The edges that lead to a live function. A selector or a group has one for each of its targets. */
    readonly edges: number;
    readonly guessedEdges: number;
    /** The functions that no chain reaches without a guess. */
    readonly guessedFunctions: number;
    readonly bytes?: number | undefined;
    /** Of the functions that are proved dead. */
    readonly droppedBytes?: number | undefined;
  };
  /** What live functions call and the input does not hold. */
  readonly missing: readonly MissingCallee[];
}

/** Lists and counts what is live and what is dropped. */
export function summarizeReachability(reachability: Reachability): ReachSummary {
  const { live, program } = reachability;
  const count = (kind: EntityKind): number => live.filter((entity) => entity.kind === kind).length;
  const reachable = live.filter((entity) => entity.kind === 'function');
  const dropped = program.functions.filter((entity) => !reachability.isLive(entity));
  const hasBytes = program.entities.some((entity) => entity.bytes !== undefined);
  const undecided = findUndecided(reachability);
  const dead = dropped.filter((entity) => !undecided.functions.has(entity));
  const [bytes, droppedBytes] = [reachable, dead].map((functions) =>
    hasBytes ? functions.reduce((sum, entity) => sum + (entity.bytes ?? 0), 0) : undefined,
  );

  let edges = 0;
  let guessedEdges = 0;
  const callersByCallee = new Map<string, string[]>();
  for (const entity of live) {
    // A method has a certain edge, which needs its class, beside the guess that stands for its subclasses.
    const isGuessByTarget = new Map<number, boolean>();
    for (const { to, isGuess } of reachability.edgesOf(entity)) {
      if (to.kind === 'function') isGuessByTarget.set(to.id, isGuess && (isGuessByTarget.get(to.id) ?? true));
    }
    edges += isGuessByTarget.size;
    for (const isGuess of isGuessByTarget.values()) if (isGuess) guessedEdges++;
    for (const callee of entity.missingCallees ?? []) append(callersByCallee, callee, entity.name);
  }
  return {
    reachable: reachable.map((entity) => entity.name),
    dropped: dropped.map((entity) => entity.name),
    undecided: Array.from(undecided.functions, (entity) => entity.name),
    undecidedBecause: undecided.reason,
    counts: {
      functions: reachable.length,
      classes: count('class'),
      selectors: count('selector'),
      edges,
      guessedEdges,
      guessedFunctions: reachable.filter((entity) => reachability.restsOnGuess(entity)).length,
      bytes,
      droppedBytes,
    },
    missing: Array.from(callersByCallee, ([callee, callers]) => ({ callee, callers })),
  };
}
