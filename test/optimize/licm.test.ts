import { expect } from 'chai';
import { licm } from '../../lib/optimize/licm.js';
import { optimizeGraph } from '../../lib/optimize/pipeline.js';
import { behind, loop, run, sketch } from './support/sketch.js';

const X = 'v20 <- LoadField(v10 . x) int64';
const DIVISION = 'v20 <- BinaryInt64Op:30(~/ [tr], v17, v18) int64';
const CALL = 'StaticCall:40( g<0> )';
const IS_DISC = 'EqualityCompare(v21 == v2)';
const CLASS_ID = 'v21 <- LoadClassId(v13) int64';
const DIAMETER = 'v20 <- LoadField(v13 . diameter {final}) int64';
const LENGTH = 'v20 <- LoadField(v8 . String.length {final}) T{_Smi}';
const IS_SET = 'StrictCompare(===, v9, v3)';
const CAST = "AssertAssignable:30(v8, v3, '', instantiator_type_args(v0), function_type_args(v0))";
const checkedIndex = (array: string, check = '') =>
  `v21 <- LoadField(${array} . TypedDataBase.length {final}) T{_Smi}\nv22 <- UnboxInt64(v21) int64\nv23 <- GenericCheckBound:30(v22, v18${check}) int64`;

describe('licm', () => {
  const cases: [title: string, parts: Parameters<typeof loop>[0], hoisted: string[], reason?: string][] = [
    ['a load', { body: X }, ['v20']],
    [
      'a load that a store may alias',
      { body: `${X}\nStoreField(v11 . x = v90 <int64>)` },
      [],
      'the StoreField in B3 may write',
    ],
    ['a load and a call', { body: `${X}\n${CALL}` }, [], 'the StaticCall in B3 may write'],
    [
      'a load and an await',
      { body: `${X}\nv21 <- Suspend:30(Await(v11))` },
      [],
      'the Suspend v21 in B3 may write',
    ],
    ['a final field and a call', { body: `v20 <- LoadField(v10 . id {final}) int64\n${CALL}` }, ['v20']],
    [
      'a lazy static',
      { header: 'v20 <- LoadStaticField:4(cache, CallsInitializer)' },
      [],
      'it may run an initializer',
    ],
    ['a field of a record', { body: 'v20 <- LoadField(v10 . :record_field)' }, [], 'the dump does not say'],
    ['an unknown opcode', { header: 'v20 <- Novelty(v17)' }, []],
    ['min or max', { header: 'v20 <- MathMinMax(v17, v18) int64' }, []],
    ['a division in the header', { header: DIVISION }, ['v20']],
    ['a division in a loop that may run zero times', { body: DIVISION }, []],
    ['a division after a store', { header: `StoreField(v10 . y = v90 <int64>)\n${DIVISION}` }, []],
    [
      'a division after a check that stays',
      { header: `v21 <- GenericCheckBound:28(v17, v90) int64\n${DIVISION}` },
      [],
    ],
    ['a division behind a branch', { body: behind('EqualityCompare(v18 != v1)', DIVISION) }, []],
    ['a division by a constant', { body: 'v20 <- BinaryInt64Op(~/ [tr], v17, v2) int64' }, ['v20']],
    ['a division by zero', { body: 'v20 <- BinaryInt64Op(~/ [tr], v17, v1) int64' }, []],
    [
      'a shift by a count that may be negative',
      { body: 'v20 <- BinaryInt64Op(<< [tr], v17, v18) int64' },
      [],
    ],
    [
      'a null check and its load in the header',
      { header: 'v21 <- CheckNull:30(v12, CastError) T{Point}\nv20 <- LoadField(v21 . x) int64' },
      ['v21', 'v20'],
    ],
    [
      'a load after a null check',
      { body: 'CheckNull:30(v12, CastError)\nv20 <- LoadField(v12 . x) int64' },
      [],
      'the CheckNull in B3 may be what makes it safe',
    ],
    [
      'a load behind a test for null',
      { body: behind('StrictCompare(!==, v12, v0)', 'v20 <- LoadField(v12 . x) int64') },
      [],
      'the Branch in B3',
    ],
    [
      'a load of a redefinition',
      { body: 'v21 <- Redefinition(v10)\nv20 <- LoadField(v21 . x) int64' },
      [],
      'v21 is defined in the loop',
    ],
    [
      'a load behind a test of its class',
      { body: `${CLASS_ID}\n${behind(IS_DISC, 'v20 <- LoadField(v13 . diameter) int64')}` },
      ['v21'],
      'the Branch in B3',
    ],
    ['a load behind a flag', { body: behind(IS_SET, DIAMETER) }, [], 'the Branch in B3'],
    [
      'a load behind a test of another object',
      { body: behind('StrictCompare(!==, v12, v0)', DIAMETER) },
      [],
      'the Branch in B3',
    ],
    [
      'a load after a check of another object',
      { body: `CheckNull:30(v12, CastError)\n${DIAMETER}` },
      [],
      'the CheckNull in B3',
    ],
    ['a load after a call that may throw', { header: `${CALL}\n${DIAMETER}` }, [], 'the StaticCall in B2'],
    [
      'a load behind a range of class ids',
      { before: 'v21 <- LoadClassId(v11) int64', body: behind('RelationalOp(<, v21, v18)', DIAMETER) },
      [],
      'the Branch in B3',
    ],
    ['a load behind a test of the counter', { body: behind('EqualityCompare(v90 == v18)', X) }, ['v20']],
    [
      'a load that its object is sure to allow',
      { body: behind(IS_SET, 'v20 <- LoadField(v14 . TypedDataBase.length {final}) T{_Smi}') },
      ['v20'],
    ],
    [
      'a load after casts on both paths',
      {
        body: `Branch if RelationalOp(<, v90, v18) goto (5, 6)\nB5[target]:14\n${CAST}\ngoto:16 B9\nB6[target]:18\n${CAST}\ngoto:20 B9\nB9[join]:22 pred(B5, B6)\n${LENGTH}`,
      },
      [],
      'the AssertAssignable',
    ],
    [
      'a load after a cast on one path',
      { body: `${behind('RelationalOp(<, v90, v18)', CAST)}\n${LENGTH}` },
      [],
      'the AssertAssignable',
    ],
    ['a load that was cast before the loop', { before: CAST, body: LENGTH }, ['v20']],
    [
      'an unboxing of any object behind a flag',
      { before: CAST, body: behind(IS_SET, 'v20 <- Unbox(v8) double') },
      [],
    ],
    [
      'an unboxing of an integer behind a flag',
      { body: behind(IS_SET, 'v20 <- UnboxInt64(v19) int64') },
      ['v20'],
    ],
    [
      'typed data that was checked before the loop',
      { before: checkedIndex('v14'), body: 'v20 <- LoadIndexed([_Int32List] v14, v23) int32' },
      ['v20'],
    ],
    [
      'an element wider than what was checked',
      { before: checkedIndex('v15'), body: 'v20 <- LoadIndexed([_Int64List] v15, v23) int64' },
      [],
      'it can fail',
    ],
    [
      'an element whose check is a phantom',
      { before: checkedIndex('v14', ', phantom'), body: 'v20 <- LoadIndexed([_Int32List] v14, v23) int32' },
      [],
      'it can fail',
    ],
    [
      'an element whose check was optimized away',
      { body: 'v20 <- LoadIndexed([_List] v16, v18)' },
      [],
      'it can fail',
    ],
    [
      'an element that was checked before the loop',
      {
        before:
          'v21 <- LoadField(v16 . Array.length {final}) T{_Smi}\nv22 <- UnboxInt64(v21) int64\nv23 <- GenericCheckBound:30(v22, v18) int64',
        body: 'v20 <- LoadIndexed([_List] v16, v23)',
      },
      ['v20'],
    ],
    [
      'typed data and a store to a view',
      {
        header: 'v20 <- LoadIndexed([_Int32List] v14, v1) int32',
        body: 'StoreIndexed([_Uint8List] v15, v2, v90)',
      },
      [],
      'the StoreIndexed',
    ],
    ['the addition of a constant', { body: 'v20 <- BinaryInt64Op(+ [tr], v18, v2) int64' }, []],
    [
      'the addition of a constant that frees a product',
      { body: 'v20 <- BinaryInt64Op(+ [tr], v18, v2) int64\nv21 <- BinaryInt64Op(* [tr], v20, v18) int64' },
      ['v20', 'v21'],
    ],
    ['the addition of two values', { body: 'v20 <- BinaryInt64Op(+ [tr], v18, v17) int64' }, ['v20']],
    ['an unboxing', { body: 'v20 <- UnboxInt64(v19) int64' }, ['v20']],
    [
      'the unboxing of null, after a check that fails',
      { body: 'CheckNull:30(v0, CastError)\nv20 <- UnboxInt64(v0) int64' },
      [],
    ],
    ['a speculative unboxing', { body: 'v20 <- UnboxInt64:30(v19) int64' }, []],
  ];
  for (const [title, parts, hoisted, reason] of cases) {
    it(`hoists ${hoisted.join(' and ') || 'nothing'} of ${title}`, () => {
      const { changed, why, blockOf } = run(licm, loop(parts));
      expect(changed).to.deep.equal(hoisted);
      for (const value of hoisted) expect(blockOf(value)).to.equal('B1');
      if (reason !== undefined) expect(why('v20')).to.include(reason);
    });
  }

  it('leaves a class id behind its guard where the dump would not say that it takes no Smi', () => {
    const graph = sketch(loop({ body: behind('StrictCompare(!==, v13, v0)', CLASS_ID) }));
    expect(optimizeGraph(graph, [licm]).remarks).to.have.length(1);
    graph.facts.add('no_flags');
    expect(optimizeGraph(graph, [licm]).remarks).to.deep.equal([]);
  });

  it('goes as far out as it can, and sees a store in an inner loop', () => {
    const body = `${X}
    goto:30 B5
B5[join]:32 pred(B3, B6) {
      v30 <- phi(v1, v31) alive int64
}
    Branch if RelationalOp(<, v30, v18) goto (6, 9)
B6[target]:34
    v21 <- LoadField(v10 . y) int64
    v22 <- BinaryInt64Op(* [tr], v21, v90) int64
    StoreField(v11 . x = v22 <int64>)
    v31 <- BinaryInt64Op(+ [tr], v30, v2) int64
    goto:36 B5
B9[target]:38`;
    const { blockOf, changed } = run(licm, loop({ body }));
    expect(changed).to.deep.equal(['v21', 'v22']);
    expect(changed.map(blockOf)).to.deep.equal(['B1', 'B3']);
  });

  it('sees a store on a path that comes back only through a catch', () => {
    const body = `${X}
    StoreField(v10 . y = v20 <int64>)
    goto:30 B5
B5[try_entry try_idx 0]:32 try_body:[B6] catches:[B7] pred(B3)
B6[join try_idx 0]:34 pred(B5)
    StoreField(v11 . x = v90 <int64>)
    Throw:36(v10)
B7[catch catch_try_index 0] {
}
    goto:38 B9
B9[join]:40 pred(B7)`;
    expect(run(licm, loop({ body })).why('v20')).to.include('held in the loop at B2, since the StoreField');
  });

  describe('gives what can deoptimize', () => {
    const header = 'CheckSmi:30(v19) env={ v19, v90 }';
    it('the frame of the jump into the loop', () => {
      expect(run(licm, loop({ header, jump: 'env={ v19, v17 }' })).line('CheckSmi')).to.equal(
        'CheckSmi:4(v19) env={ v19, v17 }',
      );
    });
    it('or else its own, as in the first iteration', () => {
      expect(run(licm, loop({ header })).line('CheckSmi')).to.equal('CheckSmi:30(v19) env={ v19, v1 }');
    });
    it('or leaves it, when that names a value of the loop', () => {
      const varying = 'v20 <- BinaryInt64Op(* [tr], v90, v90) int64\nCheckSmi:30(v19) env={ v19, v20 }';
      expect(run(licm, loop({ header: varying })).changed).to.deep.equal([]);
    });
  });
});
