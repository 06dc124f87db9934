/* Pairs the functions of two dumps, and compares each pair. */
import { groupBy, increment } from '../common/maps.js';
import type { FlowGraph } from '../il/graph.js';
import { withoutPrivateKeys } from '../il/private-keys.js';
import { countHidden } from './blind-spots.js';
import { labelColours, refineByAllLinks } from './colours.js';
import { chooseDetails, NO_DETAILS } from './details.js';
import { dialectOf, distanceBetween } from '../vm/dialect.js';
import { type DiffOptions, diffGraphs, type GraphDiff } from './diff.js';
import type { Criteria } from './properties.js';
import { outlineOf } from './outline.js';
import { stableName } from '../vm/stable.js';
import { inAnyFormat } from '../vm/spelling.js';

/** A graph that need not be in memory until its turn. */
export interface ProgramEntry {
  readonly name: string;
  /** Entries are paired only within one stage, such as `After CSE#2`. */
  readonly stage?: string | undefined;
  /** Undefined when it cannot be read. Its namesakes are then left out too. */
  load(): FlowGraph | undefined;
}

/**
 * A function that only one program has, or the diff of one that both have. It is the `same` only if nothing of it is
 * hidden. Otherwise the most that can be said is `no-visible-difference`.
 */
export type FunctionDiff =
  | { readonly status: 'added' | 'removed'; readonly graph: FlowGraph }
  | { readonly status: 'same' | 'no-visible-difference' | 'changed'; readonly diff: GraphDiff };

/** Past this many pairings, the siblings that changed are paired in the order of the dumps. */
const MAX_PAIRINGS = 10_000;
const COLOUR_ROUNDS = 3;

/** Files of one name are told apart by at most this many of the folders above them. */
const MOST_FOLDERS = 6;

/** `lib/fast/file:util.dart_::_f`, for two folders: the part of a local path that another checkout may share. */
function withFolders(count: number): (name: string) => string {
  return (name) => {
    const stable = stableName(name);
    const end = stable.startsWith('file:') ? name.lastIndexOf('.dart') : -1;
    const folders = name.slice(0, Math.max(0, end)).split('/').slice(0, -1);
    return [...folders.slice(-count), stable].join('/');
  };
}

/** Ever looser spellings of a name: as it is, in any checkout, in any format, and in a file of any name. */
const SPELLINGS: readonly ((name: string) => string)[] = [
  withoutPrivateKeys,
  ...Array.from({ length: MOST_FOLDERS }, (_, fewer) => withFolders(MOST_FOLDERS - fewer)),
  stableName,
  (name) => inAnyFormat(stableName(name)),
  (name) => inAnyFormat(stableName(name)).replace(/^file:.*?\.dart/, ''),
];

/** The entry for a graph that is in memory already. */
export function programEntryOf(graph: FlowGraph): ProgramEntry {
  return { name: graph.name, load: () => graph };
}

/** A summary of a graph for finding its most similar namesake: how often each colour occurs among its items. */
interface Sketch {
  readonly graph: FlowGraph;
  readonly colours: Map<number, number>;
  readonly size: number;
  readonly sum: number;
}

function sketchOf(graph: FlowGraph, criteria: Criteria): Sketch {
  const { items } = outlineOf(graph, criteria, dialectOf(graph));
  const near = labelColours(items);
  let far = near;
  for (let round = 0; round < COLOUR_ROUNDS; round++) far = refineByAllLinks(items, far);
  const colours = new Map<number, number>();
  for (const list of [near, far]) for (const colour of list) increment(colours, colour);
  return { graph, colours, size: 2 * items.length, sum: far.reduce((sum, colour) => (sum + colour) | 0, 0) };
}

function likeness(a: Sketch, b: Sketch): number {
  let shared = 0;
  for (const [colour, count] of a.colours) shared += Math.min(count, b.colours.get(colour) ?? 0);
  return shared / Math.max(1, a.size, b.size);
}

