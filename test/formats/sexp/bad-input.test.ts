import { expect } from 'chai';
import { sourceOf } from '../../../lib/diagnostics/source.js';
import { readSexp } from '../../../lib/formats/sexp/read.js';
import { readGraphs } from '../../../lib/dump/read.js';
import { verifyGraph } from '../../../lib/verify/verify.js';
import { corpusFiles, corpusText } from '../../support/corpus.js';
import { graphText, type Parts, sexpGraph } from './support.js';

const FUNCTION = '(Function a:b::g)';
const branch = (test: string, targets = 'B2 B3'): Parts => ({
  end: `(Branch ${test} ${targets})`,
  blocks: '(Block B2 (Return v0)) (Block B3 (Return v0))',
});
const call = (keys: string): Parts => ({
  body: `(StaticCall v2 { args_len 1, function ${FUNCTION}, ${keys} })`,
});
const constant = (value: string): Parts => ({ pool: `(def v3 ${value})` });
const ranged = (range: string): Parts => ({ body: `(def v3 (LoadClassId v2) { range ${range} })` });
const entries = (items: string, blocks: string) => `(FlowGraph f (Entries ${items}) ${blocks})`;
const B1 = '(Block B1 (Stop) { block_type Normal })';

// `@` marks the place that the error must name.
const MALFORMED: [Parts | string, string][] = [
  // Shape.
  ['@(Graph f)', 'expected a graph, (FlowGraph name …), found (Graph f)'],
  ['@7', 'expected a graph'],
  ['@(FlowGraph)', "expected the function's name"],
  [`@(FlowGraph f ${B1})`, 'has no entry'],
  [
    { blocks: '@(Blok B2)' },
    'expected (Constants …), (Entries …) or (Block …) in FlowGraph, found (Blok B2)',
  ],
  [{ blocks: '@(Constants)' }, 'second Constants'],
  [{ blocks: '(Block @2)' }, 'expected a block such as B1'],
  [{ blocks: '(Block @B)' }, 'found B'],
  [{ blocks: '@(Block)' }, 'an operand is missing'],
  [{ body: '@Return' }, 'expected an instruction'],
  [{ body: '@()' }, 'expected an instruction'],
  [{ body: '@(def v3)' }, 'an operand is missing: expected an instruction'],
  [{ body: '(def v3 @(def v4 (LoadClassId v2)))' }, 'expected an instruction'],
  [{ body: '(def v3 (LoadClassId v2) @v4)' }, 'expected nothing more as operand 3 of def, found v4'],
  [{ body: '(def @w3 (LoadClassId v2))' }, 'expected a value such as v1'],
  [{ body: '(def @(v3 v5) (LoadClassId v2))' }, 'or a pair such as (v1 v2)'],
  [{ body: '(def (v3 v4) (UnboxInt64 v2))', end: '(Return @v3)' }, 'v3 is written both alone and as a pair'],
  [{ pool: '@null' }, 'expected a constant such as (def v0 null)'],
  // Blocks.
  [entries('(Normal B1) @(Normal B1)', B1), 'the entry B1 is repeated'],
  [entries('(Normal B1) @(Catch B2)', B1), 'the entry B2 has no (Block B2 …)'],
  [entries('(@Join B1)', B1), 'expected one of Normal Unchecked OSR Catch Indirect'],
  [entries('@(Normal B0)', B1), 'B0 is the graph itself'],
  [entries('(Catch B1)', '(Block B1 (Stop) { block_type @Normal })'), 'B1 is a Normal here, but a Catch'],
  [
    entries('(Normal B1 { deopt_id 2 })', '(Block B1 (Stop) { deopt_id @4 })'),
    'differs from that of its entry, 2',
  ],
  [{ blocks: '(Block B2 (Stop) { block_type @Graph })' }, 'as the block_type of Block, found Graph'],
  [{ end: '@(Goto)' }, 'Goto takes 1 block to go to, but has 0'],
  [{ end: '(Goto @2)' }, 'expected a block such as B1 as operand 1 of Goto, found 2'],
  [{ end: '@(Branch (StrictCompare === v2 v0) B2)' }, 'Branch takes 2 blocks to go to, but has 1'],
  [{ end: '@(Branch v2 B2 B3)' }, 'Branch lacks its comparison'],
  // Where the VM is lax, or crashes.
  [{ end: '@(Return)' }, 'Return takes 1 input (value), but has 0'],
  [{ end: '@(Return v0 v2)' }, 'Return takes 1 input (value), but has 2'],
  [{ end: '@(Throw)' }, 'Throw takes 1 input (exception), but has 0'],
  [{ body: '@(AssertAssignable v2 v0 v0 { name "x" })' }, 'takes 4 inputs'],
  [{ body: '@(AllocateObject (Class 9) v0 v0)' }, 'takes at most 1 input'],
  [{ end: '(Return @7)' }, 'as operand 1 of Return, found 7'],
  [{ end: '(Return @_)' }, 'found _'],
  [{ end: '(Return @a0)' }, 'only an environment may name a pushed argument'],
  [{ end: '(Return v0 { token_pos @1.5 })' }, 'expected an integer as the token_pos of Return, found 1.5'],
  [{ end: '(Return v0 { deopt_id @9223372036854775807 })' }, 'at most 53 bits'],
  [{ end: '(Return v0 { env @v2 })' }, 'expected an environment'],
  [{ end: '(Return v0 { env (v2 @"x") })' }, 'in the env of Return, found "x"'],
  [{ end: '(Return v0 { env @(v2 (v0) { outer (v0) }) })' }, 'two outer frames'],
  [{ body: '(DebugStepCheck { stub_kind @"Other" })' }, 'expected a symbol as the stub_kind'],
  [{ body: '(def v3 (LoadClassId v2) { type @"int" })' }, 'expected (CompileType …)'],
  [{ body: '(def v3 (LoadClassId v2) { type (CompileType { nullable @1 }) })' }, 'expected true or false'],
  [{ parameters: '(def v3 @(Parameter 1 { param_offset 1 }))' }, 'Parameter lacks its representation key'],
  [{ parameters: '(def v3 @(Parameter))' }, 'Parameter lacks its index operand'],
  [{ body: '@(LoadField v2)' }, 'LoadField lacks its slot operand'],
  [{ body: '(LoadField v2 @v0)' }, 'expected (Slot …) as operand 2 of LoadField'],
  [{ body: '@(AssertAssignable v2 v0 v0 v0)' }, 'lacks its name key'],
  [{ body: '@(StaticCall v2 { args_len 1 })' }, 'StaticCall lacks its function key'],
  [{ body: '@(InstanceCall v2 { args_len 1 })' }, 'lacks its interface_target key'],
  [
    { body: `@(StaticCall v2 { function ${FUNCTION} })` },
    'takes 0 inputs by its args_len and type_args_len, but has 1',
  ],
  [{ body: `@(StaticCall v2 { args_len 1, type_args_len 2, function ${FUNCTION} })` }, 'takes 2 inputs'],
  [{ body: `@(StaticCall { arg_names ("a"), function ${FUNCTION} })` }, 'more arg_names than arguments'],
  // Uses.
  [{ end: '(Return @(value v2))' }, 'its definition has no type to inherit'],
  [
    { end: '(Return @(value v2 { inherit_type true, type (CompileType) }))' },
    'both inherits a type and has its own',
  ],
  [{ end: '(Return @(value))' }, 'an operand is missing'],
  // Symbols.
  [branch('(StrictCompare @<=> v2 v0)'), 'as operand 1 of StrictCompare, found <=>'],
  [{ body: '(AssertAssignable v2 v0 v0 v0 { name "x", kind @Odd })' }, 'one of ParameterCheck'],
  [{ body: '(DebugStepCheck { stub_kind @Odd })' }, 'one of Deopt'],
  [{ body: '(CheckStackOverflow { kind @Odd })' }, 'expected OsrOnly'],
  [{ parameters: '(def v3 (Parameter 1 { param_offset 1, representation @Odd }))' }, 'one of Tagged'],
  [{ parameters: '(def v3 (SpecialParameter @Odd))' }, 'one of Context'],
  [call('rebind_rule @Odd'), 'one of Instance'],
  [constant('(Function a:b::g { kind @Odd })'), 'one of RegularFunction'],
  [{ body: '(LoadField v2 (Slot 8 { kind @Odd }))' }, 'a native slot such as Array_length'],
  // Values, instances and types.
  [constant('@(Record 1)'), 'expected a Dart value as operand 2 of def, found (Record 1)'],
  [constant('@nil'), 'expected a Dart value'],
  [constant('(TypeArguments @7)'), 'expected a Type, TypeRef or TypeParameter'],
  [
    constant('(Type (Class 9) { type_args @v4 })) (def v4 "x"'),
    'expected TypeArguments as the type_args of Type, found v4',
  ],
  [constant('(Type @v0)'), 'expected a Class'],
  [constant('(Class @-3)'), 'a class id, which is above 0'],
  [constant('@(Class)'), 'an operand is missing'],
  [constant('(Closure @(Class 9))'), 'expected a Function'],
  [constant('(Instance 9 (Fields @x))'), 'expected ("name" value)'],
  [constant('(Instance 9 @7)'), 'expected (Fields'],
  [constant('@(Type)'), 'a Type with a class or a name'],
  [
    constant('@(Type (Class 9) { hash 1, type_args (TypeArguments (Type (Class 9) { hash 1 })) })'),
    'hash 1 is opened again',
  ],
  // Names.
  [constant('(Function @print)'), 'it has no colon'],
  [constant('(Function @::print)'), 'its library is empty'],
  [constant('(Function @a:b:C:)'), 'nothing follows a colon'],
  [constant('(Field @a:b:C.)'), 'nothing follows the period'],
  [constant('(Field @a:b:C:f)'), 'it names a function'],
  // Ranges.
  [ranged('(Range @"0")'), 'expected a bound'],
  [ranged('(Range 0 @v2)'), 'expected a bound'],
  [ranged('(Range 0 @(v99))'), 'v99 is never defined'],
  [ranged('(Range @(v2 { offset 4611686018427387905 }))'), 'out of bounds'],
  [ranged('@(Range)'), 'an operand is missing'],
  [ranged('(Range (v2 { offset @1.0 }))'), 'expected an integer in Range'],
  // Inline caches.
  [{ body: '@(CheckNull v2 { ic_data (ICData) })' }, 'is not a call, so it cannot have ic_data'],
  [call(`ic_data (ICData (@0 { target ${FUNCTION} }))`), 'a class id, which is above 0'],
  [call('ic_data (ICData @(53))'), 'the key target is missing'],
  // Pushed arguments.
  [{ end: '(Return v0 { env (@arg[0]) })' }, 'arg[0] names no pushed argument'],
  [
    {
      end: '(Branch (StrictCompare === v2 v0) B2 B3)',
      blocks:
        '(Block B2 (PushArgument v2) (Goto B4)) (Block B3 (PushArgument v0) (Goto B4)) (Block @B4 (Throw) { block_type Join })',
    },
    'the paths to B4 have pushed different arguments',
  ],
  // The version and the extensions.
  [{ keys: 'dartil_format @2' }, 'has format version 2, and this dartil reads up to 1'],
  [{ keys: 'dartil_format @"1"' }, 'expected a version such as 1'],
  [{ keys: 'dartil_format 1, facts (@odd)' }, 'one of aot jit'],
  [{ keys: 'dartil_format 1', body: '(ParallelMove { moves ((a @-> b)) })' }, 'expected <-'],
  [{ keys: 'dartil_format 1', body: '(ParallelMove { moves @({ a 1 }) })' }, 'takes no keys'],
];

