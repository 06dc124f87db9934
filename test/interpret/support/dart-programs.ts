/*
 * Generates Dart programs whose functions compile to plain IL, and runs them on the real VM. The functions draw on
 * few variables and objects, so that repeats, aliases and loop invariants are common.
 */
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Random, repeat } from '../../../lib/common/random.js';
import { makeTemporaryFolder } from '../../../lib/node/cleanup.js';
import { findSdk } from '../../../lib/node/sdk.js';

/** The arguments and the heap of one call. */
export interface Input {
  readonly a: bigint;
  readonly b: bigint;
  readonly d: number;
  readonly xs: readonly number[];
  /** Whether `xs` is a view of the whole of a buffer, and so of another class. */
  readonly xsIsView: boolean;
  readonly bytes: readonly number[];
  /** Where `bytes` starts in the buffer of `xs`, if it is a view of that. Its contents then agree with `xs`. */
  readonly bytesOffset: number | null;
  /** Always a growable list. */
  readonly list: readonly bigint[];
  readonly p: { readonly n: bigint; readonly w: number };
  /** Equal to `p` if `qIsP`. Otherwise its `next` is null. */
  readonly q: { readonly n: bigint; readonly w: number };
  readonly qIsP: boolean;
  /** If not, `p.next` is null. */
  readonly nextIsQ: boolean;
  readonly s0: bigint;
  readonly s1: bigint;
}

/** What one call gave and left behind. Integers that may need 64 bits are decimal strings. */
export interface Outcome {
  readonly function: string;
  /** An index into `INPUTS`. */
  readonly input: number;
  /** A decimal number, or "throws". If the VM died in the call it is "crashes", and there is no heap. */
  readonly result: string;
  readonly xs?: readonly number[];
  readonly bytes?: readonly number[];
  readonly list?: readonly string[];
  readonly pn?: string;
  readonly qn?: string;
  readonly s0?: string;
  readonly s1?: string;
}

const [MIN, MAX] = [-(2n ** 63n), 2n ** 63n - 1n];

function input(changes: Partial<Input>): Input {
  const all: Input = {
    a: 1n,
    b: 2n,
    d: 1.5,
    xs: [3, -2, 2 ** 31 - 1, -(2 ** 31), 0, 77],
    xsIsView: false,
    bytes: [1, 255, 0, 128, 2],
    bytesOffset: null,
    list: [2n, -1n, 2n ** 32n, MAX, 0n],
    p: { n: 3n, w: 0.25 },
    q: { n: -4n, w: -8 },
    qIsP: false,
    nextIsQ: true,
    s0: 1n,
    s1: -6n,
    ...changes,
  };
  const { xs, bytesOffset } = all;
  const viewed = bytesOffset === null ? all.bytes : new Uint8Array(Int32Array.from(xs).buffer, bytesOffset);
  return { ...all, bytes: [...viewed], q: all.qIsP ? all.p : all.q };
}

export const INPUTS: readonly Input[] = [
  input({}),
  input({ a: 0n, b: 0n, d: 0, xs: [], bytes: [], list: [], nextIsQ: false, s0: 0n, s1: 0n }),
  input({ a: 3n, b: 1n, d: -2.5, bytesOffset: 0, qIsP: true }),
  input({ a: 2n, b: 3n, d: -0, xsIsView: true, bytesOffset: 4, nextIsQ: false }),
  input({ a: -1n, b: 63n, d: Number.NaN, xs: [1, 0, 2, 3], list: [1n, 0n, 3n, 2n], qIsP: true }),
  input({ a: MIN, b: -1n, d: -(2 ** 63), p: { n: MAX, w: 1e300 }, s0: MIN, xsIsView: true }),
  input({ a: MAX, b: 64n, d: 2 ** 63, bytesOffset: 7, q: { n: MIN, w: Number.NaN }, s1: MAX }),
  input({
    a: 2n ** 31n,
    b: 2n ** 32n - 1n,
    d: 4294967296.5,
    xs: [-1],
    list: [MIN],
    qIsP: true,
    nextIsQ: false,
  }),
  input({ a: 2n ** 62n, b: -(2n ** 62n) - 1n, d: Number.POSITIVE_INFINITY, bytes: [], s0: 2n ** 62n - 1n }),
  input({ a: 2n ** 40n, b: 0n, d: 0.1, xs: [], xsIsView: true, p: { n: 0n, w: -0 }, s1: 2n ** 30n }),
  input({ a: 4n, b: -(2n ** 31n), d: 255.5, xs: [-2, 1, 0, 300], bytesOffset: 1, list: [], s0: 2n }),
  input({
    a: 100n,
    b: 31n,
    d: -1e-300,
    xsIsView: true,
    list: [-(2n ** 62n), 2n ** 62n, 255n, -129n],
    s1: 3n,
  }),
];

