/* A node is a graph in a bracketed format: an S-expression or a JSON object. */
import { BracketScanner, type NodeFormat, NOT_CLOSED } from '../split/brackets.js';
import { decodeUtf8, encodeUtf8 } from '../../common/bytes.js';
import { mentionsIl } from '../../formats/vm-text/unread-lines.js';
import { advance, type Line, LineBuffer } from './line-buffer.js';
import { isIlKind, type LineKind } from './line-kinds.js';
import { jsonHeading, sexpHeading } from '../split/node-heading.js';
import type { Heading } from '../piece.js';
import { repairNodeText } from './repair.js';
import type { AssemblerOutput } from './text-assembler.js';

const SEXP_START = /^(?:\(\s*FlowGraph(?:\s|\)|$)|\(function(?:\s+\S*:|$))/;
const JSON_START = /^\{\s*(?:"|&quot;|$)/;
// The VM starts with the pass. In a JSON array the first graph follows the bracket.
const JSON_GRAPH_START = /^\{\s*"[pf]"\s*:/;
const JSON_ARRAY_START = /^\s*\[\s*(?=\{\s*"[pfb]"\s*:)/;
// The last two are a graph that has lost its bracket, and one that stands behind the NUL that ends an input.
// oxlint-disable-next-line no-control-regex
const STRAY_START = /^(?:\(\s*(?:[A-Za-z]|$)|[){}]|FlowGraph\s+\S+\s*(?:[({]|$)|\0+\()/;
const HAS_BLOCKS = /"b"\s*:\s*\[/;
const NOTHING_MORE = { sexp: /^\s*(?:;|$)/, json: /^[\s,\]]*$/ };

interface NodeDraft {
  readonly format: NodeFormat;
  readonly buffer: LineBuffer;
  /** Absent for brackets that belong to no graph, which run up to the next one. */
  readonly scanner: BracketScanner | undefined;
}

/** Gathers one writer's lines into S-expression and JSON graphs. A broken one ends where the next begins. */
export class NodeAssembler {
  #draft: NodeDraft | undefined;
  /** Nothing but S-expressions has been seen lately, so a stray bracket is an error and not prose. */
  expectsSexp = false;

  constructor(private readonly output: AssemblerOutput) {}

  get isOpen(): boolean {
    return this.#draft !== undefined;
  }

  /** Whether the open node is a graph, and not just brackets that belong to none. */
  get isInGraph(): boolean {
    return this.#draft?.scanner !== undefined;
  }

  /** Whether the next line continues a string, which may hold anything. */
  get isInString(): boolean {
    return this.#draft?.scanner?.isInString === true;
  }

  /** Takes the line if it starts or continues a node. `inText` says that a text graph is open. */
  accept(line: Line, kind: LineKind, plain: string, inText: boolean): boolean {
    const draft = this.#draft;
    const format = graphFormatOf(plain);
    if (draft !== undefined && format === undefined) {
      // In an S-expression, `;;` starts a comment that may say anything.
      const isListing =
        draft.scanner === undefined && (kind === 'machine' || (kind === 'il-comment' && mentionsIl(plain)));
      const isText = isListing || ((kind === 'block' || kind === 'instruction') && !this.isInString);
      if (isText || kind === 'begin' || kind === 'name' || kind === 'fence') {
        this.#abandon(draft, kind);
      } else {
        this.#feed(line);
        return true;
      }
    }
    const array = JSON_ARRAY_START.exec(line.text);
    if (format !== undefined || array !== null || (!inText && JSON_START.test(plain))) {
      this.#start(format ?? 'json', line);
      this.#feed(advance(line, array?.[0].length ?? line.text.search(/[({]/)));
      return true;
    }
    if (this.expectsSexp && !inText && !isIlKind(kind) && STRAY_START.test(plain)) {
      this.#draft = { format: 'sexp', buffer: new LineBuffer(line.line), scanner: undefined };
      this.#feed(line);
      return true;
    }
    if (kind !== 'blank' && !plain.startsWith(';')) this.expectsSexp = false;
    return false;
  }

  close(): void {
    const draft = this.#draft;
    if (draft === undefined) return;
    this.#draft = undefined;
    const { output } = this;
    const { format, buffer, scanner } = draft;
    this.expectsSexp = format === 'sexp';
    if (format === 'sexp') {
      buffer.emit(output, output.file, format, (text) => headingOfSexp(buffer, text, scanner));
      // The error that these lines will get is about the first, and does not say that VM text stands among them.
      if (scanner === undefined) output.release(buffer.lines.filter(({ text }) => !/^\s*[({]/.test(text)));
      return;
    }
    const text = repairNodeText(buffer.lines.map((line) => line.text).join('\n'));
    if (text === '' || JSON_GRAPH_START.test(text) || HAS_BLOCKS.test(text)) {
      buffer.emit(output, output.file, format, jsonHeading);
    } else {
      output.release(buffer.lines);
    }
  }

  /** Text in parentheses that is followed by a fence or a text graph was prose after all. */
  #abandon(draft: NodeDraft, kind: LineKind): void {
    const isProse = draft.scanner === undefined && (kind !== 'fence' || draft.buffer.lines.length < 3);
    if (isProse) {
      this.#draft = undefined;
      this.output.release(draft.buffer.lines);
    } else {
      this.close();
    }
    this.expectsSexp = false;
  }

  #start(format: NodeFormat, line: Line): void {
    this.close();
    this.#draft = { format, buffer: new LineBuffer(line.line), scanner: new BracketScanner(format) };
  }

  /** Adds a line to the open node. More graphs may follow it on the same line. */
  #feed(line: Line): void {
    const bytes = encodeUtf8(`${line.text}\n`);
    let rest = line;
    for (let from = 0; ; ) {
      const { format, buffer, scanner } = this.#draft!;
      const end = scanner?.scan(bytes, from, bytes.length) ?? NOT_CLOSED;
      if (end === NOT_CLOSED) return buffer.add(rest);
      const text = decodeUtf8(bytes.subarray(from, end));
      const after = rest.text.slice(text.length);
      const gap = /^[\s,]*/.exec(after)![0];
      const following = after.slice(gap.length);
      const next =
        graphFormatOf(following) ?? (format === 'json' && following.startsWith('{') ? format : undefined);
      // Anything else after the node stays with it, for the reader to report.
      buffer.add(next !== undefined || NOTHING_MORE[format].test(after) ? { ...rest, text } : rest);
      if (next === undefined) return this.close();
      rest = advance(rest, text.length + gap.length);
      from = end + encodeUtf8(gap).length;
      this.#start(next, rest);
    }
  }
}

function graphFormatOf(plain: string): NodeFormat | undefined {
  if (SEXP_START.test(plain)) return 'sexp';
  return JSON_GRAPH_START.test(plain) ? 'json' : undefined;
}

function headingOfSexp(buffer: LineBuffer, text: string, scanner: BracketScanner | undefined): Heading {
  if (scanner === undefined) return sexpHeading('', '');
  const { rootMap } = scanner;
  if (rootMap === undefined) return sexpHeading(text, '');
  const scanned = encodeUtf8(buffer.lines.map((line) => line.text).join('\n'));
  return sexpHeading(text, decodeUtf8(scanned.subarray(rootMap.start, rootMap.end)));
}
