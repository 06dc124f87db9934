import { isVisibleAscii } from '../../common/codes.js';
import { type Block, hasInitialDefinitions, isJoinKind, markUncheckedEntry } from '../../il/block.js';
import type { GraphBuilder } from '../../il/builder.js';
import type { Instruction } from '../../il/instruction.js';
import { Cursor } from './cursor.js';
import {
  BUFFER_BYTES,
  fillsBuffer,
  nearlyFillsBuffer,
  SHORTEST_FULL_TEXT,
  withoutLastToken,
} from './cuts.js';
import { readHeaderStart } from './header.js';
import { HeadlessBlocks, LineOrder } from './headless.js';
import { recallInstruction } from './line-cache/cache.js';
import { readLineEnd } from './line-end.js';
import { CUT_MARK, ELLIPSIS, isHeaderStub, MIXED_LINE, SHORT_MARK } from './lines.js';
import { readMoves } from './moves.js';
import { PHI } from './opcodes.js';
import {
  addToHeader,
  awaitsCatch,
  awaitsTargets,
  endsInsideGoto,
  endsInsideRepresentation,
  expectsMore,
  gapFor,
  isRestOf,
  staysInHeader,
} from './placement.js';
import { readPosition } from './read-instruction.js';

const LAST_OF_CUT_MARK = CUT_MARK.charCodeAt(CUT_MARK.length - 1);
const LAST_OF_SHORT_MARK = SHORT_MARK.charCodeAt(SHORT_MARK.length - 1);
const REMARK_LINE = /^\s*(?:\/\/|\/\*|#|;|\^|~{2}|-{2,}\^|<--|↑)/;
const OPEN_COMMENT = /^\s*\/\*(?!.*\*\/)/;
/** Markdown's emphasis, which stays as it is inside a code block. */
const EMPHASIS = /^(\s*(?:\d+:\s+)?)\*\*(.+)\*\*([^*]*)$/;
/** An arrow that someone put before a line to point at it, or its share of a profile. */
const POINTER = /^\s*(?:[-=]+>|>+|[*!+→👉]+|\d{1,3}(?:\.\d{1,3})?%)(?=\s)/u;
const CONTINUES_HEADER = /\n(?:\}| {6}[v(])/y;

/** A piece of a line of IL: a lone brace, or text with an arrow, a type, an environment or a block's kind. */
const PIECE_OF_IL = /^[{}]|^(?:\d+: +)?B\d|<- |T\{|env=|\[(?:join|target)|\bv\d+[,)]/;

const isDebris = (line: string): boolean => PIECE_OF_IL.test(line) && !ELLIPSIS.test(line);

/** A header stays open for its definitions, up to `}`. An entry's moves and `{` may come a line after it. */
type HeaderState = 'closed' | 'started' | 'open';

/** Reads the lines between a graph's name and its end, one at a time. */
export class BlockReader {
  readonly #cursor: Cursor;
  #block: Block | undefined;
  #header: HeaderState = 'closed';
  /** Where the open header's first line begins, and where its text does, after the position. */
  #headerStarts: readonly [number, number] = [0, 0];
  /** The line before this one, if it was not whole IL: this one may be the rest of it. */
  #broken: string | undefined;
  #isIndented = false;
  #isInComment = false;
  /** What the latest line of IL gave, unless that was a header. */
  #lastRead: Instruction | undefined;
  /** Only a fragment has this, whose lines may have been picked from anywhere. */
  #order: LineOrder | undefined;
  /** Lines that are not IL. They are gaps only if more of the graph follows. */
  #foreign: Instruction[] = [];
  readonly #headless: HeadlessBlocks;
  readonly #missing = new Set<string>();

  constructor(
    private readonly builder: GraphBuilder,
    private readonly text: string,
    private readonly codes: Uint8Array,
    /** Gets each line that gives no instruction and no header. */
    private readonly passOver: (line: string, offset: number) => void,
  ) {
    this.#headless = new HeadlessBlocks(builder);
    this.#cursor = new Cursor(builder);
  }

  /** Reads `line`, which starts at `offset` in the text and has lost only its line break. */
  read(line: string, offset: number): void {
    const last = this.codes[offset + line.length - 1] ?? 0;
    const mark = last === LAST_OF_CUT_MARK ? CUT_MARK : last === LAST_OF_SHORT_MARK ? SHORT_MARK : undefined;
    if (mark !== undefined && line.endsWith(mark)) {
      if (!this.#readIl(line.slice(0, -mark.length), offset, true)) this.#keepForeign(line, offset);
      return;
    }
    const cut = this.#findCut(line, offset);
    if (cut !== undefined) {
      if (!this.#readIl(withoutLastToken(line), offset, true)) this.passOver(line, offset);
      if (cut === 'header' && this.#block !== undefined) {
        this.#block.isCut = true;
        this.#header = 'closed';
      }
      return;
    }
    const trimmed = isVisibleAscii(last) ? line : line.trimEnd();
    if (trimmed.length === 0) return;
    const broken = this.#broken;
    this.#broken = undefined;
    this.#isIndented ||= this.codes[offset] === 0x20;
    if (broken !== undefined && this.#isIndented && isRestOf(broken, trimmed))
      this.#keepForeign(trimmed, offset);
    else if (!this.#readIl(trimmed, offset, false)) this.#readDamaged(trimmed, offset);
    else this.#isInComment = false;
  }

  /** Whether the VM's buffer ended with this line, and so took the line's end or the header's. */
  #findCut(line: string, offset: number): 'line' | 'header' | undefined {
    const end = offset + line.length;
    if (this.#header !== 'closed' && end - this.#headerStarts[0] >= SHORTEST_FULL_TEXT) {
      const isFull = this.#headerStarts.some(
        (start) => end - start <= BUFFER_BYTES && fillsBuffer(this.text.slice(start, end), BUFFER_BYTES),
      );
      CONTINUES_HEADER.lastIndex = end;
      const continues = CONTINUES_HEADER.test(this.text);
      if (isFull && !continues && (this.#header === 'open' || line.startsWith('ParallelMove')))
        return 'header';
      // Dart 3 empties the buffer after each definition; the next one begins with its line feed.
      const isFirst = this.#block?.initialDefinitions.length === 0;
      if ((isFull && isFirst && continues) || fillsBuffer(line, BUFFER_BYTES - 1)) {
        if (this.#header === 'open') return 'line';
      }
    }
    if (line.length < SHORTEST_FULL_TEXT) return undefined;
    // Dart 2 does not count the position and the indentation.
    const isFull =
      fillsBuffer(line, BUFFER_BYTES) || fillsBuffer(line.replace(/^ *(?:\d+: +)?/, ''), BUFFER_BYTES);
    return isFull ? 'line' : undefined;
  }

  #readIl(line: string, offset: number, isCut: boolean, isRewritten = false): boolean {
    const cursor = this.#cursor;
    cursor.moveTo(line, offset, isCut, isRewritten ? undefined : this.codes);
    const position = readPosition(cursor);
    const first = cursor.peek();
    if (first === 0x7d) return this.#closeHeader();
    const start = cursor.at;
    const block = first === 0x42 ? readHeaderStart(cursor) : undefined;
    if (block !== undefined) {
      this.#startBlock(block, position, [offset, offset + start]);
      return true;
    }
    if (this.#header === 'started' && this.#readEntryMoves(position)) return true;
    const instruction = recallInstruction(cursor, position);
    if (instruction !== undefined) this.#add(instruction);
    return instruction !== undefined;
  }

  #startBlock(block: Block, position: number | undefined, starts: readonly [number, number]): void {
    if (this.#header === 'open') this.#abandonHeader();
    this.#flushGaps();
    this.#block = block;
    this.#lastRead = undefined;
    this.#order = this.builder.graph.entry.kind === 'graph' ? undefined : new LineOrder(true);
    this.#headerStarts = starts;
    block.position = position;
    if (block.kind === 'unknown') this.#missing.add('a block is of no known kind');
    if (
      isJoinKind(block.kind) &&
      block.declaredPredecessors === undefined &&
      this.#cursor.line.includes(' pred(')
    )
      this.#missing.add('a line is cut short');
    if (this.#readBrace()) return;
    this.#header = hasInitialDefinitions(block.kind) ? 'started' : 'closed';
    this.#readHeaderEnd(block);
  }

  #readBrace(): boolean {
    if (!this.#cursor.skip(' {')) return false;
    this.#header = 'open';
    return true;
  }

  /** An entry's moves have a line of their own, with no indentation. An instruction always has a position by then. */
  #readEntryMoves(position: number | undefined): boolean {
    const cursor = this.#cursor;
    const block = this.#block!;
    const isHeaderLine =
      position === undefined && block.moves === undefined && block.environment === undefined;
    const mayBeInstruction =
      (block.position === undefined && cursor.at > 0) || cursor.line.includes(' goto:');
    if (!isHeaderLine || mayBeInstruction || !cursor.skip('ParallelMove')) return false;
    block.moves = readMoves(cursor);
    if (!this.#readBrace()) this.#readHeaderEnd(block);
    return true;
  }

  #closeHeader(): boolean {
    const block = this.#block;
    if (block === undefined) {
      this.passOver(this.#cursor.line, this.#cursor.lineOffset);
      return true;
    }
    if (this.#header !== 'open') return false;
    this.#lastRead = undefined;
    this.#header = 'closed';
    block.hasEmptyBraces = block.initialDefinitions.length + block.phis.length + block.body.length === 0;
    this.#cursor.at++;
    this.#readHeaderEnd(block);
    return true;
  }

  #readHeaderEnd(block: Block): void {
    const cursor = this.#cursor;
    if (cursor.skip(' ParallelMove')) block.moves = readMoves(cursor);
    block.isCut ||= cursor.isCut;
    if (readLineEnd(cursor, block, 'anything')) return;
    if (nearlyFillsBuffer(cursor.line)) block.isCut = true;
    else this.#missing.add('a line is cut short');
    // The `{` may be in the part that was lost.
    if (block.offset >= cursor.lineOffset && hasInitialDefinitions(block.kind)) this.#header = 'open';
  }

  #abandonHeader(): void {
    this.#header = 'closed';
    this.#missing.add("a block's header is cut short");
  }

  #add(instruction: Instruction): void {
    this.#lastRead = instruction;
    const followsGap = this.#foreign.length > 0;
    const current = this.#block;
    if (current !== undefined && this.#header === 'open') {
      if (staysInHeader(instruction, current, followsGap) && (this.#order?.admits(instruction) ?? true)) {
        this.#order?.add(instruction);
        return addToHeader(current, instruction);
      }
      if (current.kind !== 'unknown') this.#abandonHeader();
    }
    const needsHeader = followsGap && instruction.opcode.classes.has('parameter');
    const staysInBlock =
      current !== undefined &&
      !(followsGap && (!expectsMore(current) || needsHeader || instruction.opcode === PHI)) &&
      (this.#order?.admits(instruction) ?? true);
    this.#flushGaps();
    const block = staysInBlock ? current : this.#startHeadlessBlock(instruction.offset);
    this.#header = !staysInBlock && staysInHeader(instruction, block, false) ? 'open' : 'closed';
    if (this.#header === 'open') addToHeader(block, instruction);
    else this.builder.append(block, instruction);
    this.#order?.add(instruction);
  }

  #startHeadlessBlock(offset: number): Block {
    this.#block = this.#headless.start(offset);
    this.#order = new LineOrder(false);
    this.#missing.add('some instructions have no block header');
    return this.#block;
  }

  /** A line that is not whole IL: a remark, a marked line, a line cut short, or something else. */
  #readDamaged(line: string, offset: number): void {
    const isRemark = this.#isInComment || REMARK_LINE.test(line);
    this.#isInComment = this.#isInComment ? !line.includes('*/') : OPEN_COMMENT.test(line);
    if (isRemark && !ELLIPSIS.test(line)) return this.passOver(line, offset);
    // Spaces take the place of the opening mark, so that columns hold.
    if (EMPHASIS.test(line) && this.#readIl(line.replace(EMPHASIS, '$1  $2$3'), offset, false, true)) return;
    const pointer = POINTER.exec(line)?.[0].length;
    if (pointer !== undefined && this.#readIl(line.slice(pointer), offset + pointer, false)) return;
    this.#broken = line;
    const ellipsis = line.search(/\.\.\.|…/);
    if (!this.#readIl(withoutLastToken(ellipsis < 0 ? line : line.slice(0, ellipsis)), offset, true)) {
      this.#keepForeign(line, offset);
    } else if (!nearlyFillsBuffer(line)) {
      this.#missing.add('a line is cut short');
    }
  }

  #keepForeign(line: string, offset: number): void {
    this.passOver(line, offset);
    if (line.trim() === MIXED_LINE) {
      this.builder.graph.facts.add('garbled');
      this.#missing.add("its lines may be mixed with another compiler's");
    }
    this.#foreign.push(gapFor(line, offset));
  }

  #flushGaps(): void {
    if (this.#foreign.length === 0) return;
    const block = this.#block;
    if (block !== undefined) {
      for (const gap of this.#foreign) {
        block.body.push(gap);
        if (isDebris(gap.attributes.text!)) this.builder.graph.facts.add('garbled');
        this.#missing.add(
          ELLIPSIS.test(gap.attributes.text!) ? 'lines are left out' : 'other text stands among its lines',
        );
      }
    }
    this.#foreign = [];
  }

  #doubtLastLine(block: Block): void {
    if (block.body.at(-1) !== this.#lastRead) return;
    const { offset } = block.body.pop()!;
    this.#keepForeign(this.text.slice(offset), offset);
  }

  /** `sawEnd` tells that the dump marked the graph's end, so what is absent by now was never there. */
  finish(sawEnd: boolean): void {
    const { graph } = this.builder;
    const last = this.#block;
    const hasEntry = graph.blocks[0] === graph.entry && graph.entry.kind === 'graph';
    const stopsShort = !sawEnd && this.#stopsShort();
    if (this.#header === 'open') this.#abandonHeader();
    // With no line break after it, the last line may have lost its end too.
    if (stopsShort && this.#lastRead && !this.text.endsWith('\n')) {
      this.#lastRead.isCut ||= endsInsideRepresentation(this.#lastRead, graph.blocks);
      if (last && endsInsideGoto(last) && /\d$/.test(this.text.slice(-1))) this.#doubtLastLine(last);
    }
    if (sawEnd || stopsShort || this.#foreign.some((gap) => /^(?:\.\.\.|…)$/.test(gap.attributes.text!)))
      this.#flushGaps();
    if (!hasEntry) this.#missing.add('its start is missing');
    if (stopsShort) this.#missing.add(hasEntry ? 'its end is missing' : 'it is a fragment');
    if (this.#missing.size > 0) graph.missing = [...this.#missing];
    this.#headless.number();
    markUncheckedEntry(graph.blocks);
  }

  /** Whether what was read shows that more of the graph must follow. */
  #stopsShort(): boolean {
    const last = this.#block;
    return (
      last === undefined ||
      expectsMore(last) ||
      last.kind === 'graph' ||
      this.builder.pendingBlocks().some((block) => block !== this.builder.graph.entry) ||
      endsInsideGoto(last) ||
      awaitsCatch(this.builder.graph.blocks) ||
      awaitsTargets(this.builder.graph.blocks) ||
      // Nothing names a catch block of Dart 2, nor an unchecked entry, so only its stub shows that it is lost.
      this.#foreign.some((gap) => isHeaderStub(gap.attributes.text!))
    );
  }
}