/** A function depends only on the seed and its number. `functions` holds their names. */
export function generateDartProgram(seed: number, count: number): { source: string; functions: string[] } {
  const functions = repeat(count, (index) => `f${index}`);
  const texts = functions.map((name, index) => new FunctionWriter(Random.seeded(seed, index), name).text);
  return { source: [HEAD, ...texts, driverOf(functions)].join('\n'), functions };
}

const HEAD = `import 'dart:typed_data';

class Cell {
  int n;
  double w;
  Cell? next;
  @pragma('vm:prefer-inline')
  Cell(this.n, this.w, this.next);
}

int s0 = 0, s1 = 0;

// What int.toUnsigned and int.toSigned compute. In a large function those would stay calls.
@pragma('vm:prefer-inline')
int toUnsigned(int value, int width) => value & ((1 << width) - 1);
@pragma('vm:prefer-inline')
int toSigned(int value, int width) => toUnsigned(value, width - 1) - (value & (1 << (width - 1)));
`;

function rowOf({
  a,
  b,
  d,
  xs,
  xsIsView,
  bytes,
  bytesOffset,
  list,
  p,
  q,
  qIsP,
  nextIsQ,
  s0,
  s1,
}: Input): string {
  const words = [a, b, d, xs, xsIsView, bytes, bytesOffset, list, p.n, p.w, q.n, q.w, qIsP, nextIsQ, s0, s1];
  return words.map((word) => (Object.is(word, -0) ? '-0.0' : String(word))).join(';');
}

/** Inputs are parsed at run time, so that the compiler knows nothing of them. An argument skips that many calls. */
function driverOf(functions: readonly string[]): string {
  return `@pragma('vm:never-inline')
int select(int which, int a, int b, double d, Int32List xs, Uint8List bytes, List<int> list, Cell p, Cell q) {
${functions.map((name, index) => `  if (which == ${index}) return ${name}(a, b, d, xs, bytes, list, p, q);`).join('\n')}
  return 0;
}

const names = '${functions.join(' ')}';
const inputs = [
${INPUTS.map((each) => `  '${rowOf(each)}',`).join('\n')}
];

List<int> integers(String text) => [if (text != '') for (final word in text.split(',')) int.parse(word)];

void main(List<String> args) {
  final all = names.split(' ');
  for (var call = args.isEmpty ? 0 : int.parse(args[0]); call < ${functions.length} * inputs.length; call++) {
    final which = call ~/ inputs.length, input = call % inputs.length;
    final row = inputs[input].split(';');
    final plain = Int32List.fromList(integers(row[3]));
    final xs = row[4] == 'true' ? Int32List.view(plain.buffer) : plain;
    final bytes =
        row[6] == 'null' ? Uint8List.fromList(integers(row[5])) : Uint8List.view(plain.buffer, int.parse(row[6]));
    final list = integers(row[7]);
    final p = Cell(int.parse(row[8]), double.parse(row[9]), null);
    final q = row[12] == 'true' ? p : Cell(int.parse(row[10]), double.parse(row[11]), null);
    if (row[13] == 'true') p.next = q;
    s0 = int.parse(row[14]);
    s1 = int.parse(row[15]);
    final a = int.parse(row[0]), b = int.parse(row[1]), d = double.parse(row[2]);
    String result;
    try {
      result = select(which, a, b, d, xs, bytes, list, p, q).toString();
    } catch (_) {
      result = 'throws';
    }
    print('{"function":"\${all[which]}","input":$input,"result":"$result","xs":[\${xs.join(',')}],'
        '"bytes":[\${bytes.join(',')}],"list":[\${list.map((item) => '"$item"').join(',')}],'
        '"pn":"\${p.n}","qn":"\${q.n}","s0":"$s0","s1":"$s1"}');
  }
}
`;
}

