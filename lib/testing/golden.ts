/* Golden files: graphs in normal form, as S-expressions. */
import { groupBy } from '../common/maps.js';
import { ALL_DETAILS } from '../compare/details.js';
import { withoutFound } from '../compare/found.js';
import { isIdentifiedByType } from '../compare/properties.js';
import { normalizeGraph, withBlurredNumbers } from '../compare/normalize.js';
import { diffPrograms, programEntryOf } from '../compare/programs.js';
import { addCounts, countsOf, type DiffCounts, functionDiffLines, noCounts } from '../compare/report.js';
import { stableName } from '../vm/stable.js';
import type { DiffLine } from '../compare/unified.js';
import { writeSexp } from '../formats/sexp/write.js';
import { instructionsOf } from '../il/block.js';
import { cloneGraph } from '../il/clone.js';
import { eachInstruction, FlowGraph } from '../il/graph.js';

const HEADER = /^; Golden graphs of (".*"), written by dartil\./;

/** The file that a golden was written for, if `dartil test` wrote it. */
export function ownerOfGolden(text: string): string | undefined {
  const quoted = HEADER.exec(text)?.[1];
  return quoted?.slice(1, -1);
}

export function goldenTextOf(normalGraph: FlowGraph): string {
  return `${writeSexp(normalGraph).trimEnd()}\n`;
}

/** The text of a golden file, part by part. The order in which the VM compiled the functions is left out. */
export function* goldenParts<Graph extends { readonly name: string }>(
  graphs: readonly Graph[],
  textOfGraph: (graph: Graph) => string,
  owner?: string,
): Generator<string> {
  if (owner !== undefined)
    yield `; Golden graphs of "${owner.replace(/\p{Cc}/gu, '?')}", written by dartil.\n`;
  const sorted = graphs.toSorted((a, b) => (a.name < b.name ? -1 : a.name > b.name ? 1 : 0));
  for (const [place, graph] of sorted.entries())
    yield (place > 0 || owner !== undefined ? '\n' : '') + textOfGraph(graph);
}

/** The text of a golden file for graphs in normal form. */
export function writeGolden(normalGraphs: readonly FlowGraph[], owner?: string): string {
  return [...goldenParts(normalGraphs, goldenTextOf, owner)].join('');
}

export interface GoldenComparison {
  /** No difference was found. What could not be compared is in `counts.hidden`. */
  readonly isSame: boolean;
  /** An update would record nothing new. */
  readonly isUpToDate: boolean;
  /** At most the headings differ: the pass, the kind of function, the format. */
  readonly hasSameCode: boolean;
  readonly counts: DiffCounts;
  /** From the golden to the graphs at hand. */
  readonly lines: readonly DiffLine[];
  /** Both sides as text, for a test framework's own diff. */
  readonly expected: string;
  readonly actual: string;
}

/** Facts are what a reader inferred, and a later dartil that infers more must not fail every golden. */
function comparableText(graph: FlowGraph): string {
  return writeGolden([Object.assign(new FlowGraph(graph.entry), graph, { facts: new Set() })]);
}

const isAnnotated = ({ facts }: FlowGraph): boolean => facts.has('annotated');

function textOf(graphs: readonly FlowGraph[]): string {
  return graphs.map(comparableText).sort().join('\n');
}

/** The lines that only one of two texts has: what is left to show when no instruction differs. */
function differingLines(expected: string, actual: string): DiffLine[] {
  const [olds, news] = [new Set(expected.split('\n')), new Set(actual.split('\n'))];
  return [
    ...[...olds].filter((text) => !news.has(text)).map((text): DiffLine => ({ sign: '-', text })),
    ...[...news].filter((text) => !olds.has(text)).map((text): DiffLine => ({ sign: '+', text })),
  ];
}

