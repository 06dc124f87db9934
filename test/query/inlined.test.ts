import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { dartil } from '../support/cli.js';
import { makeFiles } from '../support/files.js';
import { describeAgainWithOldSdk, describeWithSdk } from '../support/sdk.js';

const APP = `import 'dart:typed_data';
Object? sink, kept, made;
class Point { final int x; Point(this.x); }

// dartil: no bounds-check
// dartil: exactly 1 bounds-check
// dartil: no allocation
int low(Uint8List b, int i) => b[i] & 15;

// dartil: no allocation
// dartil: no allocation in loop
@pragma('vm:prefer-inline')
double half(double x) => x * 0.5;

// dartil: no allocation in loop
// dartil: some allocation outside loop
@pragma('vm:prefer-inline')
int sum(int n) {
  sink = Point(n);
  var s = 0;
  for (var i = 0; i < n; i++) s += i;
  return s;
}

// dartil: no allocation
@pragma('vm:prefer-inline')
void outer(int n) => inner(n);
@pragma('vm:prefer-inline')
void inner(int n) { made = Point(n + 1); }

// dartil: no allocation
@pragma('vm:prefer-inline')
void keep(double x) { kept = x; }

// dartil: no allocation
int unused(int n) => n;

// dartil: no allocation
@pragma('vm:prefer-inline')
int same(int n) => n;

// dartil: golden
@pragma('vm:prefer-inline')
int square(int n) => n * n;

@pragma('vm:never-inline')
int host(Uint8List b, List<double> out, int n) {
  var s = 0;
  for (var i = 0; i < n; i++) {
    s += low(b, i) + low(b, s) + sum(i) + same(i) + square(s);
    out[i] = half(s * 1.5);
    outer(i);
    keep(s * 2.5);
  }
  return s;
}

void main(List<String> a) => print([host(Uint8List(a.length), List.filled(a.length, 0), a.length), sink, kept, made]);
`;

function testInlinedGuards(sdk: string) {
  const cwd = makeFiles({ 'app.dart': APP });
  const run = (...args: string[]) => dartil([...args, '--sdk', sdk], { cwd });
  beforeEach(() => makeFiles({ 'app.dart': APP }, cwd));

  it("judges each copy by its own instructions and loops, and not by its caller's", () => {
    const { tests } = JSON.parse(run('test', 'app.dart', '--json').stdout);
    expect(Object.fromEntries(tests.map(({ name, status }) => [name, status]))).to.deep.equal({
      'low: no bounds-check': 'failed',
      'low: exactly 1 bounds-check': 'passed',
      'low: no allocation': 'passed',
      'half: no allocation': 'passed',
      'half: no allocation in loop': 'failed',
      'sum: no allocation in loop': 'passed',
      'sum: some allocation outside loop': 'passed',
      'outer: no allocation': 'failed',
      'keep: no allocation': 'failed',
      'unused: no allocation': 'error',
      'same: no allocation': 'error',
      'square: golden': 'error',
    });
  });

  it('shows the Dart line and then the IL, or says why there is no code', () => {
    expect(run('test', 'app.dart').stdout)
      .to.match(
        /note: from inner at app.dart:29, inlined at app.dart:27, 52\n +\|\n29 \| void inner.*\n.*\^\nnote: B\d+.*AllocateObject/,
      )
      .and.include('but there is no loop in half, inlined at app.dart:51')
      .and.include('it is not in the binary')
      .and.include('it was inlined into host, and there all of it was folded away')
      .and.include('it was inlined into host, and has no graph of its own');
    const { diagnostics } = JSON.parse(
      run('check', 'app.dart', '-f', 'low', '-e', 'no bounds-check', '--json').stdout,
    );
    expect(diagnostics.map(({ file, line }) => [file, line])).to.deep.equal([['app.dart', 8]]);
    expect(run('check', 'app.dart', '-f', 'same', '-e', 'no allocation').status).to.equal(2);
  });

  it('does the same on a dump, and quotes no file that has changed since', () => {
    run('dump', 'app.dart', '-f', 'host', '-o', 'dump.txt');
    dartil(['convert', 'dump.txt', '--to', 'sexp', '-o', 'dump.sexp'], { cwd });
    const check = (dump: string) =>
      dartil(['check', dump, '-f', 'low', '-e', 'no bounds-check'], { cwd }).stdout;
    for (const dump of ['dump.txt', 'dump.sexp']) expect(check(dump)).to.include('8 | int low(');
    appendFileSync(join(cwd, 'app.dart'), '// edited\n');
    expect(check('dump.txt')).to.include('app.dart:8').and.not.include('int low(');
  });
}

describeWithSdk('a guard on a function that was inlined', testInlinedGuards);
describeAgainWithOldSdk('a guard on a function that Dart 2 inlined', testInlinedGuards);
