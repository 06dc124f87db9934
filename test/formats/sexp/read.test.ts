import { expect } from 'chai';
import { firstDifference } from '../../../lib/compare/equality.js';
import { roundTrip } from '../../../lib/compare/roundtrip.js';
import { writeSexp } from '../../../lib/formats/sexp/write.js';
import { instructionsOf, successorsOf } from '../../../lib/il/block.js';
import { resolveConstant } from '../../../lib/il/dart-value.js';
import type { FlowGraph } from '../../../lib/il/graph.js';
import { type Instruction, typeAtUse } from '../../../lib/il/instruction.js';
import { corpusGraphs } from '../../support/corpus.js';
import { graphText, sexpGraph } from './support.js';

const derived = (name: string) => corpusGraphs(`dumps/sexp-derived/${name}.sexp`);
const all = (graph: FlowGraph) => graph.blocks.flatMap(instructionsOf);
const defining = (graph: FlowGraph, name: string) => all(graph).find(({ result }) => result?.name === name)!;
const first = (graph: FlowGraph, opcode: string) => all(graph).find((each) => each.opcode.name === opcode)!;
const inputsOf = (instruction: Instruction) => instruction.inputs.map(({ value }) => value.name).join(' ');

describe('reading the late-2020 dialect', () => {
  it('binds a use that comes before its definition, with the type that it inherits', () => {
    const [graph] = derived('loop');
    const [input] = defining(graph!, 'v8').inputs;
    expect(input!.value.definition?.opcode.name).to.equal('BinarySmiOp');
    expect(typeAtUse(input!)).to.include({ cid: 53, nullable: false });
  });

  it('reads symbolic ranges, outer frames and pairs', () => {
    const [loop, osr] = derived('loop');
    const check = defining(loop!, 'v11');
    expect(check.range?.max).to.deep.equal({
      kind: 'symbol',
      value: defining(loop!, 'v10').result,
      addend: -1n,
    });
    expect(check.environment?.outer).to.include({ deoptId: 36 });
    expect(defining(osr!, 'v14').inputs.map(({ value }) => value.isPair)).to.deep.equal([true, true]);
    expect(osr).to.include({ osrId: 14 });
  });

  it('follows forward references in the pool, and keeps atoms exact', () => {
    const list = defining(derived('constants')[0]!, 'v3').attributes.value;
    const values = list?.kind === 'list' ? list.elements.map(resolveConstant) : [];
    expect(values.slice(2, 7)).to.deep.equal([
      { kind: 'int', value: 1n },
      { kind: 'int', value: 9007199254740993n },
      { kind: 'int', value: -(2n ** 63n) },
      { kind: 'double', value: 1 },
      { kind: 'double', value: -0 },
    ]);
  });

  it('reads inline caches, representations and barriers', () => {
    const [jit, closure] = derived('icdata');
    const checks = defining(jit!, 'v17').attributes.ic_data!.checks;
    expect(checks.map(({ classes, count }) => [classes, count])).to.deep.equal([
      [[53, 53], 1290],
      [[53, 54], 0],
    ]);
    expect(defining(jit!, 'v18').attributes.ic_data).to.include({ isMegamorphic: true });
    expect(['v3', 'v4'].map((name) => defining(closure!, name).representation)).to.deep.equal([
      undefined,
      'double',
    ]);
    expect(
      [jit!, closure!].map((graph) => first(graph, 'StoreInstanceField').attributes.emit_barrier),
    ).to.deep.equal([true, false]);
  });

  it('finds the edges that are not written', () => {
    const [tryCatch, regexp] = derived('try-catch');
    expect(successorsOf(tryCatch!.entry).map(({ kind }) => kind)).to.deep.equal(['normal', 'catch']);
    expect(first(regexp!, 'IndirectGoto').successors.map(({ name }) => name)).to.deep.equal(['B4']);
  });

  it("takes B0's successors in the order of Entries", () => {
    const graph = sexpGraph(
      '(FlowGraph f (Entries (Normal B1) (Unchecked B2)) (Block B2 (Stop) { block_type Unchecked }) (Block B1 (Stop)))',
    );
    expect(graph.entry.entrySuccessors.map(({ name }) => name)).to.deep.equal(['B1', 'B2']);
    expect(roundTrip(graph).mismatch).to.equal(undefined);
  });

  it('keeps unknown opcodes, and unknown keys on every list, without a version', () => {
    const graph = sexpGraph(`(FlowGraph NaN
      (Constants (def v0 (Class 9 { k1 1 }) { k2 (a { z 1, b 2 }) }) { k3 3 })
      (Entries (Normal B1 { k4 4 }) { k5 5 })
      (Block B1
        (def v1 (Novel (value v0 { k6 6, inherit_type false }) { k7 7, __proto__ 0, env ({ k8 8 }) })
          { k7 "def", range (Range (v0 { k9 9 }) { k10 10 }), type (CompileType { k11 11 }) })
        (Stop) { block_type Normal })
      { k12 12 })`);
    const { text, mismatch } = roundTrip(graph);
    expect(mismatch).to.equal(undefined);
    expect(new Set(text.match(/k\d+/g)).size).to.equal(12);
    expect(text).to.contain('__proto__ 0').and.contain('(a { z 1, b 2, })').and.not.contain('dartil_format');
  });

  it('reads a long chain of blocks, pool names and pushes', () => {
    const times = (text: (index: number) => string) =>
      Array.from({ length: 20_000 }, (_, index) => text(index + 3)).join(' ');
    const graph = sexpGraph(
      graphText({
        pool: `${times((id) => `(def v${id} (ImmutableList v${id + 1}))`)} (def v20003 1)`,
        end: '(Goto B3)',
        blocks:
          `${times((id) => `(Block B${id} (PushArgument v${id}) (Goto B${id + 1} { env (a1) }) { block_type Join })`)}`.replace(
            '(a1)',
            '()',
          ),
      }),
    );
    expect(graph.blocks.at(-1)!.body[1]!.environment!.entries[0]!.value.name).to.equal('v4');
  });
});