const INVALID: [Parts, string][] = [
  [{ blocks: '(Block B1 (Stop))' }, 'duplicate-block'],
  [{ blocks: '(Block B2 (Stop))' }, 'unreachable-block'],
  [{ end: '' }, 'missing-terminator'],
  [{ body: '(Return v0)' }, 'misplaced-terminator'],
  [{ end: '(Goto B9)' }, 'undefined-block'],
  [{ end: '(Goto B2)', blocks: '(Block B2 (Stop))' }, 'bad-jump-target'],
  [
    {
      ...branch('(StrictCompare === v2 v0)'),
      blocks: '(Block B2 (Stop)) (Block B3 (Stop) { block_type Join })',
    },
    'bad-jump-target',
  ],
  [branch('(LoadClassId v2)'), 'bad-condition'],
  [{ body: '(def v2 (LoadClassId v0))' }, 'redefined-value'],
  [{ body: '(def v3 (CheckSmi v2))' }, 'unexpected-result'],
  [{ end: '(Return v9)' }, 'undefined-value'],
  [{ end: '(Return v0 { env (v9) })' }, 'undefined-value'],
  [{ body: '(CheckSmi v2 { env (v3) }) (def v3 (LoadClassId v2))' }, 'environment-not-dominated'],
  [{ body: '(CheckSmi v3) (def v3 (LoadClassId v2))' }, 'use-not-dominated'],
  [{ body: '(def v3 (Phi v2))' }, 'misplaced-phi'],
  [{ end: '(Goto B2)', blocks: '(Block B2 (def v3 (Phi v2 v0)) (Stop) { block_type Join })' }, 'phi-arity'],
  [{ body: `(PushArgument v2) (StaticCall ${FUNCTION} { args_len 2 })` }, 'unbalanced-arguments'],
  [call(`ic_data (ICData (53 { count -1, target ${FUNCTION} }))`), 'ic-negative-count'],
  [constant('(ImmutableList v2)'), 'not-a-constant'],
  [constant('(TypeRef { hash 1 })'), 'unbound-type-reference'],
];

