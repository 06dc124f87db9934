/* Finds what is reachable in a program that is given as Dart source, as a precompiler trace or as graphs. */
import { aboutInput, type Finding } from '../../diagnostics/diagnostic.js';
import { missingFunction } from '../../dump/selection.js';
import type { FlowGraph } from '../../il/graph.js';
import type { Piece } from '../../input/piece.js';
import { findFunctions } from '../../program/find.js';
import { ProgramBuilder } from '../../program/from-graphs.js';
import type { Entity, Program } from '../../program/program.js';
import { computeReachability } from '../../program/reach.js';
import type { ReachQuestion } from '../../program/reach-report.js';
import { applyCodeSizes } from '../../program/sizes.js';
import { graphSpelling } from '../../vm/spelling.js';
import type { Build } from '../build/build.js';
import { displayName, isProgram } from '../files.js';
import type { InputReader } from '../input-reader.js';
import { loadCodeSizes, loadTrace, loadTraceOf, programOfBuild, traceDart } from './load.js';
import { PrunableGraphs } from './prunable-graphs.js';

interface ReachOptions {
  /** The path of a precompiler trace, which then says what calls what. */
  readonly trace: string | undefined;
  /** The path of a `--print-instructions-sizes-to` file. */
  readonly sizes: string | undefined;
  /** Whether the graphs are wanted too, even where a trace makes them needless for the answer. */
  readonly keepsGraphs: boolean;
  /** These are patterns for the functions to start from, the one to explain and those to show. */
  readonly roots: readonly string[] | undefined;
  readonly why: string | undefined;
  readonly shown: readonly string[] | undefined;
}

const NO_MAIN: Finding = {
  severity: 'error',
  rule: 'no-match',
  message: 'the input has no graph of a top-level function main',
  notes: ['name the functions to start from with --root'],
};

/** Reads the graphs of all functions, since a selection only narrows what is shown. */
async function readGraphs(
  reader: InputReader,
  take: (graph: FlowGraph, piece: Piece) => void,
  onBuild?: (build: Build) => void,
): Promise<void> {
  const graphs = reader.graphsToShow({
    function: undefined,
    annotate: reader.options.jit !== true,
    onBuild,
    onDiagnostic(diagnostic) {
      const message =
        'a precompiler trace must be the only input, and a file or standard input; or give it with --trace';
      reader.fail([diagnostic.rule === 'precompiler-trace' ? { ...diagnostic, message } : diagnostic]);
    },
  });
  for await (const { graph, piece } of graphs) take(graph, piece);
}

/** Adds the graphs to `store`, if that is given. */
async function readProgram(
  reader: InputReader,
  trace: string | undefined,
  store: PrunableGraphs | undefined,
): Promise<Program | undefined> {
  const { paths, options } = reader;
  const kept = store?.all;
  const keep = (graph: FlowGraph, piece: Piece): void => store?.add(graph, piece);
  if (trace !== undefined) {
    if (kept === undefined) return loadTrace(trace);
    await readGraphs(reader, keep);
    return kept.length === 0 ? undefined : loadTraceOf(kept, trace);
  }
  const canTrace = paths.length === 1 && isProgram(paths[0]!) && options.jit !== true;
  if (canTrace && kept !== undefined) {
    let build: Build | undefined;
    await readGraphs(reader, keep, (found) => (build = found));
    // A compilation that failed has been reported.
    return build && programOfBuild(build, paths[0]!);
  }
  if (canTrace && options.pass === undefined) {
    reader.listener.onStart(paths);
    return traceDart(paths[0]!, options);
  }
  const builder = new ProgramBuilder();
  await readGraphs(reader, (graph, piece) => {
    builder.add(graph);
    keep(graph, piece);
  });
  const program = builder.finish();
  return program.functions.length === 0 ? undefined : program;
}

/** Returns undefined when there is no program, or a pattern matches nothing. The reader has then been told why. */
export async function reachInputs(
  reader: InputReader,
  options: ReachOptions,
): Promise<(ReachQuestion & { readonly graphs: PrunableGraphs }) | undefined> {
  const { sizes, why } = options;
  const graphs = new PrunableGraphs();
  const program = await readProgram(reader, options.trace, options.keepsGraphs ? graphs : undefined);
  if (program === undefined) return undefined;
  if (sizes !== undefined && applyCodeSizes(program, await loadCodeSizes(sizes)) === 0)
    reader.listener.onRemark(
      `${sizes} names none of these functions; was it written by the same compilation?`,
    );

  const misses: Finding[] = [];
  const find = (pattern: string): Entity[] => {
    const found = findFunctions(program, pattern);
    if (found.length > 0) return found;
    const names = program.functions.map(({ name }) => graphSpelling(name));
    const advice = 'a function that was always inlined or never compiled is not in the input';
    misses.push(missingFunction(pattern, names, advice));
    return [];
  };
  const roots = options.roots?.flatMap(find) ?? program.roots;
  if (options.roots === undefined && roots.length === 0 && program.source === 'graphs') misses.push(NO_MAIN);
  const targets = why === undefined ? undefined : find(why);
  const shown = options.shown && new Set(options.shown.flatMap(find).map(({ name }) => name));
  reader.fail(misses.map((miss) => aboutInput(reader.paths.map(displayName).join(', '), miss)));
  if (misses.length > 0) return undefined;
  const isShown = (name: string): boolean => shown?.has(name) ?? true;
  return { reachability: computeReachability(program, roots), targets, isShown, graphs };
}
