import { type Expectation, parseExpectation } from '../../grammar/expectation.js';
import type { Diagnostic } from '../../lib/diagnostics/diagnostic.js';
import { CheckRun } from '../../lib/query/check.js';
import { givesNoAnswer, needsCallees } from '../../lib/query/expect.js';
import { defineCommand, INPUTS, UsageError } from '../command.js';
import { INPUT_OPTIONS, JSON_OPTION, OUTPUT_OPTION } from '../options.js';

function parse(text: string): Expectation {
  const parsed = parseExpectation(text);
  if (parsed.expectation !== undefined) return parsed.expectation;
  throw new UsageError(`in --expect '${text}', column ${parsed.offset + 1}: ${parsed.message}`);
}

export default defineCommand({
  summary: 'assert what the selected graphs contain',
  operands: INPUTS,
  defaultPass: 'last',
  options: {
    expect: {
      alias: 'e',
      type: 'string',
      array: true,
      demandOption: true,
      describe:
        'no|some|exactly N|at most N|at least N, then opcodes or classes, [matching "text"] [in loop] [ignoring calls] (repeatable)',
    },
    ...INPUT_OPTIONS,
    ...JSON_OPTION,
    ...OUTPUT_OPTION,
  },
  examples: [
    ["dartil check app.dart -f hotLoop --expect 'no allocation, boxing in loop'", 'guard a hot loop'],
    [
      `dartil check dump.txt -f main --expect 'exactly 1 StaticCall matching "parse"'`,
      'count calls to one function',
    ],
  ],
  async run(session, args, reader) {
    const expectations = args.expect.map(parse);
    const run = new CheckRun(expectations, '--expect');
    session.document = () => ({ passed: run.passed, failed: run.failed, diagnostics: session.diagnostics });
    session.showDiagnostic = (diagnostic) => session.write(session.render(diagnostic));
    const report = (diagnostics: readonly Diagnostic[]): void => {
      for (const each of diagnostics) session.report([each], givesNoAnswer(each) ? 2 : 1);
    };

    for await (const { graph, callees } of reader.graphs({ withCallees: expectations.some(needsCallees) }))
      report(run.judge(graph, callees));
    report(run.finish());
    if (run.failed > 0) session.raise(1);
    if (run.passed + run.failed > 0) session.write(`${run.passed} passed, ${run.failed} failed\n`);
  },
});
