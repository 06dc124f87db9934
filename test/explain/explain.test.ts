import { join } from 'node:path';
import { expect } from 'chai';
import { dartil } from '../support/cli.js';
import { corpusText } from '../support/corpus.js';
import { joinPrograms, makeFiles } from '../support/files.js';
import { describeWithSdk } from '../support/sdk.js';

const remarksOf = (...args) => JSON.parse(dartil(['explain', '--json', ...args]).stdout).remarks;
const outline = ({ kind, reason, line }) => `${line} ${kind} ${reason}`;

describe('dartil explain on a plain dump', () => {
  const dump = 'corpus/edits/base.txt';

  it('names functions in place of lines, with the deepest loop first', () => {
    const remarks = remarksOf(dump);
    expect(remarks[0]).to.include({ function: 'hotSim', kind: 'bounds-check', loopDepth: 2 });
    expect(remarks.map(({ loopDepth }) => loopDepth).join('')).to.match(/^2+1+$/);
    expect(remarks.filter((remark) => 'line' in remark || 'share' in remark)).to.deep.equal([]);
    expect(remarks.map((remark) => remark.function)).to.not.include('hotGone');
  });

  it('gives no advice where it does not know the cause', () => {
    const unknown = remarksOf(dump).filter(({ reason }) => reason === 'unknown');
    expect(unknown.map(({ advice, message }) => [advice, message])).to.deep.equal([
      [undefined, '`_growToNextCapacity` is not inlined; the cause is not known'],
    ]);
  });

  it('narrows by function and kind, and widens to code outside loops', () => {
    const kindsOf = (...flags) => [
      ...new Set(remarksOf(dump, '-f', 'hotParse', ...flags).map(({ kind }) => kind)),
    ];
    expect(kindsOf('--kind', 'boxing,type-check')).to.have.members(['boxing', 'type-check']);
    expect(kindsOf()).to.not.include('allocation');
    expect(kindsOf('--outside-loops')).to.include('allocation');
  });

  it('refuses to profile it', () => {
    const { status, stderr } = dartil(['explain', dump, '--profile']);
    expect([status, stderr.includes('needs a .dart file')]).to.deep.equal([2, true]);
  });
});

