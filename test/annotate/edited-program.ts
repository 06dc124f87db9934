/* A program with one function for each kind of edit that the VM's text does not show. */

interface Edit {
  /** The function, with `§` where the two versions differ. */
  readonly code: string;
  readonly call: string;
  readonly versions: readonly [before: string, after: string];
  /** What a diff says of each version. */
  readonly found?: readonly [before: string, after: string];
  readonly needsDart3?: boolean;
}

function edit(code: string, call: string, versions: string, found?: string, needsDart3 = false): Edit {
  const pair = (text: string) => text.split(' | ') as [string, string];
  return {
    code,
    call,
    versions: pair(versions),
    found: found === undefined ? found : pair(found),
    needsDart3,
  };
}

const dart3 = (code: string, call: string, versions: string, found?: string) =>
  edit(code, call, versions, found, true);

const cases = (first: number) =>
  Array.from({ length: 30 }, (_, at) => `case ${at < 2 ? first ^ at : at}: print(${at});`).join(' ');
const table = (last: number) => `const [${Array.from({ length: 99 }, (_, at) => at).join()}, ${last}]`;

const EDITS: Readonly<Record<string, Edit>> = {
  zCallee: edit('int Z(int x) => §.f(x);', 'n', 'A | B', 'A:f | B:f'),
  zLibrary: edit('Object Z(int x) => §Twin(x);', 'n', ' | other.', 'Twin | file:other.dart:Twin'),
  zTwoStatics: edit('int Z() => §;', '', 'A.count - B.count | B.count - A.count', 'A.count | B.count'),
  zTopLevel: edit('void Z(int x) { § = x; }', 'n', 'count | A.count', 'count | A.count'),
  zShadowed: edit('int Z(Sub s) => s.§;', 'Sub(n)', 'own | inherited', 'Sub.x | Base.x'),
  zNames: edit('int Z(int x) => named(§: x);', 'n', 'a | b', '(a) | (b)'),
  zEnum: edit('Object Z() => Color.§;', '', 'red | blue', 'Color.red | Color.blue'),
  zCompared: edit(
    'int Z(Object c) => identical(c, Color.green) ? 5 : identical(c, Color.§) ? 70 : 9;',
    'sink!',
    'red | blue',
    'Color.red | Color.blue',
  ),
  zUnboxed: edit(
    'Cfg Z() => const Cfg(§, 0, null);',
    '',
    '-5 | 1 << 40',
    'Cfg(n: -5, d: 0, o: null) | Cfg(n: 1099511627776, d: 0, o: null)',
  ),
  zUnboxedDouble: edit('Cfg Z() => const Cfg(0, §, null);', '', '0.1 | 0.10000000000000002'),
  zNested: edit(
    'Cfg Z() => const Cfg(0, 0, [§]);',
    '',
    '1.5 | -0.0',
    'Cfg(n: 0, d: 0, o: <double>[1.5]) | Cfg(n: 0, d: 0, o: <double>[-0.0])',
  ),
  zNullable: edit('Object Z() => const <§>[1];', '', 'int | int?', '<int>[1] | <int?>[1]'),
  zLongTable: edit('int Z(int i) => §[i];', 'n', `${table(1)} | ${table(2)}`),
  zMap: edit("Object Z() => const {'k': §};", '', '1 | 2', '<String, int>{"k": 1} | <String, int>{"k": 2}'),
  zTearOff: edit('Object Z() => §.f;', '', 'A | B', 'A.f | B.f'),
  zNulInList: edit(
    "Object Z() => const ['a\\u0000§'];",
    '',
    'b | \\u0100',
    '<String>["a\\u0000b"] | <String>["a\\u0000Ā"]',
  ),
  zNul: dart3("Object Z() => 'a§';", '', ' | \\u0000b', 'as shown | "a\\u0000b"'),
  zSecondLine: dart3("Object Z() => 'a\\n§';", '', 'b | c', '"a\\nb" | "a\\nc"'),
  zClass: edit('int Z(Object o) => o is § ? 5 : 70;', 'anyShape(n)', 'Circle | Square', 'Circle | Square'),
  zFamily: dart3(
    'int Z(Object o) => o is § ? 5 : 70;',
    'anyShape(n)',
    'Shape | Tool',
    'Shape and subclasses | Tool and subclasses',
  ),
  zShape: dart3(
    'int Z(Object o) => o is ({Object? §}) ? 5 : 70;',
    '[(p: n), (q: n), n][n]',
    'p | q',
    '(p) | (q)',
  ),
  zExtension: edit(
    'int Z(int x) => (x as §).twice();',
    'n',
    'int | num',
    'extension on int | extension on num',
  ),
  zRounded: edit('int Z(double a) => a.§();', 'n / 2', 'toInt | ceil'),
  zRecord: dart3(
    'Object Z() => const <Object>[(1, §: 2)];',
    '',
    'x | y',
    '<Object>[($1: 1, x: 2)] | <Object>[($1: 1, y: 2)]',
  ),
  zBigRecord: dart3('Object Z(int n) => (n, 1, 2, §: 3);', 'n', 'p | q', '($1, $2, $3, p) | ($1, $2, $3, q)'),
  zNegated: dart3('bool Z(double a) => §a.isNaN;', 'n / 2', ' | !', '== | !='),
  zTwoTables: dart3(
    `void Z(int i, int j) { switch (i) { ${cases(0)} } switch (j) { § } }`,
    'n, n * n',
    `${cases(0)} | ${cases(1)}`,
  ),
};

