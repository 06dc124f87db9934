import { type Expectation, parseExpectation } from '../../grammar/expectation.js';
import { aboutInput } from '../../lib/diagnostics/diagnostic.js';
import { checkExpectation } from '../../lib/testing/expect.js';
import { NameAudit } from '../../lib/testing/names.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { defineCommand, UsageError } from '../command.js';
import { inputOptions, JSON_OPTION, OUTPUT_OPTION } from '../options.js';

function parse(text: string): Expectation {
  const parsed = parseExpectation(text);
  if (parsed.expectation !== undefined) return parsed.expectation;
  throw new UsageError(`in --expect '${text}', column ${parsed.offset + 1}: ${parsed.message}`);
}

export default defineCommand({
  summary: 'assert what the selected graphs contain',
  operands: 'INPUT…',
  options: {
    expect: {
      alias: 'e',
      type: 'string',
      array: true,
      demandOption: true,
      describe:
        'no|some|exactly N|at most N|at least N, then opcodes or classes, [matching "text"] [in loop] (repeatable)',
    },
    ...inputOptions('last'),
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
  async run(session, args) {
    const expectations = args.expect.map(parse);
    let passed = 0;
    let failed = 0;
    session.document = () => ({ passed, failed, diagnostics: session.diagnostics });
    session.showDiagnostic = (diagnostic) => session.write(session.render(diagnostic));

    const audits = expectations.map(({ names }) => new NameAudit(names));
    const met = expectations.map(() => 0);
    for await (const { graph } of session.graphs()) {
      for (const audit of audits) audit.see(graph);
      const { verdict, diagnostics } = verifyGraph(graph);
      if (verdict !== 'valid') {
        // What a broken or partial graph lacks proves nothing.
        session.report(diagnostics);
        session.raise(1);
      }
      expectations.forEach((expectation, place) => {
        const failure = checkExpectation(graph, expectation);
        if (failure !== undefined) session.report([failure]);
        if (failure === undefined && verdict === 'valid') met[place]!++;
        else failed++;
      });
    }
    audits.forEach((audit, place) => {
      const typos = audit.findings().map((finding) => aboutInput('--expect', finding));
      session.report(typos, 2);
      if (typos.length === 0) passed += met[place]!;
      else failed += met[place]!;
    });
    if (passed + failed > 0) session.write(`${passed} passed, ${failed} failed\n`);
  },
});
