/* Pairs the compilations of a dump with those of the dump that it is compared against. */
import { getOrAdd, groupBy } from '../common/maps.js';
import type { HiddenCounts } from '../compare/blind-spots.js';
import { diffPrograms, type FunctionDiff, loosestNameOf, type ProgramEntry } from '../compare/programs.js';
import { readPiece } from '../dump/read.js';
import { Selection } from '../dump/selection.js';
import { GraphBuilder } from '../il/builder.js';
import type { FlowGraph } from '../il/graph.js';
import type { Dump, ListedCompilation } from './dump.js';
import { type History, historyOf } from './history.js';

interface Pairing {
  /** It is `not-compared` when one of the two last graphs cannot be read. */
  readonly status: Exclude<FunctionDiff['status'], 'removed'> | 'not-compared';
  readonly hidden?: HiddenCounts;
  readonly other: ListedCompilation | undefined;
}

/** Those that `diff` compares, which leaves out the copies made for inlining. */
function finalsOf({ compilations }: Dump): Set<ListedCompilation> {
  const chosen = new Selection({ pass: 'last' }).chooseFrom(compilations);
  return new Set(compilations.filter(({ pieces }) => chosen.has(pieces.at(-1)!)));
}

/** Pairs functions as `diff` does, by their last graphs. */
function* pair(
  ours: Iterable<ListedCompilation>,
  theirs: Iterable<ListedCompilation>,
): Generator<[ListedCompilation, Pairing]> {
  const owners = new WeakMap<FlowGraph, ListedCompilation>();
  const unreadable = new WeakSet<FlowGraph>();
  const entryOf = (compilation: ListedCompilation): ProgramEntry => ({
    name: compilation.name,
    load(): FlowGraph {
      const read = readPiece(compilation.pieces.at(-1)!).graph;
      const graph = read ?? new GraphBuilder().finish();
      if (read === undefined) unreadable.add(graph);
      owners.set(graph, compilation);
      return graph;
    },
  });
  for (const result of diffPrograms(Array.from(theirs, entryOf), Array.from(ours, entryOf))) {
    if ('diff' in result) {
      const { before, after, hidden } = result.diff;
      const status = unreadable.has(before) || unreadable.has(after) ? 'not-compared' : result.status;
      yield [owners.get(after)!, { status, hidden, other: owners.get(before) }];
    } else if (result.status === 'added')
      yield [owners.get(result.graph)!, { status: 'added', other: undefined }];
  }
}

export class Comparison {
  /** What `diff` says of each function, as far as `survey` has come. */
  readonly pairings = new Map<ListedCompilation, Pairing>();
  readonly #finals: readonly [ours: Set<ListedCompilation>, theirs: Set<ListedCompilation>];
  readonly #namesakes: readonly Map<string, ListedCompilation[]>[];
  readonly #others = new Map<ListedCompilation, ListedCompilation | undefined>();

  constructor(
    dump: Dump,
    readonly against: Dump,
  ) {
    this.#finals = [finalsOf(dump), finalsOf(against)];
    const isLone = this.#finals.every(({ size }) => size === 1);
    this.#namesakes = [dump, against].map(({ compilations }, side) =>
      groupBy(compilations, (each) => {
        const isFinal = this.#finals[side]!.has(each);
        return isLone && isFinal ? '' : `${isFinal} ${loosestNameOf(each.name)}`;
      }),
    );
  }

  *survey(): Generator<void> {
    for (const [compilation, pairing] of pair(...this.#finals)) {
      this.pairings.set(compilation, pairing);
      yield;
    }
  }

  /** The same function in the other dump. Only its namesakes are looked at, so this need not wait for the survey. */
  otherOf(compilation: ListedCompilation): History | undefined {
    const other = getOrAdd(this.#others, compilation, () => {
      const [key, ours] = [...this.#namesakes[0]!].find(([, group]) => group.includes(compilation))!;
      for (const [each, { other }] of pair(ours, this.#namesakes[1]!.get(key) ?? []))
        this.#others.set(each, other);
      return this.#others.get(compilation);
    });
    return other && historyOf(other);
  }
}
