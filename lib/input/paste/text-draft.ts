import { type Line, LineBuffer } from './line-buffer.js';
import { blockIdOf, type LineKind } from './line-kinds.js';
import type { Heading } from '../piece.js';

const MAX_UNDECIDED_LINES = 1000;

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
  #hasDroppedLines = false;

  constructor(
    firstLine: number,
    readonly isFramed: boolean,
  ) {
    this.buffer = new LineBuffer(firstLine);
  }

  /** Adds a line of the graph, and with it the undecided ones. */
  commit(line: Line, kind: LineKind, plain: string): void {
    if (this.#hasDroppedLines) this.addGap(line.line);
    for (const each of this.undecided) this.buffer.add(each);
    this.undecided = [];
    this.isInterrupted = false;
    this.#hasDroppedLines = false;
    this.buffer.add(line);
    if (kind === 'block') this.blockIds.add(blockIdOf(plain));
    else if (kind === 'instruction') this.instructionCount++;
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
}
