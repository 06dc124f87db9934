/* Joins the three stages of reading a dump: splitting, numbering the compilations, and selection. */
import { aboutInput, type Diagnostic, type Finding } from '../diagnostics/diagnostic.js';
import { CompilationNumbering } from './numbering.js';
import type { Piece } from '../input/piece.js';
import type { Selection } from './selection.js';
import { Splitter } from '../input/split/splitter.js';

/** A line of an input that belongs to no graph, such as one of `--trace-deoptimization`. */
export interface OtherOutput {
  readonly file: string;
  readonly line: number;
  /** Without its log prefix. */
  readonly text: string;
}

export interface InputListener {
  /** Gets what is wrong with an input as a whole: it holds no graph, it passes a limit, it has IL outside its graphs. */
  readonly onDiagnostic: (diagnostic: Diagnostic) => void;
  readonly onOtherOutput?: ((output: OtherOutput) => void) | undefined;
}

// Large enough to cost nothing, and small enough that no line over the limit fits inside one.
const SLICE_SIZE = 4 * 1024 * 1024;

/** Turns one input's bytes, in chunks of any size, into the pieces that a selection wants. */
export class PieceReader {
  readonly #splitter: Splitter;
  readonly #numbering: CompilationNumbering;
  readonly #chosen: Piece[] = [];
  #isEmpty = true;
  #hasFoundAnything = false;

  /** In a file that was only come across, `isSurelyDump` is false, and what merely resembles IL is left alone. */
  constructor(
    private readonly file: string,
    private readonly selection: Selection,
    private readonly listener: InputListener,
    isSurelyDump = true,
  ) {
    this.#numbering = new CompilationNumbering((number) => selection.endCompilation(number, this.#chosen));
    this.#splitter = new Splitter(file, isSurelyDump, {
      piece: (raw) => {
        this.#hasFoundAnything = true;
        selection.offer(this.#numbering.number(raw), this.#chosen);
        this.#numbering.settle();
      },
      otherOutput: (text, line) => listener.onOtherOutput?.({ file, line, text }),
      warn: (warning) => listener.onDiagnostic(warning),
      refuse: (rule, message, line) => {
        this.#hasFoundAnything = true;
        listener.onDiagnostic(aboutInput(file, { severity: 'error', rule, message }, line));
      },
    });
  }

  /** Whether the rest of the input was refused, so that there is no use in reading it. */
  get hasStopped(): boolean {
    return this.#splitter.hasStopped;
  }

  /** The pieces that this chunk completes. They point into it, so it must not be changed afterwards. */
  push(chunk: Uint8Array): Piece[] {
    this.#isEmpty &&= chunk.length === 0;
    for (let at = 0; at < chunk.length; at += SLICE_SIZE)
      this.#splitter.push(chunk.subarray(at, at + SLICE_SIZE));
    return this.#chosen.splice(0);
  }

  end(): Piece[] {
    this.#splitter.end();
    this.#numbering.end();
    this.selection.endInput(this.#chosen);
    if (!this.#hasFoundAnything) this.listener.onDiagnostic(aboutInput(this.file, noGraph(this.#isEmpty)));
    return this.#chosen.splice(0);
  }
}

function noGraph(isEmpty: boolean): Finding {
  return {
    severity: 'error',
    rule: 'no-graph',
    message: `${isEmpty ? 'the input is empty' : 'no graph found'}: expected S-expressions, VM text or VM JSON`,
    notes: [
      'S-expressions start with `(FlowGraph`, VM text with `*** BEGIN CFG`, `==== name` or a block such as `B1[target]:4`, and VM JSON with `{"p":`',
      'the VM prints its dump on standard error, so redirect it with `2>`, or let `dartil dump FILE.dart` make one',
    ],
  };
}