describe('reading the older dialects', () => {
  for (const [index, dialect] of ['earliest', 'late-2019'].entries()) {
    it(`gives pushed arguments of the ${dialect} one to calls and environments`, () => {
      const graph = derived('earliest')[index]!;
      const polymorphic = first(graph, 'PolymorphicInstanceCall');
      const calls = ['AllocateObject', 'PolymorphicInstanceCall', 'InstanceCall', 'StaticCall'];
      expect(calls.map((name) => inputsOf(first(graph, name)))).to.deep.equal([
        'v7',
        'v5',
        'v9 v11 v6',
        'v11',
      ]);
      const frames = [polymorphic.environment!, polymorphic.environment!.outer!];
      expect(frames.map(({ entries }) => entries[1]!.value.name)).to.deep.equal(['v5', 'v9']);
      expect(polymorphic.attributes.interface_target).to.deep.equal({
        kind: 'function',
        name: 'dart:core:Object:toString',
      });
      expect(graph.blocks.map(({ kind }) => kind)).to.deep.equal([
        'graph',
        'normal',
        'target',
        'target',
        'join',
      ]);
    });
  }

  // Each is read, and written as the second, which is read back as the same graph.
  const respelled: [string, string][] = [
    [
      '(PushArgument v2) (InstanceCall { args_len 1 })',
      '(InstanceCall v2 { args_len 1, interface_target null, })',
    ],
    [
      '(PushArgument v2) (InstanceCall v0 { args_len 1 })',
      '(InstanceCall v2 { args_len 1, interface_target v0, })',
    ],
    ['(PushArgument v2) (NativeCall a:b::g G_g { args_len 1 })', 'function (Function a:b::g), name "G_g"'],
    ['(PushArgument v0) (ClosureCall v2 { args_len 1 })', '(ClosureCall v0 v2 {'],
    ['(PushArgument v2) (PushArgument v0) (ReThrow)', '(ReThrow v2 v0)'],
    ['(AllocateObject (Class 9) a:b::g)', 'closure_function (Function a:b::g)'],
    ['(AllocateObject (Class 9) null)', 'closure_function null'],
    ['(LoadField v2 (Slot 8 { kind kDartField }))', '(Slot 8 { kind DartField, })'],
    [
      '(LoadField v2 (Slot 8 { kind kNativeSlot, name "Array.length" }))',
      'kind NativeSlot, name Array.length',
    ],
    ['(def v3 (Constant 1) { type (CompileType 53 { name "_Smi" }) })', '{ cid 53, class_name "_Smi", }'],
    [
      '(def v3 (Constant 1) { type (CompileType 53 { name dart:core:_Smi }) })',
      'class_name "dart:core:_Smi"',
    ],
    ['(def v3 (Constant 1) { type (CompileType { name "int" }) })', '{ type_name "int", }'],
    ['(Constant (Function a:b::g { type_params (TypeArguments) }))', 'type_args (TypeArguments)'],
    ['(AssertAssignable v2 v0 v0 { name "x", type (Type (Class 9)), lifetime_position 4 })', 'position 4'],
    ['(CheckSmi v2 { env (v2 (v0 v2 { deopt_id 3 })) })', 'env (v2 { outer (v0 v2 { deopt_id 3, }), })'],
  ];
  for (const [body, written] of respelled) {
    it(`reads ${body}`, () => {
      const graph = sexpGraph(graphText({ body }));
      expect(writeSexp(graph)).to.contain(written);
      expect(firstDifference(graph, sexpGraph(writeSexp(graph)))).to.equal(undefined);
    });
  }

  it('tells an outer frame from a pair by the definition', () => {
    const graph = sexpGraph(`(function f (normal-entry B1 (def v2 (Parameter 0)) (def v3 (Parameter 1)))
      (block B1 (def (v4 v5) (UnboxInt64 v2 { env (v2 (v2 v3)) })) (Return v2 { env (v2 (v4 v5)) })))`);
    expect(graph.blocks[1]!.body.map(({ environment }) => environment!.outer !== undefined)).to.deep.equal([
      true,
      false,
    ]);
  });
});
