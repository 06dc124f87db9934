/* The entry to lib/input. Clean graphs are cut out as bytes, and every other line goes to the paste reader. */
import type { RuleId } from '../../diagnostics/rules.js';
import { describeSize, LIMITS } from '../../diagnostics/limits.js';
import { CleanGraphFinder, mayStartCleanGraph } from './clean-graphs.js';
import { concatBytes, decodeUtf8, NO_BYTES, Transcoder, viewOf } from '../../common/bytes.js';
import { identifyOtherFile, SNIFF_SIZE } from './other-files.js';
import { PasteReader } from '../paste/paste-reader.js';
import type { PieceSink } from '../piece.js';

const LF = 0x0a;
const CR = 0x0d;
const SEAM_SIZE = 32 * 1024;
const LINE_BREAK = Uint8Array.of(LF);

/** Cuts a stream of bytes into graphs. How the bytes are chunked makes no difference to the result. */
export class Splitter {
  readonly #transcoder = new Transcoder();
  readonly #finder = new CleanGraphFinder();
  readonly #paste: PasteReader;
  /** What has arrived and is not yet dealt with: a graph without its end, or a line without its break. */
  #held: Uint8Array[] = [];
  #heldSize = 0;
  #openLineSize = 0;
  /** Bytes that an unfinished graph waits for before it is scanned again. */
  #retrySize = 0;
  #line = 1;
  #start: Uint8Array = NO_BYTES;
  #hasStopped = false;

  constructor(
    private readonly file: string,
    isSurelyDump: boolean,
    private readonly sink: PieceSink,
  ) {
    this.#paste = new PasteReader(file, isSurelyDump, sink);
  }

  /** Whether the rest of the input was refused, so that there is no use in reading it. */
  get hasStopped(): boolean {
    return this.#hasStopped;
  }

  /** The chunk must not be changed afterwards: pieces point into it. */
  push(chunk: Uint8Array): void {
    const bytes = this.#transcoder.push(chunk, false);
    if (this.#heldSize === 0 || bytes.length < 2 * SEAM_SIZE) return this.#add(bytes);
    // Joining a chunk to what is held copies it, so only its start is joined. Mostly the held graph ends there.
    this.#add(bytes.subarray(0, SEAM_SIZE));
    if (this.#heldSize > SEAM_SIZE) return this.#add(bytes.subarray(SEAM_SIZE));
    // All that is held now is part of the chunk: it is let go, and added again in one piece with the rest.
    const done = SEAM_SIZE - this.#heldSize;
    this.#held = [];
    this.#heldSize = this.#openLineSize = this.#retrySize = 0;
    this.#add(bytes.subarray(done));
  }

  end(): void {
    this.#add(this.#transcoder.push(NO_BYTES, true));
    if (this.#hasStopped) return;
    let rest = concatBytes(this.#openLineSize > 0 ? [...this.#held, LINE_BREAK] : this.#held);
    // With no LF in the whole input, CR is its line break.
    if (this.#line === 1 && this.#openLineSize === this.#heldSize) {
      rest = rest.map((byte) => (byte === CR ? LF : byte));
    }
    this.#split(rest, true);
    this.#paste.end();
  }

  #add(bytes: Uint8Array): void {
    if (!this.#hasStopped && this.#start.length < SNIFF_SIZE) this.#sniff(bytes);
    if (this.#hasStopped || bytes.length === 0) return;
    const lastBreak = bytes.lastIndexOf(LF);
    const firstLineSize = this.#openLineSize + (lastBreak < 0 ? bytes.length : bytes.indexOf(LF));
    this.#openLineSize = lastBreak < 0 ? firstLineSize : bytes.length - lastBreak - 1;
    this.#held.push(bytes);
    this.#heldSize += bytes.length;
    if (firstLineSize > LIMITS.lineSize) return this.#refuseLongLine(firstLineSize, bytes);
    if (lastBreak < 0 || this.#heldSize < this.#retrySize) return;

    const window = concatBytes(this.#held);
    const linesEnd = window.length - this.#openLineSize;
    const done = this.#split(window.subarray(0, linesEnd), false);
    this.#held = done === window.length ? [] : [window.subarray(done)];
    this.#heldSize = window.length - done;
    // Growing by a share keeps the scanning linear when a large graph arrives in small chunks.
    this.#retrySize = linesEnd - done > 65536 ? this.#heldSize * 1.25 : 0;
  }

  #refuseLongLine(sizeSoFar: number, lastChunk: Uint8Array): void {
    const lastBreak = lastChunk.indexOf(LF);
    const after = lastBreak < 0 ? 0 : lastChunk.length - lastBreak;
    const before = this.#heldSize - after - sizeSoFar;
    this.#split(concatBytes(this.#held).subarray(0, before), true);
    this.#paste.end();
    const message = `this line is longer than the limit of ${describeSize(LIMITS.lineSize)}, so the rest was not read`;
    this.#stop('limit', message, this.#line);
  }

  /** Deals with whole lines, and returns how far it came. */
  #split(bytes: Uint8Array, isLast: boolean): number {
    const paste = this.#paste;
    let at = 0;
    while (at < bytes.length) {
      const mayBeClean = mayStartCleanGraph(bytes[at]!) && paste.isBetweenGraphs;
      const graph = mayBeClean ? this.#finder.find(bytes, at, isLast) : undefined;
      if (graph === 'unfinished') break;
      if (graph === undefined) {
        const end = bytes.indexOf(LF, at);
        paste.accept(end === at ? '' : decodeUtf8(bytes.subarray(at, end)), this.#line++);
        at = end + 1;
        continue;
      }
      const { format, heading, bodyId } = graph;
      const { name, functionKind, pass } = heading;
      paste.skip(format);
      const content = viewOf(bytes, at, graph.end);
      this.sink.piece({
        format,
        file: this.file,
        line: this.#line,
        content,
        bodyId,
        name,
        functionKind,
        pass,
      });
      this.#line += graph.lineCount;
      at = graph.next;
    }
    return at;
  }

  /** Refuses an input that its first bytes show to be something else. */
  #sniff(bytes: Uint8Array): void {
    this.#start = concatBytes([this.#start, bytes.subarray(0, SNIFF_SIZE - this.#start.length)]);
    const other = identifyOtherFile(this.#start);
    if (other !== undefined) this.#stop(other.rule, other.message, 1);
  }

  #stop(rule: RuleId, message: string, line: number): void {
    this.#hasStopped = true;
    this.#held = [];
    this.sink.refuse(rule, message, line);
  }
}
