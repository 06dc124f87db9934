import { detailOptions } from '../../lib/compare/details.js';
import { normalizeGraph } from '../../lib/compare/normalize.js';
import { writeJson } from '../../lib/formats/json/write.js';
import { writeSexp } from '../../lib/formats/sexp/write.js';
import { writeVmText } from '../../lib/formats/vm-text/write.js';
import type { FlowGraph } from '../../lib/il/graph.js';
import { GraphFolder, namesFolder } from '../../lib/node/graph-folder.js';
import { DETAILS } from '../../lib/render/views/rows.js';
import { type PictureOptions, VIEWS, writeDot, writeMermaid, writeSvg } from '../../lib/render/write.js';
import type { Layout } from '../../lib/sexp/print.js';
import { defineCommand, UsageError } from '../command.js';
import { DETAIL_OPTIONS, inputOptions, LAYOUT_OPTION, OUTPUT_OPTION } from '../options.js';
import { counted } from '../terminal.js';

interface Form {
  readonly extension: string;
  readonly write: (graph: FlowGraph, options: PictureOptions & { layout?: Layout | undefined }) => string;
  readonly isPicture?: true;
  /** A file of this form holds one graph. */
  readonly isSingle?: true;
}

const FORM_NAMES = ['sexp', 'text', 'json', 'dot', 'mermaid', 'svg'] as const;

const FORMS: Readonly<Record<(typeof FORM_NAMES)[number], Form>> = {
  sexp: { extension: 'sexp', write: (graph, { layout }) => writeSexp(graph, layout) },
  text: { extension: 'txt', write: (graph) => writeVmText(graph) },
  json: { extension: 'json', write: (graph) => writeJson(graph) },
  dot: { extension: 'dot', write: writeDot, isPicture: true },
  mermaid: { extension: 'mmd', write: writeMermaid, isPicture: true, isSingle: true },
  svg: { extension: 'svg', write: writeSvg, isPicture: true, isSingle: true },
};

export default defineCommand({
  summary: 'write graphs in another form',
  operands: 'INPUT…',
  options: {
    to: { choices: FORM_NAMES, demandOption: true, describe: 'The form to write' },
    ...inputOptions('all'),
    ...OUTPUT_OPTION,
    ...LAYOUT_OPTION,
    normalize: { type: 'boolean', describe: 'Renumber, and leave out what differs from build to build' },
    keep: { ...DETAIL_OPTIONS.keep, implies: 'normalize' },
    drop: { ...DETAIL_OPTIONS.drop, implies: 'normalize' },
    view: { choices: VIEWS, describe: 'What a picture draws', defaultDescription: 'cfg' },
    show: {
      choices: DETAILS,
      array: true,
      describe: 'What a picture says of each instruction (a list with commas)',
      defaultDescription: 'types,constants',
    },
  },
  examples: [
    ['dartil convert dump.txt --to sexp -o dump.sexp', 'a dump as S-expressions, with nothing lost'],
    ['dartil convert app.dart -f parse --to text --normalize', 'one function, in a form that is stable'],
    ['dartil convert dump.txt -f parse --pass last --to svg -o parse.svg', 'draw one graph'],
    ['dartil convert dump.txt --to svg -o pictures/', 'a file for each graph, in a folder'],
  ],
  async run(session, args) {
    const { to, output = '-', layout, view, show } = args;
    const form = FORMS[to];
    if (layout !== undefined && to !== 'sexp') throw new UsageError('--layout needs --to sexp');
    if ((view ?? show) !== undefined && form.isPicture !== true) {
      throw new UsageError(`--${view === undefined ? 'show' : 'view'} needs --to svg, dot or mermaid`);
    }
    const wantsFolder = output !== '-' && namesFolder(output, form.isPicture === true);
    const folder = wantsFolder ? new GraphFolder(output, form.extension) : undefined;
    let single: string | undefined;
    for await (const { graph, piece } of session.graphsToShow()) {
      if (single !== undefined) {
        throw new UsageError(
          `one ${to} file holds one graph, and the input has more; choose one with --function and --pass, or name a folder: -o DIR/`,
        );
      }
      const shown = args.normalize ? normalizeGraph(graph, detailOptions(args.keep, args.drop)) : graph;
      const text = form.write(shown, { layout, view, show });
      if (folder !== undefined) folder.add(piece, text);
      else if (form.isSingle) single = text;
      else session.write(text);
    }
    if (single !== undefined) session.write(single);
    if (folder === undefined) return;
    session.discardOutput();
    if (folder.fileCount > 0) session.say(`wrote ${counted(folder.fileCount, 'file')} to ${folder.path}`);
  },
});
