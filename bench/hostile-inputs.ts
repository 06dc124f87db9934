/* Inputs that are built to cost more than their size: each has `n` of something that a careless loop would revisit. */
import { repeat } from '../lib/common/random.js';

interface HostileInput {
  readonly make: (n: number) => string;
  /** The errors that it must get, if it must get any. */
  readonly rules?: readonly string[];
}

const FAR = 2_000_000_000;

const times = (n: number, make: (index: number) => string, separator = '\n'): string =>
  repeat(n, make).join(separator);

function sexp({ pool = '', entries = '', body = '', last = '(Return v0)', blocks = '' }): string {
  return `(FlowGraph dart:core::f (Constants (def v0 null) ${pool}) (Entries (Normal B1) ${entries})
    (Block B1 ${body} ${last} { block_type Normal, }) ${blocks} { deopt_id 0, })`;
}

function text({ pool = '', body = '    DartReturn:4(v0)' }): string {
  return `*** BEGIN CFG\nAfter CSE\n==== f (RegularFunction)\nB0[graph]:0 {\n      v0 <- Constant(#null)\n${pool}}
B1[function entry]:2\n${body}\n*** END CFG\n`;
}

function json(instructions: string): string {
  return `{"p":"After CSE","f":"f","b":[{"b":0,"o":"GraphEntry","d":[{"v":0,"o":"Constant"}],"is":[]},{"b":1,"o":"FunctionEntry","is":[${instructions},{"o":"DartReturn","i":[0]}]}]}\n`;
}

const RETURN = '\n    DartReturn:4(v0)';
const CALL_KEYS = 'args_len 1, function (Function dart:core::g)';

export const HOSTILE_INPUTS: Readonly<Record<string, HostileInput>> = {
  'value ids from v2000000000': {
    make: (n) => sexp({ body: times(n, (i) => `(def v${FAR + 1000 * i} (BooleanNegate v0))`) }),
  },
  'block ids from B2000000000, in text': {
    make: (n) =>
      text({
        body:
          times(n, (i) => `    goto:4 B${FAR + i}\nB${FAR + i}[join]:6 pred(B${i ? FAR + i - 1 : 1})`) +
          RETURN,
      }),
  },
  'value ids from v2000000000, in JSON': {
    make: (n) => json(times(n, (i) => `{"v":${FAR + i},"o":"BooleanNegate","i":[0]}`, ',')),
  },
  'a chain of pool references, each to the next': {
    make: (n) => sexp({ pool: times(n, (i) => `(def v${i + 1} (ImmutableList v${(i + 2) % (n + 1)}))`) }),
  },
  'a chain of bare pool names': { make: (n) => sexp({ pool: times(n, (i) => `(def v${i + 1} v${i})`) }) },
  'pool types that each name the last one twice': {
    make: (n) =>
      sexp({
        pool: times(n, (i) =>
          i % 2
            ? `(def v${i + 1} (Type (Class 9) { type_args v${i}, }))`
            : `(def v${i + 1} (TypeArguments ${i ? `v${i} v${i}` : '(Type (Class 9))'}))`,
        ),
      }),
  },
  'a cycle of pool references': {
    make: (n) => sexp({ pool: times(n, (i) => `(def v${i + 1} (ImmutableList v1 v${((i + 1) % n) + 1}))`) }),
    rules: ['constant-cycle'],
  },
  'a chain of environments': {
    make: (n) => text({ body: `    DartReturn:4(v0)${' env={ v0 }'.repeat(n)}` }),
  },
  'a chain of redefinitions, each passed to a call': {
    make: (n) =>
      sexp({
        body: times(
          n,
          (i) => `(def v${i + 1} (Redefinition v${i})) (StaticCall v${i + 1} { ${CALL_KEYS}, env (v0), })`,
        ),
      }),
  },
  'keys in one map': { make: (n) => sexp({ last: `(Return v0 { ${times(n, (i) => `k${i} 1,`)} })` }) },
  'fields of one object': {
    make: (n) => sexp({ pool: `(def v1 (Instance 9 (Fields { ${times(n, (i) => `f${i} v0,`)} })))` }),
  },
  'checks of one inline cache': {
    make: (n) =>
      sexp({
        body: `(StaticCall v0 { ${CALL_KEYS}, ic_data (ICData ${times(n, (i) => `(${i + 1} { target (Function dart:core::g), })`)}), })`,
      }),
  },
  'catch entries': {
    make: (n) =>
      sexp({
        entries: times(n, (i) => `(Catch B${i + 2})`),
        blocks: times(n, (i) => `(Block B${i + 2} (Return v0) { block_type Catch, })`),
      }),
  },
  'predecessors of one join': {
    make: (n) =>
      sexp({
        last: '(IndirectGoto v0)',
        blocks: `${times(n, (i) => `(Block B${i + 3} (Goto B2))`)}
          (Block B2 (def v1 (Phi ${'v0 '.repeat(n)})) (Return v1) { block_type Join, })`,
      }),
  },
  'unknown opcodes': { make: (n) => text({ body: times(n, (i) => `    Novel${i}:4(v0)`) + RETURN }) },
  'undefined values, on one line of JSON': {
    make: (n) => json(times(n, (i) => `{"o":"CheckSmi","i":[${i + 1}]}`, ',')),
    rules: ['undefined-value'],
  },
  'uses before their definitions': {
    make: (n) =>
      sexp({
        last: '(Goto B2)',
        blocks: times(
          n,
          (i) =>
            `(Block B${i + 2} (def v${i + 1} (BooleanNegate v${i + 1 < n ? i + 2 : 0})) (Goto B${i + 1 < n ? i + 3 : 2}) { block_type Join, })`,
        ),
      }),
    rules: ['use-not-dominated'],
  },
  'unreachable blocks': {
    make: (n) => sexp({ blocks: times(n, (i) => `(Block B${i + 2} (Return v0))`) }),
    rules: ['unreachable-block'],
  },
  'blocks with one id': {
    make: (n) => text({ body: `    goto:4 B2${'\nB2[join]:6 pred(B1, B2)\n    goto:4 B2'.repeat(n)}` }),
    rules: ['duplicate-block'],
  },
  'malformed instructions': {
    make: (n) => sexp({ body: '(def x (Goto))\n'.repeat(n) }),
    rules: ['malformed'],
  },
  'other output between instructions': {
    make: (n) => text({ body: '    CheckSmi:4(v0)\nhello\n'.repeat(n) }),
  },
  'brackets and spaces in a constant': {
    make: (n) => text({ pool: `      v1 <- Constant(#${') T{ [(  '.repeat(n)}) T{_OneByteString}\n` }),
  },
  'spaces in a name': {
    make: (n) => text({ body: `    StaticCall:4( a${' '.repeat(10 * n)}b<0> v0)${RETURN}` }),
  },
  'log prefixes and no graph': {
    make: (n) => `${'> '.repeat(5 * n)}\n${'[ +1 ms] '.repeat(n)}\n`,
    rules: ['no-graph'],
  },
};
