import { appendFileSync, cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { dartil, scratchFolder } from '../support/cli.js';
import { corpusPath, corpusText } from '../support/corpus.js';
import { joinPrograms } from '../support/files.js';
import { describeAgainWithOldSdk, describeWithSdk } from '../support/sdk.js';

// A copy, because the corpus's own dartil.tests skips these files.
const cwd = scratchFolder();
cpSync(corpusPath('cases/guards'), cwd, { recursive: true });

/** Gives these programs' guards one input, and so one compilation. */
function shareBuild(name: string, files: string[]): void {
  joinPrograms(cwd, files, name);
  for (const file of files) appendFileSync(join(cwd, file), `\n// dartil: input ${name}\n`);
}
shareBuild('all-loops.dart', ['loops.dart', 'caught-throw.dart', 'retry-2.17.dart', 'calls.dart']);
appendFileSync(join(cwd, 'calls_part.dart'), '\n// dartil: input all-loops.dart\n');
shareBuild('all-costs.dart', ['classes.dart', 'costs.dart']);

function run(sdk: string, ...args: string[]) {
  const { stdout, status } = dartil(['test', '--json', '--sdk', sdk, ...args], { cwd });
  const { tests, diagnostics } = JSON.parse(stdout);
  const named = (wanted: string) =>
    tests.filter((test) => test.status === wanted).map(({ name }) => name.split(':')[0]);
  return { status, diagnostics, passed: named('passed'), failed: named('failed'), errors: named('error') };
}

function testOnAnySdk(sdk: string) {
  it('fail wherever a loop does what they forbid', () => {
    const { passed, failed, errors } = run(sdk, 'loops.dart', 'caught-throw.dart', 'retry-2.17.dart');
    expect({ passed, errors }).to.deep.equal({ passed: [], errors: [] });
    expect(failed).to.have.length(18);
  });

  it('follow calls, and raise no false alarm', () => {
    const { passed, failed, errors, diagnostics } = run(sdk, 'calls.dart', 'calls_part.dart');
    expect(errors).to.deep.equal([]);
    expect(passed.filter((name) => !name.startsWith('clean'))).to.deep.equal([]);
    expect(failed).to.deep.equal(['dirtyCaughtCallee', 'dirtyChain', 'dirtyBarrier', 'dirtyGenerator']);
    expect(JSON.stringify(diagnostics)).to.match(
      /it calls outer -> middle.*, which allocates: .*AllocateObject/,
    );
  });
}

describeAgainWithOldSdk('guards on Dart 2', testOnAnySdk);

describeWithSdk('guards', (sdk) => {
  testOnAnySdk(sdk);

  it('see a cost that is a box, an initializer, a stub or a class-id test', () => {
    const { passed, failed } = run(sdk, 'classes.dart', 'costs.dart');
    expect(passed).to.deep.equal(['writable']);
    expect(failed).to.include.members([
      'boxesDoubles',
      'allocatesByCall',
      'readsTable',
      'lazyField',
      'isTest',
    ]);
  });

  it('pass over no comment that was meant as one', () => {
    const { status, passed, failed, diagnostics } = run(sdk, 'comments.dart');
    expect({ status, passed }).to.deep.equal({ status: 2, passed: [] });
    expect(failed).to.deep.equal(['ok', 'a', 'b', 'd', 'e', 'f', 'g', 'h']);
    expect(diagnostics.filter(({ rule }) => rule === 'directive').map(({ line }) => line)).to.deep.equal([
      9, 19,
    ]);
  });

  it('are never judged by a namesake in another folder', () => {
    expect(run(sdk, 'same-name/fast/util.dart').passed).to.deep.equal([]);
    dartil(['dump', 'same-name/main.dart', '--sdk', sdk, '-f', 'fill', '-o', 'same-name/dump.txt'], { cwd });
    const guarded = '// dartil: input ../dump.txt\n// dartil: no allocation in loop\nvoid fill(int n) {}';
    for (const folder of ['fast', 'slow'])
      writeFileSync(join(cwd, 'same-name', folder, 'util.dart'), guarded);
    const statuses = ['fast', 'slow'].map(
      (folder) => dartil(['test', `same-name/${folder}`], { cwd }).status,
    );
    expect(statuses).to.deep.equal([2, 0]);
  });
});

describe('a guard on a dump', () => {
  const check = (file: string, ...args: string[]) => dartil(['check', corpusPath(file), ...args]);

  it('is not met by a loop with an unknown opcode, which is not clean either', () => {
    expect(check('cases/guards/old-boxing.txt', '-e', 'no boxing in loop').status).to.equal(1);
    const input = corpusText('cases/guards/old-boxing.txt').replace(/(?<=[bB]ox)Double/g, 'Quad');
    const { status, stdout } = dartil(['check', '-', '-e', 'no boxing in loop'], { input });
    expect([status, stdout.startsWith('error[cannot-tell]')]).to.deep.equal([1, true]);
    expect(dartil(['list', '-'], { input }).stdout).to.contain('in loops: cannot tell of 2 instructions');
  });

  it('needs a loop in some selected graph, though not in each', () => {
    const tour = 'dumps/dart-3.12.1/aot.txt';
    const alone = check(tour, '-f', 'Circle.area', '-e', 'no null-check in loop');
    expect(alone).to.include({ status: 1 });
    expect(alone.stdout).to.contain('there is no loop').and.to.contain('0 passed, 1 failed');
    expect(check(tour, '-f', 'Circle.area', '-f', 'tourLoop', '-e', 'no null-check in loop').status).to.equal(
      0,
    );
  });

  it('takes a namesake for the callee only in a whole program', () => {
    const args = ['-f', 'main', '-e', 'no StaticCall matching "Other.tourLoop"'];
    expect(check('dumps/dart-3.12.1/whole.txt.gz', ...args).status).to.equal(0);
    const partial = check('dumps/dart-3.12.1/aot.txt', ...args);
    expect(partial.status).to.equal(2);
    expect(partial.stdout).to.contain('cannot tell whether');
  });
});
