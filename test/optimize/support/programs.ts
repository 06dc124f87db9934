/*
 * Generates small programs that never fault, as text dumps. They draw on few objects, fields and numbers, so that
 * repeats, aliases and invariants are common. Every value read is folded into a sum that is returned.
 */
import { Random } from '../../../lib/common/random.js';

/** Two Points that may be one, a nullable one, a Figure, three arrays and two integers. */
export const PARAMETERS = `      v10 <- Parameter(0) T{Point}
      v11 <- Parameter(1) T{Point}
      v12 <- Parameter(2) T{Point?}
      v13 <- Parameter(3) T{<:Figure}
      v14 <- Parameter(4) T{_Int32List}
      v15 <- Parameter(5) T{_Uint8List}
      v16 <- Parameter(6) T{_List}
      v17 <- Parameter(7) int64
      v18 <- Parameter(8) int64`;

const HEAD = `==== file:///generated.dart_::_program (RegularFunction)
B0[graph]:0 {
      v0 <- Constant(#null) T{Null?}
      v1 <- UnboxedConstant(#0) int64
      v2 <- UnboxedConstant(#1) int64
      v3 <- UnboxedConstant(#31) int64
      v4 <- UnboxedConstant(#701) int64
      v5 <- Constant(#true) T{bool}
      v6 <- Constant(#false) T{bool}
      v7 <- Constant(#sentinel) T{Sentinel~}
}
B1[function entry]:2 {
${PARAMETERS}
      v19 <- Parameter(9) double
}`;

const ARRAYS = [
  { array: 'v14', type: '_Int32List', length: 'TypedDataBase' },
  { array: 'v15', type: '_Uint8List', length: 'TypedDataBase' },
  { array: 'v16', type: '_List', length: 'Array' },
];

export function generateProgram(seed: number): string {
  return new Program(Random.seeded(seed)).text;
}

class Program {
  readonly text: string;
  readonly #lines = [HEAD];
  #nextValue = 20;
  #nextBlock = 2;
  #nextTry = 0;
  #nextDeoptId = 10;
  #block = 1;
  #tryIndex: number | undefined;
  #sum = 'v1';
  #integers = ['v1', 'v2', 'v17', 'v18'];
  /** A few kinds of statement make up each program, so that they meet one another. */
  readonly #statements: (() => void)[];

  constructor(private readonly random: Random) {
    this.#statements = random.shuffled(this.#allStatements()).slice(0, random.between(2, 6));
    this.#sequence(3, 2);
    this.#emit(`DartReturn(${this.#sum})`);
    this.text = `${this.#lines.join('\n')}\n`;
  }

