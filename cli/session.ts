import { counted } from '../lib/common/counted.js';
import { aboutInput, type Diagnostic } from '../lib/diagnostics/diagnostic.js';
import type { Severity } from '../lib/diagnostics/rules.js';
import {
  type DiagnosticJson,
  diagnosticToJson,
  escapeLine,
  renderDiagnostic,
} from '../lib/diagnostics/render.js';
import type { FlowGraph } from '../lib/il/graph.js';
import { shortFunctionName } from '../lib/vm/function-name.js';
import type { Piece } from '../lib/input/piece.js';
import { readPiece } from '../lib/dump/read.js';
import type { CompileOptions } from '../lib/node/compile.js';
import { type InputGraph, type InputOptions, readPieceBatches } from '../lib/node/read-inputs.js';
import { type Draft, RunOutputs } from '../lib/node/run-outputs.js';
import { announceInputs, trackProgress } from './progress.js';
import { Results } from './results.js';
import { type Colors, colorsFor, forTerminal, StatusLine } from './terminal.js';

/** 0: all is well. 1: the answer is no. 2: there is no answer. */
export type ExitCode = 0 | 1 | 2;

/** What the shared flags asked for. */
export interface SessionSettings {
  readonly inputs: readonly string[];
  readonly reading: CompileOptions & Pick<InputOptions, 'defaultPass'>;
  readonly json: boolean;
  readonly notes: boolean;
  /** The file of `-o`. */
  readonly output: string | undefined;
}

/** Overrides the command line for one reading, as `diff` does for each side. */
interface Reading extends Partial<Omit<InputOptions, 'onDiagnostic'>> {
  readonly inputs?: readonly string[];
  /** Takes the errors about inputs, which are otherwise reported with exit code 2. */
  readonly onDiagnostic?: InputOptions['onDiagnostic'];
  /** Puts off what is said of the inputs, for a command whose results come later than its reading. */
  readonly inTurn?: (say: () => void) => void;
}

/** One run of a command: its inputs, results, diagnostics and exit code. */
export class Session {
  /** For results. They paint only on a terminal. */
  readonly colors: Colors;
  readonly status = new StatusLine();
  /** With `--json`, the diagnostics so far, ready for the document. */
  readonly diagnostics: DiagnosticJson[] = [];
  readonly counts: Record<Severity, number> = { error: 0, warning: 0, note: 0 };
  /**
   * Makes the document of `--json`. Set it before the work starts: it is printed even when the work fails.
   * Unless it has a `diagnostics` field, they are shown on standard error as usual.
   */
  document: (() => unknown) | undefined;
  /** Shows a diagnostic when there is no `--json`. A command whose results they are replaces it. */
  showDiagnostic = (diagnostic: Diagnostic): void => this.#showOnStandardError(diagnostic);
  /** Every file that the command writes goes through this. They are put in place unless the exit code is 2. */
  readonly outputs = new RunOutputs();
  /** The outputs that record the run's errors. With exit code 2 they are still written, if they replace nothing. */
  readonly reportFiles: string[] = [];

  readonly #results: Results;
  readonly #messageColors = colorsFor(process.stderr.isTTY);
  readonly #unshown: Diagnostic[] = [];
  /** The causes of exit code 2 that standard error has not shown, in case the file that has them is dropped. */
  readonly #unsaidCauses = new Set<Diagnostic>();
  #writtenMessage: string | undefined;
  #exitCode: ExitCode = 0;
  #interruption: AbortController | undefined;

  constructor(readonly settings: SessionSettings) {
    const { output } = settings;
    this.#results = new Results(
      this.status,
      output === undefined ? undefined : () => this.outputs.draftOf(output),
    );
    this.colors = colorsFor(this.#results.isTerminal && !settings.json);
  }

  get exitCode(): ExitCode {
    return this.#exitCode;
  }

