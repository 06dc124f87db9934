import type { Line, LineBuffer } from './line-buffer.js';
import {
  blockIdOf,
  kindOfLine,
  type LineKind,
  looksLikePass,
  NAME_MARK,
  splitCodeStart,
  splitNameLine,
} from './line-kinds.js';
import type { PieceSink } from './piece.js';
import { plainLine } from './repair.js';
import { TextDraft } from './text-draft.js';

/** Where an assembler puts what it has put together. */
export interface AssemblerOutput extends PieceSink {
  readonly file: string;
  /** Takes what may be a graph or just a quoted instruction. It counts only in an input with no other graph. */
  doubtful(emit: () => void): void;
}

const POSITION = /^(\d+):/;

/** Gathers one writer's lines into text graphs: framed, unframed, fragments, and graphs that others broke. */
export class TextAssembler {
  #draft: TextDraft | undefined;
  /** The last line seen outside a graph, which may turn out to be the pass of the next. */
  #above: Line | undefined;
  /** A graph in whose middle the current one began. Its rest may follow the current one. */
  #suspended: { draft: TextDraft; inMidLine: boolean } | undefined;
  /** The graph that came in the middle of the current one. */
  #intruder: TextDraft | undefined;
  #awaitsRestOfLine = false;
  #isFenced = false;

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
    if (kind === 'blank') {
      // A header that the VM cut may end in a line of blanks, which counts towards its length.
      if (line.text !== '' && draft?.stage === 'body') this.#postpone(draft, line);
    } else if (kind === 'begin') {
      this.begin(line, false);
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

  /** Starts a framed graph. `inMidLine` says that it began in the middle of another line, which is lost. */
  begin(line: Line, inMidLine: boolean): void {
    const broken = this.#draft;
    if (broken?.stage === 'body' && broken.isFramed && this.#intruder === undefined) {
      this.#draft = undefined;
      this.close();
      broken.addGap(line.line);
      this.#suspended = { draft: broken, inMidLine };
    } else {
      this.close();
    }
    this.#draft = new TextDraft(line.line, true);
    this.#draft.commit(line, 'begin', '');
  }

  /** Ends whatever is open. */
  close(): void {
    for (const draft of [this.#suspended?.draft, this.#draft, this.#intruder]) {
      if (draft !== undefined) this.#emit(draft);
    }
    this.#draft = this.#suspended = this.#intruder = undefined;
    this.#awaitsRestOfLine = false;
    if (this.#above !== undefined) this.output.otherOutput(this.#above.text, this.#above.line);
    this.#above = undefined;
  }

  #name(line: Line, plain: string): void {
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
    if (hasPass) draft.commit(above, 'other', pass);
    draft.commit(line, 'name', plain);
    draft.heading = { ...splitNameLine(plain.slice(NAME_MARK.length)), pass: hasPass ? pass : undefined };
    draft.stage = 'body';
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
    this.close();
    if (kind !== 'block' && kind !== 'instruction') {
      this.#above = line;
      return;
    }
    this.#draft = new TextDraft(line.line, false);
    this.#draft.stage = 'body';
    this.#draft.commit(line, kind, plain);
  }

  #inside(draft: TextDraft, line: Line, kind: LineKind, plain: string): void {
    if (kind === 'end') {
      draft.commit(line, kind, plain);
      this.#end(draft);
    } else if (this.#awaitsRestOfLine) {
      this.#awaitsRestOfLine = false;
    } else if (kind === 'block' && this.#startsAnotherGraph(draft, blockIdOf(plain))) {
      this.#outside(line, kind, plain);
    } else if (kind === 'block' || (kind !== 'other' && (!draft.isInterrupted || POSITION.test(plain)))) {
      draft.stage = 'body';
      draft.commit(line, kind, plain);
    } else {
      draft.isInterrupted ||= !plain.startsWith('//') && draft.stage === 'body';
      this.#postpone(draft, line);
    }
  }

  /** Without framing lines, only a block that comes again shows that a second graph has begun. */
  #startsAnotherGraph(draft: TextDraft, blockId: number): boolean {
    if (draft.isFramed && !(blockId === 0 && draft.isInterrupted)) return false;
    return draft.blockIds.has(blockId) && (blockId === 0 || draft.isInterrupted);
  }

  #end(draft: TextDraft): void {
    draft.stage = 'ended';
    const suspended = this.#suspended;
    if (suspended === undefined) return;
    this.#suspended = undefined;
    const soundPart = partBeforeSplice(draft);
    if (soundPart === undefined) {
      this.#draft = suspended.draft;
      this.#intruder = draft;
      this.#awaitsRestOfLine = suspended.inMidLine;
    } else {
      this.#emit(suspended.draft);
      this.#draft = soundPart;
    }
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

// Hidden moves leave small holes among the positions of a whole graph.
const LARGEST_POSITION_STEP = 40;

/**
 * Two threads may take turns, so that the graph that broke another is itself continued by the other's text.
 * Returns the part before the first sign of that, or nothing when the graph reads as one.
 */
function partBeforeSplice(draft: TextDraft): TextDraft | undefined {
  const { lines } = draft.buffer;
  const blockIds = new Set<number>();
  let position: number | undefined;
  const splice = lines.findIndex(({ text }) => {
    const plain = plainLine(text);
    const kind = kindOfLine(plain);
    if (kind === 'block' && blockIds.size === blockIds.add(blockIdOf(plain)).size) return true;
    if (kind === 'other') return blockIds.size > 0;
    const previous = position;
    position = Number(POSITION.exec(plain)?.[1] ?? position ?? Number.NaN) || undefined;
    if (previous === undefined || position === undefined) return false;
    return position < previous - 1 || position > previous + LARGEST_POSITION_STEP;
  });
  if (splice < 0) return undefined;
  const part = new TextDraft(draft.buffer.firstLine, true);
  part.heading = draft.heading;
  part.stage = 'ended';
  for (const line of lines.slice(0, splice - 1)) part.buffer.add(line);
  part.addGap(lines[splice - 1]!.line);
  return part;
}
