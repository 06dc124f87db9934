import { END_LINE, MIXED_LINE } from '../../formats/vm-text/lines.js';
import { blockNamedBy, commentIn } from '../../formats/vm-text/listing-lines.js';
import { type Line, LineBuffer } from './line-buffer.js';
import { blockIdOf, isIlKind, type LineKind, positionOf } from './line-kinds.js';
import type { Heading } from '../piece.js';
import { plainLine } from './repair.js';

const MAX_UNDECIDED_LINES = 1000;
const DEFINITION = /^(?:;+ *)?(?:\d+:\s*)?\(?(v\d+)(?:, v\d+\))? <- [A-Za-z]\w*[:(]/;
const LEAVES_BLOCK = /goto[: ]|^(?:\d+:\s*)?(?:\w*Return|(?:Re)?Throw|TailCall|Stop)[:(]/;

/** The value that a line defines, or the block that it names in a disassembly. */
export function nameDefinedBy(plain: string): string | undefined {
  const block = blockNamedBy(commentIn(plain));
  return block === undefined ? DEFINITION.exec(plain)?.[1] : `B${block}`;
}

/** A text graph whose lines are still arriving. */
export class TextDraft {
  readonly buffer: LineBuffer;
  heading: Heading = { name: '', functionKind: undefined, pass: undefined };
  stage: 'heading' | 'body' | 'ended' | 'code' = 'heading';
  /** Lines that are part of the graph only if more of it follows. */
  undecided: Line[] = [];
  readonly blockIds = new Set<number>();
  instructionCount = 0;
  /** Whether the undecided lines hold foreign text, and not only comments and blanks. */
  isInterrupted = false;
  /** A blank line came after the last one of the graph. */
  followsBlank = false;
  /** The undecided lines hold an arrow, or a word such as `becomes`. */
  followsSeparator = false;
  /** It is one of several fragments that a fence holds or a separator parts. */
  hasSibling = false;
  /** Another compiler was in the middle of a graph at some time while this one was printed. */
  overlaps = false;
  hasMachineCode = false;
  hasIlComments = false;
  /** What `nameDefinedBy` gave for its lines. Only a draft with no frame needs them. */
  readonly names = new Set<string>();
  #lastIl = '';
  #hasDroppedLines = false;

  constructor(
    firstLine: number,
    readonly isFramed: boolean,
  ) {
    this.buffer = new LineBuffer(firstLine);
  }

  /** It has lines of a disassembly and no block header, though no `Code for` line began it. */
  get isListing(): boolean {
    return this.blockIds.size === 0 && (this.hasMachineCode || this.hasIlComments);
  }

  /** It has neither the name nor the first block of a graph. */
  get isFragment(): boolean {
    return !this.isFramed && this.heading.name === '' && !this.blockIds.has(0);
  }

  get endsWithJump(): boolean {
    return LEAVES_BLOCK.test(this.#lastIl);
  }

  get lastPosition(): number | undefined {
    return positionOf(this.#lastIl);
  }

  /** Adds a line of the graph, and with it the undecided ones. */
  commit(line: Line, kind: LineKind, plain: string): void {
    if (this.#hasDroppedLines) this.addGap(line.line);
    for (const each of this.undecided) this.buffer.add(each);
    this.undecided = [];
    this.isInterrupted = this.followsBlank = this.followsSeparator = false;
    this.#hasDroppedLines = false;
    this.buffer.add(line);
    this.hasMachineCode ||= kind === 'machine';
    this.hasIlComments ||= kind === 'il-comment';
    if (!isIlKind(kind)) return;
    this.#lastIl = plain;
    if (kind === 'block') this.blockIds.add(blockIdOf(plain));
    else this.instructionCount++;
    const name = this.isFramed ? undefined : nameDefinedBy(plain);
    if (name !== undefined) this.names.add(name);
  }

  /** Holds a line back. Returns those that are too far from the graph to be held any longer. */
  postpone(line: Line): readonly Line[] {
    this.undecided.push(line);
    if (this.undecided.length < MAX_UNDECIDED_LINES) return [];
    this.#hasDroppedLines = true;
    return this.undecided.splice(0);
  }

  /** Marks a place where lines were lost with an ellipsis, which the reader reports as missing text. */
  addGap(line: number): void {
    this.buffer.add({ text: '...', line, column: 1 });
  }

  /** Tells the reader that no fault in these lines is certain. */
  markAsMixed(): void {
    const isEnd = ({ text }: Line): boolean => plainLine(text) === END_LINE;
    this.buffer.insertBefore(isEnd, MIXED_LINE);
  }
}
