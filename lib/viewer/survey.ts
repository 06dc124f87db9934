/* What the list of functions says about each, worked out in the background. */
import type { HiddenCounts } from '../compare/blind-spots.js';
import { diffPrograms, type FunctionDiff, type ProgramEntry } from '../compare/programs.js';
import { GraphBuilder } from '../il/builder.js';
import type { FlowGraph } from '../il/graph.js';
import { readPiece } from '../dump/read.js';
import { type ListedCompilation, type Dump } from './dump.js';
import { type Status, takeSnapshot } from './snapshot.js';

const WORST_FIRST: readonly Status[] = ['unreadable', 'invalid', 'incomplete', 'valid'];

export interface Pairing {
  readonly status: Exclude<FunctionDiff['status'], 'removed'>;
  readonly hidden?: HiddenCounts;
  /** The same function in the other dump. */
  readonly other: ListedCompilation | undefined;
}

/** Fills in the worst status among each compilation's graphs, and yields after each graph. No graph is kept. */
export function* surveyStatuses(dump: Dump, statuses: Map<ListedCompilation, Status>): Generator<void> {
  for (const compilation of dump.compilations) {
    const seen = new Set<Status>();
    for (const piece of compilation.pieces) {
      seen.add(takeSnapshot(piece).status);
      yield;
    }
    statuses.set(compilation, WORST_FIRST.find((status) => seen.has(status))!);
  }
}

/** Pairs functions as `diff` does, by their last graphs. `first` goes first, since somebody is looking at it. */
export function* surveyPairings(
  dump: Dump,
  against: Dump,
  first: ListedCompilation,
  pairings: Map<ListedCompilation, Pairing>,
): Generator<void> {
  const owners = new WeakMap<FlowGraph, ListedCompilation>();
  const programEntryOf = (compilation: ListedCompilation): ProgramEntry => ({
    name: compilation.name,
    stage: String(compilation.isOwn),
    load(): FlowGraph {
      const graph = readPiece(compilation.pieces.at(-1)!).graph ?? new GraphBuilder().finish();
      owners.set(graph, compilation);
      return graph;
    },
  });
  const ours = [...new Set([first, ...dump.compilations])];
  for (const result of diffPrograms(against.compilations.map(programEntryOf), ours.map(programEntryOf))) {
    if ('diff' in result) {
      const { before, after, hidden } = result.diff;
      pairings.set(owners.get(after)!, { status: result.status, hidden, other: owners.get(before) });
    } else if (result.status === 'added') {
      pairings.set(owners.get(result.graph)!, { status: 'added', other: undefined });
    }
    yield;
  }
}
