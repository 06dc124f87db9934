import { increment } from '../../lib/common/maps.js';
import { writeJson } from '../../lib/formats/json/write.js';
import { writeSexp } from '../../lib/formats/sexp/write.js';
import { writeVmText } from '../../lib/formats/vm-text/write.js';
import { shortFunctionName } from '../../lib/input/function-name.js';
import { BUILT_IN_PASSES, passesNamed } from '../../lib/optimize/passes.js';
import { type Optimization, optimizeGraph, type Remark } from '../../lib/optimize/pipeline.js';
import { writeDot } from '../../lib/render/write.js';
import { defineCommand, UsageError } from '../command.js';
import { inputOptions, JSON_OPTION, LAYOUT_OPTION, OUTPUT_OPTION } from '../options.js';
import type { Session } from '../session.js';
import { counted } from '../terminal.js';

const WRITERS = { text: writeVmText, json: writeJson, dot: writeDot };

interface Row extends Pick<Optimization, 'outcome' | 'remarks'> {
  readonly function: string;
  readonly pass: string | undefined;
}

export default defineCommand({
  summary: 'optimize graphs: value numbering, code motion, dead code',
  operands: 'INPUT…',
  options: {
    run: {
      type: 'string',
      array: true,
      describe: 'The passes to run, in order (a list with commas)',
      defaultDescription: BUILT_IN_PASSES.map(({ name }) => name).join(),
    },
    explain: { type: 'boolean', describe: 'Say what each pass did, and what kept a load in its loop' },
    'assume-nothing': {
      type: 'boolean',
      describe: "Do not merge loads on the strength of a field's bare name",
    },
    to: {
      choices: ['sexp', 'text', 'json', 'dot'],
      describe: 'The form to write',
      defaultDescription: 'sexp',
    },
    ...inputOptions('all'),
    ...OUTPUT_OPTION,
    ...LAYOUT_OPTION,
    ...JSON_OPTION,
  },
  examples: [
    ['dartil opt passes.txt --pass "Before CSE" --run gvn,licm,dce', 'optimize, and write S-expressions'],
    [
      'dartil opt app.dart -f parse --pass LICM --explain --to text',
      'what the compiler left in one function',
    ],
    ['dartil opt passes.txt --pass LICM --json', 'only the remarks, as data'],
  ],
  async run(session, args) {
    const { to = 'sexp', layout } = args;
    if (layout !== undefined && to !== 'sexp') throw new UsageError('--layout needs --to sexp');
    const passes = args.run
      ? passesNamed(args.run.flatMap((list) => list.match(/[^,\s]+/g) ?? []))
      : BUILT_IN_PASSES;
    if (typeof passes === 'string') throw new UsageError(passes);

    const rows: Row[] = [];
    session.document = () => ({ graphs: rows, diagnostics: session.diagnostics });
    const skips = new Map<string, number>();
    for await (const { graph: input } of session.graphs()) {
      const { outcome, graph, remarks, diagnostics } = optimizeGraph(input, passes, {
        assumeNothing: args['assume-nothing'],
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
      session.write(to === 'sexp' ? writeSexp(graph, layout) : WRITERS[to](graph));
    }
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