const SMALL = [0n, 1n, 2n, 3n, -1n, 5n, 7n, -2n];
const EDGES = [7n, 8n, 15n, 16n, 30n, 31n, 32n, 62n]
  .flatMap((bits) => [2n ** bits - 1n, 2n ** bits, -(2n ** bits), -(2n ** bits) - 1n])
  .concat(MIN, MAX, MIN + 1n);
const MASKS = ['1', '3', '0xff', '0xffff', '0x3fffffff', '0x7fffffff', '0xffffffff', '0xffffffff', '-256'];
const WIDTHS = [1, 8, 16, 30, 31, 32, 32, 33, 62, 63, 64];
const DOUBLES = [
  '0.0',
  '1.0',
  '(-0.0)',
  '0.5',
  '(-1.5)',
  '2.0',
  '1e300',
  '4294967296.0',
  '9007199254740993.0',
];
const TYPED_LISTS = ['Int8', 'Uint8', 'Uint8Clamped', 'Int16', 'Uint16', 'Int32', 'Uint32', 'Int64'];
const COMPARISONS = ['<', '<=', '>', '>=', '==', '!='];

const literal = (value: bigint): string => (value < 0n ? `(${value})` : `${value}`);

/** The names that a statement can see. */
interface Scope {
  /** Integers that no statement may assign, such as loop counters. */
  readonly fixed: string[];
  readonly lists: string[];
  readonly cells: string[];
  isInLoop: boolean;
}

class FunctionWriter {
  readonly text: string;
  readonly #lines: string[] = [];
  readonly #locals = ['x', 'y', 'z'];
  #indent = '  ';
  #nextName = 0;
  #scope: Scope;
  /** Each function favours a few kinds of place and of statement, so that they meet one another. */
  readonly #places: (() => string)[];
  readonly #compounds: ((depth: number) => void)[];

  constructor(
    private readonly random: Random,
    name: string,
  ) {
    const lists = random.shuffled(['xs', 'bytes', 'list']).slice(0, random.between(1, 3));
    this.#scope = { fixed: ['a', 'b'], lists, cells: ['p', 'q'], isInLoop: false };
    this.#places = random.shuffled(this.#allPlaces()).slice(0, random.between(1, 4));
    this.#compounds = random.shuffled(this.#allCompounds()).slice(0, random.between(2, 5));
    // The AOT compiler drops a parameter that the body does not mention.
    this.#emit('a; b; d; xs; bytes; list; p; q;');
    const start = () => (random.oneIn(2) ? random.pick(['a', 'b']) : this.#constant());
    this.#emit(`int x = ${start()}, y = ${start()}, z = 0;`);
    this.#emit('double e = d;');
    this.#statements(3, 2);
    this.#emit(
      `return ${random.pick(['x + y * 31 + z * 961', '(x ^ y) - z', 'x + y + z + (e < d ? 1 : 0)'])};`,
    );
    this.text = `@pragma('vm:never-inline')
int ${name}(int a, int b, double d, Int32List xs, Uint8List bytes, List<int> list, Cell p, Cell q) {
${this.#lines.join('\n')}
}
`;
  }

