import { counted } from '../../lib/common/counted.js';
import { aboutInput } from '../../lib/diagnostics/diagnostic.js';
import type { FlowGraph } from '../../lib/il/graph.js';
import { missingFunction } from '../../lib/dump/selection.js';
import { FileError } from '../../lib/node/errors.js';
import { displayName, isDartFile } from '../../lib/node/files.js';
import {
  holdsTrace,
  loadCodeSizes,
  loadTrace,
  loadTraceOf,
  traceCompilation,
  traceDart,
} from '../../lib/node/program/load.js';
import { callGraphDiagram } from '../../lib/program/call-graph.js';
import { findFunctions } from '../../lib/program/find.js';
import { ProgramBuilder } from '../../lib/program/from-graphs.js';
import type { Entity, Program } from '../../lib/program/program.js';
import { pruneGraphs } from '../../lib/program/prune.js';
import { computeReachability, type Reachability } from '../../lib/program/reach.js';
import { computeRetention, type Retention } from '../../lib/program/retained.js';
import { applyCodeSizes } from '../../lib/program/sizes.js';
import { graphSpelling } from '../../lib/vm/spelling.js';
import { summarizeReachability } from '../../lib/program/summary.js';
import { explainReachability } from '../../lib/program/why.js';
import { diagramToDot } from '../../lib/render/dot.js';
import { diagramToMermaid } from '../../lib/render/mermaid.js';
import { diagramToSvg } from '../../lib/render/svg.js';
import { type Arguments, defineCommand, UsageError } from '../command.js';
import { FORM_NAMES, FORMS, type FormName, pictureOfFile } from '../graph-output.js';
import { refuseFlags } from '../idle-flags.js';
import { inputOptions, JSON_OPTION, OUTPUT_OPTION } from '../options.js';
import { announceInputs } from '../progress.js';
import { printChain, printReachCounts, printReachLists, TOP_OPTION } from '../program-reports.js';
import type { Session } from '../session.js';

const PICTURES = new Map([
  ['dot', diagramToDot],
  ['svg', diagramToSvg],
  ['mermaid', diagramToMermaid],
]);

const INPUT_OPTIONS = inputOptions('last');
const OPTIONS = {
  root: {
    type: 'string',
    array: true,
    describe: 'Start at this function, in place of the default roots (repeatable)',
  },
  why: { type: 'string', describe: 'Show a shortest chain from a root to this function' },
  sizes: { type: 'string', describe: 'The file of --print-instructions-sizes-to, for sizes in bytes' },
  trace: {
    type: 'string',
    describe: 'With --prune, the file of --trace-precompiler-to that was written with the dump',
  },
  prune: {
    type: 'boolean',
    describe: 'Write the graphs that may run, with calls bound where one target is proved',
  },
  to: {
    choices: FORM_NAMES,
    describe: 'Draw the call graph as dot, svg or mermaid; with --prune, write sexp, text or json',
  },
  ...TOP_OPTION,
  ...INPUT_OPTIONS,
  function: {
    ...INPUT_OPTIONS.function,
    describe: 'List or draw only this function; all are still followed (repeatable)',
  },
  ...OUTPUT_OPTION,
  ...JSON_OPTION,
} as const;

type ReachArguments = Arguments<typeof OPTIONS>;

