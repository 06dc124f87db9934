import { counted } from '../../lib/common/counted.js';
import { increment } from '../../lib/common/maps.js';
import { shortFunctionName } from '../../lib/vm/function-name.js';
import { isProgram } from '../../lib/node/files.js';
import { BUILT_IN_PASSES, passesNamed } from '../../lib/optimize/passes.js';
import { type Optimization, optimizeGraph, type Remark } from '../../lib/optimize/pipeline.js';
import { defineCommand, INPUTS, UsageError } from '../command.js';
import { FORM_NAMES, GRAPH_OUTPUT_OPTIONS, GraphOutput, pictureOfFile } from '../graph-output.js';
import { INPUT_OPTIONS, JSON_OPTION } from '../options.js';
import type { Session } from '../session.js';

/** For Dart source, whose final graphs are past optimizing. By now the VM has run its own CSE and LICM. */
const PASS_OF_SOURCE = 'LICM';

interface Row extends Pick<Optimization, 'outcome' | 'remarks'> {
  readonly function: string;
  readonly pass: string | undefined;
}

export default defineCommand({
  summary: 'optimize graphs: value numbering, code motion, dead code',
  operands: INPUTS,
  options: {
    run: {
      type: 'string',
      array: true,
      describe: 'The passes to run, in order (a list with commas)',
      defaultDescription: BUILT_IN_PASSES.map(({ name }) => name).join(),
    },
    explain: { type: 'boolean', describe: 'Say what each pass did, and what kept a load in its loop' },
    validate: {
      type: 'boolean',
      describe: 'Run each graph before and after each pass, and fail if they differ',
    },
    'trust-names': {
      type: 'boolean',
      describe: 'Take fields that print alike for one field; wrong where two share a name',
    },
    'assume-nothing': { type: 'boolean', describe: 'Do not trust names, which is the default' },
    to: {
      choices: FORM_NAMES,
      describe: 'The form to write',
      defaultDescription: 'sexp',
    },
    ...INPUT_OPTIONS,
    pass: { ...INPUT_OPTIONS.pass, defaultDescription: `all; for a .dart file, ${PASS_OF_SOURCE}` },
    ...GRAPH_OUTPUT_OPTIONS,
    json: { ...JSON_OPTION.json, conflicts: ['to', 'layout', 'view', 'show'] },
  },
  examples: [
    ['dartil opt passes.txt --pass "Before CSE" --run gvn,licm,dce', 'optimize, and write S-expressions'],
    ['dartil opt app.dart -f parse --explain --to text', 'what the compiler left in one function'],
    ['dartil opt passes.txt --pass LICM --json', 'only the remarks, as data'],
  ],
  async run(session, args, reader) {
    if (args['trust-names'] && args['assume-nothing'])
      throw new UsageError('--trust-names and --assume-nothing contradict each other');
    const output = new GraphOutput(session, args.to ?? pictureOfFile(args.output) ?? 'sexp', args);
    const passes = args.run
      ? passesNamed(args.run.flatMap((list) => list.match(/[^,\s]+/g) ?? []))
      : BUILT_IN_PASSES;
    if (typeof passes === 'string') throw new UsageError(passes);

    const rows: Row[] = [];
    session.document = () => ({ graphs: rows, diagnostics: session.diagnostics });
    const skips = new Map<string, number>();
    const pass = args.pass ?? (args.inputs.every(isProgram) ? PASS_OF_SOURCE : undefined);
    if (pass !== args.pass) session.say(`taking the graphs after ${pass}; --pass chooses another`);
    for await (const { graph: input, piece } of reader.graphs({ pass })) {
      const { outcome, graph, remarks, diagnostics } = optimizeGraph(input, passes, {
        trustNames: args['trust-names'],
        validate: args.validate,
      });
      // A dump holds thousands of graphs that are skipped for one reason.
      const reason = outcome === 'skipped' && !args.json ? diagnostics[0]?.message : undefined;
      if (reason === undefined || !skips.has(reason)) session.report(diagnostics);
      if (reason !== undefined) increment(skips, reason);
      if (args.json) {
        rows.push({ function: graph.name, pass: graph.pass, outcome, remarks });
        continue;
      }
      if (args.explain)
        explain(session, [shortFunctionName(graph.name), graph.pass].filter(Boolean).join(', '), remarks);
      output.add(graph, piece);
    }
    output.finish();
    for (const [reason, count] of skips) {
      if (count > 1) session.say(`likewise ${counted(count - 1, 'more graph')}, ${reason}`);
    }
  },
});

function explain(session: Session, title: string, remarks: readonly Remark[]): void {
  if (remarks.length > 0) session.say(title);
  for (const { pass, action, op, value, block, message } of remarks) {
    session.say(
      `  ${pass}: ${action} ${value === undefined ? op : `${value} (${op})`} in ${block}: ${message}`,
    );
  }
}
