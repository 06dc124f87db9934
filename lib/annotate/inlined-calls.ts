/*
 * Finds the call that each inlined copy replaced. The trace names only the callee, but the inliner's order is known:
 * at each depth it takes the calls in the copies of the depth before, block by block in postorder. It passes over some
 * without a word, so its attempts are aligned with those calls, and a pair counts only if every alignment has it.
 */
import { append } from '../common/maps.js';
import { selectorOf } from '../il/calls.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { lastWordOf } from '../vm/members.js';
import type { Attempt, CallList, InliningTrace, TracedGraph } from './inlining-trace.js';

/** The function's own code, or one inlined copy of a callee. Its place in the list of copies is its inlining id. */
export interface Copy {
  readonly id: number;
  readonly name: string;
  readonly unoptimized: TracedGraph | undefined;
  /** The graph whose calls the inliner went on to try. */
  readonly optimized: TracedGraph | undefined;
  site?: Site | undefined;
  /** Why the inliner left each of the copy's calls that it tried, by deopt id. */
  readonly refusals: Map<number | undefined, string>;
}

interface Site {
  readonly caller: Copy;
  readonly call: Instruction;
  /** A polymorphic call is a site for each of its targets. */
  readonly firstCid?: number;
}

const LIST_OF_OPCODE = new Map<string, CallList>([
  ['StaticCall', 'Static'],
  ['PolymorphicInstanceCall', 'Polymorphic Instance'],
  ['ClosureCall', 'Closure'],
]);

function sitesIn(caller: Copy): Site[] {
  // Blocks are printed in reverse postorder.
  const instructions = caller.optimized?.graph?.blocks.toReversed().flatMap(({ body }) => body) ?? [];
  return instructions
    .filter(({ opcode }) => opcode.classes.has('call'))
    .flatMap(
      (call) =>
        call.attributes.targets?.map(({ firstCid }) => ({ caller, call, firstCid })) ?? { caller, call },
    );
}

function mayBeAttemptOn({ call, firstCid }: Site, { callee, firstCid: tried = firstCid }: Attempt): boolean {
  const selector = selectorOf(call);
  if (callee === undefined || call.opcode.name === 'ClosureCall') return call.opcode.name === 'ClosureCall';
  const member = callee.startsWith('new ') && !callee.includes('.') ? 'new' : lastWordOf(callee);
  return selector !== undefined && lastWordOf(selector) === member && (firstCid ?? tried) === tried;
}

/** For each attempt the earliest site that it can have, if each is to come after that of the attempt before. */
function earliestSites(
  attempts: readonly Attempt[],
  sites: readonly Site[],
  fits: Fit,
): (Site | undefined)[] {
  let from = 0;
  return attempts.map((attempt) => {
    for (let at = from; at < sites.length; at++) {
      if (!fits(sites[at]!, attempt)) continue;
      from = at + 1;
      return sites[at];
    }
    return undefined;
  });
}

type Fit = (site: Site, attempt: Attempt) => boolean;

/** The site of each attempt, where the earliest alignment and the latest agree. */
function align(attempts: readonly Attempt[], sites: readonly Site[], fits: Fit): (Site | undefined)[] {
  const latest = earliestSites(attempts.toReversed(), sites.toReversed(), fits).reverse();
  return earliestSites(attempts, sites, fits).map((site, at) => (site === latest[at] ? site : undefined));
}

/** Tells whether a call is still there after inlining. */
function survivorsIn(after: FlowGraph | undefined): (site: Site) => boolean {
  const keys = new Set<string>();
  for (const { opcode, inliningId, deoptId } of after?.blocks.flatMap(({ body }) => body) ?? [])
    if (opcode.classes.has('call')) keys.add(`${inliningId} ${deoptId}`);
  return ({ caller, call }) => keys.has(`${caller.id} ${call.deoptId}`);
}

/**
 * Tells whether a copy may stand where a call stood. In the graph after inlining it comes after what preceded the call
 * in its block, and before what followed; and so too for the call through which that caller was inlined.
 */
function surroundingsIn(after: FlowGraph | undefined): (site: Site, copyId: number) => boolean {
  const instructions = after?.blocks.flatMap(({ body }) => body) ?? [];
  const places = new Map(
    instructions.map(({ result, inliningId }, place) => [`${inliningId} ${result?.name}`, place]),
  );
  return (innermost, copyId) => {
    const place = instructions.findIndex(({ inliningId }) => inliningId === copyId);
    for (let site: Site | undefined = innermost; site !== undefined && place >= 0; site = site.caller.site) {
      const { caller, call } = site;
      for (const { result, index } of call.block!.body) {
        const other = result && places.get(`${caller.id} ${result.name}`);
        if (other !== undefined && index !== call.index && index < call.index !== other < place) return false;
      }
    }
    return true;
  };
}

export function copiesOf(name: string, { before, after, rounds }: InliningTrace): Copy[] {
  const copies: Copy[] = [{ id: 0, name, unoptimized: undefined, optimized: before, refusals: new Map() }];
  if (rounds.every(({ attempts }) => attempts.length === 0)) return copies;
  const survives = survivorsIn(after?.graph);
  // A polymorphic call stays for the targets that are not inlined.
  const fits: Fit = (site, attempt) =>
    mayBeAttemptOn(site, attempt) && !(attempt.isInlined && site.firstCid === undefined && survives(site));
  const surrounds = surroundingsIn(after?.graph);
  const unclaimed = new Set<Site>();
  let lists = new Map<CallList | undefined, Site[]>();
  let searched = 0;
  for (const [index, { depth, list, attempts }] of rounds.entries()) {
    if (depth !== rounds[index - 1]?.depth || list === 'Polymorphic Instance') {
      lists = new Map();
      for (const site of copies.slice(searched).flatMap(sitesIn)) {
        append(lists, LIST_OF_OPCODE.get(site.call.opcode.name), site);
        unclaimed.add(site);
      }
      searched = copies.length;
    }
    const sites = align(attempts, lists.get(list) ?? [], fits);
    for (const [at, attempt] of attempts.entries()) {
      const { refusal } = attempt;
      if (refusal !== undefined) sites[at]?.caller.refusals.set(sites[at].call.deoptId, refusal);
      if (!attempt.isInlined) continue;
      // A call joins a list late when inlining has shown its receiver's class, or its closure.
      const candidates = sites[at]
        ? [sites[at]]
        : [...unclaimed].filter((site) => fits(site, attempt) && surrounds(site, copies.length));
      const site = candidates.length === 1 ? candidates[0] : undefined;
      if (site !== undefined) unclaimed.delete(site);
      copies.push({
        id: copies.length,
        name: attempt.unoptimized?.graph?.name ?? '',
        unoptimized: attempt.unoptimized,
        optimized: attempt.optimized,
        site,
        refusals: new Map(),
      });
    }
  }
  return copies;
}
