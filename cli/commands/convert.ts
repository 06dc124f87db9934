import { detailOptions } from '../../lib/compare/details.js';
import { normalizeGraph } from '../../lib/compare/normalize.js';
import { defineCommand, INPUTS, UsageError } from '../command.js';
import { FORM_NAMES, formOfFile, GRAPH_OUTPUT_OPTIONS, GraphOutput } from '../graph-output.js';
import { DETAIL_OPTIONS, INPUT_OPTIONS } from '../options.js';

export default defineCommand({
  summary: 'write graphs in another form',
  operands: INPUTS,
  options: {
    to: { choices: FORM_NAMES, describe: 'The form to write', defaultDescription: 'by the extension of -o' },
    ...INPUT_OPTIONS,
    ...GRAPH_OUTPUT_OPTIONS,
    normalize: { type: 'boolean', describe: 'Renumber, and leave out what differs from build to build' },
    keep: { ...DETAIL_OPTIONS.keep, implies: 'normalize' },
    drop: { ...DETAIL_OPTIONS.drop, implies: 'normalize' },
  },
  examples: [
    ['dartil convert dump.txt --to sexp -o dump.sexp', 'a dump as S-expressions, with nothing lost'],
    ['dartil convert app.dart -f parse --to text --normalize', 'one function, in a form that is stable'],
    ['dartil convert dump.txt -f parse --pass last -o parse.svg', 'draw one graph'],
    ['dartil convert dump.txt --to svg -o pictures/', 'a file for each graph, in a folder'],
  ],
  async run(session, args, reader) {
    const to = args.to ?? formOfFile(args.output);
    if (to === undefined) throw new UsageError(`--to is required: one of ${FORM_NAMES.join(', ')}`);
    const both = args.keep?.find((detail) => args.drop?.includes(detail));
    if (both !== undefined) throw new UsageError(`--keep and --drop both name ${both}`);
    const output = new GraphOutput(session, to, args);
    for await (const { graph, piece } of reader.graphsToShow()) {
      output.add(args.normalize ? normalizeGraph(graph, detailOptions(args.keep, args.drop)) : graph, piece);
    }
    output.finish();
  },
});