describeWithSdk('dartil explain', (sdk) => {
  const caseOf = (name, ...flags) => remarksOf(`corpus/cases/explain/${name}.dart`, '--sdk', sdk, ...flags);
  const slow = ['docs/example/slow.dart', '--sdk', sdk];

  it('tells once of a line that is inlined twice', () => {
    const remarks = caseOf('inlined-lines', '-f', 'hot');
    expect(remarks.map(outline)).to.deep.equal([
      '7 bounds-check index-from-memory',
      '23 bounds-check length-unknown',
      '23 boxing generic-list',
    ]);
    expect(remarks[0].count).to.equal(2);
    expect(remarks[0].inlinedInto.map(({ line }) => line)).to.deep.equal([10, 21]);
    expect(remarks[0].message).to.include('an element of the parameter `idx`');
  });

  const answers = {
    'not-inlined.dart': '13 not-inlined has-try',
    'write-barrier.dart': '10 write-barrier reference-store',
    'lazy-static.dart': '10 initializer lazy-static',
    'nullable-list.dart': '3 dynamic-call nullable-typed-list',
  };
  const names = Object.keys(answers);
  const sources = Object.fromEntries(names.map((name) => [name, corpusText(`cases/explain/${name}`)]));
  const allCases = joinPrograms(makeFiles(sources), names);
  for (const [name, answer] of Object.entries(answers)) {
    it(`finds the cause in ${name}`, () => {
      expect(remarksOf(allCases, '--sdk', sdk, '--file', name).map(outline)).to.include(answer);
    });
  }

  it('gives lines in a function that has no loop, when asked for what is outside loops', () => {
    const flags = ['--file', 'write-barrier.dart', '--kind', 'allocation', '--outside-loops'];
    expect(remarksOf(allCases, '--sdk', sdk, ...flags).map(({ line }) => line)).to.include(15);
  });

  it('names a parameter rightly or not at all, when the compiler has dropped another', () => {
    const cwd = makeFiles({
      'app.dart': `import 'dart:typed_data';
        @pragma('vm:never-inline') int told(int unused, Uint8List table, int n, {int step = 1}) {
          var s = 0; for (var i = 0; i < n; i += step) s += table[i]; return s; }
        @pragma('vm:never-inline') int untold(Uint8List unused, Uint8List table, int n) {
          var s = 0; for (var i = 0; i < n; i++) s += table[i]; return s; }
        @pragma('vm:never-inline') int once(Uint8List table) => table[7];
        void main(List<String> args) {
          final [a, b] = [Uint8List(args.length), Uint8List(9)];
          print(told(1, a, b[0]) + untold(b, a, b[1]) + once(a));
        }`,
    });
    const remarks = remarksOf(
      join(cwd, 'app.dart'),
      '--sdk',
      sdk,
      '--kind',
      'bounds-check',
      '--outside-loops',
    );
    const on = (line) => remarks.find((each) => each.line === line);
    expect(on(3).message).to.include('the parameter `table`');
    expect(on(5).message).to.include('a parameter').and.not.include('unused');
    // Nor is there advice about a loop where there is none.
    expect(on(6)).to.include({ reason: 'length-unknown' }).and.not.have.property('advice');
  });

  it('tells of megamorphic calls and deoptimizations under the JIT', () => {
    expect(caseOf('receivers', '--jit', '--kind', 'megamorphic').map(outline)).to.deep.equal([
      '8 megamorphic many-receivers',
    ]);
    expect(caseOf('deopts', '--jit').map(outline)).to.include('18 deoptimization other-kind-of-number');
  });

  it("writes for an editor, for GitHub, for code scanning and in the source's margin", () => {
    const printed = (...flags) => dartil(['explain', ...slow, ...flags]);
    expect(printed('--format', 'line').stdout).to.match(
      /^docs\/example\/slow\.dart:7:1: warning: dynamic-call .* \[list-interface\]$/m,
    );
    expect(printed('--format', 'github').stdout).to.match(
      /^::notice file=docs\/example\/slow\.dart,line=7,/m,
    );
    const { results } = JSON.parse(printed('--format', 'sarif').stdout).runs[0];
    expect(results.map(({ ruleId }) => ruleId)).to.include('remark/dynamic-call');
    const { stdout, status } = printed('--annotate');
    expect(stdout).to.match(/^ +7 \| {5}row\[x\] = .*\n +\| {5}\^ dynamic-call: /m);
    expect(status).to.equal(0);
  });

  it('ranks by what a profile measures, and gives a cold copy of a hot line no share', () => {
    const program = `import 'dart:typed_data';
      int sum(List<int> list) {
        var s = 0;
        for (var i = 0; i < list.length; i++) s += list[i] ^ (s >> 3);
        return s;
      }
      void main(List<String> args) {
        var t = sum([for (var i = 0; i < 9 + args.length; i++) i]);
        final bytes = Uint8List(1 << 16);
        for (var r = 0; r < 6000; r++) t += sum(bytes);
        print(t);
      }`;
    const file = join(
      makeFiles({ 'app.dart': program.replace('int sum', "@pragma('vm:prefer-inline') int sum") }),
      'app.dart',
    );
    const { remarks, profile } = JSON.parse(
      dartil(['explain', file, '--sdk', sdk, '--profile', '--json']).stdout,
    );
    expect(profile.lines[0].line).to.equal(4);
    expect(profile.lines[0].share).to.be.within(0.9, 1);
    expect(remarks.find(({ line, kind }) => line === 4 && kind === 'boxing').share).to.be.below(0.05);
    const [hottest] = remarksOf(...slow, '--profile', '--', '300');
    expect(outline(hottest)).to.equal('7 dynamic-call list-interface');
    expect(hottest.share).to.be.within(0.4, 1);
  });

  it("keeps to the user's package, and charges inlined library code to the line that calls it", () => {
    const cwd = makeFiles({
      '.dart_tool/package_config.json': JSON.stringify({
        configVersion: 2,
        packages: [
          { name: 'app', rootUri: '../', packageUri: 'lib/' },
          { name: 'dep', rootUri: '../dep', packageUri: 'lib/' },
        ],
      }),
      'dep/lib/dep.dart': `import 'dart:typed_data';
        int at(Uint8List list, int i) => list[i];
        @pragma('vm:never-inline') int walk(Uint8List list) { var s = 0; while (s < 99) s += list[s]; return s; }`,
      'bin/app.dart': `import 'dart:typed_data';
        import 'package:dep/dep.dart';
        void main(List<String> args) {
          final list = Uint8List(args.length);
          var s = walk(list);
          while (s < 999) s += at(list, s);
          print(s);
        }`,
    });
    const explained = (...flags) =>
      JSON.parse(dartil(['explain', 'bin/app.dart', '--sdk', sdk, '--json', ...flags], { cwd }).stdout)
        .remarks;
    const places = (...flags) =>
      explained(...flags).map(({ file, line }) => `${file.split('/').at(-1)}:${line}`);
    expect(places()).to.deep.equal(['app.dart:6']);
    expect(explained()[0].message).to.match(/^in `at`, which is inlined here/);
    expect(places('--package', 'dep')).to.have.members(['dep.dart:2', 'dep.dart:3']);
    expect(places('--file', 'dep.dart')).to.have.members(['dep.dart:2', 'dep.dart:3']);
  });
});
