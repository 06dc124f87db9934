// The forms in which a command writes graphs, and the flags that choose one.

import { existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { Options } from 'yargs';
import { counted } from '../lib/common/counted.js';
import { writeJson } from '../lib/formats/json/write.js';
import { writeSexp } from '../lib/formats/sexp/write.js';
import { writeVmText } from '../lib/formats/vm-text/write.js';
import type { FlowGraph } from '../lib/il/graph.js';
import type { Heading } from '../lib/input/piece.js';
import { FileNamer } from '../lib/node/file-namer.js';
import { isFolder } from '../lib/node/files.js';
import { shortFunctionName } from '../lib/vm/function-name.js';
import { whyMermaidRefuses } from '../lib/render/mermaid.js';
import { PICTURE_DETAILS } from '../lib/render/views/rows.js';
import { type PictureOptions, VIEWS, writeDot, writeMermaid, writeSvg } from '../lib/render/write.js';
import type { Layout } from '../lib/sexp/print.js';
import { type Arguments, UsageError } from './command.js';
import { LAYOUT_OPTION, OUTPUT_OPTION } from './options.js';
import type { Session } from './session.js';

interface Form {
  readonly extension: string;
  readonly write: (graph: FlowGraph, options: PictureOptions & { layout?: Layout | undefined }) => string;
  readonly isPicture?: true;
  /** A file of this form holds one graph. */
  readonly isSingle?: true;
}

export const FORM_NAMES = ['sexp', 'text', 'json', 'dot', 'mermaid', 'svg'] as const;

export type FormName = (typeof FORM_NAMES)[number];

export const FORMS: Readonly<Record<FormName, Form>> = {
  sexp: { extension: 'sexp', write: (graph, { layout }) => writeSexp(graph, layout) },
  text: { extension: 'txt', write: (graph) => writeVmText(graph) },
  json: { extension: 'json', write: (graph) => writeJson(graph) },
  dot: { extension: 'dot', write: writeDot, isPicture: true },
  mermaid: { extension: 'mmd', write: writeMermaid, isPicture: true, isSingle: true },
  svg: { extension: 'svg', write: writeSvg, isPicture: true, isSingle: true },
};

/** The form that a file's extension stands for. */
export function formOfFile(path = ''): FormName | undefined {
  const extension = extname(path.toLowerCase().replace(/\.gz$/, '')).slice(1);
  return FORM_NAMES.find((name) => FORMS[name].extension === extension);
}

/** For a command that writes S-expressions unless it is told otherwise, or is given a picture's name. */
export function pictureOfFile(path: string | undefined): FormName | undefined {
  const name = formOfFile(path);
  return name !== undefined && FORMS[name].isPicture ? name : undefined;
}

/** The flags that `GraphOutput` obeys. */
export const GRAPH_OUTPUT_OPTIONS = {
  ...OUTPUT_OPTION,
  ...LAYOUT_OPTION,
  view: { choices: VIEWS, describe: 'What a picture draws', defaultDescription: 'cfg' },
  show: {
    choices: PICTURE_DETAILS,
    array: true,
    describe: 'What a picture says of each instruction (a list with commas)',
    defaultDescription: 'types,constants',
  },
} as const satisfies Record<string, Options>;

/** Whether an output path is a folder or ends in a slash. With `bareNameToo`, a new name with no extension counts. */
function namesFolder(path: string, bareNameToo: boolean): boolean {
  return isFolder(path) || /[/\\]$/.test(path) || (bareNameToo && extname(path) === '' && !existsSync(path));
}

export function refuseLargeMermaid(text: string, subject: string): void {
  const why = whyMermaidRefuses(text);
  if (why !== undefined) throw new UsageError(`the flowchart of ${subject} is too large: ${why}`);
}

/** Writes graphs in one form: to the session's results, or a file for each when `-o` names a folder. */
export class GraphOutput {
  readonly #folder: string | undefined;
  readonly #namer = new FileNamer();
  #fileCount = 0;
  /** The text of a form that holds one graph. It is kept until the end, since a second graph would be an error. */
  #single: string | undefined;

  constructor(
    private readonly session: Session,
    private readonly to: FormName,
    private readonly args: Arguments<typeof GRAPH_OUTPUT_OPTIONS>,
  ) {
    const { output = '-', layout, view, show } = args;
    const { isPicture = false } = FORMS[to];
    if (layout !== undefined && to !== 'sexp') throw new UsageError('--layout needs --to sexp');
    if ((view ?? show) !== undefined && !isPicture) {
      throw new UsageError(`--${view === undefined ? 'show' : 'view'} needs --to svg, dot or mermaid`);
    }
    if (output === '-' || session.settings.json || !namesFolder(output, isPicture)) return;
    this.#folder = output;
    session.takeOutputPath();
  }

  add(graph: FlowGraph, { name, pass = '' }: Heading): void {
    if (this.#single !== undefined) {
      throw new UsageError(
        `one ${this.to} file holds one graph, and the input has more; choose one with --function and --pass, or name a folder: -o DIR/`,
      );
    }
    const { layout, view, show } = this.args;
    const form = FORMS[this.to];
    const text = form.write(graph, { layout, view, show });
    if (this.to === 'mermaid') refuseLargeMermaid(text, shortFunctionName(name) || 'this graph');
    if (this.#folder !== undefined) {
      const title = `${shortFunctionName(name).replace(/\.$/, '.new')} ${pass.replace(/^After /, '')}`;
      this.session.outputs.add(join(this.#folder, this.#namer.name(title, form.extension)), text);
      this.#fileCount++;
    } else if (form.isSingle) this.#single = text;
    else this.session.write(text);
  }

  finish(): void {
    if (this.#single !== undefined) this.session.write(this.#single);
    if (this.#fileCount > 0)
      this.session.sayOnceWritten(`wrote ${counted(this.#fileCount, 'file')} to ${this.#folder}`);
  }
}
