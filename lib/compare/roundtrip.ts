import { createTwoFilesPatch } from 'diff';
import { increment } from '../common/maps.js';
import { type Diagnostic, diagnose } from '../diagnostics/diagnostic.js';
import { NO_OFFSET, sourceOf } from '../diagnostics/source.js';
import { VERSION_KEY } from '../formats/sexp/context.js';
import { quoteNode } from '../formats/sexp/describe.js';
import { deserializeGraph, readSexp } from '../formats/sexp/read.js';
import { serializeGraph } from '../formats/sexp/write.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import { treeDifference } from '../sexp/difference.js';
import { printSexp } from '../sexp/print.js';
import { scanSexps } from '../sexp/scan.js';
import { type SExp, type SList, valueAt } from '../sexp/tree.js';
import { type Verdict, verifyGraph } from '../verify/verify.js';
import { firstDifference } from './equality.js';
import { plainGraphTree } from './roundtrip-tree.js';

interface Mismatch {
  /**
   * The comparison that failed.
   * - `read`: the text that was written is refused.
   * - `graph`: a field of the graph changed.
   * - `text`: the second text is not the first.
   * - `tree`: something in the late-2020 input is not in the output.
   */
  readonly stage: 'read' | 'graph' | 'text' | 'tree';
  /** The way to the first difference. */
  readonly path: string;
  readonly message: string;
  /** A unified diff. Empty when no text shows the difference, or when it is too large. */
  readonly diff: string;
  /** In the graph's source. */
  readonly offset: number;
}

/** Whether a graph came back from its S-expression unchanged, and whether it is valid. */
export interface RoundTrip {
  /** Absent when the graph came back identical. */
  readonly mismatch: Mismatch | undefined;
  readonly verdict: Verdict;
  /** The mismatch, under the rule `roundtrip`, then what the verifier found. */
  readonly diagnostics: readonly Diagnostic[];
  /** The graph as it was written. */
  readonly text: string;
}

/** Turns a graph into a tree, as `serializeGraph` does. */
export type Serializer = (graph: FlowGraph) => SList;

/** Serializes, parses, deserializes, verifies and serializes again. `serialize` is the writer under test. */
export function roundTrip(graph: FlowGraph, serialize: Serializer = serializeGraph): RoundTrip {
  const text = printSexp(serialize(graph));
  const { graph: copy, diagnostics: refusals } = readSexp(sourceOf(text));
  const mismatch =
    copy === undefined
      ? refusal(refusals[0]!)
      : (compareGraphs(graph, copy, text) ??
        compareTexts(text, printSexp(serialize(copy))) ??
        compareTrees(graph, serialize));
  // What there is to report must point into the user's file, so it is taken from the original.
  const ofCopy = mismatch === undefined && copy !== undefined ? verifyGraph(copy) : undefined;
  const { verdict, diagnostics } = ofCopy?.diagnostics.length === 0 ? ofCopy : verifyGraph(graph);
  return {
    mismatch,
    verdict,
    text,
    diagnostics: mismatch ? [report(mismatch, graph), ...diagnostics] : diagnostics,
  };
}

/** Adds to `counts` each instruction whose opcode has no row in the table. */
export function countUnknownOpcodes(graph: FlowGraph, counts: Map<string, number>): void {
  eachInstruction(graph, (instruction) => {
    const { name, isKnown } = (instruction.comparison ?? instruction).opcode;
    if (!isKnown) increment(counts, name);
  });
}

function report({ message, diff, offset }: Mismatch, graph: FlowGraph): Diagnostic {
  return diagnose(graph.source, offset, 1, {
    severity: 'error',
    rule: 'roundtrip',
    message,
    function: graph.name,
    pass: graph.pass,
    notes: diff === '' ? undefined : [{ output: diff.replace(/\n$/, '') }],
  });
}

// Past this the search for a shortest diff takes seconds, and nobody would read the result.
const MAX_EDITS = 1000;

function unifiedDiff(names: readonly [string, string], before: string, after: string): string {
  if (before === after) return '';
  const options = { context: 2, maxEditLength: MAX_EDITS };
  const patch = createTwoFilesPatch(...names, `${before}\n`, `${after}\n`, undefined, undefined, options);
  return patch?.slice(patch.indexOf('--- ')) ?? '';
}

function refusal({ line, column, message, excerpt }: Diagnostic): Mismatch {
  const path = `${line}:${column}`;
  const found = `what was written cannot be read back: at ${path}, ${message}`;
  return {
    stage: 'read',
    path,
    message: excerpt ? `${found}, in ${excerpt.text.trim()}` : found,
    diff: '',
    offset: NO_OFFSET,
  };
}

function compareGraphs(graph: FlowGraph, copy: FlowGraph, written: string): Mismatch | undefined {
  const difference = firstDifference(graph, copy);
  if (difference === undefined) return undefined;
  const { path, a, b } = difference;
  // Our own serializer shows both, since the one under test may lose the field each time.
  const before = printSexp(serializeGraph(graph));
  const after = printSexp(serializeGraph(copy));
  const diff = unifiedDiff(['original', 'read back'], before, before === after ? written : after);
  const offset = graph.blocks.find(({ name }) => path.startsWith(`${name}.`))?.offset ?? NO_OFFSET;
  return { stage: 'graph', path, message: `${path} was ${a}, and came back as ${b}`, diff, offset };
}

function compareTexts(first: string, second: string): Mismatch | undefined {
  if (first === second) return undefined;
  const secondLines = second.split('\n');
  const firstLines = first.split('\n');
  const index = firstLines.findIndex((line, at) => line !== secondLines[at]);
  const path = `line ${(index < 0 ? firstLines.length : index) + 1}`;
  const diff = unifiedDiff(['first trip', 'second trip'], first, second);
  return {
    stage: 'text',
    path,
    message: `the second text differs from the first at ${path}`,
    diff,
    offset: NO_OFFSET,
  };
}

function describe(node: SExp | undefined): string {
  return node === undefined ? 'nothing' : quoteNode(node);
}

const STARTS_AS_SEXP = /^\s*[(;]/;

/** A field that the deserializer drops is in neither graph nor either text, but it is in the input. */
function compareTrees({ source }: FlowGraph, serialize: Serializer): Mismatch | undefined {
  if (source === undefined || !STARTS_AS_SEXP.test(source.text)) return undefined;
  const [input] = scanSexps(source.text).nodes;
  if (input?.kind !== 'list' || valueAt(input, VERSION_KEY) !== undefined) return undefined;
  // Read afresh: the caller may have changed the graph since.
  const { graph, isLate2020 } = deserializeGraph(input);
  if (graph === undefined || !isLate2020) return undefined;
  const output = serialize(graph);
  if (valueAt(output, VERSION_KEY) !== undefined) return undefined;
  const before = plainGraphTree(input);
  const after = plainGraphTree(output);
  const difference = treeDifference(before, after);
  if (difference === undefined) return undefined;
  const path = difference.path.join('/');
  return {
    stage: 'tree',
    path,
    message: `the input has ${describe(difference.a)} at ${path}, and the output has ${describe(difference.b)}`,
    diff: unifiedDiff(['input', 'output'], printSexp(before), printSexp(after)),
    offset: difference.a?.offset ?? NO_OFFSET,
  };
}
