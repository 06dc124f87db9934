import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { dartil, scratchFolder } from '../support/cli.js';
import { corpusPath } from '../support/corpus.js';
import { describeWithSdk } from '../support/sdk.js';

const BASE = 'corpus/edits/base.txt';
const ESCAPES = 'corpus/edits/allocation-escapes.txt';
const PASSES = 'corpus/dumps/dart-3.12.1/aot-passes.txt.gz';

function json(...args: string[]) {
  const { status, stdout } = dartil([...args, '--json']);
  return { status, document: JSON.parse(stdout) };
}

describe('dartil diff', () => {
  it('is silent about another checkout, but for what it could not see', () => {
    const { status, stdout, stderr } = dartil(['diff', BASE, 'corpus/edits/moved.txt']);
    expect([status, stdout]).to.deep.equal([0, '']);
    expect(stderr).to.match(/^no visible difference in 3 functions, 3 the same$/m);
    expect(stderr).to.match(/^26 hidden: .*a constant that is left out \(2\)/m);
  });

  it('finds the one constant', () => {
    const { status, document } = json('diff', BASE, 'corpus/edits/constant-changed.txt');
    expect({ status, ...document }).to.include({ status: 1, added: 0, removed: 0, changed: 1 });
    expect(document.graphs).to.have.length(1);
  });

  it('shows the four new instructions under their real names', () => {
    const { stdout } = dartil(['diff', BASE, ESCAPES]);
    expect(stdout.match(/^[-+] .*/gm))
      .to.have.length(4)
      .and.include('+  v162 <- AllocateObject(cls=Vec)');
    expect(stdout).to.include(
      'hotSim, After AllocateRegisters: 4 added\n1 function changed, 0 added, 0 removed, 2 with no visible difference, 3 the same',
    );
  });

  it('compares two passes of one dump', () => {
    const { document } = json(
      'diff',
      PASSES,
      '-f',
      'tourLoop',
      '--pass-a',
      'Canonicalize#4',
      '--pass-b',
      'LICM',
    );
    expect(document).to.include({ added: 0, removed: 0, changed: 2, moved: 2 });
  });

  it('opens with what the loops gained, and gives that alone as text or Markdown', () => {
    const loop = 'gained 1 allocation, 1 call; 26-31 -> 30-35 instructions a turn';
    const summary = `hot.dart\n  changed hotSim: 4 added\n    inner loop at B24: ${loop}\n`;
    expect(dartil(['diff', BASE, ESCAPES]).stdout.startsWith(`${summary}\n--- `)).to.equal(true);
    expect(dartil(['diff', BASE, ESCAPES, '--summary']).stdout.replace(/.*\n$/, '')).to.equal(summary);
    const { status, stdout } = dartil(['diff', BASE, ESCAPES, '--format', 'markdown']);
    expect(status).to.equal(1);
    expect(stdout).to.include(
      '| `hot.dart` | `hotSim` | changed: 4 added | inner loop at `B24`: gained 1 allocation',
    );
  });

  it('compares two functions of one dump', () => {
    const { status, document } = json('diff', BASE, '--function-a', 'hotStays', '--function-b', 'hotSim');
    expect(status).to.equal(1);
    expect(document.functions).to.include({ changed: 1, added: 0, removed: 0 });
    expect(dartil(['diff', BASE, '--function-a', 'hotSim', '--function-b', 'hotSmi']).status).to.equal(2);
  });

  it('gives no answer for one input alone, or a missing one', () => {
    expect(dartil(['diff', BASE]).status).to.equal(2);
    expect(json('diff', BASE, 'absent.txt')).to.nested.include({ status: 2, 'document.removed': 0 });
  });
});

describe('dartil passes', () => {
  it('shows tourLoop losing its bounds check at RangeAnalysis', () => {
    const { document } = json('passes', PASSES, '-f', 'tourLoop', '--op', 'bounds-check');
    expect(
      document.map(({ pass, added, removed, moved }) => ({ pass, added, removed, moved })),
    ).to.deep.equal([
      { pass: 'After OptimizeTypedDataAccesses', added: { GenericCheckBound: 1 }, removed: {}, moved: {} },
      { pass: 'After RangeAnalysis', added: {}, removed: { GenericCheckBound: 1 }, moved: {} },
    ]);
  });

  it('ends with the counts in the first and the last graph', () => {
    expect(dartil(['passes', PASSES, '-f', 'tourLoop', '--op', 'bounds-check']).stdout).to.contain(
      'bounds-check: 0 in the first graph (After ComputeSSA), 0 in the last graph (After GenerateCode)\n',
    );
  });

  it('follows one value', () => {
    expect(dartil(['passes', PASSES, '-f', 'tourLoop', '--value', 'v24']).stdout).to.include(
      'After LICM\n  B1: v24 <- UnboxInt64(v17) int64  ; moved from B5',
    );
  });

  it('gives no answer for a value that is not there, or a dump of one pass', () => {
    expect(dartil(['passes', PASSES, '-f', 'tourLoop', '--value', 'v999']).status).to.equal(2);
    expect(dartil(['passes', BASE, '-f', 'hotSim']).stderr).to.include('--all-passes');
  });
});

