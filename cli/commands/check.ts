import { type Expectation, parseExpectation } from '../../grammar/expectation.js';
import { aboutInput, type Diagnostic } from '../../lib/diagnostics/diagnostic.js';
import { sourceFinder } from '../../lib/node/program-files.js';
import { CheckRun } from '../../lib/query/check.js';
import { givesNoAnswer, needsCallees } from '../../lib/query/expect.js';
import type { Pattern } from '../../lib/query/pattern/forms.js';
import { describeOffset, parsePattern } from '../../lib/query/pattern/parse.js';
import { nothingLeftOf } from '../../lib/query/region.js';
import { CI_FORMAT_OPTION, Verdicts } from '../ci-output.js';
import { defineCommand, INPUTS, UsageError } from '../command.js';
import { INPUT_OPTIONS, JSON_OPTION, OUTPUT_OPTION } from '../options.js';

function parse(text: string): Expectation {
  const parsed = parseExpectation(text);
  if (parsed.expectation !== undefined) return parsed.expectation;
  throw new UsageError(`in --expect '${text}', column ${parsed.offset + 1}: ${parsed.message}`);
}

function parseMatch(text: string): Pattern {
  const parsed = parsePattern(text);
  if (parsed.pattern !== undefined) return parsed.pattern;
  throw new UsageError(`in --match, ${describeOffset(text, parsed.offset)}: ${parsed.message}`);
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
      describe:
        'no|some|exactly N|at most N|at least N, then opcodes or classes, [matching "text"] [in loop] [ignoring calls] (repeatable)',
    },
    match: {
      alias: 'm',
      type: 'string',
      array: true,
      describe: 'Instructions in order, as S-expressions in which ?name binds and _ is anything (repeatable)',
    },
    ...INPUT_OPTIONS,
    ...CI_FORMAT_OPTION,
    ...JSON_OPTION,
    ...OUTPUT_OPTION,
  },
  examples: [
    ["dartil check app.dart -f hotLoop --expect 'no allocation, boxing in loop'", 'guard a hot loop'],
    [
      `dartil check dump.txt -f main --expect 'exactly 1 StaticCall matching "parse"'`,
      'count calls to one function',
    ],
    [
      "dartil check app.dart -f sum --match '(def ?i (Phi 0 ?next)) (def ?next (BinaryInt64Op + ?i 1))'",
      'find a counter that goes up by one',
    ],
  ],
  async run(session, args, reader) {
    const expectations = args.expect?.map(parse) ?? [];
    const patterns = args.match?.map(parseMatch) ?? [];
    if (expectations.length + patterns.length === 0) throw new UsageError('check needs --expect or --match');
    const run = new CheckRun({ expectations, patterns, functions: args.function });
    session.document = () => ({ passed: run.passed, failed: run.failed, diagnostics: session.diagnostics });
    const verdicts = new Verdicts(session, args.format, args.inputs);
    const report = (diagnostics: readonly Diagnostic[]): void => {
      for (const each of diagnostics) session.report([each], givesNoAnswer(each) ? 2 : 1);
    };

    const sourceOf = sourceFinder();
    const reading = { withCallees: expectations.some(needsCallees), withHosts: true };
    for await (const { graph, callees } of reader.graphs(reading))
      report(run.judge(graph, { callees, sourceOf }));
    report(run.finish());
    if (run.passed + run.failed + reader.failureCount === 0)
      reader.fail([
        aboutInput(args.inputs.join(', '), nothingLeftOf(args.function?.join(' or ') ?? 'the selection')),
      ]);
    if (run.failed > 0) session.raise(1);
    verdicts.finish();
    if (run.passed + run.failed > 0) verdicts.tell(`${run.passed} passed, ${run.failed} failed`);
  },
});
