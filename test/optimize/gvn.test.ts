import { expect } from 'chai';
import { normalizeGraph } from '../../lib/compare/normalize.js';
import { effectsOf } from '../../lib/il/effects.js';
import { readGraphs } from '../../lib/dump/read.js';
import { gvn } from '../../lib/optimize/gvn.js';
import type { OptimizeOptions } from '../../lib/optimize/pass.js';
import { optimizeGraph } from '../../lib/optimize/pipeline.js';
import { behind, loop, run, sketch } from './support/sketch.js';

/** Most cases are about what lies between two loads, which matters only if they are taken for one place. */
const TRUSTING = { trustNames: true };
const CALL = 'StaticCall:30( g<0> )';
const X = 'LoadField(v10 . x) int64';

/** Whether the second of two like instructions goes, with `between` between them. */
function merges(first: string, between = '', second = first, options: OptimizeOptions = TRUSTING): boolean {
  const body = `v20 <- ${first}\n${between}\nv21 <- ${second}\nStaticCall:40( use<0> v20, v21)\nDartReturn(v0)`;
  return run(gvn, body, options).changed.includes('v21');
}

describe('gvn', () => {
  const cases: [title: string, merged: boolean, first: string, between?: string, second?: string][] = [
    ['arithmetic, across a call', true, 'BinaryInt64Op(* [tr], v17, v18) int64', CALL],
    [
      'another operator',
      false,
      'BinaryInt64Op(* [tr], v17, v18) int64',
      '',
      'BinaryInt64Op(+ [tr], v17, v18) int64',
    ],
    ['a load, across a store to another slot', true, X, 'StoreField(v10 . y = v17 <int64>)'],
    ['a load, across a store through another name', false, X, 'StoreField(v11 . x = v17 <int64>)'],
    ['a load, across a call', false, X, CALL],
    ['a load, across an await', false, X, 'Suspend:30(Await(v11))'],
    [
      'a load, across an acquiring load',
      false,
      X,
      'v22 <- LoadField(v11 . ImmutableLinkedHashBase.index, Acquire)',
    ],
    ['a load, through a redefinition', true, X, 'v22 <- Redefinition(v10)', 'LoadField(v22 . x) int64'],
    ['a final field, across a call', true, 'LoadField(v10 . id {final}) int64', CALL],
    [
      'a final field, across its store',
      false,
      'LoadField(v10 . id {final}) int64',
      'StoreField(v11 . id = v17 <int64>)',
    ],
    ['a final field, across an unknown opcode', false, 'LoadField(v10 . id {final}) int64', 'Novelty(v11)'],
    [
      'a slot, across a store to its other name',
      false,
      'LoadField(v10 . ImmutableLinkedHashBase.data {final})',
      'StoreField(v11 . LinkedHashBase.data = v0)',
    ],
    ['fields of a record, which print alike', false, 'LoadField(v10 . :record_field) T{<:int}'],
    ['a raw pointer', false, 'LoadField(v14 . PointerBase.data {final}) untagged'],
    [
      'typed data, across a store to a list',
      true,
      'LoadIndexed([_Int32List] v14, v2) int32',
      'StoreIndexed([_List] v16, v2, v0)',
    ],
    [
      'typed data, across a store to a view',
      false,
      'LoadIndexed([_Int32List] v14, v1) int32',
      'StoreIndexed([_Uint8List] v15, v2, v17)',
    ],
    ['an element of unstated class', false, 'LoadIndexed(v16, v2)'],
    ['a lazy static', true, 'LoadStaticField:4(cache, CallsInitializer) T{<:int}'],
    ['a load, across a lazy static', false, X, 'v22 <- LoadStaticField:4(cache, CallsInitializer) T{<:int}'],
    [
      'a lazy static, after a look at its sentinel',
      false,
      'LoadStaticField(cache) T{<:int~}',
      '',
      'LoadStaticField:4(cache, CallsInitializer) T{<:int~}',
    ],
    [
      'statics of one name and two types',
      false,
      'LoadStaticField(count) T{_Smi}',
      '',
      'LoadStaticField(count) T{<:int}',
    ],
    [
      'a null check, whatever its message',
      true,
      'CheckNull:4(v12, NoSuchMethodError)',
      CALL,
      'CheckNull:6(v12, CastError)',
    ],
    ['a bounds check', true, 'GenericCheckBound:4(v17, v18) int64', CALL],
    [
      'a bounds check, after a phantom',
      false,
      'GenericCheckBound:4(v17, v18, phantom) int64',
      '',
      'GenericCheckBound:6(v17, v18) int64',
    ],
    ['opaque constants that print alike', false, 'LoadClassId(v3) int64', '', 'LoadClassId(v4) int64'],
    [
      'strings that print alike',
      false,
      'LoadField(v5 . String.length {final})',
      '',
      'LoadField(v6 . String.length {final})',
    ],
    ['an allocation', false, 'AllocateObject:4(cls=Point)'],
    ['an unknown opcode', false, 'Novelty(v17)'],
    ['min or max', false, 'MathMinMax(v17, v18) int64'],
    ['a TestInt', false, 'TestInt(v17, v18)'],
    [
      'tests of types that print alike',
      false,
      'InstanceOf:4(v13 IS Disc, instantiator_type_args(v0), function_type_args(v0))',
    ],
  ];
  for (const [title, merged, first, between, second] of cases) {
    it(`${merged ? 'merges' : 'keeps'} ${title}`, () =>
      expect(merges(first, between, second)).to.equal(merged));
  }

  it('trusts no bare name by default', () => {
    const strictly = (load: string) => merges(load, '', load, {});
    expect(strictly(X)).to.equal(false);
    expect(strictly('LoadStaticField(count)')).to.equal(false);
    expect(strictly('LoadIndexed([_Int32List] v14, v2) int32')).to.equal(false);
    expect(strictly('LoadField(v16 . Array.length {final})')).to.equal(true);
  });

  it('forwards a store, and says what it assumed', () => {
    const { line, why } = run(
      gvn,
      `StoreField(v10 . x = v17 <int64>)\nv20 <- ${X}\nDartReturn(v20)`,
      TRUSTING,
    );
    expect(line('DartReturn')).to.equal('DartReturn(v17)');
    expect(why('v20')).to.equal(
      'the StoreField in B1 stored v17 there (if the object has only one field named x)',
    );
  });

  it('does not forward what is truncated, boxed or the sentinel', () => {
    for (const [store, load] of [
      ['StoreIndexed([_Uint8List] v15, v1, v17)', 'LoadIndexed([_Uint8List] v15, v1) int64'],
      ['StoreField(v10 . x = v19 <int64>)', X],
      ['StoreField(v10 . lazy = v7)', 'LoadField:4(v10 . lazy, CallsInitializer) T{<:int}'],
    ]) {
      expect(run(gvn, `${store}\nv20 <- ${load}\nDartReturn(v20)`, TRUSTING).changed, store).to.deep.equal(
        [],
      );
    }
  });

  it('keeps the users of a repeated check below their redefinition', () => {
    const body = `v20 <- CheckNull:4(v12, CastError)\nv21 <- Redefinition(v12)\nv22 <- CheckNull:6(v21, CastError)\nDartReturn(v22)`;
    expect(run(gvn, body).line('DartReturn')).to.equal('DartReturn(v21)');
  });

  it('renews at a join what one arm writes, and at a header what the loop writes', () => {
    const loads = (first: number) => `v${first} <- ${X}\nv${first + 1} <- LoadField(v10 . y) int64`;
    const body = `${loads(22)}\n${behind('RelationalOp(<, v90, v18)', 'StoreField(v11 . x = v90 <int64>)')}\n${loads(24)}`;
    expect(run(gvn, loop({ before: loads(20), body }), TRUSTING).changed).to.deep.equal(['v23', 'v25']);
  });

  it('assumes in a catch that its try has run', () => {
    const { changed } = run(
      gvn,
      `v20 <- ${X}
    v21 <- LoadField(v10 . y) int64
    goto:4 B2
B2[try_entry try_idx 0]:6 try_body:[B3] catches:[B4] pred(B1)
B3[join try_idx 0]:8 pred(B2)
    StoreField(v11 . x = v17 <int64>)
    Throw:10(v10)
B4[catch catch_try_index 0] {
}
    v22 <- ${X}
    v23 <- LoadField(v10 . y) int64
    DartReturn(v22)`,
      TRUSTING,
    );
    expect(changed).to.deep.equal(['v23']);
  });

  const remarksOn = (text: string) => {
    const { outcome, remarks } = optimizeGraph(readGraphs(text).graphs[0]!, [gvn]);
    expect(outcome).to.equal('optimized');
    return remarks.map(({ value }) => value);
  };

  it('never merges the BinaryDoubleOp of an S-expression, which has no operator', () => {
    const pair = (op: string) => `(FlowGraph f (Entries (Normal B1 (def v1 (Parameter 0))))
      (Block B1 (def v2 (${op} v1 v1)) (def v3 (${op} v1 v1)) (Return v3) { block_type Normal, }))`;
    expect(remarksOn(pair('BinaryDoubleOp'))).to.deep.equal([]);
    expect(remarksOn(pair('BinaryInt64Op +'))).to.deep.equal(['v3']);
  });

  it('still trusts the flags of a text graph in normal form, which has lost only its deopt ids', () => {
    const graph = normalizeGraph(sketch(`v20 <- ${X}\nDartReturn(v20)`));
    const load = graph.blocks[1]!.body[0]!;
    expect(effectsOf(load, graph)).to.deep.equal(load.opcode.effects);
  });

  it('merges in JSON nothing whose check a flag may switch off, and no acquiring load', () => {
    const twice = (o: string, i: number[], d: string[] = []) => {
      const is = [
        { v: 2, o, i, d },
        { v: 3, o, i, d },
        { o: 'DartReturn', i: [3] },
      ];
      const entry = { b: 1, o: 'FunctionEntry', d: [{ v: 1, o: 'Parameter' }], is };
      const desc = { BinarySmiOp: ['op_kind'], BinaryInt64Op: ['op_kind'], LoadField: ['slot'] };
      return remarksOn(
        JSON.stringify({ p: 'CSE', f: 'f', b: [{ b: 0, o: 'GraphEntry', is: [] }, entry], desc }),
      );
    };
    expect(twice('GenericCheckBound', [1, 1])).to.deep.equal([]);
    expect(twice('BinarySmiOp', [1, 1], ['*'])).to.deep.equal([]);
    expect(twice('LoadField', [1], ['ImmutableLinkedHashBase.index'])).to.deep.equal([]);
    expect(twice('BinaryInt64Op', [1, 1], ['*'])).to.deep.equal(['v3']);
  });

  it('takes any Dart field in JSON for a late one, since JSON has no flags', () => {
    const load = (v: number, slot: string) => ({ v, o: 'LoadField', i: [1], d: [slot] });
    const dump = (between: string) => {
      const is = [
        load(2, 'GrowableObjectArray.data'),
        load(3, between),
        load(4, 'GrowableObjectArray.data'),
        { o: 'DartReturn', i: [4] },
      ];
      const entry = { b: 1, o: 'FunctionEntry', d: [{ v: 1, o: 'Parameter' }], is };
      return JSON.stringify({
        p: 'CSE',
        f: 'f',
        b: [{ b: 0, o: 'GraphEntry', is: [] }, entry],
        desc: { LoadField: ['slot'] },
      });
    };
    expect(remarksOn(dump('x'))).to.deep.equal([]);
    expect(remarksOn(dump('GrowableObjectArray.length'))).to.deep.equal(['v4']);
  });
});
