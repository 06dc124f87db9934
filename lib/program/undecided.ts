/*
 * A function that no chain reaches need not be dead: the runtime may call it, and so may code that the input lacks.
 * This file separates the functions that are proved dead from those of which the input cannot tell.
 */
import { visibleName } from '../vm/members.js';
import type { Entity, Program } from './program.js';
import { computeReachability, type Reachability } from './reach.js';
import { OBJECT_MEMBERS } from './selectors.js';
import { isTracedTearOff } from '../vm/spelling.js';
import { canonicalMember, isSdkLibrary, readingsOf } from '../vm/function-name.js';

/** The functions that no chain reaches and that may run all the same. */
interface Undecided {
  readonly functions: ReadonlySet<Entity>;
  /** What the input does not show. Absent when there is no such function. */
  readonly reason?: string | undefined;
}

/** What may run beyond what is reached, and why. */
interface Doubt {
  readonly mayRun: (entity: Entity) => boolean;
  readonly reason: string;
}

const TRACED_MAIN = /::(?:\[tear-off\] )?main$/;

export function findUndecided(reachability: Reachability): Undecided {
  const { program } = reachability;
  const unreached = program.functions.filter((entity) => !reachability.isLive(entity));
  if (unreached.length === 0) return { functions: new Set() };
  const { mayRun, reason } = (program.source === 'trace' ? doubtInTrace : doubtInGraphs)(reachability);
  const functions = new Set(unreached.filter(mayRun));
  return { functions, reason: functions.size === 0 ? undefined : reason };
}

/** The VM records the classes and tear-offs inside a constant only for the first function that uses it. */
function doubtInTrace({ program, roots }: Reachability): Doubt {
  const isMain = ({ name }: Entity): boolean => TRACED_MAIN.test(name) && !isSdkLibrary(name);
  const entryPoints = program.roots.filter((root) => !isMain(root));
  const mains = new Set(program.roots.filter(isMain));
  const inConstants = program.entities
    .flatMap(({ edges }) => edges)
    .filter(({ kind, to }) => kind === 'allocation' || (isTracedTearOff(to.name) && !mains.has(to)))
    .map(({ to }) => to);
  // The VM compiled whatever is in its trace, so it had a reason even where the trace gives none.
  const own = computeReachability(program);
  const unexplained = program.functions.filter((entity) => !own.isLive(entity));
  const widest = computeReachability(program, [...roots, ...entryPoints, ...inConstants, ...unexplained]);
  return {
    mayRun: (entity) => widest.isLive(entity),
    reason: 'the runtime has roots of its own, and a trace does not show all that a constant holds',
  };
}

function doubtInGraphs({ program, roots, hasDefaultRoots }: Reachability): Doubt {
  const everything = (reason: string): Doubt => ({ mayRun: () => true, reason });
  if (program.isJit) return everything('a JIT dump holds only the functions that one run compiled');
  if (hasDefaultRoots) return everything('graphs do not mark what the runtime or native code calls');
  const widest = computeReachability(program, [...roots, ...calledByRuntime(program)]);
  const gap = widest.live.map(gapAt).find((each) => each !== undefined);
  if (gap !== undefined) return everything(gap);
  return {
    mayRun: (entity) => widest.isLive(entity),
    reason: 'the runtime calls into the SDK and the members of Object',
  };
}

/** Whoever names the roots knows the program's own entry points, but not those of the SDK. */
function calledByRuntime(program: Program): Entity[] {
  return program.functions.filter(
    ({ name, functionKind }) =>
      isSdkLibrary(name) ||
      readingsOf(name, functionKind).some(
        (member) =>
          member.owner !== '' && (member.name === 'call' || OBJECT_MEMBERS.has(visibleName(member.name))),
      ),
  );
}

/** How control may pass from here to code that has no graph, which could then call anything. */
function gapAt({ kind, name, edges, missingCallees }: Entity): string | undefined {
  if (missingCallees !== undefined) return `${name} calls ${missingCallees[0]}, which has no graph`;
  if (kind === 'selector') return `a method that has no graph may answer ${name}`;
  const hasVagueCallee = edges.some(
    (edge) =>
      edge.kind !== 'allocation' && edge.kind !== 'send' && canonicalMember(edge.to.name) === undefined,
  );
  return kind === 'function' && hasVagueCallee
    ? `the dump does not fully name what ${name} refers to`
    : undefined;
}
