/*
 * Reads the inputs of one run, as often and in whatever way its command needs, and tells one listener of all that
 * goes wrong. An input that fails never stops the others.
 */
import { type PieceParser } from '../dump/compilation.js';
import { counted } from '../common/counted.js';
import { aboutInput, type Diagnostic, isError } from '../diagnostics/diagnostic.js';
import { readPiece } from '../dump/read.js';
import type { FlowGraph } from '../il/graph.js';
import type { Piece } from '../input/piece.js';
import type { Callees } from '../query/allocating-calls.js';
import type { CompileOptions } from './compile.js';
import { type InputGraph, type InputOptions, type ReadingOptions, readPieceBatches } from './read-inputs.js';

interface ReadingListener {
  /** Gets what is wrong with a graph that was built all the same. */
  onDiagnostics(diagnostics: readonly Diagnostic[]): void;
  /** Gets the reasons why something that was asked for could not be read or found. */
  onFailure(diagnostics: readonly Diagnostic[]): void;
  /** Gets a sentence for the user that is neither a result nor a fault. */
  onRemark(message: string): void;
  /** Hears that these inputs are about to be read, and returns what to call with each number of bytes. */
  onStart(paths: readonly string[]): (byteCount: number) => void;
  /** Reading waits for this after each chunk, so that output cannot pile up in memory. */
  afterChunk(): Promise<void>;
  onEnd(): void;
}

/** What is different about one reading, such as one side of a diff. */
interface Reading extends Partial<ReadingOptions> {
  readonly paths?: readonly string[];
  /** Delays what is said of the inputs, for a caller whose results come later than its reading. */
  readonly inTurn?: (say: () => void) => void;
  /** Gives each graph the `callees` of its input. The graphs then come only once that input has ended. */
  readonly withCallees?: boolean;
}

interface ReadGraph extends InputGraph {
  readonly callees: Callees | undefined;
}

export class InputReader {
  /** The errors so far that left something unread or not found. */
  failureCount = 0;

  constructor(
    readonly paths: readonly string[],
    readonly options: CompileOptions & Pick<InputOptions, 'defaultPass'>,
    readonly listener: ReadingListener,
  ) {}

  /** Says why something could not be read or found. */
  fail(diagnostics: readonly Diagnostic[]): void {
    this.failureCount += diagnostics.filter(isError).length;
    this.listener.onFailure(diagnostics);
  }

  /** The selected graphs, unparsed, in one batch for each chunk read. */
  async *batches(reading: Reading = {}): AsyncGenerator<Piece[]> {
    const { listener } = this;
    const { paths = this.paths, inTurn = (say) => say() } = reading;
    const options: InputOptions = {
      ...this.options,
      onDiagnostic: (diagnostic) => inTurn(() => this.fail([diagnostic])),
      onBytesRead: listener.onStart(paths),
      onPassedOver: (folder, files) =>
        inTurn(() => listener.onRemark(`passed over ${counted(files.length, 'other file')} in ${folder}`)),
      ...reading,
    };
    for await (const batch of readPieceBatches(paths, options)) {
      if (batch.length > 0) yield batch;
      await listener.afterChunk();
    }
    listener.onEnd();
  }

  /** The selected graphs, for a caller that judges them and so reports the incomplete ones itself. */
  async *graphs(
    reading: Reading = {},
    parse: PieceParser = (piece) => this.#parse(piece),
  ): AsyncGenerator<ReadGraph> {
    let callees: Callees | undefined;
    const onCallees = reading.withCallees === true ? (found: Callees) => (callees = found) : undefined;
    for await (const batch of this.batches({ ...reading, onCallees })) {
      for (const piece of batch) {
        const graph = parse(piece);
        if (graph !== undefined) yield { graph, piece, callees };
      }
    }
  }

  /** The selected graphs, for a caller that only shows them. Each incomplete one gets a warning. */
  graphsToShow(reading: Reading = {}): AsyncGenerator<ReadGraph> {
    return this.graphs(reading, (piece) => this.readToShow(piece));
  }

  /** Parses one piece of a batch, as `graphsToShow` does. */
  readToShow(piece: Piece): FlowGraph | undefined {
    const graph = this.#parse(piece);
    if (graph === undefined || graph.missing.length === 0) return graph;
    const message = `this graph is incomplete: ${graph.missing.join('; ')}`;
    const subject = { function: graph.name || undefined, pass: graph.pass };
    this.listener.onDiagnostics([
      aboutInput(piece.file, { severity: 'warning', rule: 'incomplete', message, ...subject }, piece.line),
    ]);
    return graph;
  }

  #parse(piece: Piece): FlowGraph | undefined {
    const { graph, diagnostics } = readPiece(piece);
    if (graph === undefined) this.fail(diagnostics);
    else this.listener.onDiagnostics(diagnostics);
    return graph;
  }
}
