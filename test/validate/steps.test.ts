import { expect } from 'chai';
import { cloneGraph, generateGraph, linkGraph, optimizeGraph } from '../../lib/index.js';
import { BUILT_IN_PASSES } from '../../lib/optimize/passes.js';
import { Setting, targetOf } from '../../lib/interpret/setting.js';
import { changesBetween } from '../../lib/validate/changes.js';
import { findBadMotion } from '../../lib/validate/motion.js';
import { validateStep } from '../../lib/validate/step.js';
import { textGraph } from '../support/text.js';

/** A function with these constants and parameters. Its own values start at v20. */
function graph(body: string, pass = 'After CSE') {
  const parsed = textGraph(`*** BEGIN CFG
${pass}
==== file:///a.dart_::_f (RegularFunction)
B0[graph]:0 {
      v0 <- Constant(#null) T{Null?}
      v1 <- UnboxedConstant(#0) int64
      v2 <- UnboxedConstant(#1) int64
      v3 <- UnboxedConstant(#77777) int64
      v4 <- Constant(#_ImmutableList len:5) T{_ImmutableList}
      v5 <- Constant(#Type: String) T{_Type}
      v6 <- UnboxedConstant(#0.0) double
      v7 <- Constant(#TypeParameter: X0?; bound: Cell) T{_TypeParameter}
      v8 <- Constant(#Type: _Smi@0150898) T{_Type}
}
B1[function entry]:2 {
      v10 <- Parameter(0 @rdi) int64
      v11 <- Parameter(1 @rsi) int64
      v12 <- Parameter(2 @rdx) T{Cell}
      v13 <- Parameter(3 @rbx) T{Cell}
      v14 <- Parameter(4 @r8) T{Cell?}
      v15 <- Parameter(5 @r9) T{_Int32List}
      v16 <- Parameter(6 @fp[2]) T{<:*}
      v17 <- Parameter(7 @xmm1) double
      v18 <- Parameter(8 @fp[3]) [0, 9] int64
}
${body}
*** END CFG
`);
  parsed.facts.add('aot');
  return parsed;
}

function loop(before: string, body: string): string {
  return `${before}
    goto:4 B2
B2[join]:6 pred(B1, B3) {
      v90 <- phi(v1, v91) alive int64
}
    Branch if RelationalOp(<, v90, v11) goto (3, 4)
B3[target]:8
${body}
    v91 <- BinaryInt64Op(+ [tr], v90, v2) int64
    goto:10 B2
B4[target]:12
    DartReturn(v90)`;
}

const either = (condition: string) =>
  `Branch if ${condition} goto (2, 3)\nB2[target]:4\nDartReturn(v1)\nB3[target]:6\nDartReturn(v2)`;
const returning = (...lines: string[]) => `${lines.join('\n')}\nDartReturn(v20)`;
const integer = (operation: string) => returning(`v20 <- BinaryInt64Op(${operation}) int64`);
const LENGTH = 'v21 <- LoadField(v15 . TypedDataBase.length {final}) T{_Smi}\nv22 <- UnboxInt64(v21) int64';
const LOAD = 'v20 <- LoadField(v12 . n) int64';

function outcomeOf(before: string, after: string, pass?: string): string {
  const verdict = validateStep(graph(before), graph(after, pass));
  return verdict.outcome === 'wrong'
    ? verdict.finding.rule
    : verdict.outcome === 'unchecked'
      ? verdict.reason
      : verdict.outcome;
}

