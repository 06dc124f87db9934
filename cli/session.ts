import { counted } from '../lib/common/counted.js';
import type { Diagnostic } from '../lib/diagnostics/diagnostic.js';
import type { Severity } from '../lib/diagnostics/rules.js';
import {
  type DiagnosticJson,
  diagnosticToJson,
  escapeLine,
  renderDiagnostic,
} from '../lib/diagnostics/render.js';
import { shortFunctionName } from '../lib/vm/function-name.js';
import { RunOutputs } from '../lib/node/run-outputs.js';
import { Results } from './results.js';
import { type Colors, colorsFor, forTerminal, StatusLine } from './terminal.js';

/** 0: all is well. 1: the answer is no. 2: there is no answer. */
export type ExitCode = 0 | 1 | 2;

interface SessionSettings {
  readonly json: boolean;
  readonly notes: boolean;
  /** The file of `-o`. */
  readonly output: string | undefined;
}

/** All that one run of a command gives back: its results, its messages and its exit code. */
export class Session {
  /** The colours for results. They change nothing unless the results go to a terminal. */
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
  /** Shows a diagnostic when there is no `--json`. A command replaces this if diagnostics are its results. */
  showDiagnostic = (diagnostic: Diagnostic): void => this.#showOnStandardError(diagnostic);
  /** Every file that the command writes goes through this, and is put in place unless the exit code is 2. */
  readonly outputs = new RunOutputs();
  /** The outputs that record the run's errors. With exit code 2 they are still written, if they replace nothing. */
  readonly reportFiles: string[] = [];

  readonly #results: Results;
  readonly #messageColors = colorsFor(process.stderr.isTTY);
  readonly #unshown: Diagnostic[] = [];
  /** Errors that went only to the output file. Exit code 2 drops that file, so they are then shown on standard error. */
  readonly #unsaidCauses = new Set<Diagnostic>();
  #writtenMessage: string | undefined;
  #exitCode: ExitCode = 0;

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

  /** Sets the exit code, unless it is higher already. */
  raise(code: ExitCode): void {
    if (code > this.#exitCode) this.#exitCode = code;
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

  /** Waits for the results to be taken. The reader does so after each chunk, and other long work should too. */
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

  /** Takes the path of `-o`, if any, for the command to write through `outputs`. Results then go to standard output. */
  takeOutputPath(): string | undefined {
    this.#results.release();
    return this.settings.output;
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
