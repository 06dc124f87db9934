import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { readGraphs } from '../../lib/dump/read.js';
import { findSdk } from '../../lib/node/sdk.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { dartil, scratchFolder } from '../support/cli.js';
import { makeFiles } from '../support/files.js';
import { describeWithOldSdk, describeWithSdk } from '../support/sdk.js';

const PACKAGE = {
  'pubspec.yaml': 'name: demo',
  'tool/unresolved.dart': "import 'package:absent/absent.dart';\nvoid main() {}",
  '.dart_tool/package_config.json': JSON.stringify({
    configVersion: 2,
    packages: [{ name: 'demo', rootUri: '../', packageUri: 'lib/', languageVersion: '2.17' }],
  }),
  'lib/sum.dart': `
@pragma('vm:never-inline')
int triangle(int n) { var s = 0; for (var i = 0; i < n; i++) s += i; return s; }
int neverCalled() => 1;`,
  'bin/app.dart': `
import 'package:demo/sum.dart';
void main(List<String> args) { print('got $args: \${triangle(5000 + args.length)}'); }`,
  'bin/broken.dart': 'void main() { missing(); }',
};

function testCompiling(sdk) {
  const cwd = makeFiles(PACKAGE);
  const temporary = scratchFolder();
  const run = (...args) =>
    dartil([args[0], '--sdk', sdk, ...args.slice(1)], { cwd, env: { TMPDIR: temporary } });
  afterEach(() => expect(readdirSync(temporary)).to.deep.equal([]));

  it('runs the program with --jit, and keeps its output out of the dump', () => {
    const { status, stdout, stderr } = run('dump', 'bin/app.dart', '--jit', '-f', 'triangle', '--', '-x');
    expect([status, stderr]).to.deep.equal([0, 'got [-x]: 12502500\n']);
    expect(stdout).to.contain('[osr entry]').and.not.contain('got [');
  });

  it("shows the compiler's errors, and writes no file", () => {
    const { status, stderr } = run('dump', 'bin/broken.dart', '-o', 'out.txt');
    expect(status).to.equal(2);
    expect(stderr).to.match(/broken\.dart:1:15: Error: Method not found: 'missing'/);
    expect(readdirSync(cwd)).to.not.include('out.txt');
  });

  it('names a program when it is given a library', () => {
    const { status, stderr } = run('list', 'lib/sum.dart');
    expect(status).to.equal(2);
    expect(stderr).to.contain('give dartil bin/app.dart').and.contain('// dartil: input ../bin/app.dart');
  });

  return run;
}

describeWithSdk('Dart source as input', (sdk) => {
  const run = testCompiling(sdk);

  it('dumps one pass of one function of a package', () => {
    const { status, stdout, stderr } = run('dump', 'bin/app.dart', '-f', 'triangle', '--pass', 'Before LICM');
    expect([status, stderr]).to.deep.equal([0, '']);
    const { graphs } = readGraphs(stdout);
    expect(graphs.map((graph) => [graph.name, graph.pass, verifyGraph(graph).verdict])).to.deep.equal([
      ['package:demo/sum.dart_::_triangle', 'Before LICM', 'valid'],
    ]);
  });

  it('finds the SDK behind a shim that prints lines of its own', () => {
    const cwd = makeFiles({
      ...PACKAGE,
      'shims/dart': `#!/bin/sh\necho "Using Dart 3"\n"${sdk}/bin/dart" "$@"\necho "An update is available"\n`,
    });
    chmodSync(join(cwd, 'shims/dart'), 0o755);
    const env = { DART_SDK: undefined, PATH: join(cwd, 'shims') };
    expect(dartil(['dump', 'bin/broken.dart'], { cwd, env }).stderr).to.contain(
      "Method not found: 'missing'",
    );
  });

  it('says when packages have not been fetched', () => {
    expect(run('list', 'tool/unresolved.dart').stderr).to.contain('run `dart pub get`');
  });

  it("points at the source's line, not the dump's", () => {
    const { stderr, stdout } = run('check', 'bin/app.dart', '-f', 'triangle', '-e', 'no Binary*Op');
    expect(stdout + stderr).to.contain('--> lib/sum.dart:3');
  });

  it('optimizes source without being told a pass', () => {
    const { status, stdout, stderr } = run('opt', 'bin/app.dart', '-f', 'triangle', '--to', 'text');
    expect([status, stderr]).to.deep.equal([0, 'taking the graphs after LICM; --pass chooses another\n']);
    expect(stdout).to.contain('After LICM');
  });

  it('says why a function may be missing', () => {
    const { status, stderr } = run('convert', 'bin/app.dart', '--to', 'text', '-f', 'neverCalled');
    expect(status).to.equal(2);
    expect(stderr)
      .to.contain("no function matches 'neverCalled'")
      .and.contain('nothing that main reaches calls it');
  });
});

describeWithOldSdk('Dart 2 source as input', (sdk) => void testCompiling(sdk));

describe('finding the SDK', () => {
  it("takes a Flutter checkout, its bin folder or its dart for Flutter's own SDK", () => {
    const inner = 'bin/cache/dart-sdk';
    const names = [
      'bin/dart',
      `${inner}/bin/dart`,
      `${inner}/bin/dart.exe`,
      `${inner}/lib/_internal/vm_platform_product.dill`,
    ];
    const flutter = makeFiles(Object.fromEntries(names.map((name) => [name, ''])));
    for (const path of ['', 'bin', 'bin/dart'])
      expect(findSdk(join(flutter, path)).root).to.match(/dart-sdk$/);
  });

  it('says how to name one', () => {
    const cwd = makeFiles(PACKAGE);
    const none = dartil(['dump', 'bin/app.dart'], { cwd, env: { DART_SDK: undefined, PATH: '' } });
    expect(none.status).to.equal(2);
    expect(none.stderr).to.contain('no Dart SDK found').and.contain('--sdk DIR');
    expect(dartil(['dump', 'bin/app.dart', '--sdk', 'lib'], { cwd }).stderr).to.contain(
      '--sdk is not a Dart SDK',
    );
  });
});
