import { expect } from 'chai';
import { sourceOf } from '../../lib/diagnostics/source.js';
import type { Piece } from '../../lib/input/piece.js';
import { planDartFile } from '../../lib/testing/dart-plan.js';
import { Plan } from '../../lib/testing/plan.js';

function planOf(text: string) {
  const plan = new Plan();
  planDartFile(
    sourceOf(text.replaceAll('§', '\n// dartil: golden\n')),
    (uri) => /[/:]a\.dart$/.test(uri),
    plan,
  );
  return plan;
}

describe('directives in Dart', () => {
  const declarations = {
    '§void f() {}': 'f',
    '/* dartil: golden */ void f() {}': 'f',
    '/**\r\n * Hot.\r\n * dartil: golden\r\n */ void f() {}': 'f',
    "§@pragma('vm:never-inline') /// Doc (x).\n@a.B(c()) Map<int, List<int>> f<T extends num>(T a) => {};":
      'f',
    "@pragma('x')§int _f() => 1;": '_f',
    '§@override (int, {int b}) f() => (1, b: 2);': 'f',
    '§void Function(int) f() => g;': 'f',
    '§int get x => 1;': 'get_x',
    '§int get(int a) => 1;': 'get',
    'abstract base class A<T> extends B<T> { final m = {1: () {}}; §set x(int v) {} }': 'A.set_x',
    'class A { A.b() : x = 1 { } §const A(); }': 'A.',
    'class A { §factory A.of(int x) => A(); }': 'A.of',
    'class A { bool operator ==(o) { return true; } §bool operator <=(o) => true; }': 'A.<=',
    'class A { §void operator []=(i, v) {} }': 'A.[]=',
    'class A { §A operator -() => this; }': 'A.unary-',
    'class A { §A operator -(A o) => this; }': 'A.-',
    'enum E { a, b(1); §int f() => 1; }': 'E.f',
    'extension X on int { §int f() => 1; }': 'X.f',
    "class A { } /* { /* { */ { */ var s = \"${'\"{'}{\", r = r'\\'; §f() {}": 'f',
  };
  for (const [text, name] of Object.entries(declarations)) {
    it(`finds ${name} in ${JSON.stringify(text)}`, () => {
      const { tests, errors } = planOf(text);
      expect(errors).to.deep.equal([]);
      expect(tests.map(({ scope }) => scope.function)).to.deep.equal([name]);
    });
  }

  for (const text of [
    '§class A { f() {} }',
    '§final x = f();',
    'f() {§for (;;) {} }',
    'f() {}§',
    'f() {} // dartil: golden\ng() {}',
  ]) {
    it(`refuses one that is above no function: ${JSON.stringify(text)}`, () => {
      expect(planOf(text).errors.map(({ message }) => message)).to.deep.equal([
        'this directive is not above a function',
      ]);
    });
  }

  it('takes none from a string', () => expect(planOf("var s = '''§'''; f() {}").tests).to.deep.equal([]));

  it('lets one name its function anywhere', () => {
    const { tests } = planOf('f() {\n// dartil: function f_<anon*\n// dartil: no call\nreturn () {}; }');
    expect(tests.map(({ scope }) => scope.function)).to.deep.equal(['f_<anon*']);
  });

  it("selects only this file's own function", () => {
    const { selects } = planOf('§run() {}').tests[0].scope;
    const names = [
      'file:///x/a.dart_::_run',
      'package:p/a.dart_::_run',
      'file:///x/ba.dart_::_run',
      'dart:async_Timer_run',
      'file:///x/a.dart_A_run',
      'file:///x/a.dart_::_run_run',
    ];
    expect(names.filter((name) => selects!({ name } as Piece))).to.deep.equal(names.slice(0, 2));
  });

  const lookalikes = {
    '// dartil no call': true,
    '// dartill: no call in loop': true,
    '// dart-il: golden': true,
    '// @dartil: no call': true,
    '// Hot. dartil: no boxing in loop': true,
    '// dartil - no boxing in loop, please': true,
    '// dartil: no call\n// in loop': true,
    '// dartil checks that this has no call': false,
    '// dartil function names are short': false,
    '// Write `// dartil: no call` above it.': false,
    '// // dartil: no call': false,
    '// dart: no call': false,
    '// detail: no call': false,
  };
  for (const [comment, isError] of Object.entries(lookalikes)) {
    it(`${isError ? 'refuses' : 'leaves alone'} ${JSON.stringify(comment)}`, () => {
      expect(planOf(`${comment}\nf() {}`).lookalikes).to.have.length(Number(isError));
    });
  }

  const mistakes = {
    goldn: "'goldn' is not a directive",
    'no boxing in lop': 'expected "innermost loop" or "loop", found "lop"',
    'drop colours': "'drop' takes moves, environments, types, ranges",
    'pass CSE': 'this sets up a test, but no test follows',
  };
  for (const [text, message] of Object.entries(mistakes)) {
    it(`refuses '${text}'`, () => {
      const { errors } = planOf(`\n//Dartil: ${text}\nf() {}`);
      expect(errors).to.have.length(1);
      expect(errors[0]).to.include({ message, line: 2 });
    });
  }
});
