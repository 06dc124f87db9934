// `--format github` and `--format sarif`, for the commands that pass or fail.

import { githubAnnotation } from '../lib/diagnostics/ci-formats.js';
import type { Diagnostic } from '../lib/diagnostics/diagnostic.js';
import { placedForCi, sarifLogOf } from '../lib/node/ci-report.js';
import { displayName } from '../lib/node/files.js';
import type { Session } from './session.js';
import { type Colors, colorsFor } from './terminal.js';

export const CI_FORMAT_OPTION = {
  format: {
    choices: ['text', 'github', 'sarif'],
    conflicts: 'json',
    describe: 'For people, GitHub Actions or code scanning',
    defaultDescription: 'text',
  },
} as const;

/** Makes diagnostics the command's results. In a format for machines, what is for people goes to standard error. */
export class Verdicts {
  readonly #held: Diagnostic[] = [];

  constructor(
    private readonly session: Session,
    readonly format: (typeof CI_FORMAT_OPTION.format.choices)[number] = 'text',
    [input = '.']: readonly string[],
  ) {
    const showAsMessage = session.showDiagnostic;
    if (format === 'sarif' && session.settings.output !== undefined)
      session.reportFiles.push(session.settings.output);
    session.showDiagnostic = (diagnostic) => {
      if (format === 'text') return session.write(session.render(diagnostic));
      const placed = placedForCi(diagnostic, displayName(input));
      if (format === 'github') return session.write(githubAnnotation(placed));
      this.#held.push(placed);
      showAsMessage(diagnostic);
    };
  }

  /** For the lines of `tell`. A message on standard error has no colour. */
  get colors(): Colors {
    return this.format === 'text' ? this.session.colors : colorsFor(false);
  }

  /** Prints a line for people. */
  tell(line: string): void {
    if (this.format === 'text') this.session.write(`${line}\n`);
    else this.session.say(line);
  }

  /** Writes what had to wait for the last diagnostic. */
  finish(): void {
    if (this.format === 'sarif') this.session.write(sarifLogOf(this.#held));
  }
}
