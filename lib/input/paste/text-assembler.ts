import { isHeaderStub, NAME_MARK, SOURCE_COMMENT, splitNameLine } from '../../formats/vm-text/lines.js';
import { type Interleaving, untangle } from './interleaving.js';
import type { Line, LineBuffer } from './line-buffer.js';
import { blockIdOf, type LineKind, positionOf, splitCodeStart } from './line-kinds.js';
import type { PieceSink } from '../piece.js';
import { plainLine } from './repair.js';
import { TextDraft } from './text-draft.js';
import { looksLikePass } from '../../vm/passes.js';

/** Where an assembler puts what it has put together. */
export interface AssemblerOutput extends PieceSink {
  readonly file: string;
  /** Takes what may be a graph or just a quoted instruction. It counts only in an input with no other graph. */
  doubtful(emit: () => void): void;
}

/** Gathers one writer's lines into text graphs. A graph is framed if it stands between the VM's BEGIN and END lines. */
export class TextAssembler {
  #draft: TextDraft | undefined;
  /** The last line seen outside a graph, which may turn out to be the pass of the next. */
  #above: Line | undefined;
  /** Set while the current graph is one that broke into another, or the remainder of that other. */
  #interleaving: Interleaving | undefined;
  #isFenced = false;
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
    if (this.#finishesBrokenLine(line, kind)) return;
    const isQuotation = this.#isQuoting && kind !== 'blank';
    this.#isQuoting = draft !== undefined && SOURCE_COMMENT.test(plain);
    if (isQuotation && draft !== undefined) {
      draft.commit(line, 'other', plain);
    } else if (kind === 'blank') {
      // A header that the VM cut may end in a line of blanks, which counts towards its length.
      if (line.text !== '' && draft?.stage === 'body') this.#postpone(draft, line);
    } else if (kind === 'begin') {
      this.begin(line, '');
    } else if (kind === 'fence') {
      this.close();
      this.#isFenced = !this.#isFenced;
    } else if (kind === 'name') {
      this.#name(line, plain);
    } else if (kind === 'code-start') {
      this.#codeStart(line, plain);
    } else if (draft?.stage === 'code') {
      draft.commit(line, 'other', plain);
      if (plain === '}') this.close();
    } else if (draft === undefined || draft.stage === 'ended') {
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
    if (broken?.stage === 'body' && broken.isFramed && this.#interleaving === undefined) {
      this.#interleaving = { broken, lineStart, intruder: draft };
    } else {
      this.close();
    }
    this.#draft = draft;
  }

  /** Ends whatever is open. */
  close(): void {
    const drafts = this.#interleaving === undefined ? [this.#draft] : untangle(this.#interleaving);
    for (const draft of drafts) if (draft !== undefined) this.#emit(draft);
    this.#draft = this.#interleaving = undefined;
    if (this.#above !== undefined) this.output.otherOutput(this.#above.text, this.#above.line);
    this.#above = undefined;
  }

  #finishesBrokenLine(line: Line, kind: LineKind): boolean {
    const interleaving = this.#interleaving;
    if (interleaving?.rest === undefined || interleaving.lineEnd !== undefined) return false;
    const finishes = interleaving.lineStart !== '' && kind !== 'begin' && kind !== 'end' && kind !== 'name';
    interleaving.lineEnd = finishes ? line.text : '';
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
    }
    // PowerShell puts an error record after the first line of standard error.
    this.#release(draft.undecided.splice(0));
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
    this.#release(draft.undecided.splice(0));
    draft.commit(line, 'code-start', plain);
    draft.stage = 'code';
  }

  #outside(line: Line, kind: LineKind, plain: string): void {
    if (kind === 'block' || kind === 'instruction') {
      this.#openBody(line).commit(line, kind, plain);
    } else {
      this.close();
      this.#above = line;
    }
  }

  #inside(draft: TextDraft, line: Line, kind: LineKind, plain: string): void {
    if (kind === 'end') {
      this.#end(draft, line);
    } else if (kind === 'block' && this.#startsAnotherGraph(draft, blockIdOf(plain))) {
      this.#outside(line, kind, plain);
    } else if (
      kind === 'block' ||
      (kind !== 'other' && (!draft.isInterrupted || positionOf(plain) !== undefined))
    ) {
      (draft.stage === 'heading' ? this.#openBody(line) : draft).commit(line, kind, plain);
    } else {
      draft.isInterrupted ||= !/^(?:\/\/|;;)/.test(plain) && draft.stage === 'body';
      this.#postpone(draft, line);
    }
  }

  /** Without framing lines, only a block that comes again shows that a second graph has begun. */
  #startsAnotherGraph(draft: TextDraft, blockId: number): boolean {
    if (draft.isFramed && !(blockId === 0 && draft.isInterrupted)) return false;
    return draft.blockIds.has(blockId) && (blockId === 0 || draft.isInterrupted);
  }

  #end(draft: TextDraft, line: Line): void {
    draft.commit(line, 'end', '');
    draft.stage = 'ended';
    if (this.#interleaving?.intruder !== draft) return;
    this.#draft = this.#interleaving.rest = new TextDraft(line.line + 1, true);
    this.#draft.stage = 'body';
  }

  #postpone(draft: TextDraft, line: Line): void {
    this.#release(draft.postpone(line));
  }

  #release(lines: readonly Line[]): void {
    for (const { text, line } of lines) this.output.otherOutput(text, line);
  }

  #emit(draft: TextDraft): void {
    const { output } = this;
    const emit = (buffer: LineBuffer): void => buffer.emit(output, output.file, 'text', () => draft.heading);
    const [next] = draft.undecided;
    if (draft.stage === 'body' && draft.undecided.length === 1 && isHeaderStub(plainLine(next!.text)))
      draft.commit(draft.undecided.pop()!, 'other', '');
    const isCertain =
      draft.blockIds.size > 0 ||
      draft.stage === 'code' ||
      draft.heading.functionKind !== undefined ||
      (draft.isFramed && draft.stage !== 'heading') ||
      (draft.heading.name !== '' && draft.instructionCount > 0) ||
      (this.#isFenced && draft.instructionCount > 1);
    if (isCertain) {
      emit(draft.buffer);
    } else {
      if (draft.instructionCount > 0 || draft.isFramed) output.doubtful(() => emit(draft.buffer));
      this.#release(draft.buffer.lines);
    }
    this.#release(draft.undecided);
  }
}
