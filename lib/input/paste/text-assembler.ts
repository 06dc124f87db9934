import {
  BEGIN_CODE_LINE,
  isHeaderStub,
  NAME_MARK,
  SOURCE_COMMENT,
  splitNameLine,
} from '../../formats/vm-text/lines.js';
import { blockNamedBy } from '../../formats/vm-text/listing-lines.js';
import { continuesGraph, isSeparator, startsAnotherGraph } from './fragments.js';
import { type Interleaving, untangle } from './interleaving.js';
import type { Line } from './line-buffer.js';
import { isIlKind, kindOfLine, type LineKind, splitCodeStart } from './line-kinds.js';
import type { PieceSink } from '../piece.js';
import { plainLine } from './repair.js';
import { TextDraft } from './text-draft.js';
import { looksLikePass } from '../../vm/passes.js';

/** Where an assembler puts what it has put together. */
export interface AssemblerOutput extends Pick<PieceSink, 'piece' | 'refuse'> {
  readonly file: string;
  /** Several processes write to the input, and nothing tells their lines apart. */
  readonly hasSeveralCompilers: boolean;
  /** Takes lines that belong to no graph. */
  release(lines: readonly Line[]): void;
  /** Takes what may be a graph or just a quoted instruction. It counts only in an input with no other graph. */
  doubtful(lines: readonly Line[], emit: () => void): void;
}

/** Gathers one writer's lines into text graphs. A graph is framed if it stands between the VM's BEGIN and END lines. */
export class TextAssembler {
  #draft: TextDraft | undefined;
  /** The last line seen outside a graph, which may turn out to be the pass of the next. */
  #above: Line | undefined;
  /** Set while the current graph is one that broke into another, or the remainder of that other. */
  #interleaving: Interleaving | undefined;
  /** The lines stand in a code block of Markdown or HTML. */
  isFenced = false;
  /** How many graphs have had their BEGIN line and not their END line. */
  #unendedCount = 0;
  /** The next line is one of Dart, which a disassembly quotes. It may look like anything. */
  #isQuoting = false;

  constructor(private readonly output: AssemblerOutput) {}

  get isOpen(): boolean {
    return this.#draft !== undefined;
  }

  /** Whether a line is inside a graph for certain, whatever it looks like. */
  get isInsideFrame(): boolean {
    const draft = this.#draft;
    return draft?.stage === 'code' || (draft?.stage === 'body' && draft.isFramed);
  }

  /** Lets a prefix that was found on a name line be taken off the line above it too. */
  amendLineAbove(amend: (line: Line) => Line): void {
    const undecided = this.#draft?.undecided ?? [];
    if (undecided.length > 0) undecided.push(amend(undecided.pop()!));
    if (this.#above !== undefined) this.#above = amend(this.#above);
  }

  accept(line: Line, kind: LineKind, plain: string): void {
    const draft = this.#draft;
    if (kind === 'end') this.#unendedCount = Math.max(0, this.#unendedCount - 1);
    if (this.#finishesBrokenLine(line, kind)) return;
    const isQuotation = this.#isQuoting && kind !== 'blank' && kind !== 'il-comment';
    this.#isQuoting = draft !== undefined && SOURCE_COMMENT.test(plain);
    if (isQuotation && draft !== undefined) {
      draft.commit(line, 'other', plain);
    } else if (kind === 'blank') {
      if (draft !== undefined) draft.followsBlank = true;
      // A header that the VM cut may end in a line of blanks, which counts towards its length.
      if (line.text !== '' && draft?.stage === 'body') this.#postpone(draft, line);
    } else if (kind === 'begin') {
      this.begin(line, '');
    } else if (kind === 'fence') {
      this.close();
      this.isFenced = plain.startsWith('<') ? /^<(?:pre|code)/.test(plain) : !this.isFenced;
      this.output.release([line]);
    } else if (kind === 'name') {
      this.#name(line, plain);
    } else if (kind === 'code-start') {
      this.#codeStart(line, plain);
    } else if (plain === BEGIN_CODE_LINE) {
      this.output.release([line]);
    } else if (
      draft?.stage === 'code' &&
      kind !== 'block' &&
      !(kind === 'other' && isSeparator(plain) && !plain.startsWith(';'))
    ) {
      draft.commit(line, 'other', plain);
      if (plain === '}') this.close();
    } else if (draft === undefined || draft.stage === 'ended' || draft.stage === 'code') {
      this.#outside(line, kind, plain);
    } else {
      this.#inside(draft, line, kind, plain);
    }
  }

  /** Starts a framed graph. `lineStart` is what stood before it on its line. */
  begin(line: Line, lineStart: string): void {
    const broken = this.#draft;
    const draft = new TextDraft(line.line, true);
    draft.commit(line, 'begin', '');
    draft.overlaps = this.#unendedCount++ > 0;
    if (broken !== undefined && broken.stage !== 'ended') broken.overlaps = true;
    if (broken?.stage === 'body' && broken.isFramed && this.#interleaving === undefined) {
      this.#interleaving = { broken, lineStart, intruder: draft };
    } else {
      this.close();
      if (lineStart !== '') this.output.release([{ ...line, text: lineStart, column: 1 }]);
    }
    this.#draft = draft;
  }

  /** Ends whatever is open. */
  close(): void {
    if (this.#interleaving !== undefined) {
      const { drafts, dropped } = untangle(this.#interleaving);
      for (const draft of drafts) this.#emit(draft);
      this.output.release(dropped);
    } else if (this.#draft !== undefined) {
      this.#emit(this.#draft);
    }
    this.#draft = this.#interleaving = undefined;
    if (this.#above !== undefined) this.output.release([this.#above]);
    this.#above = undefined;
  }

  #finishesBrokenLine(line: Line, kind: LineKind): boolean {
    const interleaving = this.#interleaving;
    if (interleaving?.rest === undefined || interleaving.lineEnd !== undefined) return false;
    const finishes = interleaving.lineStart !== '' && kind !== 'begin' && kind !== 'end' && kind !== 'name';
    interleaving.lineEnd = finishes ? line : { ...line, text: '' };
    return finishes;
  }

  /** Opens the body of a graph at this line: that of the graph just begun, or of a new one with no frame. */
  #openBody(line: Line): TextDraft {
    let draft = this.#draft;
    const isHeading = draft?.stage === 'heading';
    const above = this.#above ?? draft?.undecided.at(-1);
    const pass = above === undefined ? '' : plainLine(above.text);
    const hasPass = above !== undefined && (isHeading || looksLikePass(pass));
    if (hasPass && this.#above === undefined) draft?.undecided.pop();
    if (hasPass) this.#above = undefined;
    if (draft === undefined || !isHeading) {
      this.close();
      draft = this.#draft = new TextDraft(hasPass ? above.line : line.line, false);
      draft.overlaps = this.#unendedCount > 0;
    }
    // PowerShell puts an error record after the first line of standard error.
    this.output.release(draft.undecided.splice(0));
    if (hasPass) {
      draft.commit(above, 'other', pass);
      draft.heading = { ...draft.heading, pass };
    }
    draft.stage = 'body';
    return draft;
  }

  #name(line: Line, plain: string): void {
    const draft = this.#openBody(line);
    draft.commit(line, 'name', plain);
    draft.heading = { ...draft.heading, ...splitNameLine(plain.slice(NAME_MARK.length)) };
  }

  #codeStart(line: Line, plain: string): void {
    const heading = splitCodeStart(plain);
    let draft = this.#draft;
    if (draft === undefined || draft.stage === 'code' || draft.heading.name !== heading.name) {
      this.close();
      draft = this.#draft = new TextDraft(line.line, false);
      draft.heading = { ...heading, pass: undefined };
    }
    this.output.release(draft.undecided.splice(0));
    draft.commit(line, 'code-start', plain);
    draft.stage = 'code';
  }

  #outside(line: Line, kind: LineKind, plain: string): void {
    if (isIlKind(kind) || kind === 'machine') {
      // gdb names a block with no comment mark, which alone says too little.
      const name = kind === 'block' ? undefined : this.#above;
      const isNamed = name !== undefined && blockNamedBy(plainLine(name.text)) !== undefined;
      if (isNamed) this.#above = undefined;
      const draft = this.#openBody(isNamed ? name : line);
      if (isNamed) draft.commit(name, 'il-comment', plainLine(name.text));
      draft.commit(line, kind, plain);
    } else {
      this.close();
      this.#above = line;
    }
  }