  /** Names the files of the command line to `outputs`, so that a clash is refused before any work. */
  declareFiles(): void {
    const { inputs, output, reading } = this.settings;
    for (const input of inputs) this.outputs.protect(input);
    if (output === undefined) this.outputs.reserveStandardOutput();
    else this.outputs.reserve(output);
    for (const flag of reading.vmFlags ?? []) {
      // The VM writes a file for flags such as `--trace-precompiler-to=FILE`.
      const [, path] = /^--[\w-]+[-_]to=(.+)/.exec(flag) ?? [];
      if (path !== undefined) this.outputs.reserve(path);
    }
  }

  /** The highest code wins. */
  raise(code: ExitCode): void {
    if (code > this.#exitCode) this.#exitCode = code;
  }

  /** The selected graphs, unparsed, a batch for each chunk read. Reading waits for the output to be taken. */
  async *batches(reading: Reading = {}): AsyncGenerator<Piece[]> {
    const inputs = reading.inputs ?? this.settings.inputs;
    const { inTurn = (say) => say() } = reading;
    const options: InputOptions = {
      ...this.settings.reading,
      onDiagnostic: (diagnostic) => inTurn(() => this.report([diagnostic], 2)),
      onBytesRead: trackProgress(this.status, inputs),
      onPassedOver: (folder, files) =>
        inTurn(() => this.say(`passed over ${counted(files.length, 'other file')} in ${folder}`)),
      ...reading,
    };
    for (const input of inputs) this.outputs.protect(input);
    announceInputs(this.status, inputs, options.jit);
    for await (const batch of readPieceBatches(inputs, options)) {
      if (batch.length > 0) yield batch;
      await this.#results.drain();
    }
    this.status.clear();
  }

  /** Parses a piece and reports its reader's diagnostics. One that gives no graph means exit code 2. */
  read(piece: Piece): FlowGraph | undefined {
    const { graph, diagnostics } = readPiece(piece);
    this.report(diagnostics, graph === undefined ? 2 : 1);
    return graph;
  }

  /** The selected graphs, for a command that judges them and so speaks of incomplete ones itself. */
  async *graphs(reading: Reading = {}): AsyncGenerator<InputGraph> {
    for await (const batch of this.batches(reading)) {
      for (const piece of batch) {
        const graph = this.read(piece);
        if (graph !== undefined) yield { graph, piece };
      }
    }
  }

  /** The selected graphs, for a command that only shows them. It warns of each that is incomplete. */
  async *graphsToShow(reading: Reading = {}): AsyncGenerator<InputGraph> {
    for await (const each of this.graphs(reading)) {
      this.#warnIfIncomplete(each);
      yield each;
    }
  }

  /** `read`, for a command that only shows the graph. It warns if that is incomplete. */
  readToShow(piece: Piece): FlowGraph | undefined {
    const graph = this.read(piece);
    if (graph !== undefined) this.#warnIfIncomplete({ graph, piece });
    return graph;
  }

  #warnIfIncomplete({ graph, piece: { file, line } }: InputGraph): void {
    if (graph.missing.length === 0) return;
    const message = `this graph is incomplete: ${graph.missing.join('; ')}`;
    const subject = { function: graph.name || undefined, pass: graph.pass };
    this.report([aboutInput(file, { severity: 'warning', rule: 'incomplete', message, ...subject }, line)]);
  }

