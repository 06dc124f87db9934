import type { Diagnostic } from '../../lib/diagnostics/diagnostic.js';
import { githubAnnotation } from '../../lib/diagnostics/ci-formats.js';
import { FirstAppearances } from '../../lib/verify/first-appearance.js';
import { RULES } from '../../lib/diagnostics/rules.js';
import type { Verdict } from '../../lib/verify/verify.js';
import { sarifLogOf } from '../../lib/node/ci-report.js';
import { defineCommand, INPUTS, UsageError } from '../command.js';
import { runOnInputs, JOBS_OPTION } from '../run-task.js';
import { INPUT_OPTIONS, JSON_OPTION, OUTPUT_OPTION } from '../options.js';
import type { Session } from '../session.js';
import { counted } from '../../lib/common/counted.js';

interface Totals extends Record<'graphs' | Verdict, number> {
  /** How many of the valid graphs have an instruction that was not checked. Absent if none has. */
  partlyChecked?: number;
}

const PARTLY = 'only partly checked';
const FORMATS = ['text', 'github', 'sarif'] as const;

/** Makes the diagnostics the command's results. Returns those that SARIF must hold until the end. */
function showAs(format: (typeof FORMATS)[number], session: Session): Diagnostic[] {
  const held: Diagnostic[] = [];
  const showAsMessage = session.showDiagnostic;
  session.showDiagnostic = (diagnostic) => {
    const isAboutInput = !Object.hasOwn(RULES, diagnostic.rule);
    if (format === 'github') return session.write(githubAnnotation(diagnostic));
    if (format === 'sarif') held.push(diagnostic);
    if (isAboutInput) showAsMessage(diagnostic);
    else if (format === 'text') session.write(session.render(diagnostic));
  };
  return held;
}

function summaryOf(totals: Totals, repeatCount: number): string {
  const verdicts = (['valid', 'invalid', 'incomplete'] as const)
    .filter((verdict) => totals[verdict] > 0)
    .map((verdict) => counted(totals[verdict], verdict, verdict));
  if (totals.partlyChecked !== undefined)
    verdicts[0] += ` (${counted(totals.partlyChecked, PARTLY, PARTLY)}: some instructions were not understood)`;
  const repeats = repeatCount === 0 ? '' : ` (${counted(repeatCount, 'repeat')} in later passes not shown)`;
  return `${counted(totals.graphs, 'graph')}: ${verdicts.join(', ')}${repeats}`;
}

export default defineCommand({
  summary: 'check the invariants of each graph',
  operands: INPUTS,
  options: {
    ...INPUT_OPTIONS,
    format: {
      choices: FORMATS,
      describe: 'For people, GitHub Actions or code scanning',
      defaultDescription: 'text',
    },
    ...JOBS_OPTION,
    ...JSON_OPTION,
    ...OUTPUT_OPTION,
  },
  examples: [
    ['dartil verify dump.txt', 'check every graph, and name the first pass that has each fault'],
    [
      'dartil verify app.dart --function parse --pass all',
      'compile a program, and check one function after every pass',
    ],
    ['dartil verify dump.txt --notes', "also show what the VM's printer left out"],
    ['dartil verify dumps/ --format sarif -o dartil.sarif', 'write a log for code scanning'],
  ],
  async run(session, { format = 'text', json, jobs, output }, reader) {
    if (json && format !== 'text')
      throw new UsageError(`--json and --format ${format} cannot both be the output`);
    const totals: Totals = { graphs: 0, valid: 0, invalid: 0, incomplete: 0 };
    session.document = () => ({ ...totals, diagnostics: session.diagnostics });
    if (format === 'sarif' && output !== undefined) session.reportFiles.push(output);
    const held = showAs(format, session);
    const appearances = new FirstAppearances();
    await runOnInputs(session, reader, 'verify', jobs, (piece, { verdict, diagnostics, isPartlyChecked }) => {
      if (verdict === undefined) return;
      totals.graphs++;
      totals[verdict]++;
      if (verdict === 'valid' && isPartlyChecked) totals.partlyChecked = (totals.partlyChecked ?? 0) + 1;
      session.report(appearances.filter(piece, diagnostics));
    });
    if (format === 'sarif') session.write(sarifLogOf(held));
    if (totals.graphs === 0) return;
    const summary = summaryOf(totals, appearances.repeatCount);
    if (format === 'text') session.write(`${summary}\n`);
    else session.say(summary);
  },
});
