// Takes the lines that the splitter does not recognize as a clean graph. It removes log prefixes, and keeps apart the
// lines of different writers: the processes or threads that share one log.

import type { RuleId } from '../../diagnostics/rules.js';
import { BEGIN_LINE } from '../../formats/vm-text/lines.js';
import { isMachineLine } from '../../formats/vm-text/listing-lines.js';
import { FlutterLog } from './flutter-log.js';
import { advance, type Line } from './line-buffer.js';
import { kindOfLine } from './line-kinds.js';
import { splitAtBreakTags, withoutMarkup } from './markup.js';
import { NodeAssembler } from './node-assembler.js';
import type { PieceSink, RawPiece } from '../piece.js';
import { diffSignOf, findAnchor, findKnownPrefix, generalizePrefix } from './prefixes.js';
import { plainLine, stripColour, stripHighlighting } from './repair.js';
import { StrayLines } from './stray-lines.js';
import { type AssemblerOutput, TextAssembler } from './text-assembler.js';

/** One process's or thread's lines. */
class Writer {
  readonly text: TextAssembler;
  readonly nodes: NodeAssembler;
  /** A prefix of no known kind, learnt from the line where a graph began. */
  #prefix: RegExp | undefined;
  #isPrefixConfirmed = false;
  /** The sign that a diff put before the open graph's lines, if any of them has one. */
  #sign: string | undefined;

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
    if (startsGraph || !this.text.isOpen) this.#sign = undefined;
    if (!this.text.isInsideFrame) this.#partVersions(original);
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

  /** What a diff removes and what it adds were never in one graph. */
  #partVersions({ text }: Line): void {
    const sign = diffSignOf(text);
    if (sign === undefined) return;
    if (sign !== (this.#sign ?? sign)) this.text.close();
    this.#sign = sign;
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
    else if (!this.#isPrefixConfirmed && !isMachineLine(line.text)) this.#prefix = undefined;
    return advance(line, match?.[0].length ?? 0);
  }
}

const MAX_WRITERS = 64;
const MAX_DOUBTFUL = 100;
/** What Android's log daemon writes, under a tag of its own, in place of a busy thread's lines. */
const DROPPED_LINES = /^uid=\d+.{0,200} (?:expire|identical) \d+ lines?$/;

/** Finds graphs in lines that may have been through a logger, a web page or a person's hands. */
export class PasteReader implements AssemblerOutput {
  readonly #writers = new Map<string, Writer>();
  /** The writer that last had a graph open. */
  #active: Writer | undefined;
  #isVerbatimNode = false;
  #doubtful: { readonly lines: readonly Line[]; readonly emit: () => void }[] = [];
  readonly #strays: StrayLines;
  readonly #flutter = new FlutterLog();
  #hasPiece = false;
  #hasLines = false;

  constructor(
    readonly file: string,
    private readonly isSurelyDump: boolean,
    private readonly sink: PieceSink,
  ) {
    this.#strays = new StrayLines(file, sink);
    this.#writerNamed('').nodes.expectsSexp = isSurelyDump;
  }

  /** Whether a graph that starts on the next line may bypass this reader, because no graph is left open. */
  get isBetweenGraphs(): boolean {
    return this.#active?.text.isInsideFrame !== true;
  }

  get hasSeveralCompilers(): boolean {
    return this.#flutter.hasSeveralCompilers;
  }

  accept(raw: string, lineNumber: number): void {
    this.#hasLines ||= raw !== '';
    let end = raw.length;
    while (raw[end - 1] === '\r') end--;
    const text = stripColour(raw.slice(0, end));
    const line: Line = { text, line: lineNumber, column: 1 };
    if (!text.includes('<') || this.#active?.nodes.isInString === true) this.#acceptLine(line);
    else
      for (const each of splitAtBreakTags(line))
        this.#acceptLine({ ...each, text: stripHighlighting(each.text) });
  }

  #acceptLine(original: Line): void {
    // A string in an S-expression may span lines, which may start with anything.
    const isVerbatim = this.#isVerbatimNode && this.#active?.nodes.isInGraph === true;
    const prefix = isVerbatim ? { length: 0, writer: '' } : findKnownPrefix(original.text);
    const { line, opensFence, closesFence } = withoutMarkup(advance(original, prefix.length));
    this.#flutter.note(original, prefix.length);

    if (DROPPED_LINES.test(line.text) && this.#markGap(prefix.writer, line)) return;

    const isUnsigned =
      prefix.writer === '' && this.#active?.isOpen === true && !line.text.startsWith('--------- ');
    const writer = isUnsigned ? this.#active! : this.#writerNamed(prefix.writer);
    const wasInNode = writer.nodes.isOpen;
    if (opensFence) writer.text.isFenced = true;
    writer.accept(line);
    if (closesFence) {
      writer.close();
      writer.text.isFenced = false;
    }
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
    this.#notePiece();
    this.#writerNamed('').nodes.expectsSexp = format === 'sexp';
  }

  end(): void {
    this.close();
    if (!this.isSurelyDump && !this.#hasPiece) return;
    for (const { emit } of this.#doubtful.splice(0)) emit();
    this.#warn();
  }

  piece(piece: RawPiece): void {
    this.#notePiece();
    this.sink.piece(piece);
  }

  release(lines: readonly Line[]): void {
    for (const { text, line } of lines) this.sink.otherOutput(text, line);
    this.#strays.note(lines);
    if ((this.#hasPiece || this.isSurelyDump) && this.#strays.areMany) this.#strays.warn();
  }

  refuse(rule: RuleId, message: string, line: number): void {
    this.#notePiece();
    this.sink.refuse(rule, message, line);
  }

  doubtful(lines: readonly Line[], emit: () => void): void {
    if (this.#hasPiece || this.#doubtful.length >= MAX_DOUBTFUL) return this.release(lines);
    for (const { text, line } of lines) this.sink.otherOutput(text, line);
    this.#doubtful.push({ lines, emit });
  }

  /** The input has a graph, so it is a dump, and what only might have been one is not. */
  #notePiece(): void {
    if (!this.#hasPiece) for (const { lines } of this.#doubtful.splice(0)) this.#strays.note(lines);
    this.#hasPiece = true;
    this.#warn();
  }

  #warn(): void {
    const cause = this.#flutter.takeWarning(this.file);
    if (cause !== undefined) this.sink.warn(cause);
    this.#strays.warn();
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