  /** Shows diagnostics, or keeps them for `--json`. An error among them raises the exit code to `codeOnError`. */
  report(diagnostics: Iterable<Diagnostic>, codeOnError: ExitCode = 1): void {
    for (const diagnostic of diagnostics) {
      this.counts[diagnostic.severity]++;
      if (diagnostic.severity === 'error') this.raise(codeOnError);
      if (diagnostic.severity === 'error' && codeOnError === 2 && this.#results.goesToFile)
        this.#unsaidCauses.add(diagnostic);
      if (diagnostic.severity === 'note' && !this.settings.notes) continue;
      if (this.settings.json) {
        this.diagnostics.push(diagnosticToJson(diagnostic));
        this.#unshown.push(diagnostic);
      } else {
        this.showDiagnostic(diagnostic);
      }
    }
  }

  /** A diagnostic as text for `write`. */
  render(diagnostic: Diagnostic): string {
    return renderForPeople(diagnostic, this.colors);
  }

  /** Adds to the results. With `--json` the document is the only result, and this does nothing. */
  write(data: string | Uint8Array): void {
    if (!this.settings.json) this.#results.write(data);
  }

  /** Waits for the results to be taken. `batches` does so by itself; other long work should now and then. */
  drain(): Promise<void> {
    return this.#results.drain();
  }

  /** Prints one line on standard error. */
  say(message: string): void {
    this.#printMessage(`${escapeLine(message)}\n`);
  }

  /** Prints one line on standard error once the outputs are in place, and not if they are dropped. */
  sayOnceWritten(message: string): void {
    this.#writtenMessage = message;
  }

  /** Makes the first Ctrl-C abort this signal and not the process, for work that has something to keep. */
  interruption(): AbortSignal {
    this.#interruption ??= new AbortController();
    return this.#interruption.signal;
  }

  /** Tells the command of Ctrl-C. Returns whether it will stop by itself. */
  interrupt(): boolean {
    if (this.#interruption === undefined || this.#interruption.signal.aborted) return false;
    this.#interruption.abort();
    return true;
  }

  /** Takes the file of `-o`, if any, for the command to write. Results then go to standard output. */
  takeOutputFile(): Draft | undefined {
    return this.#results.release()?.();
  }

  /** For a command that finds `-o` to name a folder, and fills it through `outputs`. */
  forgoOutputFile(): void {
    this.#results.release();
  }

  /** Ends the run with an error, dropping results that would be partial. */
  fail(diagnostic: Diagnostic): void {
    this.#results.abandonFile();
    this.reportFiles.length = 0;
    this.showDiagnostic = (each) => this.#showOnStandardError(each);
    this.report([diagnostic], 2);
  }

  /** Prints the document and the count of notes, and puts the output files in place. */
  async finish(): Promise<void> {
    this.status.clear();
    if (this.settings.json) {
      const document = this.document?.() ?? { diagnostics: this.diagnostics };
      const holdsDiagnostics = typeof document === 'object' && 'diagnostics' in document;
      if (!holdsDiagnostics) for (const diagnostic of this.#unshown) this.#showOnStandardError(diagnostic);
      else if (this.#results.goesToFile) this.reportFiles.push(this.settings.output!);
      this.#results.write(`${JSON.stringify(document, undefined, 2)}\n`);
    }
    const { note } = this.counts;
    if (note > 0 && !this.settings.notes) this.say(`${counted(note, 'note')} not shown; --notes shows them`);
    await this.#results.drain();
    if (this.#exitCode === 2) return this.#dropOutputs();
    this.#results.makeFile();
    this.outputs.commit();
    if (this.#writtenMessage !== undefined) this.say(this.#writtenMessage);
  }

  #dropOutputs(): void {
    for (const diagnostic of this.#unsaidCauses) this.#showOnStandardError(diagnostic);
    const [first, ...others] = this.outputs.discard(this.reportFiles);
    if (first === undefined) return;
    const more = others.length === 0 ? '' : ` and ${counted(others.length, 'other file')}`;
    this.say(`did not write ${first}${more}, because of the errors`);
  }

  #showOnStandardError(diagnostic: Diagnostic): void {
    this.#unsaidCauses.delete(diagnostic);
    this.#printMessage(renderForPeople(diagnostic, this.#messageColors));
  }

  #printMessage(text: string): void {
    // Under `2>&1`, results and messages keep their order.
    if (!this.#results.goesToFile) this.#results.flush();
    this.status.clear();
    process.stderr.write(forTerminal(text));
  }
}

function renderForPeople(diagnostic: Diagnostic, colors: Colors): string {
  const name = diagnostic.function === undefined ? undefined : shortFunctionName(diagnostic.function);
  return `${renderDiagnostic({ ...diagnostic, function: name }, colors)}\n`;
}
