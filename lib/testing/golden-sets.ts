/* Compares the graphs of a whole file with its golden's, with one function in memory at a time. */
import { groupBy } from '../common/maps.js';
import { detached } from '../common/memoize.js';
import { addHidden, type HiddenCounts } from '../compare/blind-spots.js';
import { loosestNameOf } from '../compare/programs.js';
import { addCounts, noCounts } from '../compare/report.js';
import type { DiffLine } from '../compare/unified.js';
import type { FlowGraph } from '../il/graph.js';
import { compareWithGolden, type GoldenComparison } from './golden.js';

/** A graph in normal form that is kept out of memory. */
export interface StoredGraph {
  readonly name: string;
  /** Equal for two graphs that are written alike. */
  readonly digest: string;
  /** Undefined when it cannot be read. */
  load(): FlowGraph | undefined;
  /** As a golden file has it. */
  text(): string;
}

/** One that is under test. */
export interface TestedGraph extends StoredGraph {
  readonly isAnnotated: boolean;
  /** What would be hidden if the golden had it word for word. */
  readonly hidden: HiddenCounts;
}

export interface SetComparison extends Omit<GoldenComparison, 'expected' | 'actual'> {
  /** What an update should write. A function that has nothing new to record keeps its golden's graphs. */
  readonly updated: readonly StoredGraph[];
}

/** Nobody reads a longer diff, and that of a large dump would not fit in memory. */
const MOST_LINES = 100_000;

const loadAll = (graphs: readonly StoredGraph[]): FlowGraph[] =>
  graphs.flatMap((graph) => graph.load() ?? []);

/** Parts the graphs that the golden has word for word from those of either side that are left. */
function setApartEqual(
  actual: readonly TestedGraph[],
  golden: readonly StoredGraph[],
): { equal: TestedGraph[]; news: TestedGraph[]; olds: StoredGraph[] } {
  const left = groupBy(golden.keys(), (place) => golden[place]!.digest);
  const taken = new Set<number>();
  const [equal, news]: [TestedGraph[], TestedGraph[]] = [[], []];
  for (const graph of actual) {
    const place = left.get(graph.digest)?.pop();
    if (place !== undefined) taken.add(place);
    (place === undefined ? news : equal).push(graph);
  }
  return { equal, news, olds: golden.filter((_, place) => !taken.has(place)) };
}

export function compareSets(actual: readonly TestedGraph[], golden: readonly StoredGraph[]): SetComparison {
  // A pasted fragment has no name to go by.
  const isLonePair = actual.length === 1 && golden.length === 1;
  const keyOf = ({ name }: StoredGraph): string => (isLonePair ? '' : loosestNameOf(name));
  const [actuals, goldens] = [groupBy(actual, keyOf), groupBy(golden, keyOf)];
  const isBuilt = actual.some(({ isAnnotated }) => isAnnotated);
  const all = { isSame: true, isUpToDate: true, hasSameCode: true, counts: noCounts() };
  const [lines, updated]: [DiffLine[], StoredGraph[]] = [[], []];
  let unshown = 0;
  for (const key of new Set([...goldens.keys(), ...actuals.keys()])) {
    const group = actuals.get(key) ?? [];
    const { equal, news, olds } = setApartEqual(group, goldens.get(key) ?? []);
    // Two namesakes that have swapped their code look just like two that have kept it.
    const maySwap = new Map(
      [...groupBy(group, ({ name }) => name)].map(([name, same]) => [
        name,
        same.some(({ digest }) => digest !== same[0]!.digest),
      ]),
    );
    for (const { name, hidden } of equal)
      addHidden(all.counts.hidden, maySwap.get(name) ? { ...hidden, namesake: 1 } : hidden);
    const rest =
      news.length + olds.length === 0 ? undefined : compareWithGolden(loadAll(news), loadAll(olds), isBuilt);
    for (const graph of rest?.isUpToDate ? [...equal, ...olds] : group) updated.push(graph);
    if (rest === undefined) continue;
    all.isSame &&= rest.isSame;
    all.isUpToDate &&= rest.isUpToDate;
    all.hasSameCode &&= rest.hasSameCode;
    addCounts(all.counts, rest.counts);
    if (lines.length >= MOST_LINES) unshown += rest.lines.length;
    else for (const { sign, text } of rest.lines) lines.push({ sign, text: detached(text) });
  }
  if (unshown > 0)
    lines.push({ sign: '@', text: `@ ${unshown} more lines are not shown; --function selects fewer @@` });
  const { hidden } = all.counts;
  if (hidden.golden !== undefined) hidden.golden = 1;
  Object.assign(all.counts, { unseenOperands: hidden.constant ?? 0, opaqueOperands: hidden.object ?? 0 });
  return { ...all, lines, updated };
}