  #emit(line: string): void {
    this.#lines.push(this.#indent + line);
  }

  #name(prefix: string): string {
    return `${prefix}${this.#nextName++}`;
  }

  #oneOf<T>(...choices: (() => T)[]): T {
    return this.random.pick(choices)();
  }

  #constant(): string {
    return literal(this.random.pick(this.random.oneIn(2) ? EDGES : SMALL));
  }

  #variable(): string {
    return this.random.pick(this.random.oneIn(2) ? this.#locals : this.#scope.fixed);
  }

  #cell(): string {
    const cell = this.random.pick(this.#scope.cells);
    return this.random.oneIn(8) ? `${this.random.pick(['p', 'p', cell])}.next!` : cell;
  }

  #element(): string {
    const { random } = this;
    const list = random.pick(this.#scope.lists);
    const innermost = () => this.#scope.fixed.at(-1)!;
    const index = this.#oneOf(
      () => `${random.below(3)}`,
      () => `${random.below(2)}`,
      () => `${this.#variable()} & ${random.pick([1, 3, 3, 7])}`,
      () => `${this.#variable()} % ${list}.length`,
      () => `${list}.length - ${random.pick(['1', '2', innermost()])}`,
      () => `${innermost()}${random.pick(['', '', ' + 1', ' - 1'])}`,
      innermost,
    );
    return `${list}[${index}]`;
  }

  #allPlaces(): (() => string)[] {
    const [element, field] = [() => this.#element(), () => `${this.#cell()}.n`];
    return [element, element, element, field, field, () => this.random.pick(['s0', 's0', 's1'])];
  }

  /** An integer in the heap. */
  #place(): string {
    return this.#oneOf(...this.#places);
  }

  #integer(depth: number): string {
    const { random } = this;
    if (depth === 0 || random.oneIn(4)) {
      const [variable, place] = [() => this.#variable(), () => this.#place()];
      return this.#oneOf(variable, variable, place, place, () => this.#constant());
    }
    const inner = () => this.#integer(depth - 1);
    const arithmetic = () => `(${inner()} ${random.pick(['+', '-', '*', '&', '|', '^'])} ${inner()})`;
    const count = () =>
      this.#oneOf(
        () => `${random.pick([0, ...WIDTHS, 65])}`,
        () => `${random.below(34)}`,
        () => `(${inner()} & ${random.pick([7, 31, 63, 127])})`,
        () => this.#variable(),
      );
    const divisor = () =>
      this.#oneOf(
        () => this.#constant(),
        inner,
        () => `(${inner()} | 1)`,
      );
    return this.#oneOf(
      arithmetic,
      arithmetic,
      arithmetic,
      () => `(${inner()} & ${random.pick(MASKS)})`,
      () => `(${arithmetic()} & ${random.pick(MASKS)})`,
      () => `(${inner()} ${random.pick(['<<', '>>', '>>>'])} ${count()})`,
      () => `(${inner()} ${random.pick(['~/', '%'])} ${divisor()})`,
      () => `${random.pick(['toSigned', 'toUnsigned'])}(${inner()}, ${random.pick(WIDTHS)})`,
      () => `(${this.#condition(depth - 1)} ? ${inner()} : ${inner()})`,
      () =>
        this.#oneOf(
          () => `(${random.pick(['-', '~'])}${inner()})`,
          () => `${random.pick(this.#scope.lists)}.length`,
          () => `(p.next?.n ?? ${inner()})`,
          () => `${this.#double(depth - 1)}.${random.pick(['toInt', 'toInt', 'floor', 'ceil'])}()`,
        ),
    );
  }

  #double(depth: number): string {
    const { random } = this;
    const inner = () => this.#double(depth - 1);
    const leaves = [() => random.pick(['d', 'e']), () => `${this.#cell()}.w`, () => random.pick(DOUBLES)];
    if (depth === 0) return this.#oneOf(...leaves);
    return this.#oneOf(
      () => this.#oneOf(...leaves),
      () => `(${inner()} ${random.pick(['+', '-', '*', '/'])} ${inner()})`,
      () => `(${random.pick(['1.0 *', 'd +', 'e *'])} ${this.#integer(depth - 1)})`,
      () => `(-${inner()})`,
    );
  }

  #condition(depth: number): string {
    const { random } = this;
    const compare = (operand: () => string) => `${operand()} ${random.pick(COMPARISONS)} ${operand()}`;
    const integers = () => compare(() => this.#integer(depth));
    if (depth > 0 && random.oneIn(4)) {
      const both = `(${this.#condition(depth - 1)} ${random.pick(['&&', '||'])} ${this.#condition(depth - 1)})`;
      return random.oneIn(3) ? `!${both}` : both;
    }
    return this.#oneOf(
      integers,
      integers,
      () => `${this.#variable()} ${random.pick(COMPARISONS)} ${this.#constant()}`,
      () => `${this.#variable()} ${random.pick(['<', '>='])} ${random.pick(this.#scope.lists)}.length`,
      () => `(${this.#integer(depth)} & ${random.pick(MASKS)}) ${random.pick(['==', '!='])} 0`,
      () => (random.oneIn(4) ? `${this.#double(depth)}.isNaN` : compare(() => this.#double(depth))),
      () => `${random.pick(this.#scope.cells)}.next ${random.pick(['==', '!='])} null`,
      () => `identical(${this.#cell()}, ${this.#cell()})`,
    );
  }

  #statements(depth: number, least = 1): void {
    for (let left = this.random.between(least, least + 2); left > 0; left--) {
      if (this.random.below(5) < depth) this.random.pick(this.#compounds)(depth - 1);
      else this.#simpleStatement();
    }
  }

  #assignLocal(): void {
    const operator = this.random.pick(['=', '+=', '+=', '^=', '-=']);
    this.#emit(`${this.random.pick(this.#locals)} ${operator} ${this.#integer(this.random.below(4))};`);
  }

  #simpleStatement(): void {
    const { random } = this;
    const assign = () => this.#assignLocal();
    const store = () =>
      this.#emit(
        `${this.#place()} ${random.pick(['=', '=', '+=', '^='])} ${this.#integer(random.below(3))};`,
      );
    const exits = ['throw p', 'return x', ...(this.#scope.isInLoop ? ['break', 'continue', 'throw q'] : [])];
    const other = () =>
      this.#oneOf(
        () => this.#emit(`${random.oneIn(2) ? 'e' : `${this.#cell()}.w`} = ${this.#double(2)};`),
        () => this.#emit(`${this.#cell()}.next = ${random.pick([...this.#scope.cells, 'null', 'q.next'])};`),
        () => this.#emit(`if (${this.#condition(1)}) ${random.pick(exits)};`),
        () => this.#declare(),
        () => this.#declare(),
      );
    this.#oneOf(assign, assign, store, other);
  }

  #declare(): void {
    const { random } = this;
    const { fixed, lists, cells } = this.#scope;
    const [names, prefix, value] = this.#oneOf<[string[], string, string]>(
      () => [fixed, 'k', this.#integer(2)],
      () => [lists, 't', `<int>[${repeat(random.between(1, 4), () => this.#integer(0)).join(', ')}]`],
      () => [lists, 't', `${random.pick(TYPED_LISTS)}List(${random.between(2, 4)})`],
      () => [cells, 'c', `Cell(${this.#integer(1)}, ${this.#double(0)}, ${random.pick([...cells, 'null'])})`],
      () => [cells, 'c', `${this.#condition(0)} ? ${this.#cell()} : ${this.#cell()}`],
    );
    const name = this.#name(prefix);
    this.#emit(`final ${name} = ${value};`);
    // Twice, so that what is declared is likely to be used.
    names.push(name, name);
  }

  /** Writes `head {`, and the body in a scope of its own. The caller closes the brace. */
  #open(head: string, body: () => void): void {
    const [scope, indent] = [this.#scope, this.#indent];
    this.#emit(`${head} {`);
    [this.#scope, this.#indent] = [structuredClone(scope), `${indent}  `];
    body();
    [this.#scope, this.#indent] = [scope, indent];
  }

  #allCompounds(): ((depth: number) => void)[] {
    const loop = (depth: number) => this.#loop(depth);
    const attempt = (depth: number) => this.#try(depth);
    return [loop, loop, loop, attempt, attempt, (depth) => this.#if(depth), (depth) => this.#if(depth)];
  }

  #if(depth: number): void {
    this.#open(`if (${this.#condition(1)})`, () => this.#statements(depth));
    if (this.random.oneIn(2)) this.#open('} else', () => this.#statements(depth));
    this.#emit('}');
  }

  /** No body assigns its counter or changes a length, so every loop ends within 24 turns. */
  #loop(depth: number): void {
    const { random } = this;
    const i = this.#name('i');
    const length = `${random.pick(this.#scope.lists)}.length`;
    const few = () =>
      this.#oneOf(
        () => `(${this.#variable()} & 3)`,
        () => `${random.below(4)}`,
      );
    const edge = random.pick(EDGES.filter((value) => value < MAX - 4n));
    const counted = (start: string, test: string, step: string) => [
      `for (var ${i} = ${start}; ${test}; ${step})`,
    ];
    const declared = (head: string, tail = '}') => {
      this.#emit(`var ${i} = ${few()};`);
      return [head, tail];
    };
    const [head, tail = '}'] = this.#oneOf(
      () => counted('0', `${i} < ${few()}`, `${i}++`),
      () => counted('0', `${i} < ${this.#variable()} && ${i} < 4`, `${i}++`),
      () => counted(`${random.below(2)}`, `${i} ${random.pick(['<', '<', '<='])} ${length}`, `${i}++`),
      () => counted(`${length} - 1`, `${i} >= 0`, `${i} -= ${random.between(1, 2)}`),
      () => counted(literal(edge), `${i} < ${literal(edge)} + ${few()}`, `${i}++`),
      () => declared(`while (${i}-- > 0)`),
      () => declared('do', `} while (++${i} < 3);`),
    );
    this.#open(head!, () => {
      this.#scope.fixed.push(i, i);
      this.#scope.isInLoop = true;
      this.#statements(depth);
    });
    this.#emit(tail);
  }

  #try(depth: number): void {
    const { random } = this;
    const watched = random.pick(this.#locals);
    // The compiler forgets the types of what a catch receives, and would make each operator on those a call.
    const retype = () => this.#emit('x |= 0; y |= 0; z |= 0; e *= 1.0;');
    const readWatched = () => {
      const place = random.oneIn(3)
        ? this.#place()
        : random.pick(this.#locals.filter((name) => name !== watched));
      this.#emit(`${place} += ${watched};`);
      if (random.oneIn(2)) this.#statements(Math.min(depth, 1));
    };
    this.#open('try', () => {
      this.#emit(`${watched} = ${this.#integer(1)};`);
      this.#statements(depth);
      if (random.oneIn(3)) this.#emit(`if (${this.#condition(0)}) throw p;`);
      else this.#emit(`${watched} += ${this.#element()};`);
    });
    const hasCatch = !random.oneIn(4);
    if (hasCatch) {
      this.#open('} catch (_)', () => {
        retype();
        readWatched();
        if (random.oneIn(8)) this.#emit(`if (${this.#condition(0)}) rethrow;`);
      });
    }
    if (!hasCatch || random.oneIn(6)) {
      this.#open('} finally', () => {
        retype();
        readWatched();
      });
    }
    this.#emit('}');
  }
}

