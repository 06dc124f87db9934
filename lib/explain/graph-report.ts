/* The remarks and profile shares of one graph, as plain data that says which instruction and line each belongs to. */
import { append } from '../common/maps.js';
import { memoize, oncePer } from '../common/memoize.js';
import { eachInstruction, type FlowGraph, isUnoptimized } from '../il/graph.js';
import { chainOf, type Origin } from '../il/origin.js';
import type { Piece } from '../input/piece.js';
import { FinalGraphs } from '../program/final-graphs.js';
import type { Callees } from '../query/allocating-calls.js';
import type { Surroundings } from '../query/expect.js';
import { isSdkFunction, shortFunctionName } from '../vm/function-name.js';
import { observe } from './observe.js';
import type { Profile, StackPlace } from './profile.js';
import type { Remark, RemarkPlace } from './remark.js';
import { Report } from './report.js';

export interface GraphRemark extends Remark {
  /** Its instructions, counted as `eachInstruction` visits them. */
  readonly ordinals: readonly number[];
}

/** Parts of all samples, from 0 to 1. Time in the SDK counts as that of the line that called it. */
interface LineShare {
  own: number;
  /** With the time in all that the line calls, inlined or not. */
  total: number;
}

interface GraphShares {
  /** Of the graph's code, with what was inlined into it. */
  share: number;
  /** By `lineName`. */
  readonly lines: Record<string, LineShare>;
  /** By `copyName`. */
  readonly copies: Record<string, number>;
}

export interface GraphReport {
  readonly remarks: readonly GraphRemark[];
  readonly shares: GraphShares | undefined;
}

type Stack = Profile['stacks'][number];

const isInSdk = memoize(isSdkFunction);
const shortName = memoize(shortFunctionName);

/** `/app/buf.dart:7`, or without a file `Buf.at:7`. */
export function lineName({ function: name, file, line }: RemarkPlace): string {
  return `${file ?? name}:${line}`;
}

const placeOf = ({ frame, line }: Origin): StackPlace => ({
  function: frame.function,
  file: frame.file,
  line,
});

function lineNameAt({ function: name, file, line }: StackPlace): string {
  return lineName({ function: shortName(name), file, line });
}

export function lineNameOf(origin: Origin): string {
  return lineNameAt(placeOf(origin));
}

/** Names one inlined copy of a line. */
export function copyName({ frame, line }: Origin): string {
  return `${frame.id}:${line}`;
}

const indexOf = oncePer(({ stacks }: Profile) => {
  const byFunction = new Map<string, Stack[]>();
  for (const stack of stacks)
    for (const name of new Set(stack.places.map((place) => place.function))) append(byFunction, name, stack);
  return { byFunction, samples: stacks.reduce((sum, { count }) => sum + count, 0) };
});

/** The stacks that pass through a function. One empty stack stands for the others, so that shares stay as they are. */
function through(profile: Profile, name: string): Profile {
  const { byFunction, samples } = indexOf(profile);
  const stacks = byFunction.get(name) ?? [];
  const count = stacks.reduce((rest, stack) => rest - stack.count, samples);
  return { ...profile, stacks: [...stacks, { places: [], count }] };
}

function sharesOf(
  graph: FlowGraph,
  profile: Profile,
  isCharged: (place: StackPlace) => boolean,
): GraphShares {
  const callsIn = (places: readonly StackPlace[]): string => places.map((place) => place.function).join('\n');
  const linesIn = (places: readonly StackPlace[]): string => places.map(lineNameAt).join('\n');
  const [calls, lines, copies] = [new Set([graph.name]), new Set<string>(), new Map<string, string>()];
  eachInstruction(graph, ({ origin }) => {
    const chain = origin === undefined ? [] : chainOf(origin);
    const places = chain.map(placeOf);
    for (const [at, each] of chain.entries()) {
      calls.add(callsIn(places.slice(at)));
      if (each.line === undefined) continue;
      lines.add(lineNameOf(each));
      copies.set(linesIn(places.slice(at)), copyName(each));
    }
  });
  const { byFunction, samples } = indexOf(profile);
  const shares: GraphShares = { share: 0, lines: {}, copies: {} };
  for (const { places: all, count } of byFunction.get(graph.name) ?? []) {
    const end = all.findIndex((place) => place.function === graph.name);
    // Sibling closures share a name, and only their lines tell them apart.
    const isSibling = graph.functionKind === 'ClosureFunction' && all[end]!.line !== undefined;
    if (isSibling && !lines.has(lineNameAt(all[end]!))) continue;
    const places = all.slice(all.findIndex(isCharged), end + 1);
    const share = count / samples;
    if (calls.has(callsIn(places))) shares.share += share;
    const copy = copies.get(linesIn(places));
    if (copy !== undefined) shares.copies[copy] = (shares.copies[copy] ?? 0) + share;
    for (const [at, name] of [...new Set(places.map(lineNameAt))].entries()) {
      if (!lines.has(name)) continue;
      const line = (shares.lines[name] ??= { own: 0, total: 0 });
      line.total += share;
      if (at === 0) line.own += share;
    }
  }
  return shares;
}

/** What some final graphs tell of the functions that they call. */
export function calleesAmong(finals: readonly Piece[]): Callees {
  const callees = new FinalGraphs();
  for (const piece of finals) callees.add(piece);
  return callees;
}

/** What `explain` says of a final graph when every package is asked about. */
export function reportOnGraph(graph: FlowGraph, surroundings: Surroundings, profile?: Profile): GraphReport {
  if (isUnoptimized(graph)) return { remarks: [], shares: undefined };
  // A stub on the stack has no file, and is no place for a remark or a share.
  const isCharged = ({ function: name, file }: StackPlace): boolean =>
    name === graph.name || ((file !== undefined || name.includes(':')) && !isInSdk(name));
  const scope = { isCharged, isSelected: () => true, kinds: undefined, outsideLoops: false };
  const report = new Report(scope, () => undefined, profile && through(profile, graph.name));
  report.add(observe(graph, surroundings, report.wants));
  return {
    remarks: report.remarksWithObservations().map(({ observations, remark }) => ({
      ...remark,
      ordinals: observations.map((each) => each.ordinal!),
    })),
    shares: profile && sharesOf(graph, profile, isCharged),
  };
}