describe('bad S-expression graphs', () => {
  it('start from a valid one', () => {
    expect(verifyGraph(sexpGraph(graphText({}))).diagnostics).to.deep.equal([]);
  });

  for (const [parts, message] of MALFORMED) {
    const marked = typeof parts === 'string' ? parts : graphText(parts);
    it(`are malformed: ${message}`, () => {
      const lines = marked.slice(0, marked.indexOf('@')).split('\n');
      const { graph, diagnostics } = readSexp(sourceOf(marked.replace('@', '')));
      expect(graph).to.equal(undefined);
      expect(diagnostics.map((diagnostic) => diagnostic.message)).to.have.length(1);
      expect(diagnostics[0]!.message).to.contain(message);
      expect(diagnostics[0]).to.include({
        rule: 'malformed',
        line: lines.length,
        column: lines.at(-1)!.length + 1,
      });
    });
  }

  for (const [parts, rule] of INVALID) {
    it(`are built, for the verifier to report ${rule}`, () => {
      const { diagnostics } = verifyGraph(sexpGraph(graphText(parts)));
      expect(diagnostics.map((diagnostic) => diagnostic.rule)).to.include(rule);
    });
  }

  for (const file of corpusFiles('faults').filter((name) => name.endsWith('.sexp'))) {
    it(`include ${file}`, () => {
      const { graph, diagnostics } = readSexp(sourceOf(corpusText(file)));
      const errors = (graph ? verifyGraph(graph).diagnostics : diagnostics).filter(
        ({ severity }) => severity === 'error',
      );
      expect(errors.map(({ rule }) => rule)).to.include(/([\w-]+)\./.exec(file)![1]);
    });
  }

  it('get every fault, each with its function and block', () => {
    const { diagnostics } = readSexp(
      sourceOf(graphText({ pool: '(def x 1)', body: '(CheckSmi 1) (CheckSmi 2)' })),
    );
    expect(diagnostics.map(({ block }) => block)).to.deep.equal([undefined, 'B1', 'B1']);
    expect(diagnostics[1]).to.include({ function: 'a:b::f' });
  });

  it('get a syntax error for no node, two nodes or an open one', () => {
    const texts = ['; nothing', `${graphText({})} x`, graphText({}).slice(0, -1)];
    const found = texts.map((text) => readSexp(sourceOf(text)).diagnostics[0]!);
    expect(found.map(({ rule }) => rule)).to.deep.equal(['syntax', 'syntax', 'syntax']);
    expect(found[2]!.message).to.contain('began at line 1, column 1');
  });

  it('do not hide the other graphs of their file', () => {
    const good = graphText({});
    const { graphs, diagnostics } = readGraphs(
      [good, graphText({ end: '(Goto)' }), graphText({ end: '(Stop })' }), good].join('\n\n'),
    );
    expect(graphs).to.have.length(2);
    expect(diagnostics.map(({ rule, line }) => `${rule} ${line}`)).to.deep.equal([
      'malformed 11',
      'syntax 18',
    ]);
  });
});
