import { expect } from 'chai';
import { readGraphs } from '../../../lib/dump/read.js';
import { printInstruction } from '../../../lib/formats/vm-text/print.js';
import { feedbackOf } from '../../../lib/program/site-feedback.js';
import { verifyGraph } from '../../../lib/verify/verify.js';
import { corpusGraph, corpusText } from '../../support/corpus.js';
import { textGraph } from '../../support/text.js';

const read = (line: string) => textGraph(`B1[target]:2\n    ${line}\n`).blocks[0]!.body[0]!;

describe('the text of other SDKs', () => {
  const cases: [line: string, inputs: string, attributes: object][] = [
    ['MoveArgument(v2 T{int}, SP+1)', 'v2', { location: 'SP+1' }],
    [
      'MemoryCopy(v1, v2, v3, v4, v5, src untagged, unboxed_inputs)',
      'v1 v2 v3 v4 v5',
      { src_untagged: true, unboxed_inputs: true },
    ],
    [
      'MemoryCopy(v1, v2, v3, v4, v5, dest_cid=_Int32List (128), element_size=4)',
      'v1 v2 v3 v4 v5',
      { dest_class: '_Int32List', dest_cid: 128, element_size: 4 },
    ],
    ['v7 <- CCall( target_address=v9, v8 (@r0 int64)) int64', 'v8 v9', { native_locations: ['r0 int64'] }],
    [
      'v7 <- FfiCall:10( pointer=v9, typed_data=v2, v8 (@r0 int64))',
      'v8 v9 v2',
      { returns_compound: true, native_locations: ['r0 int64'] },
    ],
    ['InitInstanceField:8(v2)', 'v2', {}],
    ['v3 <- UnboxedWidthExtender(v2)', 'v2', {}],
    ['v3 <- UnaryInt32Op(~, v2) int32', 'v2', { operator: '~' }],
    ['v3 <- CompareAsMask(v1, v2) int64', 'v1 v2', {}],
    ['v3 <- BoxDouble:78(v2) T{not-null, _Double@0x36924d72, ?}', 'v2', {}],
    ['v3 <- UnboxFloat32x4:8(v2)', 'v2', {}],
    ['v3 <- StaticCall:14(atan2 v1, v2)', 'v1 v2', { function_name: 'atan2' }],
    ['v3 <- StaticCall:14( now )', '', { function_name: 'now' }],
    ['v3 <- InstanceCall:14([]=, v1, v2, v4)', 'v1 v2 v4', { function_name: '[]=' }],
    ['v3 <- ClosureCall:4( function=v9, v1)', 'v1 v9', { callee_kind: 'function' }],
    ['v3 <- LoadField(v2, 12, immutable=1)', 'v2', { offset: 12, is_final: true }],
    ['StoreInstanceField(x {8}, v1, v2)', 'v1 v2', { slot: { name: 'x' }, offset: 8 }],
    ['v3 <- AllocateContext(2)', '', { num_variables: 2 }],
    ['v3 <- BinaryFloat32x4Op:4(+, v1, v2)', 'v1 v2', { operator: '+' }],
    ['v3 <- Float64x2Constructor:4(Float64x2(v1, v2))', 'v1 v2', { function_name: 'Float64x2' }],
    ['v3 <- Float32x4Splat:4(SPLAT v1)', 'v1', { function_name: 'SPLAT' }],
  ];
  for (const [line, inputs, attributes] of cases) {
    it(`understands ${line}`, () => {
      const instruction = read(line);
      expect(instruction.opcode.isKnown).to.equal(true);
      for (const each of [instruction, read(printInstruction(instruction))]) {
        expect(each.inputs.map((use) => use.value.name).join(' ')).to.equal(inputs);
        expect(each.attributes).to.deep.equal(attributes);
      }
    });
  }

  it('understands every operand of 2023', () => {
    expect(readGraphs(corpusText('pastes/valid-2023-syntax.txt')).diagnostics).to.deep.equal([]);
  });

  it('has the feedback of an inline cache of 2014', () => {
    const site = feedbackOf(corpusGraph('pastes/valid-2014-caches.txt').blocks[1]!.body[1]!)!;
    expect(site).to.include({ selector: 'get:corners', kind: 'polymorphic', manyClassesOneTarget: false });
    expect(site.checks.map(({ classes, count }) => `${classes[0]} ${count}`)).to.deep.equal([
      'Square 40',
      'Kite 9',
    ]);
  });

  it('finds no fault in a temporary that PushTemp leaves on the stack', () => {
    const body = [
      't0 <- LoadLocal:4(i)',
      'PushTemp:6(t0)',
      't1 <- LoadLocal:8(j)',
      't0 <- DropTemps:10(t1)',
      'Return:12(t0)',
    ];
    expect(verifyGraph(textGraph(`B0[graph]:2\nB1[target]:0\n${body.join('\n')}\n`)).verdict).to.equal(
      'valid',
    );
  });
});