/** Dart 2 does not tell the class of an instance or of a type. */
export const HIDDEN_IN_DART_2 =
  'zEnum zCompared zUnboxed zUnboxedDouble zNested zNullable zLongTable zMap zNulInList'.split(' ');

export const OTHER_LIBRARY = 'class Twin { final int n; Twin(this.n); String toString() => "other $n"; }\n';

const NEVER_INLINE = "@pragma('vm:never-inline')";

const DECLARATIONS = `
import 'other.dart' as other;
class A { static int count = 0; ${NEVER_INLINE} static int f(int x) => x + 1; }
class B { static int count = 0; ${NEVER_INLINE} static int f(int x) => x * 1000; }
int count = 0;
class Twin { final int n; Twin(this.n); String toString() => "own $n"; }
class Base { int x; Base(this.x); }
class Sub extends Base { int x; Sub(this.x) : super(x + 1); int get own => x; int get inherited => super.x; }
enum Color { red, green, blue }
class Cfg { final int n; final double d; final Object? o; const Cfg(this.n, this.d, this.o); }
${NEVER_INLINE} int named({int a = 1, int b = 2}) => a * 3 + b;
abstract class Shape {} class Circle extends Shape {} class Square extends Shape {}
abstract class Tool {} class Saw extends Tool {} class Axe extends Tool {}
${NEVER_INLINE} Object anyShape(int n) => [Circle(), Square(), Saw(), Axe(), n][n];
Object? sink;
${NEVER_INLINE} void useAll(int n) {
  A.count = n; B.count = n + 1; count = n + 2;
  sink = n > 1 ? Cfg(n, n / 3, n) : Color.values[n];
  final s = Sub(n), c = sink as Cfg;
  print([A.f(n), B.f(n), A.count, B.count, count, s, s.own, s.inherited, c.n, c.d, c.o, Twin(n), other.Twin(n)]);
  print([named(), named(a: n), named(b: n), n.twice(), (n as num).twice()]);
}`;

const EXTENSIONS = `
extension on int { ${NEVER_INLINE} int twice() => this * 2; }
extension on num { ${NEVER_INLINE} int twice() => toInt() * 3; }`;

/** Declarations that none of the edited functions uses, and that shift offsets, pool indexes, class ids, shapes and ordinals. */
const UNRELATED = `
class First { static int count = 0; int x, n; First(this.x, this.n); }
int early = 0;
extension on String { int twice() => length; }
class Plank extends Shape {}
${NEVER_INLINE} Object first(int n) {
  First.count += n; early += n;
  final made = First(n, n); print(made);
  return ['new', Plank(), const [4, 5, 6], const Cfg(7, 7, 7), made.x + made.n, RECORD];
}`;

export function editsFor(isDart3: boolean): [string, Edit][] {
  return Object.entries(EDITS).filter(([, { needsDart3 }]) => isDart3 || !needsDart3);
}

export function editedProgram(version: 0 | 1, isDart3: boolean, hasUnrelatedEdit = false): string {
  const edits = editsFor(isDart3);
  return [
    DECLARATIONS,
    hasUnrelatedEdit ? UNRELATED.replace('RECORD', isDart3 ? '(u: n, v: n)' : 'n') : '',
    EXTENSIONS,
    ...edits.map(
      ([name, { code, versions }]) =>
        `${NEVER_INLINE} ${code.replace('Z', name).replace('§', () => versions[version])}`,
    ),
    'void main(List<String> words) {',
    '  final n = words.length;',
    hasUnrelatedEdit ? '  print(first(n));' : '',
    '  useAll(n);',
    ...edits.map(([name, { code, call }]) =>
      code.startsWith('void') ? `  ${name}(${call});` : `  print(${name}(${call}));`,
    ),
    '}',
  ].join('\n');
}
