import { describeHidden } from '../../lib/compare/blind-spots.js';
import { describeBlindSpots } from '../../lib/compare/report.js';
import { aboutInput } from '../../lib/diagnostics/diagnostic.js';
import { escapeLine } from '../../lib/diagnostics/render.js';
import { runTests } from '../../lib/node/test-runner/run.js';
import { testsDartSource } from '../../lib/node/test-runner/sources.js';
import { writeJUnit } from '../../lib/testing/junit.js';
import { totalsOf } from '../../lib/testing/totals.js';
import { hasNoVisibleDifference, type TestResult } from '../../lib/testing/test-run.js';
import { diagnosticsWithDiff } from '../../lib/testing/with-diff.js';
import { CI_FORMAT_OPTION, Verdicts } from '../ci-output.js';
import { defineCommand, INPUTS } from '../command.js';
import { paintDiff } from '../diff-lines.js';
import { INPUT_OPTIONS, JSON_OPTION, OUTPUT_OPTION } from '../options.js';
import type { Session } from '../session.js';

/** `shown` keeps one cause, such as a compile error, from being printed for each test that it stopped. */
function show(session: Session, verdicts: Verdicts, result: TestResult, shown: Set<unknown>): void {
  const { red, green, yellow } = verdicts.colors;
  const label = {
    passed: green('PASS   '),
    updated: yellow('UPDATED'),
    failed: red('FAIL   '),
    error: red('ERROR  '),
  };
  verdicts.tell(`${label[result.status]} ${escapeLine(`${result.file}  ${result.name}`)}`);
  if (hasNoVisibleDifference(result))
    verdicts.tell(`        no visible difference; ${describeHidden(result.hidden!)}`);
  if (result.status === 'passed' || result.status === 'updated') return;
  const code = result.status === 'error' ? 2 : 1;
  session.raise(code);
  const isText = verdicts.format === 'text';
  session.report(
    (isText ? result.diagnostics : diagnosticsWithDiff(result)).filter(
      (diagnostic) => !shown.has(diagnostic),
    ),
    code,
  );
  for (const diagnostic of result.diagnostics) shown.add(diagnostic);
  if (isText && result.diff !== undefined) session.write(`${paintDiff(result.diff, session.colors)}\n`);
}

export default defineCommand({
  summary: 'run golden files and the expectations written beside the code',
  operands: { ...INPUTS, usage: 'PATH…', meaning: 'A path is a file or a folder, such as . for this one.' },
  defaultPass: 'last',
  options: {
    update: {
      alias: 'u',
      type: 'boolean',
      describe: 'Rewrite the goldens that differ, and remove stale ones',
    },
    junit: { type: 'string', describe: 'Also write the results to this file, as JUnit XML' },
    verbose: { alias: 'v', type: 'boolean', describe: 'List the tests that pass too' },
    ...INPUT_OPTIONS,
    ...CI_FORMAT_OPTION,
    ...JSON_OPTION,
    ...OUTPUT_OPTION,
  },
  examples: [
    ['dartil test bin/app.dart', 'check its `// dartil: no boxing in loop` comments'],
    ['dartil test test/il --update', 'record the current graphs as the goldens'],
    ['dartil test test/il --junit report.xml', 'for a CI service'],
    ['dartil test bin lib --format github', 'annotate the Dart lines of a pull request'],
  ],
  compiles: ({ inputs }) => testsDartSource(inputs),
  async run(session, args, reader) {
    const results: TestResult[] = [];
    const removed: string[] = [];
    session.document = () => ({
      ...totalsOf(results),
      removed,
      tests: results.map((result) => ({
        file: result.file,
        name: result.name,
        status: result.status,
        noVisibleDifference: result.hidden && hasNoVisibleDifference(result),
        hidden: result.hidden,
        diff: result.diff?.map(({ sign, text }) => sign + text),
      })),
      diagnostics: session.diagnostics,
    });
    const verdicts = new Verdicts(session, args.format, args.inputs);

    if (args.junit !== undefined) {
      session.outputs.reserve(args.junit);
      session.reportFiles.push(args.junit);
    }

    const shown = new Set<unknown>();
    for await (const event of runTests(args.inputs, { ...reader.options, update: args.update })) {
      if (event.kind === 'start') session.status.show(event.file);
      else if (event.kind === 'result') {
        results.push(event.result);
        if (args.verbose || event.result.status !== 'passed') show(session, verdicts, event.result, shown);
      } else if (event.isRemoved) {
        removed.push(event.file);
        verdicts.tell(`${verdicts.colors.yellow('REMOVED')} ${escapeLine(event.file)}`);
      } else {
        const message = 'the test of this golden file is gone; --update removes it';
        session.report([aboutInput(event.file, { severity: 'warning', rule: 'stale-golden', message })]);
      }
      await session.drain();
    }

    if (args.junit !== undefined) session.outputs.draftOf(args.junit).write(writeJUnit(results));
    if (results.length === 0) {
      const message =
        args.function === undefined ? 'no test found' : `no test is about ${args.function.join(' or ')}`;
      const notes = [
        'a test is a dump, an S-expression file, or a Dart file with a comment such as `// dartil: no boxing in loop`',
      ];
      return session.fail(
        aboutInput(args.inputs.join(', '), { severity: 'error', rule: 'no-test', message, notes }),
      );
    }
    verdicts.finish();
    const totals = totalsOf(results);
    verdicts.tell(
      `${totals.passed} passed, ${totals.failed} failed${args.update ? `, ${totals.updated} updated` : ''}`,
    );
    if (totals.noVisibleDifference > 0) {
      verdicts.tell(
        `${totals.noVisibleDifference} passed with no visible difference; ${describeBlindSpots(totals.hidden)}`,
      );
    }
  },
});