const STEPS: Record<string, [before: string, after: string, outcome: string, pass?: string]> = {
  'the same code': [integer('+ [tr], v10, v11'), integer('+ [tr], v10, v11'), 'unchanged'],
  'operands swapped in a sum': [integer('+ [tr], v10, v11'), integer('+ [tr], v11, v10'), 'agrees'],
  'operands swapped in a difference': [
    integer('- [tr], v10, v11'),
    integer('- [tr], v11, v10'),
    'different-behaviour',
  ],
  'a shift that loses the sign': [
    integer('>> [tr], v10, v2'),
    integer('>>> [tr], v10, v2'),
    'different-behaviour',
  ],
  'a sum in 32 bits': [
    integer('+ [tr], v10, v2'),
    returning('v20 <- BinaryUint32Op(+ [tr], v10, v2) uint32'),
    'different-behaviour',
  ],
  "a sum in 32 bits, within the parameter's range": [
    integer('+ [tr], v18, v2'),
    returning('v20 <- BinaryUint32Op(+ [tr], v18, v2) uint32'),
    'agrees',
  ],
  'a test that is off by one at a constant': [
    either('RelationalOp(<, v10, v3)'),
    either('RelationalOp(<=, v10, v3)'),
    'different-behaviour',
  ],
  'adding 0.0, which matters for -0.0': [
    returning('v20 <- BinaryDoubleOp(+, v17, v6) double'),
    'DartReturn(v17)',
    'different-behaviour',
  ],
  'an unused division, which may throw': [
    'v20 <- BinaryInt64Op(~/ [tr], v10, v11) int64\nDartReturn(v1)',
    'DartReturn(v1)',
    'different-behaviour',
  ],
  'a range that holds': [
    integer('& [tr], v10, v3'),
    returning('v20 <- BinaryInt64Op(& [tr], v10, v3) [0, 77777] int64'),
    'unchanged',
  ],
  'a range that does not': [
    integer('+ [tr], v18, v2'),
    returning('v20 <- BinaryInt64Op(+ [tr], v18, v2) [1, 9] int64'),
    'false-claim',
  ],
  'a null check removed': [
    returning('CheckNull:8(v14, CastError)', 'v20 <- LoadField(v14 . n) int64'),
    returning('v20 <- LoadField(v14 . n) int64'),
    'new-fault',
  ],
  'a needless null check removed': [
    returning('CheckNull:8(v12, CastError)', LOAD),
    returning(LOAD),
    'agrees',
  ],
  'a bounds check removed': [
    returning(
      LENGTH,
      'GenericCheckBound:8(v22, v10) int64',
      'v20 <- LoadIndexed([_Int32List] v15, v10) int32',
    ),
    returning(LENGTH, 'v20 <- LoadIndexed([_Int32List] v15, v10) int32'),
    'new-fault',
  ],
  'a store forwarded past one to an alias': [
    returning(
      'StoreField(v12 . n = v1)',
      'v21 <- LoadField(v13 . n) int64',
      'v20 <- BinaryInt64Op(+ [tr], v21, v2) int64',
    ),
    returning(
      'v21 <- LoadField(v13 . n) int64',
      'StoreField(v12 . n = v1)',
      'v20 <- BinaryInt64Op(+ [tr], v21, v2) int64',
    ),
    'different-behaviour',
  ],
  'a load merged across a call': [
    returning('v21 <- LoadField(v12 . n) int64', 'StaticCall:8( g<0> v21)', LOAD).replace(
      'v12 . n) int64\nDart',
      'v13 . n) int64\nDart',
    ),
    `v21 <- LoadField(v12 . n) int64\nv20 <- LoadField(v13 . n) int64\nStaticCall:8( g<0> v21)\nDartReturn(v20)`,
    'different-behaviour',
  ],
  'a final load merged across a call': [
    returning(
      'v21 <- LoadField(v12 . id {final}) int64',
      'StaticCall:8( g<0> v21)',
      'v20 <- LoadField(v12 . id {final}) int64',
    ),
    'v21 <- LoadField(v12 . id {final}) int64\nStaticCall:8( g<0> v21)\nDartReturn(v21)',
    'agrees',
  ],
  'a store lost that a call would see': [
    'StoreField(v12 . n = v10)\nStaticCall:8( g<0> )\nDartReturn(v0)',
    'StaticCall:8( g<0> )\nDartReturn(v0)',
    'different-behaviour',
  ],
  'an object dissolved': [
    returning(
      'v21 <- AllocateObject(cls=Cell) T{Cell}',
      'StoreField(v21 . n = v10)',
      'StaticCall:8( g<0> )',
      'v20 <- LoadField(v21 . n) int64',
    ),
    'StaticCall:8( g<0> )\nDartReturn(v10)',
    'agrees',
  ],
  'a call lost': ['StaticCall:8( g<0> )\nDartReturn(v0)', 'DartReturn(v0)', 'different-behaviour'],
  'a call replaced by a pass that may': [
    'StaticCall:8( g<0> )\nDartReturn(v0)',
    'DartReturn(v0)',
    'hidden: what a callee does',
    'After ApplyICData',
  ],
  inlining: ['StaticCall:8( g<0> )\nDartReturn(v0)', 'DartReturn(v0)', 'inlining', 'After Inlining'],
  "a constant's element folded": [
    returning('v20 <- LoadIndexed([_ImmutableList] v4, v1) T{_Smi}'),
    'DartReturn(v3)',
    'hidden: the contents of a constant or a new list',
  ],
  'a store forwarded past one to a static that may be another': [
    returning(
      'StoreStaticField(count, v10)',
      'StoreStaticField(count, v11)',
      'v20 <- LoadStaticField(count) T{<:int}',
    ),
    'StoreStaticField(count, v10)\nStoreStaticField(count, v11)\nDartReturn(v10)',
    'hidden: whether two fields or statics of one name are the same',
  ],
  'an opcode that is not known': [
    returning('v20 <- Frobnicate(v10) int64'),
    returning('v20 <- Frobnicate(v11) int64'),
    'unknown: the opcode Frobnicate',
  ],
  'a change where no input leads': [
    either('RelationalOp(>, v18, v3)'),
    either('RelationalOp(>, v18, v3)').replace('Return(v1)', 'Return(v3)'),
    'no input reached the change',
  ],
  'a loop that no longer ends': [
    loop('', ''),
    loop('', '').replace('v90, v2', 'v90, v1'),
    'different-behaviour',
  ],
  'a range that an element may exceed': [
    returning(LENGTH, 'GenericCheckBound:8(v22, v1) int64', 'v20 <- LoadIndexed([_Int32List] v15, v1) int32'),
    returning(
      LENGTH,
      'GenericCheckBound:8(v22, v1) int64',
      'v20 <- LoadIndexed([_Int32List] v15, v1) [0, 2147483647] int32',
    ),
    'false-claim',
  ],
  'a type that is still being worked out': [
    loop('', ''),
    loop('', '').replace('alive int64', 'alive int64 T{}'),
    'unchanged',
  ],
  'a wrong result behind three tests of computed values': [0, 1]
    .map(
      (at) => `v21 <- BinaryInt64Op(+ [tr], v10, v3) int64
    Branch if EqualityCompare(v21 == v2) goto (2, 5)
B2[target]:4
    v22 <- LoadField(v12 . n) int64
    v23 <- BinaryInt64Op(- [tr], v22, v3) int64
    Branch if EqualityCompare(v23 == v3) goto (3, 6)
B3[target]:6
    v24 <- BinaryInt64Op(- [tr], v3, v11) int64
    Branch if EqualityCompare(v24 == v22) goto (4, 7)
B4[target]:8
    DartReturn(v${at + 1})
${[5, 6, 7].map((id) => `B${id}[target]:${id * 2}\nDartReturn(v3)`).join('\n')}`,
    )
    .concat('different-behaviour'),
  "a cast to one of Dart 2's type parameters removed": [
    "AssertAssignable:8(v0, v7, '', instantiator_type_args(v0), function_type_args(v0))\nDartReturn(v0)",
    'DartReturn(v0)',
    "hidden: an object's class",
  ],
  'a negation folded into a test that prints without its sense': [
    returning('v21 <- DoubleTestOp(IsNaN v17) T{bool}', 'v20 <- BooleanNegate(v21) T{bool}'),
    'v21 <- DoubleTestOp(IsNaN v17) T{bool}\nDartReturn(v21)',
    'hidden: whether a test is negated',
  ],
  'an argument unboxed for a callee that takes only integers': [
    'Branch if StrictCompare(===, v16, v0) goto (2, 3)\nB2[target]:4\nStaticCall:8( g<0> v16)\nDartReturn(v0)\nB3[target]:6\nCheckNull:10(v16, CastError)\nDartReturn(v0)',
    'Branch if StrictCompare(===, v16, v0) goto (2, 3)\nB2[target]:4\nv20 <- UnboxInt64(v16) int64\nStaticCall:8( g<0> v20)\nDartReturn(v0)\nB3[target]:6\nCheckNull:10(v16, CastError)\nDartReturn(v0)',
    'no input reached the change',
  ],
  "a copy that is given the elements' address for the list": [
    'MemoryCopy(v15, v15, v1, v1, v1, dest_cid=_Int8List (1), src_cid=_Int8List (1), element_size=1)\nDartReturn(v0)',
    'v20 <- LoadField(v15 . PointerBase.data, MayLoadInnerPointer) untagged\nMemoryCopy(v20, v15, v1, v1, v1, dest_cid=_Int8List (1), src_cid=_Int8List (1), element_size=1)\nDartReturn(v0)',
    'agrees',
  ],
  'a load merged across one of a late field': [
    returning(
      'v21 <- LoadField(v12 . n) int64',
      'v22 <- LoadField:8(v12 . rest, CallsInitializer) T{Cell}',
      LOAD,
    ),
    'v21 <- LoadField(v12 . n) int64\nv22 <- LoadField:8(v12 . rest, CallsInitializer) T{Cell}\nDartReturn(v21)',
    'hidden: whether a variable has an initializer',
  ],
  'the targets of a test of identity swapped': [
    either('StrictCompare(===, v12, v13)'),
    either('StrictCompare(===, v12, v13)').replace('(2, 3)', '(3, 2)'),
    'different-behaviour',
  ],
  "a record's field beside an element": [0, 1]
    .map((at) =>
      returning(
        'v21 <- LoadIndexed([_List] v4, v1) T{<:*}',
        'v22 <- LoadField(v12 . :record_field {final}) T{<:*}',
        `v20 <- BinaryInt64Op(+ [tr], v1${at}, v1${1 - at}) int64`,
      ),
    )
    .concat('agrees'),
  'an integer unboxed as a double, which only the JIT may': [
    returning('v21 <- BoxInt64(v18) T{<:int}', 'v20 <- Int64ToDouble(v18) double'),
    returning('v21 <- BoxInt64(v18) T{<:int}', 'v20 <- Unbox(v21) double'),
    'new-fault',
  ],
  'an await that loses its test for a future': [
    returning('v20 <- Suspend:8(AwaitWithTypeCheck(v12, v5)) T{<:*?}'),
    returning('v20 <- Suspend:8(Await(v12)) T{<:*?}'),
    'hidden: what a callee does',
  ],
  'a cast to a private class of integers removed': [
    returning(
      'v21 <- BoxInt64(v18) T{<:int}',
      "v20 <- AssertAssignable:8(v21, v8, '', instantiator_type_args(v0), function_type_args(v0))",
    ),
    returning('v20 <- BoxInt64(v18) T{<:int}'),
    "hidden: an object's class",
  ],
  'a range for an index that the JIT computes ahead of its loop': [
    `${LENGTH}\ngoto:4 B2\nB2[join]:6 pred(B1)\nDartReturn(v1)`,
    `${LENGTH}\nv20 <- BinarySmiOp:4(- [-o], v21, v2) [0, 9] T{_Smi}\ngoto:4 B2\nB2[join]:6 pred(B1)\nDartReturn(v1)`,
    'agrees',
  ],
  'a check removed whose operand is garbage in both graphs': [
    `v21 <- DoubleTestOp(IsNaN v16) T{bool}\nAssertBoolean:8(v21)\n${either('StrictCompare(===, v21, v0)')}`,
    `v21 <- DoubleTestOp(IsNaN v16) T{bool}\n${either('StrictCompare(===, v21, v0)')}`,
    'no input reached the change',
  ],
  'a use without its definition': [integer('+ [tr], v10, v11'), 'DartReturn(v20)', 'invalid-graph'],
};