  #emit(line: string): void {
    this.#lines.push(`    ${line}`);
  }

  #define(text: string): string {
    const name = `v${this.#nextValue++}`;
    this.#emit(`${name} <- ${text}`);
    return name;
  }

  /** For an instruction that can throw or deoptimize. The sum is the one local. */
  #exiting(op: string, operands: string, result = ''): string {
    return `${op}:${this.#nextDeoptId++}(${operands})${result} env={ ${this.#sum} }`;
  }

  #observe(value: string): void {
    const scaled = this.#define(`BinaryInt64Op(* [tr], ${this.#sum}, v3) int64`);
    this.#sum = this.#define(`BinaryInt64Op(+ [tr], ${scaled}, ${value}) int64`);
    this.#integers.push(value);
  }

  #load(object: string, slot: string): void {
    this.#observe(this.#define(`LoadField(${object} . ${slot}) int64`));
  }

  #integer(): string {
    return this.random.pick(this.random.oneIn(3) ? this.#integers : this.#integers.slice(0, 4));
  }

  #start(block: number, kind: string, rest = ''): void {
    const region = this.#tryIndex === undefined ? '' : ` try_idx ${this.#tryIndex}`;
    this.#lines.push(`B${block}[${kind}${region}]:${this.#nextDeoptId++}${rest}`);
    this.#block = block;
  }

  #goto(block: number): void {
    this.#emit(`goto:${this.#nextDeoptId++} B${block} env={ ${this.#sum} }`);
  }

  #sequence(depth: number, least = 0): void {
    const { random } = this;
    for (let left = random.between(least, 4); left > 0; left--) {
      const inner = () => this.#sequence(depth - 1, 1);
      const kind = depth > 0 ? random.below(9) : 8;
      if (kind < 3) this.#loop(inner);
      else if (kind === 3) this.#if(`RelationalOp(<, ${this.#integer()}, ${this.#integer()})`, inner, inner);
      else if (kind === 4) this.#try(inner);
      else random.pick(this.#statements)();
    }
  }

  /** Runs `body` as an arm whose values go out of scope, and returns where it ends. */
  #arm(body: () => void, join: number): [block: number, sum: string] {
    const [sum, integers] = [this.#sum, [...this.#integers]];
    body();
    this.#goto(join);
    const end: [number, string] = [this.#block, this.#sum];
    [this.#sum, this.#integers] = [sum, integers];
    return end;
  }

  /** Returns a flag that tells whether the first arm ran. */
  #join(join: number, arms: [number, string][]): string {
    const sorted = arms.toSorted(([a], [b]) => a - b);
    this.#start(join, 'join', ` pred(${sorted.map(([block]) => `B${block}`).join(', ')}) {`);
    this.#sum = this.#define(`phi(${sorted.map(([, sum]) => sum).join(', ')}) alive int64`);
    const flag = this.#define(
      `phi(${sorted.map((arm) => (arm === arms[0] ? 'v5' : 'v6')).join(', ')}) alive T{bool}`,
    );
    this.#lines.push('}');
    return flag;
  }

  #if(condition: string, then: () => void, otherwise = () => {}): string {
    const [yes, no, join] = [this.#nextBlock++, this.#nextBlock++, this.#nextBlock++];
    this.#emit(`Branch if ${condition} goto (${yes}, ${no})`);
    this.#start(yes, 'target');
    const first = this.#arm(then, join);
    this.#start(no, 'target');
    return this.#join(join, [first, this.#arm(otherwise, join)]);
  }

  #loop(body: () => void): void {
    const [header, inside, exit] = [this.#nextBlock++, this.#nextBlock++, this.#nextBlock++];
    const [entry, initial] = [this.#block, this.#sum];
    this.#goto(header);
    this.#start(header, 'join');
    const at = this.#lines.length - 1;
    const [counter, sum] = [`v${this.#nextValue++}`, `v${this.#nextValue++}`];
    this.#sum = sum;
    this.#integers.push(counter);
    this.random.some(2, () => this.random.pick(this.#statements)());
    this.#emit(
      `Branch if RelationalOp(<, ${counter}, ${this.random.pick(['v17', 'v18', 'v2'])}) goto (${inside}, ${exit})`,
    );
    this.#start(inside, 'target');
    let next = '';
    const [latch, last] = this.#arm(() => {
      body();
      next = this.#define(`BinaryInt64Op(+ [tr], ${counter}, v2) int64`);
    }, header);
    this.#lines[at] +=
      ` pred(B${entry}, B${latch}) {\n      ${counter} <- phi(v1, ${next}) alive int64\n` +
      `      ${sum} <- phi(${initial}, ${last}) alive int64\n}`;
    this.#start(exit, 'target');
  }

  #try(body: () => void): void {
    const [entry, inside, handler, join] = [
      this.#nextBlock++,
      this.#nextBlock++,
      this.#nextBlock++,
      this.#nextBlock++,
    ];
    const [outer, index, from] = [this.#tryIndex, this.#nextTry++, this.#block];
    this.#goto(entry);
    this.#tryIndex = index;
    this.#start(entry, 'try_entry', ` try_body:[B${inside}] catches:[B${handler}] pred(B${from})`);
    this.#start(inside, 'join', ` pred(B${entry})`);
    const normal = this.#arm(() => {
      body();
      // A path that never comes back but by way of the catch.
      const [yes, no] = [this.#nextBlock++, this.#nextBlock++];
      this.#emit(`Branch if RelationalOp(<, ${this.#integer()}, ${this.#integer()}) goto (${yes}, ${no})`);
      this.#start(yes, 'target');
      const [sum, integers] = [this.#sum, [...this.#integers]];
      this.random.pick(this.#statements)();
      this.#emit(this.#exiting('Throw', 'v10'));
      [this.#sum, this.#integers] = [sum, integers];
      this.#start(no, 'target');
    }, join);
    this.#tryIndex = outer;
    this.#lines.push(
      `B${handler}[catch catch_try_index ${index}${outer === undefined ? '' : ` try_idx ${outer}`}] {`,
    );
    this.#block = handler;
    const caught = this.#arm(() => {
      this.#sum = this.#define('Parameter(0) int64');
      this.#lines.push('}');
      this.#sequence(0);
    }, join);
    this.#join(join, [normal, caught]);
  }

  #allStatements(): (() => void)[] {
    const { random } = this;
    const point = () => random.pick(['v10', 'v11']);
    const slot = () => random.pick(['x', 'x', 'y']);
    const either =
      (...choices: (() => unknown)[]) =>
      () =>
        void random.pick(choices)();
    const pinned = (value: string, type: string) =>
      random.oneIn(2) ? this.#define(`Redefinition(${value} ^ T{${type}}) T{${type}}`) : value;
    const isDisc = () => `EqualityCompare(${this.#define('LoadClassId(v13) int64')} == v4)`;
    const divide = (divisor: string) => {
      const operands = `${random.pick(['~/', '%', '<<'])} [tr], ${this.#integer()}, ${divisor}`;
      this.#observe(this.#define(this.#exiting('BinaryInt64Op', operands, ' int64')));
    };
    const unbox = (value: string) => this.#define(`UnboxInt64(${value}) int64`);
    const box = () => this.#define(`BoxInt64(${this.#integer()}) T{<:int}`);
    const access = ({ array, type }: (typeof ARRAYS)[number], index: string) => {
      const isList = type === '_List';
      if (random.oneIn(3))
        return this.#emit(`StoreIndexed([${type}] ${array}, ${index}, ${isList ? box() : this.#integer()})`);
      const loaded = this.#define(
        `LoadIndexed([${type}] ${array}, ${index}) ${isList ? 'T{<:int}' : 'int64'}`,
      );
      this.#observe(isList ? unbox(loaded) : loaded);
    };
    const withLength =
      (use: (array: (typeof ARRAYS)[number], length: string, index: string) => void) => () => {
        const array = random.pick(ARRAYS);
        use(
          array,
          unbox(this.#define(`LoadField(${array.array} . ${array.length}.length {final}) T{_Smi}`)),
          this.#integer(),
        );
      };
    const field = either(
      () => this.#load(point(), slot()),
      () => this.#load(point(), slot()),
      () => this.#emit(`StoreField(${point()} . ${slot()} = ${this.#integer()} <int64>)`),
    );
    const checkedElement = withLength((array, length, index) =>
      access(array, this.#define(this.#exiting('GenericCheckBound', `${length}, ${index}`, ' int64'))),
    );
    return [
      field,
      field,
      checkedElement,
      checkedElement,
      withLength((array, length, index) =>
        this.#if(`RelationalOp(>=, ${index}, v1)`, () =>
          this.#if(`RelationalOp(<, ${index}, ${length})`, () => access(array, index)),
        ),
      ),
      () => this.#load(point(), 'id {final}'),
      () =>
        this.#observe(
          this.#define(
            `BinaryInt64Op(${random.pick(['+', '-', '*', '^'])} [tr], ${this.#integer()}, ${this.#integer()}) int64`,
          ),
        ),
      () => {
        const product = this.#define(
          `BinaryDoubleOp(${random.pick(['*', '+', '/'])}, v19, ${this.#define(`Int64ToDouble(${this.#integer()}) double`)}) double`,
        );
        if (random.oneIn(2)) this.#emit(`StoreField(${point()} . weight = ${product} <double>)`);
      },
      either(
        () => divide(this.#integer()),
        () => this.#if('RelationalOp(>, v18, v1)', () => divide('v18')),
      ),
      either(
        () => this.#if('StrictCompare(!==, v12, v0)', () => this.#load(pinned('v12', 'Point'), slot())),
        () =>
          this.#load(this.#define(this.#exiting('CheckNull', 'v12, NoSuchMethodError', ' T{Point}')), slot()),
        () => {
          this.#emit(this.#exiting('CheckNull', 'v12, NoSuchMethodError'));
          this.#load('v12', slot());
        },
      ),
      either(
        () =>
          this.#if(
            isDisc(),
            () => this.#load(pinned('v13', 'Disc'), 'diameter'),
            () => this.#load(pinned('v13', 'Tile'), 'width'),
          ),
        () => {
          const flag = this.#if(isDisc(), () => {});
          this.#loop(() => this.#if(`StrictCompare(===, ${flag}, v5)`, () => this.#load('v13', 'diameter')));
        },
        () => {
          this.#emit(this.#exiting('CheckClass', 'v13 Cids[1: Disc etc.  cid 701]'));
          this.#load('v13', 'diameter');
        },
      ),
      either(
        () => this.#observe(unbox(this.#define('LoadStaticField(count) T{<:int}'))),
        () => this.#emit(`StoreStaticField(count, ${box()})`),
        () =>
          this.#observe(
            unbox(this.#define(this.#exiting('LoadStaticField', 'cache, CallsInitializer', ' T{<:int}'))),
          ),
      ),
      either(
        () =>
          this.#observe(
            unbox(
              this.#define(this.#exiting('LoadField', `${point()} . lazy, CallsInitializer`, ' T{<:int}')),
            ),
          ),
        () => this.#emit(`StoreField(${point()} . lazy = ${random.oneIn(2) ? 'v7' : box()})`),
      ),
      either(
        () => this.#emit(this.#exiting('StaticCall', ` opaque<0> ${this.#sum}`)),
        () => this.#emit(this.#exiting('Suspend', 'Await(v10)')),
      ),
    ];
  }
}
