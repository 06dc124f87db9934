import { readFileSync } from 'node:fs';
import { expect, use } from 'chai';
import { sourceOf } from '../../lib/diagnostics/source.js';
import { dartilChai } from '../../lib/node/chai.js';
import { planDartFile } from '../../lib/testing/dart-plan.js';
import { Plan } from '../../lib/testing/plan.js';
import { COUNTER } from '../query/pattern/support.js';
import { dartil } from '../support/cli.js';
import { corpusPath, corpusText } from '../support/corpus.js';
import { makeFiles } from '../support/files.js';
import { describeWithSdk } from '../support/sdk.js';

use(dartilChai);

const DUMP = corpusText('regression/text-3.12.golden.sexp').replace(/^;.*\n/gm, '');
const WRONG = COUNTER.replace('?i 1', '?i 2');

function planOf(comments: string) {
  const plan = new Plan();
  planDartFile(sourceOf(`${comments}\nvoid f() {}`), () => true, plan);
  const forms = plan.tests.map(({ claim }) =>
    claim.kind === 'pattern' ? claim.pattern.forms.length : claim.kind,
  );
  return {
    forms,
    errors: [...plan.errors, ...plan.lookalikes].map(
      ({ line, column, message }) => `${line}:${column} ${message}`,
    ),
  };
}

describe('the match directive', () => {
  const taken = {
    '// dartil: match (Phi) (Goto)': [2],
    '// dartil: match\r\n//   (Phi)\r\n//   (Goto)': [2],
    '// dartil: match\n// (Block _\n// (Phi)\n// )\n// (Goto)\n/// Sums (all) of it.': [2],
    '/* dartil: match\n *  (BinaryInt64Op * _ _)\n *\n *  (Goto) */': [2],
    '// dartil: match\n//   (Phi) ; the counter (i\n//   ; then\n//\n//   // (Branch)\n//   (Goto)': [2],
    '// dartil: match (DartReturn ")")\n// dartil: no call\n// dartil: match\n//   (Phi)': [
      1,
      'expectation',
      1,
    ],
  };
  for (const [text, forms] of Object.entries(taken))
    it(`reads ${JSON.stringify(text)}`, () => expect(planOf(text)).to.deep.equal({ forms, errors: [] }));

  const refused = {
    '// dartil: match': /^1:17 expected a form/,
    '// dartil: match\n//   (Phi\n// dartil: no call': /^2:10 expected .*found the end/,
    '// dartil: match\n//   (Phi)\n//   Goto)': /^3:6 expected/,
    '// dartil: match\n//   (Phi)\n// and then\n//   (Goto)': /^4:6 this form is cut off/,
    '// dartil: match (Phi)\n// dartil: no call\n//   (Goto)': /^3:6 this form is cut off/,
    '// dartil match\n//   (Phi)': /^1:4 this looks like a directive/,
    '// dartil: mach (Phi)': /'mach' is not a directive/,
  };
  for (const [text, error] of Object.entries(refused))
    it(`refuses ${JSON.stringify(text)}`, () => expect(planOf(text).errors.join('\n')).to.match(error));

  it('runs from S-expressions and from dartil.tests, and points at the form', () => {
    const comment = (pattern: string) => `; dartil: match${pattern.replaceAll('\n', '\n;')}\n`;
    const cwd = makeFiles({
      'a.sexp': comment(COUNTER) + comment(WRONG) + DUMP,
      'in/b.sexp': DUMP,
      'in/dartil.tests': `[b.*]\nfunction tourLoop\nmatch${COUNTER}\n# next\nmatch\n  (not (LoadFeild))\nno call\n`,
    });
    const { status, stdout } = dartil(['test', 'a.sexp', 'in', '--json'], { cwd });
    const { tests, diagnostics } = JSON.parse(stdout);
    expect(tests.map((test) => test.status)).to.deep.equal(['passed', 'failed', 'passed', 'error', 'passed']);
    expect(
      diagnostics.map(({ rule, file, line, column }) => `${rule} ${file}:${line}:${column}`),
    ).to.deep.equal(['pattern a.sexp:8:4', 'unknown-name in/dartil.tests:9:9']);
    expect(status).to.equal(2);
  });
});

describe('check --match', () => {
  const run = (...args: string[]) => dartil(['check', '-', ...args], { input: DUMP });

  it('counts beside expectations', () => {
    expect(run('-f', 'tourLoop', '--match', COUNTER, '-e', 'no call')).to.include({
      status: 0,
      stdout: '2 passed, 0 failed\n',
    });
    expect(run('-f', 'tourLoop', '--match', WRONG)).to.include({ status: 1 });
  });

  it('gives no answer for a mistake, and tells it once', () => {
    const { status, stdout } = run('--match', '(not (Phy))');
    expect([status, stdout.match(/^error|--match:1:7/gm)]).to.deep.equal([2, ['error', '--match:1:7']]);
    expect(run('--match', '(Phi)\n(Phi i)').stderr).to.contain('line 2, column 6');
    expect(run()).to.include({ status: 2 });
  });
});

describe('matchPattern', () => {
  const loop = { function: 'tourLoop' };

  it('holds, fails, and is negated', () => {
    expect(DUMP).to.matchPattern(COUNTER, loop);
    expect(DUMP).not.to.matchPattern(WRONG, loop);
    expect(() => expect(DUMP).to.matchPattern(WRONG, loop)).to.throw(/nearest miss/);
  });

  it('fails under not when there is no answer', () => {
    for (const text of ['(Phi', '(Phy)', '(LoadIndexed { aligned true })'])
      expect(() => expect(DUMP).not.to.matchPattern(text, loop), text).to.throw(
        /column|unknown-name|cannot-match/,
      );
  });
});

describeWithSdk('patterns on a program', () => {
  const source = readFileSync(corpusPath('cases/patterns/il.dart'), 'utf8');
  let cwd: string;
  let tests, diagnostics;
  before(() => {
    const failing = source
      .replace('// dartil: match', `// dartil: match${WRONG.replaceAll('\n', '\n// ')}\n$&`)
      .replace("@pragma('vm:prefer-inline')", '// dartil: match (DartReturn)\n$&')
      .replace('show(made.score);', '$&\n  print(twice(score));')
      .concat('// dartil: match (Binary*Op)\nint twice(int n) => n * n;\n');
    cwd = makeFiles({ 'il.dart': failing });
    ({ tests, diagnostics } = JSON.parse(dartil(['test', 'il.dart', '--json'], { cwd }).stdout));
  });

  it("say what five of the SDK's IL tests say", () => {
    const unmet = tests
      .filter(({ status }) => status !== 'passed')
      .map(({ name, status }) => `${status} ${name.split(':')[0]}`);
    expect(unmet).to.deep.equal(['failed total', 'error entry', 'error twice']);
    expect(tests).to.have.length(source.match(/dartil: match/g)!.length + 3);
  });

  it('name the Dart line of the nearest miss', () => {
    expect(diagnostics[0]).to.include({ file: 'il.dart', line: 8 });
    expect(diagnostics[0].notes.at(-1)).to.equal('from total at il.dart:16');
  });

  it('give no answer about a function that was always inlined, even beside one that was not', () => {
    const message = 'twice has no graph of its own to match, since it was inlined into announce';
    expect(diagnostics[2].message).to.equal(message);
    const { status, stdout } = dartil(['check', 'il.dart', '-f', 'twice', '-f', 'announce', '-m', '(_)'], {
      cwd,
    });
    expect([status, stdout.includes(message)]).to.deep.equal([2, true]);
  });
});