function resultOf(diff: GraphDiff): FunctionDiff {
  if (!diff.isSame) return { status: 'changed', diff };
  return { status: countHidden(diff.hidden) === 0 ? 'same' : 'no-visible-difference', diff };
}

/** Sibling closures and recompilations share a name: equal ones are paired first, then the most alike. */
function* diffNamesakes(
  before: FlowGraph[],
  after: FlowGraph[],
  options: DiffOptions,
): Generator<FunctionDiff> {
  if (before.length === 1 && after.length === 1) {
    yield resultOf(diffGraphs(before[0]!, after[0]!, options));
    return;
  }
  const distance = distanceBetween(dialectOf(before[0]!), dialectOf(after[0]!));
  const criteria = { details: chooseDetails(NO_DETAILS, options), distance };
  const left = new Set(before.map((graph) => sketchOf(graph, criteria)));
  const right = new Set(after.map((graph) => sketchOf(graph, criteria)));

  // Two namesakes that have swapped their code look just like two that have kept it.
  const maySwap = new Set([...left, ...right].map(({ sum }) => sum)).size > 1;
  const pair = (diff: GraphDiff): FunctionDiff =>
    resultOf(maySwap ? { ...diff, hidden: { ...diff.hidden, namesake: 1 } } : diff);

  const bySum = groupBy(right, (sketch) => sketch.sum);
  for (const a of left) {
    const twins = bySum.get(a.sum) ?? [];
    for (const [place, b] of twins.entries()) {
      const diff = diffGraphs(a.graph, b.graph, options);
      if (!diff.isSame) continue;
      twins.splice(place, 1);
      left.delete(a);
      right.delete(b);
      yield pair(diff);
      break;
    }
  }

  const [olds, news] = [[...left], [...right]];
  const pairings =
    left.size * right.size > MAX_PAIRINGS
      ? olds.slice(0, news.length).map((a, place) => ({ a, b: news[place]!, score: 0 }))
      : olds.flatMap((a) => news.map((b) => ({ a, b, score: likeness(a, b) })));
  for (const { a, b } of pairings.sort((x, y) => y.score - x.score)) {
    if (!left.has(a) || !right.has(b)) continue;
    left.delete(a);
    right.delete(b);
    yield pair(diffGraphs(a.graph, b.graph, options));
  }
  for (const { graph } of left) yield { status: 'removed', graph };
  for (const { graph } of right) yield { status: 'added', graph };
}

function loadAll(entries: readonly ProgramEntry[]): FlowGraph[] | undefined {
  const graphs = entries.map((entry) => entry.load());
  return graphs.every((graph) => graph !== undefined) ? graphs : undefined;
}

/** Compares two programs function by function, loading the graphs of one name at a time. */
export function* diffPrograms(
  before: readonly ProgramEntry[],
  after: readonly ProgramEntry[],
  options: DiffOptions = {},
): Generator<FunctionDiff> {
  const [left, right] = [new Set(before), new Set(after)];
  // A pasted fragment has no name to go by.
  const isLonePaste =
    before.length === 1 && after.length === 1 && (before[0]!.name === '' || after[0]!.name === '');
  for (const spell of isLonePaste ? [() => ''] : SPELLINGS) {
    const keyOf = ({ name, stage }: ProgramEntry): string => `${spell(name)}\n${stage ?? ''}`;
    const olds = groupBy(left, keyOf);
    for (const [key, news] of groupBy(right, keyOf)) {
      const namesakes = olds.get(key);
      if (namesakes === undefined) continue;
      for (const entry of namesakes) left.delete(entry);
      for (const entry of news) right.delete(entry);
      const [loaded, loadedNews] = [loadAll(namesakes), loadAll(news)];
      if (loaded !== undefined && loadedNews !== undefined) yield* diffNamesakes(loaded, loadedNews, options);
    }
  }
  for (const entry of left) for (const graph of loadAll([entry]) ?? []) yield { status: 'removed', graph };
  for (const entry of right) for (const graph of loadAll([entry]) ?? []) yield { status: 'added', graph };
}
