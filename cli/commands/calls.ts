import { compilationKeyOf } from '../../lib/input/piece.js';
import { type CallSite, CallSiteCollector } from '../../lib/program/call-sites.js';
import { DeoptLog, type FunctionDeopts } from '../../lib/program/deopt-log.js';
import { defineCommand, INPUTS } from '../command.js';
import { INPUT_OPTIONS, JSON_OPTION, OUTPUT_OPTION } from '../options.js';
import { printCallSite, printDeopts, printSiteCounts, TOP_OPTION } from '../program-reports.js';
import { functionMatcher } from '../../lib/vm/function-matcher.js';

export default defineCommand({
  summary: 'list call sites with the classes and counts that they saw during warm-up',
  operands: INPUTS,
  options: {
    ...INPUT_OPTIONS,
    ...TOP_OPTION,
    deopts: {
      type: 'boolean',
      conflicts: 'pass',
      describe: 'Only the reasons in a --trace-deoptimization log, by function',
    },
    ...OUTPUT_OPTION,
    ...JSON_OPTION,
  },
  examples: [
    [
      'dartil calls jit.txt --top 20',
      'the twenty highest warm-up counts, which need not be the hottest sites',
    ],
    ['dartil calls app.dart --jit -f parse', 'run a program, and show what the calls in parse saw'],
    ['dartil calls jit.txt --deopts', 'why each function was deoptimized'],
  ],
  async run(session, args, reader) {
    const { top = Infinity } = args;
    const collector = new CallSiteCollector();
    const log = new DeoptLog();
    const logFiles = new Set<string>();
    const isWanted = args.function === undefined ? (): boolean => true : functionMatcher(args.function);
    const deopts = (): FunctionDeopts[] => log.functions().filter((each) => isWanted(each.function));
    session.document = () =>
      args.deopts ? deopts().slice(0, top) : withDeopts(collector.sites().slice(0, top), deopts());

    const graphs = reader.graphsToShow({
      annotate: args.jit !== true,
      vmFlags: [...(args.jit ? ['--trace-deoptimization'] : []), ...(args['vm-flag'] ?? [])],
      // Inlining removes most calls, so the final graph alone would show few of them.
      allPasses: args.jit,
      onOtherOutput: ({ file, text }) => {
        if (log.add(text)) logFiles.add(file);
      },
      onDiagnostic: (diagnostic) => {
        // A log with no graph is an input too.
        const lacksGraphs = diagnostic.rule === 'no-graph' || diagnostic.rule === 'no-match';
        if (!lacksGraphs || !logFiles.has(diagnostic.file) || deopts().length === 0)
          reader.fail([diagnostic]);
      },
    });
    for await (const { graph, piece } of graphs) collector.add(graph, compilationKeyOf(piece));

    const sites = args.deopts ? [] : collector.sites();
    for (const site of sites.slice(0, top))
      session.write(printCallSite(session.colors, site, collector.classNames));
    if (sites.length > 0) session.write(`\n`);
    session.write(printDeopts(session.colors, deopts(), top));
    if (session.exitCode === 2 && sites.length === 0) return;
    if (args.deopts) {
      if (deopts().length === 0)
        session.say('no deoptimization found; the VM logs them with --trace-deoptimization');
      return;
    }
    session.write(printSiteCounts(sites));
    if (sites.length > 0) return;
    session.say(
      collector.hasSeenAotCode
        ? 'AOT graphs have no type feedback; make a JIT dump, as with `dartil calls FILE.dart --jit`'
        : 'type feedback is in the optimized graphs of a JIT text dump, most of it before inlining, and in S-expressions',
    );
  },
});

function withDeopts(sites: readonly CallSite[], deopts: readonly FunctionDeopts[]): object[] {
  const reasons = new Map(deopts.map((each) => [each.function, each.reasons]));
  return sites.map((site) => ({ ...site, functionDeopts: reasons.get(site.function) ?? [] }));
}