  #inside(draft: TextDraft, line: Line, kind: LineKind, plain: string): void {
    if (kind === 'end') {
      this.#end(draft, line);
    } else if (draft.stage === 'body' && startsAnotherGraph(draft, kind, plain)) {
      const areSiblings = this.isFenced || draft.followsSeparator;
      draft.hasSibling ||= areSiblings;
      this.#outside(line, kind, plain);
      this.#draft!.hasSibling = areSiblings;
    } else if (continuesGraph(draft, kind, plain)) {
      (draft.stage === 'heading' ? this.#openBody(line) : draft).commit(line, kind, plain);
    } else {
      draft.isInterrupted ||= !/^(?:\/\/|;;)/.test(plain) && draft.stage === 'body';
      draft.followsSeparator ||= isSeparator(plain);
      this.#postpone(draft, line);
    }
  }

  #end(draft: TextDraft, line: Line): void {
    draft.commit(line, 'end', '');
    draft.stage = 'ended';
    if (this.#interleaving?.intruder !== draft) return;
    this.#draft = this.#interleaving.rest = new TextDraft(line.line + 1, true);
    this.#draft.stage = 'body';
    this.#draft.overlaps = true;
  }

  #postpone(draft: TextDraft, line: Line): void {
    this.output.release(draft.postpone(line));
  }

  #emit(draft: TextDraft): void {
    const { output } = this;
    const { buffer, heading, undecided, stage, instructionCount } = draft;
    const emit = (): void => buffer.emit(output, output.file, 'text', () => heading);
    if (stage === 'body' && undecided.length === 1 && isHeaderStub(plainLine(undecided[0]!.text)))
      draft.commit(undecided.pop()!, 'other', '');
    // Lines of the same function for another CPU may fit in without a trace.
    if (draft.overlaps && output.hasSeveralCompilers) draft.markAsMixed();
    const isCertain =
      draft.blockIds.size > 0 ||
      stage === 'code' ||
      heading.functionKind !== undefined ||
      (draft.isFramed && stage !== 'heading') ||
      (instructionCount > 0 && (heading.name !== '' || draft.hasMachineCode || draft.hasSibling)) ||
      (this.isFenced && instructionCount > 1);
    if (isCertain) emit();
    else if (instructionCount > 0 || draft.isFramed) output.doubtful(buffer.lines, emit);
    else output.release(buffer.lines);
    this.#readLeftOver(draft.undecided);
  }

  /** Lines that no more of their graph followed may still be a fragment of another. */
  #readLeftOver(lines: readonly Line[]): void {
    const plains = lines.map(({ text }) => plainLine(text));
    if (!plains.some((plain) => isIlKind(kindOfLine(plain)))) return this.output.release(lines);
    const assembler = new TextAssembler(this.output);
    assembler.isFenced = this.isFenced;
    assembler.#unendedCount = this.#unendedCount;
    lines.forEach((line, at) => assembler.accept(line, kindOfLine(plains[at]!), plains[at]!));
    assembler.close();
  }
}
