import { expect } from 'chai';
import { normalizeGraph } from '../../../lib/compare/normalize.js';
import { roundTrip } from '../../../lib/compare/roundtrip.js';
import { sourceOf } from '../../../lib/diagnostics/source.js';
import { looksLikeIl } from '../../../lib/formats/vm-text/lines.js';
import { printInstruction } from '../../../lib/formats/vm-text/print.js';
import { readVmText } from '../../../lib/formats/vm-text/read.js';
import { writeVmText } from '../../../lib/formats/vm-text/write.js';
import { textGraph } from '../../support/text.js';

function read(line: string) {
  const block = textGraph(`B1[function entry]:2\n    ${line}\n`).blocks[0]!;
  return block.body[0] ?? block.phis[0]!;
}

const inputsOf = (instruction) => instruction.inputs.map((use) => use.value.name).join(' ');

describe('an instruction of a text dump', () => {
  const cases: [line: string, inputs: string, attributes: object][] = [
    [
      'v3 <- BinaryInt64Op(+ [tr], v1, v2 T{_Smi}) [0, v9-1] int64',
      'v1 v2',
      { operator: '+', is_truncating: true },
    ],
    ['v3 <- BinarySmiOp:4(>>> [-o], v1, v2) T{_Smi}', 'v1 v2', { operator: '>>>', cannot_overflow: true }],
    ['v3 <- LoadField(v2 . v1 {final})', 'v2', { slot: { name: 'v1' }, is_final: true }],
    ['v3 <- LoadField(v2 . index, Acquire)', 'v2', { slot: { name: 'index' }, memory_order: 'Acquire' }],
    [
      'StoreField(v2 . B3 = v9 <int64>, NoStoreBarrier)',
      'v2 v9',
      { slot: { name: 'B3' }, slot_representation: 'int64', emit_barrier: false },
    ],
    ['StoreField(v2 . x = v9)', 'v2 v9', { slot: { name: 'x' }, emit_barrier: true }],
    [
      'v3 <- StaticCall:8( v900<1> v1, v2, using unchecked entrypoint)',
      'v1 v2',
      { function_name: 'v900', type_args_len: 1, entry_kind: 'Unchecked' },
    ],
    ['v3 <- StaticCall:8( <<0> v1, v2)', 'v1 v2', { function_name: '<' }],
    ['v3 <- StaticCall:8( f<0> )', '', { function_name: 'f' }],
    ['v3 <- DispatchTableCall( cid=v9 List.[]<0>, v1, v2)', 'v1 v2 v9', { qualified_name: 'List.[]' }],
    ['v3 <- ClosureCall:4( closure=v9<0>, v1)', 'v1 v9', { callee_kind: 'closure' }],
    ['AssertSubtype:4(v3, v4, v5, instantiator_type_args(v1), function_type_args(v2))', 'v1 v2 v3 v4 v5', {}],
    [
      'v9 <- FfiCall:4( pointer=v5, compound_return_typed_data=v6, (v1, v2) (@M(rdi int64, rsi int64)), v3 (@rdx int8))',
      'v1 v2 v3 v5 v6',
      {
        returns_compound: true,
        native_locations: ['M(rdi int64, rsi int64)', 'rdx int8'],
        compound_sizes: [2, -1],
      },
    ],
    [
      'GuardFieldClass:12(v1 <not-nullable _Smi@0150898>, v101)',
      'v101',
      { field: { kind: 'field', name: 'v1' }, guard: '<not-nullable _Smi@0150898>' },
    ],
    [
      'v4 <- InstanceOf:2(v1 IS (int, {String s}) => void, instantiator_type_args(v2), function_type_args(v3))',
      'v1 v2 v3',
      { type: { kind: 'printed', text: '(int, {String s}) => void' } },
    ],
    [
      'v3 <- IfThenElse(v1 != v2 ? -1 : 9223372036854775807)',
      'v1 v2',
      { operator: '!=', if_true: -1n, if_false: 2n ** 63n - 1n },
    ],
    ['v3 <- IfThenElse(<, v1, v2 ? 1 : 0)', 'v1 v2', { operator: '<', if_true: 1n, if_false: 0n }],
    ['v3 <- TestRange(v1 not in [60-61])', 'v1', { operator: 'is!', lower: 60n, upper: 61n }],
    [
      'v3 <- MaterializeObject(Link, n: v1, :type_arguments: v2)',
      'v1 v2',
      { class: { kind: 'class', name: 'Link' }, slot_names: ['n', ':type_arguments'] },
    ],
    [
      'v6 <- Utf8Scan(v1, v2, v3, v4, v5) int64 [_scanFlags@1]',
      'v1 v2 v3 v4 v5',
      { field: { kind: 'field', name: '_scanFlags@1' } },
    ],
    ['t0 <- LoadLocal( @-2)', '', { local: { index: -2 } }],
    ['v2 <- Parameter(0 @(r0, r1)) int64', '', { index: 0, location: '(r0, r1)' }],
    ['v2 <- UnboxInt64(v1) [v-2, v-2-75] int64', 'v1', {}],
    [
      'ParallelMove (r0, r1) <- C, xmm0 <- fp[-3] f64 goto:4 B2',
      '',
      {
        moves: [
          { to: '(r0, r1)', from: 'C' },
          { to: 'xmm0', from: 'fp[-3] f64' },
        ],
      },
    ],
    ['ParallelMove  goto: B2', '', { moves: [] }],
    [
      'CheckClass:4(v1 Cids[2: A etc.  cid 7 | B etc.  cid 9-11] nullcheck)',
      'v1',
      {
        cids: [
          { firstCid: 7, lastCid: 7, className: 'A' },
          { firstCid: 9, lastCid: 11, className: 'B' },
        ],
        is_null_check: true,
      },
    ],
  ];
  for (const [line, inputs, attributes] of cases) {
    it(`reads and prints ${line}`, () => {
      const instruction = read(line);
      expect(inputsOf(instruction)).to.equal(inputs);
      expect(instruction.attributes).to.deep.equal(attributes);
      expect(printInstruction(instruction)).to.equal(line);
      expect(looksLikeIl(line)).to.equal(true);
    });
  }

  it('reads an inline cache', () => {
    const { ic_data } = read(
      "v3 <- InstanceCall:4( +<0>, v1, v2 IC[(Type: List<int>) 2: A, B cnt:99 trgt:'A.+' not-exact | C, D cnt:0 trgt:'C.+'])",
    ).attributes;
    expect(ic_data?.receiversStaticType).to.deep.equal({ kind: 'printed', text: 'Type: List<int>' });
    expect(ic_data?.checks).to.deep.equal([
      { classes: ['A', 'B'], count: 99, target: { kind: 'printed', text: 'A.+' }, exactness: 'not-exact' },
      { classes: ['C', 'D'], count: 0, target: { kind: 'printed', text: 'C.+' } },
    ]);
  });

  it('reads nested environments, innermost first', () => {
    const { environment } = read('CheckSmi:4(v1) env={ v1 T{_Smi} [fp[-3]], a0 } env={  } env={ (v4, v5) }');
    expect(environment?.entries.map((use) => [use.value.name, use.location])).to.deep.equal([
      ['v1', 'fp[-3]'],
      ['a0', undefined],
    ]);
    expect(environment?.outer?.entries).to.deep.equal([]);
    expect(environment?.outer?.outer?.entries[0]?.value).to.include({ id: 4, isPair: true });
  });

  const constants: [string, object][] = [
    ['Constant(#1) T{_Smi}', { kind: 'int', value: 1n }],
    ['Constant(#1) T{_OneByteString}', { kind: 'string', value: '1' }],
    ['Constant(#1)', { kind: 'printed', text: '1' }],
    ['Constant(#null) T{Null?}', { kind: 'null' }],
    ['Constant(#null) T{_OneByteString}', { kind: 'string', value: 'null' }],
    ['UnboxedConstant(#-0.0) double', { kind: 'double', value: -0 }],
    ['UnboxedConstant(#9007199254740993 int64) T{_Smi}', { kind: 'int', value: 9007199254740993n }],
    ['Constant(#v2) T{int} <- v3) T{_OneByteString}', { kind: 'string', value: 'v2) T{int} <- v3' }],
    ['Constant(#a) // b) T{_OneByteString}', { kind: 'string', value: 'a) // b' }],
    ['Constant(#a\rb\u2028c ...) T{_TwoByteString}', { kind: 'string', value: 'a\rb\u2028c ...' }],
    ['Constant(#one\\n...) T{_OneByteString}', { kind: 'printed', text: 'one\\n...' }],
    ['Constant(#5) T{_Smi}  // see f(x) above', { kind: 'int', value: 5n }],
  ];
  for (const [text, value] of constants) {
    it(`gives ${JSON.stringify(text)} its value`, () => {
      expect(read(`v1 <- ${text}`).attributes.value).to.deep.equal(value);
    });
  }

  for (const remark of [' // why (not)?', '   <--- hot', ' # slow', '\there', ' <== this']) {
    it(`drops the remark ${JSON.stringify(remark)}`, () => {
      expect(printInstruction(read(`v3 <- LoadField(v2 . x) T{int}${remark}`))).to.equal(
        'v3 <- LoadField(v2 . x) T{int}',
      );
    });
  }

  for (const [line, inputs, note] of [
    ['v3 <- Frobnicate:4(v1 T{int} . v7, $x = v2) int64', 'v1 v2', 'Frobnicate is not a known opcode'],
    ['v3 <- LoadField(v2 . x, NewFlag)', 'v2', 'operands of this LoadField'],
    ['v3 <- BoxInt64(v2) T{int} (R) => R', 'v2', 'end of this line'],
  ]) {
    it(`keeps and counts what it does not understand in ${line}`, () => {
      const { graph, diagnostics } = readVmText(sourceOf(`B1[function entry]:2\n    ${line}\n`));
      const instruction = graph!.blocks[0]!.body[0]!;
      expect(inputsOf(instruction)).to.equal(inputs);
      expect(printInstruction(instruction)).to.equal(line);
      expect(diagnostics).to.have.length(1);
      expect(diagnostics[0]).to.include({ severity: 'note', rule: 'not-understood', line: 2 });
      expect(diagnostics[0]!.message).to.contain(note);
    });
  }

  it('prints text that it did not understand with the inputs as they now are', () => {
    const instruction = read('Frobnicate(left: v1, right: v2)');
    instruction.inputs[0]!.value.id = 70;
    expect(printInstruction(instruction)).to.equal('Frobnicate(left: v70, right: v2)');
  });

  it('marks an attribute that the graph lacks, and reads the mark back as unknown', () => {
    const instruction = read('v3 <- LoadField(v1 . x {final})');
    delete instruction.attributes.slot;
    const line = printInstruction(instruction);
    expect(line).to.equal('v3 <- LoadField(v1 . <unknown> {final})');
    expect(read(line).attributes).to.deep.equal({ is_final: true });
  });

  it('does not take prose or program output for IL', () => {
    for (const line of ['Is v19 <- UnboxInt64 the reason?', 'Point(1, 2)', 'check 55', 'B1:', 'goto slow']) {
      expect(looksLikeIl(line), line).to.equal(false);
    }
  });
});

describe('what has a type in the model, but may be anything in a dump', () => {
  const graphOf = (line: string) => textGraph(`B1[target]\n    ${line}\n`);

  it("holds a constraint's bounds as values of the graph", () => {
    const { attributes, inputs } = graphOf('v3 <- Constraint(v2 ^ [0, v2-1])').blocks[0]!.body[0]!;
    expect(attributes.constraint).to.have.nested.property('max.value', inputs[0]!.value);
    expect(attributes.constraint).to.have.nested.property('max.addend', -1n);
  });

  it('renumbers them with the other values', () => {
    const graph = normalizeGraph(graphOf('v70 <- Constraint(v90 ^ [v70, v90-1])'));
    expect(writeVmText(graph)).to.include('v0 <- Constraint(v1 ^ [v0, v1-1])');
  });

  for (const line of [
    'v3 <- Constraint(v2 ^ [0, v2-1])',
    'v3 <- Constraint(v2 ^ [v02, any])',
    'v3 <- UnaryDoubleOp(cbrt, v2) float16 T{_Double}',
  ]) {
    it(`keeps ${line}`, () => {
      expect(writeVmText(graphOf(line))).to.include(line);
      expect(roundTrip(graphOf(line)).mismatch).to.equal(undefined);
    });
  }
});