describe('a step', () => {
  for (const [name, [before, after, outcome, pass]] of Object.entries(STEPS))
    it(`with ${name} is: ${outcome}`, () => expect(outcomeOf(before, after, pass)).to.equal(outcome));

  it("that makes a constant of the length of a final field's list is wrong, unless it is the JIT's", () => {
    const list = 'v21 <- LoadField(v12 . list {final}) T{_List}';
    const length = 'v22 <- LoadField(v21 . Array.length {final}) T{_Smi}\nv20 <- UnboxInt64(v22) int64';
    const graphs = [graph(returning(list, length)), graph(`${list}\nDartReturn(v3)`)] as const;
    expect(validateStep(...graphs).outcome).to.equal('wrong');
    for (const { facts } of graphs) facts.delete('aot');
    expect(validateStep(...graphs)).to.deep.equal({
      outcome: 'unchecked',
      reason: 'hidden: the length that the JIT has seen in a field',
    });
  });

  it('may take tagged integers that are ordered to be Smis, but not unboxed ones', () => {
    const outcomes = ['v21', 'v10'].map((compared) => {
      const body = (wide: string, narrow: string) => `v21 <- BoxInt64(v10) ${wide} T{<:int}
        Branch if RelationalOp(<, ${compared}, ${compared === 'v21' ? 'v23' : 'v3'}) goto (2, 3)
        B2[target]:4\nDartReturn(v21)\nB3[target]:6\nv20 <- UnboxInt64(v21) ${narrow} int64\nDartReturn(v20)`;
      const start = 'v23 <- Constant(#77777) T{_Smi}\n';
      const ranges = ['[-9223372036854775808, 9223372036854775807]', '[77777, 4611686018427387903]'] as const;
      const texts = [body('', '').replaceAll(')  ', ') '), body(...ranges)];
      return outcomeOf(start + texts[0], start + texts[1], 'After RangeAnalysis');
    });
    expect(outcomes).to.deep.equal(['unchanged', 'false-claim']);
  });

  it('may compare an integer with a double only in the JIT', () => {
    const graphs = [
      graph(`v21 <- Int64ToDouble(v18) double\n${either('RelationalOp(<, v17, v21)')}`),
      graph(`v21 <- BoxInt64(v18) T{<:int}\n${either('RelationalOp(<, v17, v21)')}`),
    ] as const;
    expect(validateStep(...graphs).outcome).to.equal('wrong');
    for (const { facts } of graphs) facts.delete('aot');
    expect(validateStep(...graphs).outcome).to.equal('agrees');
  });

  it('has the least counterexample, and the same each time', () => {
    const [before, after] = STEPS['a test that is off by one at a constant']!;
    const counterexamples = [1, 2].map(
      () => validateStep(graph(before), graph(after)).finding.counterexample,
    );
    const expected = 'with parameter 0 = 77777 the graph before returns 1, and the graph after returns 0';
    expect(counterexamples).to.deep.equal([expected, expected]);
  });
});

