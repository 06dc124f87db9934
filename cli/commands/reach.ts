import { counted } from '../../lib/common/counted.js';
import { isProgram } from '../../lib/node/files.js';
import { holdsTrace } from '../../lib/node/program/load.js';
import type { PrunableGraphs } from '../../lib/node/program/prunable-graphs.js';
import { reachInputs } from '../../lib/node/program/reach-inputs.js';
import { callGraphDiagram } from '../../lib/program/call-graph.js';
import type { Reachability } from '../../lib/program/reach.js';
import { type ReachQuestion, reportReachability } from '../../lib/program/reach-report.js';
import { computeRetention, type Retention } from '../../lib/program/retained.js';
import { diagramToDot } from '../../lib/render/dot.js';
import { diagramToMermaid } from '../../lib/render/mermaid.js';
import { diagramToSvg } from '../../lib/render/svg.js';
import { type Arguments, defineCommand, INPUTS, UsageError } from '../command.js';
import { FORM_NAMES, FORMS, type FormName, pictureOfFile, refuseLargeMermaid } from '../graph-output.js';
import { refuseFlags } from '../idle-flags.js';
import { INPUT_OPTIONS, JSON_OPTION, OUTPUT_OPTION } from '../options.js';
import { printChain, printReachCounts, printReachLists, TOP_OPTION } from '../program-reports.js';
import type { Session } from '../session.js';

const PICTURES = new Map([
  ['dot', diagramToDot],
  ['svg', diagramToSvg],
  ['mermaid', diagramToMermaid],
]);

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
  operands: INPUTS,
  defaultPass: 'last',
  options: OPTIONS,
  examples: [
    ['dartil reach app.dart --why Circle.area', 'why a function is in the binary'],
    ['dartil reach trace.json --sizes sizes.json --top 20', 'the functions that keep the most code alive'],
    ['dartil reach dump.txt --root parse --to svg -o calls.svg', 'draw what parse can call'],
    ['dartil reach app.dart --prune -o live.sexp', 'keep only the graphs that may run'],
  ],
  async run(session, args, reader) {
    const { top = Infinity } = args;
    const format = formatOf(args);
    if (format !== undefined || args.why !== undefined || args.json)
      refuseFlags(args, ['top'], 'with --why, --prune, --json or a picture');
    if ((args.prune || (args.why !== undefined && format === undefined)) && !args.json)
      refuseFlags(args, ['function'], 'with --why or --prune');
    session.document = () => ({ reachable: [], dropped: [], undecided: [] });
    const question = await reachInputs(reader, {
      trace: await traceOf(args),
      sizes: args.sizes,
      keepsGraphs: args.prune === true,
      roots: args.root,
      why: args.why,
      shown: args.function,
    });
    if (question === undefined) return;
    if (args.prune && session.exitCode === 2) {
      session.say('nothing was pruned: what could not be read may keep other functions alive');
      return;
    }

    const { reachability, isShown, graphs } = question;
    if (format !== undefined) {
      const draw = PICTURES.get(format);
      const picture = draw?.(callGraphDiagram(reachability, ({ name }) => isShown(name)));
      if (format === 'mermaid') refuseLargeMermaid(picture!, 'the calls');
      const parts = picture === undefined ? writePruned(session, graphs, reachability, format) : [picture];
      if (!(await deliver(session, parts))) return;
    }
    report(session, question, format === undefined ? top : undefined);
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

/** The precompiler trace to use, which is either the only input or the value of `--trace`. */
async function traceOf(args: ReachArguments): Promise<string | undefined> {
  const { trace, prune, inputs } = args;
  if (trace !== undefined && (!prune || inputs.some(isProgram)))
    throw new UsageError('--trace goes with --prune and a dump');
  if (trace !== undefined || inputs.length > 1 || !(await holdsTrace(inputs[0]!))) return trace;
  if (prune) throw new UsageError('--prune needs graphs; give the dump as input, and the trace with --trace');
  refuseFlags(args, ['pass'], 'on a precompiler trace');
  return inputs[0];
}

function* writePruned(
  session: Session,
  graphs: PrunableGraphs,
  reachability: Reachability,
  format: FormName,
): Generator<string> {
  const pruning = graphs.prune(reachability);
  for (const graph of pruning.graphs) yield `${FORMS[format].write(graph, {}).trimEnd()}\n`;
  const { keptCount, duplicates, boundCalls, undecided } = pruning;
  session.say(
    `kept ${keptCount} of ${counted(graphs.all.length, 'graph')}, left out ${counted(duplicates, 'duplicate')}, ` +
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
  const path = session.takeOutputPath();
  const file = path === undefined ? undefined : session.outputs.draftOf(path);
  for (const part of parts) {
    (file ?? session).write(part);
    await session.drain();
  }
  return file !== undefined;
}

/** Without `top`, the lists are left out and only the counts are printed. */
function report(session: Session, question: ReachQuestion, top: number | undefined): void {
  const { whole, shown } = reportReachability(question);
  const retained = (): Retention[] =>
    computeRetention(question.reachability).filter((row) => question.isShown(row.function));
  session.document = () => ({ ...shown, retained: retained() });
  if (shown.why?.length === 0) session.raise(1);
  if (shown.chains !== undefined) {
    const printed = shown.chains.map(({ function: name, steps }) =>
      printChain(
        session.colors,
        name,
        steps,
        whole.undecided.includes(name) ? whole.undecidedBecause : undefined,
      ),
    );
    session.write(printed.join('\n'));
    return;
  }
  if (top !== undefined) session.write(printReachLists(session.colors, shown, retained(), top));
  session.write(printReachCounts(whole));
}