export default defineCommand({
  summary: 'tell which functions are reachable, and why',
  operands: 'INPUT…',
  options: OPTIONS,
  examples: [
    ['dartil reach app.dart --why Circle.area', 'why a function is in the binary'],
    ['dartil reach trace.json --sizes sizes.json --top 20', 'the functions that keep the most code alive'],
    ['dartil reach dump.txt --root parse --to svg -o calls.svg', 'draw what parse can call'],
    ['dartil reach app.dart --prune -o live.sexp', 'keep only the graphs that may run'],
  ],
  async run(session, args) {
    const { top = Infinity } = args;
    const format = formatOf(args);
    if (format !== undefined || args.why !== undefined || args.json)
      refuseFlags(args, ['top'], 'with --why, --prune, --json or a picture');
    if ((args.prune || (args.why !== undefined && format === undefined)) && !args.json)
      refuseFlags(args, ['function'], 'with --why or --prune');
    session.document = () => ({ reachable: [], dropped: [], undecided: [] });
    const graphs: FlowGraph[] = [];
    const program = await readProgram(session, args, graphs);
    if (program === undefined) return;
    if (args.sizes !== undefined && applyCodeSizes(program, await loadCodeSizes(args.sizes)) === 0) {
      session.say(`${args.sizes} names none of these functions; was it written by the same compilation?`);
    }
    const select = (patterns: readonly string[] | undefined): Entity[] | undefined =>
      patterns?.flatMap((pattern) => findOrReport(session, program, pattern));
    const errors = session.counts.error;
    const roots = select(args.root) ?? defaultRoots(session, program);
    const targets = select(args.why === undefined ? undefined : [args.why]);
    const shown = select(args.function);
    if (session.counts.error > errors) return;
    if (args.prune && session.exitCode === 2) {
      session.say('nothing was pruned: what could not be read may keep other functions alive');
      return;
    }

    const reachability = computeReachability(program, roots);
    const names = shown && new Set(shown.map(({ name }) => name));
    const isShown = (name: string): boolean => names?.has(name) ?? true;
    if (format !== undefined) {
      const draw = PICTURES.get(format);
      const parts = draw
        ? [draw(callGraphDiagram(reachability, ({ name }) => isShown(name)))]
        : writePruned(session, graphs, reachability, format);
      if (!(await deliver(session, parts))) return;
    }
    report(session, reachability, { targets, isShown, top: format === undefined ? top : undefined });
  },
});

/** The form of the picture or of the pruned graphs, when the command writes either. */
function formatOf({ to, prune, output, json }: ReachArguments): FormName | undefined {
  const format = to ?? (prune ? 'sexp' : pictureOfFile(output));
  if (format === undefined) return undefined;
  if (prune && PICTURES.has(format)) throw new UsageError('--prune writes sexp, text or json');
  if (!prune && !PICTURES.has(format)) throw new UsageError(`--to ${format} needs --prune`);
  if (json && (output ?? '-') === '-')
    throw new UsageError(`with --json, ${prune ? '--prune' : '--to'} needs -o FILE`);
  return format;
}

/** With `--prune`, the graphs are kept in `kept`. Undefined when the input gave none, which has been reported. */
async function readProgram(
  session: Session,
  args: ReachArguments,
  kept: FlowGraph[],
): Promise<Program | undefined> {
  const only = args.inputs.length === 1 ? args.inputs[0] : undefined;
  const keep = (graph: FlowGraph): void => void kept.push(graph);
  if (args.trace !== undefined) {
    if (!args.prune || args.inputs.some(isDartFile))
      throw new UsageError('--trace goes with --prune and a dump');
    await readGraphs(session, keep);
    return kept.length === 0 ? undefined : loadTraceOf(kept, args.trace);
  }
  if (only !== undefined && isDartFile(only) && !args.jit) {
    if (args.prune) {
      try {
        return await traceCompilation((flags) => readGraphs(session, keep, flags));
      } catch (error) {
        // A compilation that failed has been reported, and wrote no trace.
        if (error instanceof FileError && session.exitCode === 2) return undefined;
        throw error;
      }
    }
    if (args.pass === undefined) {
      announceInputs(session.status, [only]);
      return traceDart(only, session.settings.reading);
    }
  } else if (only !== undefined && (await holdsTrace(only))) {
    if (args.prune)
      throw new UsageError('--prune needs graphs; give the dump as input, and the trace with --trace');
    refuseFlags(args, ['pass'], 'on a precompiler trace');
    return loadTrace(only);
  }
  const builder = new ProgramBuilder();
  await readGraphs(session, (graph) => {
    builder.add(graph);
    if (args.prune) keep(graph);
  });
  const program = builder.finish();
  return program.functions.length === 0 ? undefined : program;
}

async function readGraphs(
  session: Session,
  take: (graph: FlowGraph) => void,
  vmFlags: readonly string[] = [],
): Promise<void> {
  const graphs = session.graphsToShow({
    function: undefined,
    vmFlags: [...(session.settings.reading.vmFlags ?? []), ...vmFlags],
    onDiagnostic(diagnostic) {
      const message =
        'a precompiler trace must be the only input, and a file or standard input; or give it with --trace';
      session.report([diagnostic.rule === 'precompiler-trace' ? { ...diagnostic, message } : diagnostic], 2);
    },
  });
  for await (const { graph } of graphs) take(graph);
}

