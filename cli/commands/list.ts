import { counted } from '../../lib/common/counted.js';
import { escapeLine } from '../../lib/diagnostics/render.js';
import { passLabel } from '../../lib/input/piece.js';
import { type Census, takeCensus } from '../../lib/query/census.js';
import { defineCommand, INPUTS } from '../command.js';
import { INPUT_OPTIONS, JSON_OPTION, OUTPUT_OPTION } from '../options.js';

/** Rows are written as they are read, so the columns have fixed widths and the long texts come last. */
function row(blocks: unknown, instructions: unknown, loops: unknown, rest: string): string {
  return `${String(blocks).padStart(6)} ${String(instructions).padStart(12)} ${String(loops).padStart(5)}  ${rest}\n`;
}

function describeLoops({ inLoops, loops, cannotTell }: Census): string {
  if (loops === 0) return '';
  const found = Object.entries(inLoops).flatMap(([name, count]) => (count === 0 ? [] : `${count} ${name}`));
  if (cannotTell > 0) found.push(`cannot tell of ${counted(cannotTell, 'instruction')}`);
  return `  in loops: ${found.join(', ') || 'clean'}`;
}

export default defineCommand({
  summary: 'list each graph with its size, its loops and what they still contain',
  operands: INPUTS,
  defaultPass: 'last',
  options: {
    ...INPUT_OPTIONS,
    loops: { type: 'boolean', describe: 'Only the graphs that have a loop' },
    ...JSON_OPTION,
    ...OUTPUT_OPTION,
  },
  examples: [
    ['dartil list dump.txt', 'the functions in a dump'],
    [
      "dartil list app.dart -f '*app.dart*' --loops",
      'the checks, boxing, allocations and calls left in your loops',
    ],
    ['dartil list passes.txt -f hotLoop --pass all', 'one function after every pass'],
  ],
  async run(session, args, reader) {
    const rows: Census[] = [];
    session.document = () => rows;
    let heading = session.colors.bold(row('blocks', 'instructions', 'loops', 'function, pass'));
    // The JIT can add only Dart lines, which a table does not show.
    const reading = { withCallees: true, annotate: args.jit !== true };
    for await (const { graph, piece, callees } of reader.graphsToShow(reading)) {
      const census = takeCensus(graph, callees);
      if (args.loops && census.loops === 0) continue;
      if (args.json) rows.push(census);
      const pass = graph.pass === undefined ? '' : `, ${passLabel({ ...piece, pass: graph.pass })}`;
      const title =
        escapeLine((graph.name || '(no name)') + pass) + session.colors.yellow(describeLoops(census));
      session.write(heading + row(census.blocks, census.instructions, census.loops, title));
      heading = '';
    }
    if (heading !== '' && session.exitCode === 0 && args.loops)
      session.say('none of these graphs has a loop');
  },
});
