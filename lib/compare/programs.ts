/* Pairs the functions of two dumps, and compares each pair. */
import { getOrAdd, groupBy, increment } from '../common/maps.js';
import type { FlowGraph } from '../il/graph.js';
import { withoutPrivateKeys } from '../il/private-keys.js';
import { countHidden } from './blind-spots.js';
import { labelColours, refineByAllLinks } from './colours.js';
import { chooseDetails, NO_DETAILS } from './details.js';
import { dialectOf, distanceBetween } from '../vm/dialect.js';
import { type DiffOptions, diffGraphs, diffPair, type GraphDiff, type PairOptions } from './diff.js';
import type { Criteria } from './properties.js';
import { outlineOf } from './outline.js';
import { Renumbering } from './renumbering.js';
import { stableName, withoutOrdinals } from '../vm/stable.js';
import { inAnyFormat } from '../vm/spelling.js';

/** A graph that need not be in memory until its turn. */
export interface ProgramEntry {
  readonly name: string;
  /** Entries are paired only within one stage, such as `After CSE#2`. */
  readonly stage?: string | undefined;
  /** Undefined when it cannot be read. Its namesakes are then left out too. It may be called more than once. */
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
  (name) => withoutOrdinals(withoutPrivateKeys(name)),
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
  readonly entry: ProgramEntry;
  readonly colours: Map<number, number>;
  readonly size: number;
  readonly sum: number;
}

function sketchOf(entry: ProgramEntry, criteria: Criteria): Sketch | undefined {
  const graph = entry.load();
  if (graph === undefined) return undefined;
  const { items } = outlineOf(graph, criteria, dialectOf(graph));
  const near = labelColours(items);
  let far = near;
  for (let round = 0; round < COLOUR_ROUNDS; round++) far = refineByAllLinks(items, far);
  const colours = new Map<number, number>();
  for (const list of [near, far]) for (const colour of list) increment(colours, colour);
  return { entry, colours, size: 2 * items.length, sum: far.reduce((sum, colour) => (sum + colour) | 0, 0) };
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

/**
 * Sibling closures and recompilations share a name: equal ones are paired first, then the most alike. There may be
 * thousands, so each is loaded once for its sketch and again for its diff.
 */
function* diffNamesakes(
  before: readonly ProgramEntry[],
  after: readonly ProgramEntry[],
  options: DiffOptions,
): Generator<FunctionDiff> {
  const [first, second] = [before[0]!.load(), after[0]!.load()];
  const distance = first && second ? distanceBetween(dialectOf(first), dialectOf(second)) : 'same';
  const criteria = { details: chooseDetails(NO_DETAILS, options), distance, isOfAnyBuild: true };
  const [befores, afters] = [before, after].map((entries) =>
    entries.map((entry) => sketchOf(entry, criteria)),
  );
  if (!befores!.every((sketch) => sketch !== undefined) || !afters!.every((sketch) => sketch !== undefined))
    return;
  const [left, right] = [new Set(befores), new Set(afters)];
  const diffOf = (a: Sketch, b: Sketch): GraphDiff => diffGraphs(a.entry.load()!, b.entry.load()!, options);

  // Two namesakes that have swapped their code look just like two that have kept it.
  const maySwap = new Set([...left, ...right].map(({ sum }) => sum)).size > 1;
  const pair = (diff: GraphDiff): FunctionDiff =>
    resultOf(maySwap ? { ...diff, hidden: { ...diff.hidden, namesake: 1 } } : diff);

  const bySum = groupBy(right, (sketch) => sketch.sum);
  for (const a of left) {
    const twins = bySum.get(a.sum) ?? [];
    for (const [place, b] of twins.entries()) {
      const diff = diffOf(a, b);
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
    yield pair(diffOf(a, b));
  }
  for (const { entry } of left) yield { status: 'removed', graph: entry.load()! };
  for (const { entry } of right) yield { status: 'added', graph: entry.load()! };
}

function diffEntries(before: ProgramEntry, after: ProgramEntry, options: PairOptions): GraphDiff | undefined {
  const [a, b] = [before.load(), after.load()];
  return a && b && diffPair(a, b, options);
}

/** The two files whose builds a diff compares. A file in normal form may hold functions of several builds. */
function buildsOf({ before, after }: GraphDiff): string | undefined {
  const isDump = ({ source, facts }: FlowGraph): boolean =>
    source !== undefined && !facts.has('no_deopt_ids');
  return isDump(before) && isDump(after) ? `${before.source!.file}\n${after.source!.file}` : undefined;
}

/** Two functions whose names differ here are never paired, unless one is a lone paste. */
export const loosestNameOf = SPELLINGS.at(-1)!;

/** Compares two programs function by function, loading two graphs at a time. */
export function* diffPrograms(
  before: readonly ProgramEntry[],
  after: readonly ProgramEntry[],
  options: DiffOptions = {},
): Generator<FunctionDiff> {
  const [left, right] = [new Set(before), new Set(after)];
  const renumberings = new Map<string, Renumbering>();
  /** The functions that differ at most in their class ids wait for what all the others say of those. */
  const waiting: (readonly [ProgramEntry, ProgramEntry, Renumbering])[] = [];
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
      if (namesakes.length + news.length > 2) {
        yield* diffNamesakes(namesakes, news, options);
        continue;
      }
      const diff = diffEntries(namesakes[0]!, news[0]!, options);
      const builds = diff?.isSame && diff.numbers.length > 0 ? buildsOf(diff) : undefined;
      if (builds !== undefined) {
        const renumbering = getOrAdd(renumberings, builds, () => new Renumbering());
        renumbering.add(diff!);
        waiting.push([namesakes[0]!, news[0]!, renumbering]);
      } else if (diff !== undefined) yield resultOf(diff);
    }
  }
  for (const [a, b, { isOtherClass }] of waiting)
    yield resultOf(diffEntries(a, b, { ...options, isOtherClass })!);
  for (const [status, entries] of [
    ['removed', left],
    ['added', right],
  ] as const) {
    for (const entry of entries) {
      const graph = entry.load();
      if (graph !== undefined) yield { status, graph };
    }
  }
}