function inputNames(session: Session): string {
  return session.settings.inputs.map(displayName).join(', ');
}

function findOrReport(session: Session, program: Program, pattern: string): Entity[] {
  const found = findFunctions(program, pattern);
  if (found.length > 0) return found;
  const names = program.functions.map(({ name }) => graphSpelling(name));
  const finding = missingFunction(
    pattern,
    names,
    'a function that was always inlined or never compiled is not in the input',
  );
  session.report([aboutInput(inputNames(session), finding)], 2);
  return [];
}

function defaultRoots(session: Session, { roots, source }: Program): readonly Entity[] {
  if (roots.length === 0 && source === 'graphs') {
    const message = 'the input has no graph of a top-level function main';
    const notes = ['name the functions to start from with --root'];
    session.report(
      [aboutInput(inputNames(session), { severity: 'error', rule: 'no-match', message, notes })],
      2,
    );
  }
  return roots;
}

function* writePruned(
  session: Session,
  all: FlowGraph[],
  reachability: Reachability,
  format: FormName,
): Generator<string> {
  const { graphs, duplicates, boundCalls, undecided } = pruneGraphs(all, reachability);
  for (const graph of graphs) yield `${FORMS[format].write(graph, {}).trimEnd()}\n`;
  session.say(
    `kept ${graphs.length} of ${counted(all.length, 'graph')}, left out ${counted(duplicates, 'duplicate')}, ` +
      `bound ${counted(boundCalls, 'call')}`,
  );
  if (undecided > 0)
    session.say(`kept ${counted(undecided, 'graph')} that no chain reaches and that may still run`);
  if (reachability.program.source === 'graphs') {
    session.say(
      'graphs alone do not show the whole program; give the .dart file without --jit, or the AOT dump with --trace',
    );
  }
}

/** Writes to the file of `-o`, or else to standard output. Returns whether that is still free for the report. */
async function deliver(session: Session, parts: Iterable<string>): Promise<boolean> {
  const file = session.takeOutputFile();
  for (const part of parts) {
    if (file !== undefined) file.write(part);
    else {
      session.write(part);
      await session.drain();
    }
  }
  return file !== undefined;
}

interface ReportOptions {
  readonly targets: readonly Entity[] | undefined;
  readonly isShown: (name: string) => boolean;
  /** Without it the lists are left out. */
  readonly top: number | undefined;
}

function report(
  session: Session,
  reachability: Reachability,
  { targets, isShown, top }: ReportOptions,
): void {
  const summary = summarizeReachability(reachability);
  const dropped = summary.dropped.filter(isShown);
  const undecided = summary.undecided.filter(isShown);
  const { undecidedBecause } = summary;
  const missing = summary.missing.filter(({ callers }) => callers.some(isShown));
  const retained = (): Retention[] => computeRetention(reachability).filter((row) => isShown(row.function));
  const chains = targets?.map((target) => ({
    function: target.name,
    steps: explainReachability(reachability, target),
  }));
  const why =
    chains && (chains.find(({ steps }) => steps.length > 0)?.steps ?? []).map((step) => step.function);
  if (why?.length === 0) session.raise(1);
  const { source } = reachability.program;
  const reachable = summary.reachable.filter(isShown);
  session.document = () => ({
    reachable,
    dropped,
    undecided,
    undecidedBecause,
    why,
    chains,
    source,
    counts: summary.counts,
    missing,
    retained: retained(),
  });

  if (chains !== undefined) {
    const doubtAbout = (name: string): string | undefined =>
      summary.undecided.includes(name) ? undecidedBecause : undefined;
    const printed = chains.map(({ function: name, steps }) =>
      printChain(session.colors, name, steps, doubtAbout(name)),
    );
    session.write(printed.join('\n'));
    return;
  }
  if (top !== undefined)
    session.write(printReachLists(session.colors, { dropped, undecided, missing }, retained(), top));
  session.write(printReachCounts(summary));
}