function run(tool: string, args: readonly string[]) {
  const ended = spawnSync(tool, args, { encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (ended.error !== undefined) throw ended.error;
  return ended;
}

function outputOf(tool: string, args: readonly string[]): string {
  const { status, signal, stdout, stderr } = run(tool, args);
  if (status !== 0) throw new Error(`${tool} ${args.join(' ')} ended with ${status ?? signal}\n${stderr}`);
  return stdout;
}

function outcomesIn(output: string): Outcome[] {
  return (output.match(/^\{.*\}$/gm) ?? []).map((line) => JSON.parse(line));
}

/** Runs a generated program in the JIT, with the optimizer off. `sdk` is the folder of an SDK. */
export function runReference(file: string, sdk: string): Outcome[] {
  return outcomesIn(outputOf(findSdk(sdk).dart, ['--optimization-counter-threshold=-1', file]));
}

/** Builds a generated program ahead of time, with `flags` for `gen_snapshot`, and runs it. It goes on after a crash. */
export function runAot(file: string, sdk: string, flags: readonly string[] = []): Outcome[] {
  const { dart, aotRuntime } = findSdk(sdk);
  const folder = makeTemporaryFolder();
  try {
    const snapshot = join(folder.path, 'program.aot');
    const extra = flags.map((flag) => `--extra-gen-snapshot-options=${flag}`);
    outputOf(dart, ['compile', 'aot-snapshot', ...extra, '-o', snapshot, file]);
    const outcomes: Outcome[] = [];
    for (let crashesInARow = 0; ; ) {
      const { status, signal, stdout, stderr } = run(aotRuntime, [snapshot, `${outcomes.length}`]);
      const more = outcomesIn(stdout);
      for (const outcome of more) outcomes.push(outcome);
      if (status === 0) return outcomes;
      crashesInARow = more.length === 0 ? crashesInARow + 1 : 1;
      if (signal === null || crashesInARow > 4 * INPUTS.length)
        throw new Error(`the AOT build of ${file} ended with ${status ?? signal}\n${stderr}`);
      const [which, index] = [Math.floor(outcomes.length / INPUTS.length), outcomes.length % INPUTS.length];
      outcomes.push({ function: `f${which}`, input: index, result: 'crashes' });
    }
  } finally {
    folder.remove();
  }
}
