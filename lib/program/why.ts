import type { ProgramEdge, ProgramEdgeKind, Entity } from './program.js';
import type { Reachability } from './reach.js';

interface Allocation {
  /** The class that was allocated, which may be a subclass of the method's. */
  readonly class: string;
  /** Absent when the runtime allocates it. */
  readonly by?: string | undefined;
}

/** One function of a chain, and what leads to it from the one before. */
export interface WhyStep {
  readonly function: string;
  readonly reason: string;
  readonly isGuess: boolean;
  readonly selector?: string | undefined;
  /** Absent when the runtime sends the selector. */
  readonly sender?: string | undefined;
  readonly allocation?: Allocation | undefined;
}

const DIRECT_REASONS: Partial<Record<ProgramEdgeKind, string>> = {
  call: 'called by',
  feedback: 'a target in the type feedback of',
  closure: 'made a closure by',
  constant: 'held by a constant of',
  forward: 'the method behind the forwarder',
};

/** The chain from a root to `target` with the fewest guesses, and then the fewest steps. Empty if it is dropped. */
export function explainReachability(reachability: Reachability, target: Entity): WhyStep[] {
  const steps: WhyStep[] = [];
  for (let at = reachability.isLive(target) ? target : undefined; at !== undefined; ) {
    const path = pathFromFunction(reachability, at);
    steps.push(describe(reachability, at, path));
    at = functionAtStart(path);
  }
  return steps.reverse();
}

/** The edges to an entity from the nearest function or root before it. */
function pathFromFunction(reachability: Reachability, entity: Entity): ProgramEdge[] {
  const path: ProgramEdge[] = [];
  for (let edge = reachability.causeOf(entity); edge !== undefined; edge = reachability.causeOf(edge.from)) {
    path.push(edge);
    if (edge.from.kind === 'function') break;
  }
  return path.reverse();
}

function functionAtStart(path: readonly ProgramEdge[]): Entity | undefined {
  return path[0]?.from.kind === 'function' ? path[0].from : undefined;
}

function describe(reachability: Reachability, target: Entity, path: readonly ProgramEdge[]): WhyStep {
  const step = { function: target.name, isGuess: path.some((edge) => edge.isGuess) };
  const [first, last] = [path[0], path.at(-1)];
  if (first === undefined || last === undefined) return { ...step, reason: 'a root' };
  const sender = functionAtStart(path)?.name;
  const who = sender ?? 'the runtime';
  if (last.kind === 'initializer') {
    return { ...step, reason: `initializes the field ${last.from.name}, which ${who} uses` };
  }
  if (last.from.kind !== 'selector') {
    const among = last.from.kind === 'group' ? `, as ${last.from.name}` : '';
    return { ...step, reason: `${DIRECT_REASONS[first.kind] ?? 'referred to by'} ${who}${among}` };
  }
  const selector = last.from.name;
  const allocation = last.needs && allocationOf(reachability, last.needs);
  const receiver =
    allocation === undefined
      ? 'its class, or one that inherits from it, may be allocated'
      : `${allocation.by ?? 'the runtime'} allocates ${allocation.class}${last.isGuess ? ', which may inherit it' : ''}`;
  return { ...step, reason: `${who} ${describeSend(path)}, and ${receiver}`, selector, sender, allocation };
}

function describeSend(path: readonly ProgramEdge[]): string {
  const last = path.at(-1)!;
  const sent = path.find((edge) => edge.from.kind === 'selector')!.from;
  const onward = sent === last.from ? '' : `, which can lead to ${last.from.name}`;
  if (last.kind === 'tear-off') return `sends ${sent.name}${onward}, which tears it off`;
  if (last.kind === 'call-through-getter') return `sends ${sent.name}${onward}, which calls its result`;
  return `sends ${sent.name}${onward}`;
}

function allocationOf(reachability: Reachability, needed: Entity): Allocation {
  const path = pathFromFunction(reachability, needed);
  const allocated = path.find((edge) => edge.from.kind === 'class')?.from ?? needed;
  return { class: allocated.name, by: functionAtStart(path)?.name };
}
