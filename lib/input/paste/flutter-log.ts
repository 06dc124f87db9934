/* `flutter build apk` runs a compiler for each CPU, all at once, and relays their lines with nothing to tell them apart. */
import { aboutInput, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { BEGIN_LINE, END_LINE } from '../../formats/vm-text/lines.js';
import type { Line } from './line-buffer.js';
import { ELISION } from './line-kinds.js';

/** The line that starts a compiler, and that which starts its build step. Each captures the CPU. */
const COMPILER =
  /executing: .{0,1000}?android-(arm64|arm|x64|x86|riscv64)-(?:release|profile)\b.{0,40}gen_snapshot/;
const BUILD_STEP = /android_aot_(?:release|profile)_android-(arm64|arm|x64|x86|riscv64): Starting/;
/** A build's lines pass through the Flutter tool twice, on either side of Gradle. Those of `flutter run` do not. */
const RELAYED_TWICE = /(?:\[ *(?:\+\d+ ms)? *\] ){2}$/;

/** Watches a log for signs that several compilers write to it. */
export class FlutterLog {
  readonly #cpus = new Set<string>();
  #isInGraph = false;
  /** The line that showed it. */
  #evidence: number | undefined;
  #hasWarned = false;

  get hasSeveralCompilers(): boolean {
    return this.#evidence !== undefined;
  }

  note({ text, line }: Line, prefixLength: number): void {
    if (prefixLength === 0 && !this.#isInGraph) return;
    if (text.includes('android-')) {
      const cpu = (COMPILER.exec(text) ?? BUILD_STEP.exec(text))?.[1];
      if (cpu !== undefined && this.#cpus.add(cpu).size > 1) this.#evidence ??= line;
    } else if (text.endsWith(END_LINE) || ELISION.test(text.slice(prefixLength).trim())) {
      this.#isInGraph = false;
    } else if (
      prefixLength > 0 &&
      text.endsWith(BEGIN_LINE) &&
      RELAYED_TWICE.test(text.slice(0, prefixLength))
    ) {
      // One compiler finishes a graph before it begins the next.
      if (this.#isInGraph && this.#cpus.size === 0) this.#evidence ??= line;
      this.#isInGraph = true;
    }
  }

  /** The warning that names the cause, if there is one and it has not been given. */
  takeWarning(file: string): Diagnostic | undefined {
    if (this.#evidence === undefined || this.#hasWarned) return undefined;
    this.#hasWarned = true;
    const cpus = this.#cpus.size > 1 ? ` (${[...this.#cpus].join(', ')})` : '';
    const message = `this Flutter build ran a compiler for each CPU${cpus} at once, so functions repeat and their lines may be mixed`;
    const notes = ['build for one CPU: `flutter build apk --target-platform android-arm64`'];
    return aboutInput(
      file,
      { severity: 'warning', rule: 'several-compilers', message, notes },
      this.#evidence,
    );
  }
}