describe('dartil check', () => {
  it('passes hotSim, and fails it once the allocation escapes', () => {
    const guard = ['-f', 'hotSim', '--expect', 'no allocation, boxing in loop'];
    expect(dartil(['check', BASE, ...guard])).to.include({ status: 0, stdout: '1 passed, 0 failed\n' });
    expect(json('check', ESCAPES, ...guard)).to.nested.include({
      status: 1,
      'document.failed': 1,
      'document.diagnostics[0].value': 'v162',
    });
  });

  it('lets no typo and no partial graph pass', () => {
    expect(dartil(['check', BASE, '-f', 'hotSmi', '--expect', 'no call']).status).to.equal(2);
    expect(json('check', BASE, '--expect', 'no alocation')).to.nested.include({
      status: 2,
      'document.passed': 0,
    });
    expect(dartil(['check', 'corpus/pastes/incomplete-elided.txt', '--expect', 'no call']).status).to.equal(
      1,
    );
  });
});

describe('dartil list', () => {
  it('tells what the loops still contain', () => {
    expect(dartil(['list', ESCAPES]).stdout).to.match(
      / 25 +121 +2 .*hotSim.*in loops: 1 allocation, 1 call, 3 bounds-check\n/,
    );
    const [row] = json('list', BASE, '-f', 'hotStays').document;
    expect(row).to.nested.include({
      pass: 'After AllocateRegisters',
      blocks: 5,
      instructions: 19,
      loops: 1,
      'inLoops.bounds-check': 1,
    });
  });
});

describe('dartil test', () => {
  it("passes the project's own regression suite", () => {
    const { status, document } = json('test', 'corpus');
    expect(document.diagnostics).to.deep.equal([]);
    expect(status).to.equal(0);
    expect(document.passed).to.be.above(90);
  });

  it('takes no test for an error, and a missing golden for a failure', () => {
    const cwd = scratchFolder();
    expect(dartil(['test', '.'], { cwd }).status).to.equal(2);
    copyFileSync(corpusPath('pastes/clean.txt'), join(cwd, 'a.txt'));
    expect(dartil(['test', '.', '--junit', 'report.xml'], { cwd }).status).to.equal(1);
    expect(readFileSync(join(cwd, 'report.xml'), 'utf8')).to.include('failures="1"');
  });
});

describeWithSdk('the worked example of docs/golden-tests.md', () => {
  const page = readFileSync(new URL('../../docs/golden-tests.md', import.meta.url), 'utf8');
  const [program, success, edit, failure] = [...page.matchAll(/^```\w*\n([^]*?)^```/gm)].map(
    ([, text]) => text,
  );
  // Another SDK numbers values and blocks differently.
  const unnumbered = (text: string) => text.replace(/^\$ .*\n/, '').replace(/\b([vB])\d+/g, '$1');

  it('passes, and fails as shown once the loop is broken', () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'spread.dart'), program);
    expect(dartil(['test', 'spread.dart'], { cwd })).to.include({ status: 0, stdout: unnumbered(success) });
    const before = edit.replace(/^\+.*\n/gm, '').replace(/^ /gm, '');
    writeFileSync(join(cwd, 'spread.dart'), program.replace(before, edit.replace(/^[ +]/gm, '')));
    const { status, stdout } = dartil(['test', 'spread.dart'], { cwd });
    expect([status, unnumbered(stdout)]).to.deep.equal([1, unnumbered(failure)]);
  });

  it('records a golden that holds in another folder, and misses no inlined function', () => {
    const [cwd, other] = [scratchFolder(), scratchFolder()];
    const guarded = program.replace(/dartil: .*/, 'dartil: golden');
    writeFileSync(join(cwd, 'spread.dart'), guarded);
    expect(dartil(['test', '.', '--update'], { cwd }).status).to.equal(0);
    copyFileSync(join(cwd, 'spread.golden.sexp'), join(other, 'spread.golden.sexp'));
    writeFileSync(join(other, 'spread.dart'), `${guarded}\n// dartil: no call\nint unused() => 1;\n`);
    const { status, stdout } = dartil(['test', '.', '--verbose'], { cwd: other });
    expect(status).to.equal(2);
    expect(stdout)
      .to.match(/^PASS .* golden$/m)
      .and.include('there is no graph of unused')
      .and.include('nothing that main reaches calls it');
  });
});