describe('a step between graphs of any opcodes', () => {
  it('gets a verdict', () => {
    const outcomes = new Set<string>();
    for (let seed = 0; seed < Number(process.env.VALIDATE_GRAPHS ?? 300); seed++) {
      const before = generateGraph(seed);
      const after = cloneGraph(before);
      for (const block of after.blocks) {
        const unused = block.body.findIndex(
          ({ result, opcode }) => result === undefined && !opcode.isControl,
        );
        if (unused >= 0) block.body.splice(unused, 1);
      }
      linkGraph(after);
      outcomes.add(validateStep(before, after).outcome);
      outcomes.add(validateStep(before, optimizeGraph(before, BUILT_IN_PASSES).graph).outcome);
    }
    expect([...outcomes]).to.have.members(['unchanged', 'agrees', 'unchecked', 'wrong']);
  });
});

describe('the rules about motion', () => {
  /** Moves `moved` from behind `ahead` in a loop to before the loop. */
  function ruleFor(ahead: string, moved: string, behind = ''): string | undefined {
    const graphs = [
      graph(loop(LENGTH, `${ahead}\n${moved}\n${behind}`)),
      graph(loop(`${LENGTH}\n${moved}`, `${ahead}\n${behind}`)),
    ] as const;
    return findBadMotion(...graphs, changesBetween(...graphs), new Setting(graphs, targetOf(graphs[1])))
      ?.rule;
  }
  const [check, element] = [
    'GenericCheckBound:8(v22, v10) int64',
    'v20 <- LoadIndexed([_Int32List] v15, v10) int32',
  ];
  const cast = "AssertAssignable:8(v16, v5, '', instantiator_type_args(v0), function_type_args(v0))";

  it('find a load that is replaced by one from before a call', () => {
    const start = 'v21 <- LoadField(v12 . n) int64\nStaticCall:8( g<0> v21)';
    const graphs = [graph(returning(start, LOAD)), graph(`${start}\nDartReturn(v21)`)] as const;
    const motion = findBadMotion(
      ...graphs,
      changesBetween(...graphs),
      new Setting(graphs, targetOf(graphs[1])),
    );
    expect(motion).to.include({ rule: 'moved-past-store', isReplaced: true });
  });

  for (const [name, rule, ...code] of [
    ['a load above its bounds check', 'moved-above-guard', check, element],
    ["a load above another index's check", undefined, check.replace('v10', 'v90'), element],
    [
      'a load above its null check',
      'moved-above-guard',
      'CheckNull:8(v14, CastError)',
      'v20 <- LoadField(v14 . n) int64',
    ],
    [
      'a load above its cast',
      'moved-above-guard',
      cast,
      'v20 <- LoadField(v16 . String.length {final}) T{_Smi}',
    ],
    [
      'a load out of a loop that stores to an alias',
      'moved-past-store',
      '',
      LOAD,
      'StoreField(v13 . n = v90)',
    ],
    ['a load out of a loop that stores to another field', undefined, '', LOAD, 'StoreField(v13 . w = v90)'],
    ['a load out of a loop with a call', 'moved-past-store', '', LOAD, 'StaticCall:8( g<0> )'],
    [
      'a final load out of a loop with a call',
      undefined,
      '',
      LOAD.replace(' n)', ' n {final})'),
      'StaticCall:8( g<0> )',
    ],
    [
      "a new list's length out of a loop with a call",
      undefined,
      '',
      'v30 <- StaticCall:12( _GrowableList@0150898.<0> v0, v1) T{_GrowableList}\nv20 <- LoadField(v30 . GrowableObjectArray.length) T{_Smi}',
      'StaticCall:8( g<0> )',
    ],
    [
      'a load above a test whose type arguments are null',
      undefined,
      'v23 <- InstanceOf:8(v14 IS Cell, instantiator_type_args(v0), function_type_args(v0)) T{bool}',
      'v20 <- LoadField(v14 . n) int64',
    ],
    ['a check above a store', 'moved-past-effect', 'StoreField(v13 . n = v90)', check],
    ['a check that came before the store', undefined, '', check, 'StoreField(v13 . n = v90)'],
  ] as [string, string | undefined, string, string, string?][])
    it(`find ${rule ?? 'nothing'} in ${name}`, () => expect(ruleFor(...code)).to.equal(rule));
});