function compareNormalForms(
  normalGraphs: readonly FlowGraph[],
  normalGolden: readonly FlowGraph[],
): GoldenComparison {
  const [expected = '', actual = ''] = [normalGolden, normalGraphs].map(textOf);
  let isSame = expected === actual;
  const counts = noCounts();
  let lines: DiffLine[] = [];
  // Types and ranges follow from the instructions, and would bury the change that caused them.
  for (const details of [{}, ALL_DETAILS]) {
    Object.assign(counts, noCounts());
    for (const result of diffPrograms(
      normalGolden.map(programEntryOf),
      normalGraphs.map(programEntryOf),
      details,
    )) {
      addCounts(counts, countsOf(result));
      for (const line of functionDiffLines(result)) lines.push(line);
    }
    if (isSame || lines.length > 0) break;
  }
  const hasSameCode = lines.length === 0;
  if (!isSame && hasSameCode) {
    // The diff has compared all that dartil found on both sides. What it found on one side alone is no difference,
    // and nor is a class id that it took to have shifted.
    const [plainExpected = '', plainActual = ''] = [normalGolden, normalGraphs].map((graphs) =>
      textOf(graphs.map((graph) => withBlurredNumbers(withoutFound(graph)))),
    );
    isSame = plainExpected === plainActual;
    lines = differingLines(plainExpected, plainActual);
  }
  const blurred = (graphs: readonly FlowGraph[]): string => textOf(graphs.map(withBlurredNumbers));
  const isUpToDate = expected === actual || (isSame && blurred(normalGolden) === blurred(normalGraphs));
  return { isSame, isUpToDate, hasSameCode, counts, lines, expected, actual };
}

/**
 * The strings that the first release shortened as if the compiler had made them: a library's URI, or a private name.
 */
const ONCE_SHORTENED = /^(?:[a-z][a-z\d-]*:\/\S+\.dart|(?:[a-z]{3,4}:){0,2}_[\w$]*@\d+[\w$.=@]{0,200})$/;

/** The graph without what the first release's goldens lack: parts of such strings, and under `drop types` every type. */
function asFirstRecorded(graph: FlowGraph, hasTypes: boolean): FlowGraph {
  const copy = cloneGraph(graph);
  eachInstruction(copy, (instruction) => {
    const { attributes } = instruction;
    const { value } = attributes;
    if (!hasTypes && isIdentifiedByType(instruction)) instruction.type = undefined;
    if (value?.kind === 'printed') attributes.value = { ...value, text: stableName(value.text) };
    if (value?.kind === 'string' && ONCE_SHORTENED.test(value.value)) {
      attributes.value = { ...value, value: stableName(value.value) };
    }
  });
  return normalizeGraph(copy, ALL_DETAILS);
}

/**
 * The VM compiles each constructor on trial before any other code, and a golden from a plain dump has that graph too.
 * A build leaves it out, so of a constructor that has one graph too many, the first goes.
 */
function withoutTrials(golden: readonly FlowGraph[], built: readonly FlowGraph[]): FlowGraph[] {
  const counts = groupBy(built, ({ name }) => name);
  return [...groupBy(golden, ({ name }) => name)].flatMap(([name, graphs]) => {
    const isSurplus = graphs.length > (counts.get(name)?.length ?? 0);
    return isSurplus && graphs[0]!.functionKind === 'Constructor' ? graphs.slice(1) : graphs;
  });
}

function asOlder(comparison: GoldenComparison): GoldenComparison {
  comparison.counts.hidden.golden = 1;
  return { ...comparison, isUpToDate: false };
}

/**
 * Compares graphs in normal form with a golden's, whose layout, numbering and order do not matter. `isBuilt` says that
 * dartil compiled the program which they are a part of.
 */
export function compareWithGolden(
  normalGraphs: readonly FlowGraph[],
  golden: readonly FlowGraph[],
  isBuilt = normalGraphs.some(isAnnotated),
): GoldenComparison {
  const wholeGolden = golden.map((graph) => normalizeGraph(graph, ALL_DETAILS));
  const lacksAnnotations = isBuilt && !golden.some(isAnnotated);
  const normalGolden = lacksAnnotations ? withoutTrials(wholeGolden, normalGraphs) : wholeGolden;
  const exact = compareNormalForms(normalGraphs, normalGolden);
  if (exact.isSame) return lacksAnnotations ? asOlder(exact) : exact;
  const hasTypes = golden.some(({ blocks }) =>
    blocks.flatMap(instructionsOf).some(({ type }) => type !== undefined),
  );
  const older = compareNormalForms(
    normalGraphs.map((graph) => asFirstRecorded(graph, hasTypes)),
    normalGolden,
  );
  if (!older.isSame && (exact.hasSameCode || !older.hasSameCode)) return exact;
  return asOlder(older);
}
