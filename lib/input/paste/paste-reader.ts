// Takes the lines that the splitter does not recognize as a clean graph. It removes log prefixes, and keeps apart the
// lines of different writers: the processes or threads that share one log.

import type { RuleId } from '../../diagnostics/rules.js';
import { BEGIN_LINE } from '../../formats/vm-text/lines.js';
import { advance, type Line } from './line-buffer.js';
import { kindOfLine } from './line-kinds.js';
import { NodeAssembler } from './node-assembler.js';
import type { PieceSink, RawPiece } from '../piece.js';
import { findAnchor, findKnownPrefix, generalizePrefix } from './prefixes.js';
import { plainLine, stripColour } from './repair.js';
import { type AssemblerOutput, TextAssembler } from './text-assembler.js';

/** One process's or thread's lines. */
class Writer {
  readonly text: TextAssembler;
  readonly nodes: NodeAssembler;
  /** A prefix of no known kind, learnt from the line where a graph began. */
  #prefix: RegExp | undefined;
  #isPrefixConfirmed = false;

  constructor(output: AssemblerOutput) {
    this.text = new TextAssembler(output);
    this.nodes = new NodeAssembler(output);
  }

  get isOpen(): boolean {
    return this.text.isOpen || this.nodes.isOpen;
  }

  accept(original: Line): void {
    const line = this.#withoutPrefix(original);
    const plain = plainLine(line.text);
    const kind = kindOfLine(plain);
    const startsGraph = kind === 'begin' || kind === 'name' || kind === 'fence';
    if (startsGraph && line === original) this.#prefix = undefined;
    if (!startsGraph && plain.endsWith(BEGIN_LINE)) {
      this.nodes.close();
      this.nodes.expectsSexp = false;
      const lineStart = line.text.slice(0, line.text.lastIndexOf(BEGIN_LINE));
      this.text.begin(this.#learnPrefix(original, findAnchor(original.text)), lineStart);
      return;
    }
    if (this.nodes.accept(line, kind, plain, this.text.isInsideFrame)) {
      this.text.close();
      return;
    }
    const mayHideGraph = kind === 'other' && line === original && !this.text.isInsideFrame;
    const anchor = mayHideGraph && !(this.text.isOpen && plain.startsWith('//')) ? findAnchor(line.text) : -1;
    if (anchor < 0) {
      this.text.accept(line, kind, plain);
      return;
    }
    const rest = this.#learnPrefix(line, anchor);
    const restPlain = plainLine(rest.text);
    const restKind = kindOfLine(restPlain);
    this.text.amendLineAbove((above) => advance(above, this.#prefix?.exec(above.text)?.[0].length ?? 0));
    if (this.nodes.accept(rest, restKind, restPlain, false)) this.text.close();
    else this.text.accept(rest, restKind, restPlain);
  }

  close(): void {
    this.text.close();
    this.nodes.close();
  }

  #learnPrefix(line: Line, anchor: number): Line {
    if (anchor < 0) return { ...line, text: BEGIN_LINE };
    this.#prefix = generalizePrefix(line.text.slice(0, anchor));
    this.#isPrefixConfirmed = false;
    return advance(line, anchor);
  }

  #withoutPrefix(line: Line): Line {
    if (this.#prefix === undefined || line.text === '') return line;
    const match = this.#prefix.exec(line.text);
    if (match !== null) this.#isPrefixConfirmed = true;
    // What stood before one line only was not a prefix, but the start of a broken line.
    else if (!this.#isPrefixConfirmed) this.#prefix = undefined;
    return advance(line, match?.[0].length ?? 0);
  }
}

const MAX_WRITERS = 64;
const MAX_DOUBTFUL = 100;
/** What Android's log daemon writes, under a tag of its own, in place of a busy thread's lines. */
const DROPPED_LINES = /^uid=\d+.{0,200} (?:expire|identical) \d+ lines?$/;
const LINE_BREAK_TAG = /<br ?\/?>$/;
const OPENING_MARKUP = /^(?:\ufeff|(?:<(?:pre|code|p)(?: [^<>]*)?>)+(?=.)|```(?=[^`]*\s\S))/;
const CLOSING_MARKUP = /(?<=[^`\s])```$|(?<=[^>])(?:<\/(?:pre|code|p)>){1,3}$/;

/** Finds graphs in lines that may have been through a logger, a web page or a person's hands. */
export class PasteReader implements AssemblerOutput {
  readonly #writers = new Map<string, Writer>();
  /** The writer that last had a graph open. */
  #active: Writer | undefined;
  #isVerbatimNode = false;
  #doubtful: (() => void)[] = [];
  #hasPiece = false;
  #hasLines = false;

  constructor(
    readonly file: string,
    private readonly isSurelyDump: boolean,
    private readonly sink: PieceSink,
  ) {
    this.#writerNamed('').nodes.expectsSexp = isSurelyDump;
  }

  /** Whether a graph that starts on the next line may bypass this reader, because no graph is left open. */
  get isBetweenGraphs(): boolean {
    return this.#active?.text.isInsideFrame !== true;
  }

  accept(raw: string, lineNumber: number): void {
    this.#hasLines ||= raw !== '';
    let end = raw.length;
    while (raw[end - 1] === '\r') end--;
    let line: Line = { text: stripColour(raw.slice(0, end)), line: lineNumber, column: 1 };
    // A string in an S-expression may span lines, which may start with anything.
    const isVerbatim = this.#isVerbatimNode && this.#active?.nodes.isOpen === true;
    const prefix = isVerbatim ? { length: 0, writer: '' } : findKnownPrefix(line.text);
    line = withoutLineMarkup(advance(line, prefix.length));
    const closing = CLOSING_MARKUP.exec(line.text);
    if (closing !== null) line = { ...line, text: line.text.slice(0, closing.index) };

    if (DROPPED_LINES.test(line.text) && this.#markGap(prefix.writer, line)) return;

    const isUnsigned =
      prefix.writer === '' && this.#active?.isOpen === true && !line.text.startsWith('--------- ');
    const writer = isUnsigned ? this.#active! : this.#writerNamed(prefix.writer);
    const wasInNode = writer.nodes.isOpen;
    writer.accept(line);
    if (closing !== null && closing[0] !== '</p>') writer.close();
    if (writer.isOpen) this.#active = writer;
    if (!wasInNode) this.#isVerbatimNode = prefix.length === 0 && writer.nodes.isOpen;
  }

  /** Ends what is open. */
  close(): void {
    if (!this.#hasLines) return;
    this.#hasLines = false;
    for (const writer of this.#writers.values()) writer.close();
  }

  /** Ends what is pending, because the splitter has cut out a clean graph by itself. */
  skip(format: RawPiece['format']): void {
    this.close();
    this.#hasPiece = true;
    this.#writerNamed('').nodes.expectsSexp = format === 'sexp';
  }

  end(): void {
    this.close();
    if (this.isSurelyDump && !this.#hasPiece) for (const emit of this.#doubtful) emit();
  }

  piece(piece: RawPiece): void {
    this.#hasPiece = true;
    this.sink.piece(piece);
  }

  otherOutput(text: string, line: number): void {
    this.sink.otherOutput(text, line);
  }

  refuse(rule: RuleId, message: string, line: number): void {
    this.#hasPiece = true;
    this.sink.refuse(rule, message, line);
  }

  doubtful(emit: () => void): void {
    if (!this.#hasPiece && this.#doubtful.length < MAX_DOUBTFUL) this.#doubtful.push(emit);
  }

  /** Tells the graphs of the logger's process that lines were lost, whatever their tag. */
  #markGap(logger: string, line: Line): boolean {
    const numbersIn = (name: string): string => name.match(/\b\d+\b/g)?.join() ?? '';
    const victims = [...this.#writers].filter(
      ([name, writer]) => writer.text.isOpen && numbersIn(name) === numbersIn(logger),
    );
    for (const [, writer] of victims) writer.accept({ ...line, text: '...' });
    return victims.length > 0;
  }

  #writerNamed(name: string): Writer {
    let writer = this.#writers.get(name);
    if (writer !== undefined) return writer;
    if (this.#writers.size >= MAX_WRITERS) {
      const writers = [...this.#writers];
      const [evictedName, evicted] = writers.find(([, each]) => !each.isOpen) ?? writers[0]!;
      evicted.close();
      this.#writers.delete(evictedName);
    }
    writer = new Writer(this);
    this.#writers.set(name, writer);
    return writer;
  }
}

/** Takes off the Markdown or HTML that makes one line look like code. */
function withoutLineMarkup(original: Line): Line {
  const line = advance(original, OPENING_MARKUP.exec(original.text)?.[0].length ?? 0);
  const text = line.text.endsWith('>') ? line.text.replace(LINE_BREAK_TAG, '') : line.text;
  if (/^`[^`]+`\s*$/.test(text)) return advance({ ...line, text: text.slice(0, text.lastIndexOf('`')) }, 1);
  return text === line.text ? line : { ...line, text };
}
