import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { digestOfCode } from '../../../lib/node/build/elf.js';
import { buildProgram } from '../../../lib/node/build/find-build.js';
import { sectionsOf } from '../../../lib/node/build/sections.js';
import { sortVmFlags } from '../../../lib/node/build/vm-flags.js';
import { streamGraphs } from '../../../lib/node/read-inputs.js';
import { findSdk } from '../../../lib/node/sdk.js';
import { dartil } from '../../support/cli.js';
import { makeFiles } from '../../support/files.js';
import { describeWithOldSdk, describeWithSdk } from '../../support/sdk.js';

const APP = `import 'dart:io';
import 'dart:typed_data';
Object? sink;
class Note { final int i; Note(this.i); }
class Inlined { final Uint8List b; Inlined(int n) : b = Uint8List(n); }
class Kept {
  final Uint8List b;
  @pragma('vm:never-inline')
  Kept(int n) : b = Uint8List(n) { for (var i = 0; i < n; i++) b[i] = i; }
}

// dartil: no allocation in loop
// dartil: define TRACE=true
// dartil: some allocation in loop
@pragma('vm:never-inline')
int traced(int n) {
  assert(n > 5);
  var s = 0;
  for (var i = 0; i < n; i++) { if (const bool.fromEnvironment('TRACE')) sink = Note(i); s += i; }
  return s;
}

@pragma('vm:never-inline')
int perOs(int n) { var s = 0; for (var i = 0; i < n; i++) { if (Platform.isFuchsia) sink = Note(i); s += i; } return s; }

void main(List<String> a) {
  print('got $a \${const bool.fromEnvironment('TRACE')}');
  print([traced(a.length + 3000), perOs(a.length), Inlined(a.length).b, Kept(a.length).b, sink]);
}
`;

function testBuilding(sdk: string) {
  const cwd = makeFiles({ 'app.dart': APP });
  const app = join(cwd, 'app.dart');
  const run = (line: string) => dartil(line.split(' ').toSpliced(1, 0, '--sdk', sdk), { cwd });
  const dart = (line: string) => execFileSync(findSdk(sdk).dart, line.split(' '), { cwd, stdio: 'pipe' });
  const compiled = (flags: string) => {
    dart(`compile aot-snapshot ${flags} -o app.aot app.dart`);
    return digestOfCode(join(cwd, 'app.aot'));
  };

  it('lists a constructor once, and not at all if it is only inlined', () => {
    for (const pass of ['last', 'LICM'])
      expect(run(`list app.dart -f Kept.new -p ${pass}`).stdout.match(/Kept_Kept/g), pass).to.have.length(1);
    expect(run('list app.dart -f Inlined.new').stderr).to.contain("no function matches 'Inlined.new'");
  });

  it('gives each function its own part of the three runs', async () => {
    const build = await buildProgram(app, { sdk });
    const main = build.functions.find(({ name }) => name.endsWith('app.dart_::_main'))!;
    for (const text of [main.real(), main.probe()])
      expect(text!.match(/^Code for .*/gm))
        .to.have.length(1)
        .and.match(/app\.dart_::_main'/);
    expect(main.history()).to.match(/^Inlining calls in main\n/);
    expect(main.inlinedNames.join()).to.contain('Inlined_Inlined.').and.not.contain('Kept_Kept.');
    expect(build.probesOf(main.inlinedNames.find((name) => name.endsWith('Inlined.'))!)).to.have.length(1);
    // Dart 2 compiles this constructor twice over.
    const kept = build.functions.find(({ name }) => name.endsWith('Kept_Kept.'))!;
    expect(kept.real().match(/^\*\*\* BEGIN CFG/gm)).to.have.length(1);
    expect(kept.history()!.match(/^Inlining calls in /gm)).to.have.length(1);
    expect(build.functions.at(-1)!.real()).to.match(/\n\}\n$/);
  });

  it('yields the hosts of an inlined function when asked to', async () => {
    for (const pass of ['last', 'LICM']) {
      const names: string[] = [];
      const onDiagnostic = ({ message }) => expect.fail(message);
      const options = { sdk, pass, function: 'Inlined.new', withHosts: true, onDiagnostic };
      for await (const { graph } of streamGraphs([app], options)) names.push(graph.name.split('.dart_')[1]!);
      expect([...new Set(names)], pass).to.deep.equal(['::_main']);
    }
  });

  it('refuses a flag that the VM does not know', () => {
    for (const line of ['--vm-flag=--no-such', '--vm-flag=--print-no-such', '--jit --vm-flag=--no-such']) {
      const { status, stderr } = run(`list app.dart ${line}`);
      expect([status, stderr], line).to.match(/^2,.*Unrecognized flags: .*such/);
    }
  });

  it('gives the JIT the defines, and the program its words', () => {
    const { status, stderr } = run('list app.dart --jit -DTRACE=true -f traced -- a -b');
    expect([status, stderr.split('\n')[0]]).to.deep.equal([0, 'got [a, -b] true']);
  });

  return { cwd, app, run, dart, compiled };
}

