import { counted } from '../../lib/common/counted.js';
import { escapeLine } from '../../lib/diagnostics/render.js';
import { validate } from '../../lib/node/validate.js';
import { noValidation, type Validation } from '../../lib/validate/compilation.js';
import { defineCommand, INPUTS } from '../command.js';
import { INPUT_OPTIONS, JSON_OPTION, OUTPUT_OPTION } from '../options.js';
import { JOBS_OPTION } from '../run-task.js';
import { CI_FORMAT_OPTION, Verdicts } from '../ci-output.js';

function summaryOf({ steps, agreed, wrong, unchecked, reasons }: Validation): string[] {
  const count = (number: number): string => number.toLocaleString('en');
  const byCount = Object.entries(reasons).sort(([, a], [, b]) => b - a);
  return [
    `${counted(steps, 'step')} changed the code: ${count(agreed)} agreed, ${count(wrong)} wrong, ${count(unchecked)} unchecked`,
    ...byCount.map(([reason, number]) => `  ${count(number)} unchecked: ${escapeLine(reason)}`),
    ...(agreed > 0 ? ['Agreement is testing on chosen inputs, and not proof.'] : []),
  ];
}

export default defineCommand({
  summary: 'name the pass that changed what a function does',
  operands: INPUTS,
  options: {
    ...INPUT_OPTIONS,
    function: {
      ...INPUT_OPTIONS.function,
      defaultDescription: "all; for a .dart file, all outside the SDK ('*' adds those)",
    },
    ...CI_FORMAT_OPTION,
    ...JOBS_OPTION,
    ...JSON_OPTION,
    ...OUTPUT_OPTION,
  },
  examples: [
    ['dartil validate app.dart', 'run each function before and after every pass, and compare'],
    ['dartil validate app.dart -f decode --jit', "one function, in the JIT's pipeline"],
    ['dartil validate passes.txt --pass LICM', 'only the steps of one pass'],
  ],
  async run(session, { inputs, format, jobs, json }, reader) {
    let result = noValidation();
    session.document = () => ({ ...result, diagnostics: session.diagnostics });
    const verdicts = new Verdicts(session, format, inputs);
    result = await validate(reader.paths, {
      ...reader.options,
      jobs,
      onBytesRead: reader.listener.onStart(reader.paths),
      onDiagnostic: (diagnostic) => session.report([diagnostic], 2),
      onFinding: (finding) => (json ? session.raise(1) : session.report([finding])),
    });
    reader.listener.onEnd();
    verdicts.finish();
    if (!json && (session.exitCode !== 2 || result.steps > 0))
      for (const line of summaryOf(result)) verdicts.tell(line);
  },
});