describeWithSdk('the build that ships', (sdk) => {
  const { cwd, app, run, dart, compiled } = testBuilding(sdk);

  it('has the code of `dart compile`', async () => {
    const host = { darwin: 'macos', win32: 'windows' }[process.platform as string] ?? process.platform;
    const plain = await buildProgram(app, { sdk });
    const changed = await buildProgram(app, { sdk, defines: { TRACE: 'true' }, enableAsserts: true });
    expect(plain.code).to.be.a('string').and.not.equal(changed.code);
    expect(plain.code).to.equal(compiled(`--target-os=${host}`));
    expect(changed.code).to.equal(compiled(`--target-os=${host} -DTRACE=true --enable-asserts`));
  });

  it('folds the tests of the system, for this one or another', () => {
    const statusOf = (flags: string[]) =>
      dartil(['check', app, '--sdk', sdk, '-f', 'perOs', '-e', 'no allocation in loop', ...flags]).status;
    expect([statusOf([]), statusOf(['--target-os', 'fuchsia'])]).to.deep.equal([0, 1]);
  });

  it('gives tests with different settings different builds', () => {
    expect(run('test app.dart').stdout).to.equal('2 passed, 0 failed\n');
  });

  it('obeys settings for a whole file, with a path that is relative to it', () => {
    const packages = [{ name: 'source', rootUri: 'lib/' }];
    makeFiles(
      {
        'own/config.json': JSON.stringify({ configVersion: 2, packages }),
        'own/app.dart':
          "import 'package:source/source.dart';\nvoid main(List<String> a) => print(f(Source(a.length)));",
        'own/lib/source.dart': `// dartil: input ../app.dart
// dartil: packages ../config.json
// dartil: enable-experiment variance
// dartil: enable-asserts
class Source<out T> { final T v; Source(this.v); }
// dartil: some Throw, StaticCall
@pragma('vm:never-inline')
int f(Source<int> s) { assert(s.v > 5); return s.v; }`,
        'own/dump.sexp': '; dartil: enable-asserts\n; dartil: valid\n',
      },
      cwd,
    );
    expect(run('test own/lib').stdout).to.equal('1 passed, 0 failed\n');
    expect(dartil(['test', 'own/dump.sexp'], { cwd }).stdout).to.contain('own/dump.sexp is not compiled');
  });

  it('prints every pass of code that a flag has changed', () => {
    const { stdout } = run('dump app.dart -f traced --all-passes --vm-flag=--compiler-passes=-LICM');
    expect(stdout).to.contain('After CSE').and.not.contain('After LICM');
  });

  it('suggests among all functions', () => {
    expect(run('list app.dart -f tracde').stderr).to.contain('did you mean traced?');
  });

  it('takes what `dart compile kernel` makes', () => {
    dart('compile kernel -o plain.dill app.dart');
    expect(run('list plain.dill -f traced').stdout).to.contain('app.dart_::_traced');
  });

  it('takes AOT kernel as it is, unless it is of another SDK', async () => {
    const build = await buildProgram(app, { sdk });
    const kernel = Buffer.from(build.kernel());
    writeFileSync(join(cwd, 'aot.dill'), kernel);
    expect((await buildProgram(join(cwd, 'aot.dill'), { sdk })).code).to.equal(build.code);
    expect(dartil(['test', 'aot.dill'], { cwd, env: { DART_SDK: 'nowhere' } }).stderr).to.contain(
      'no test found',
    );
    expect(run('list aot.dill -DTRACE=true').stderr).to.contain('aot.dill is past the front end');
    kernel.writeUInt32BE(77, 4);
    writeFileSync(join(cwd, 'aot.dill'), kernel);
    expect(run('list aot.dill').stderr).to.contain('made by another version of the Dart SDK');
  });
});

describeWithOldSdk('the build that Dart 2 ships', (sdk) => {
  const { app, run, compiled } = testBuilding(sdk);

  it('has the code of `dart compile`', async () => {
    expect((await buildProgram(app, { sdk })).code)
      .to.be.a('string')
      .and.equal(compiled('--verbosity=error'));
  });

  it('has no target OS', () => {
    expect(run('list app.dart --target-os linux').stderr).to.contain('cannot compile for a target OS');
  });
});

describe("the precompiler's output", () => {
  it('is cut alike wherever its chunks end, and not at a string that looks like a heading', () => {
    const bodies = ['first\n', 'trial\n', '#"\nPrecompiling 7 x\n"\n', 'last'];
    const headings = [
      '',
      'Precompiling constructor A.\n',
      'Precompiling 1 f (1, K)\n',
      'Precompiling 2 g (2, K)\n',
    ];
    const output = Buffer.from(bodies.map((body, place) => headings[place] + body).join(''));
    for (let size = 1; size <= output.length; size++) {
      const chunks = Array.from({ length: Math.ceil(output.length / size) }, (_, place) =>
        output.subarray(place * size, (place + 1) * size),
      );
      const sections = [...sectionsOf(chunks)];
      expect(sections.map(({ body }) => body.toString())).to.deep.equal(bodies);
      expect(sections.map(({ offset }) => offset)).to.deep.equal(bodies.map((body) => output.indexOf(body)));
      expect(sections.map(({ number, isTrial }) => number ?? isTrial)).to.deep.equal([false, true, 1, 2]);
    }
  });
});

describe("a user's VM flags", () => {
  it('are parted into those that change the code and those that print', () => {
    const flags = ['--obfuscate', '--compiler_passes=-LICM,*CSE', '--no-print-environments', '--x-to=a_b'];
    expect(sortVmFlags(flags)).to.deep.equal({
      code: ['--obfuscate', '--compiler-passes=-LICM'],
      printing: ['--no-print-environments', '--x-to=a_b', '--compiler-passes=*CSE'],
    });
  });
});
