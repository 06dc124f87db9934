import { expect } from 'chai';
import { shortFunctionName } from '../../lib/vm/function-name.js';
import { matchesGlob } from '../../lib/common/glob.js';
import { splitGraphs } from '../../lib/dump/read.js';
import { corpusBytes } from '../support/corpus.js';
import { functionMatcher, literalPartOf } from '../../lib/vm/function-matcher.js';

const passes = corpusBytes('dumps/dart-3.12.1/aot-passes.txt.gz');
const dumpOf = (graphs) =>
  graphs
    .map((each) => each.split(': '))
    .map(([name, pass]) => `*** BEGIN CFG\n${pass}\n==== a.dart_::_${name}\nB0[graph]:0\n*** END CFG\n`)
    .join('');
const chosen = (input, options) =>
  splitGraphs(input, options).pieces.map(({ name, pass }) => `${shortFunctionName(name)}: ${pass}`);
const indexes = (graphs, options) => splitGraphs(dumpOf(graphs), options).pieces.map(({ index }) => index);

describe('--function', () => {
  const T = 'file:///my_app/a_b.dart';
  const cases: [string, string | undefined, string[], string[]][] = [
    [`${T}_::_run`, 'RegularFunction', ['run', 'r*', '*a_b.dart*', `${T}_::_run`], ['un', 'Run', 'b.run']],
    [`${T}_::_run_run`, 'ImplicitClosureFunction', ['run*', 'run_run'], ['run']],
    [`${T}_::_run_<anonymous closure>`, 'ClosureFunction', ['run*', '*closure*'], ['run']],
    [`${T}_::_run_helper`, 'ClosureFunction', ['helper'], ['run']],
    [`${T}_::_do_run`, 'RegularFunction', ['do_run'], ['run', 'do']],
    [`${T}_::_get_all`, 'RegularFunction', ['get_all'], ['all']],
    [`${T}_::__hide@12`, 'RegularFunction', ['_hide', '_hide@12', '_hide@99'], ['hide']],
    [
      `${T}_Circle_get_area`,
      'GetterFunction',
      ['area', 'Circle.area', 'get:area', 'Circle.get:area', 'Circle.*'],
      ['Circle', 'set:area', 'Square.area'],
    ],
    [`${T}_Duck_dyn_set_x`, undefined, ['x', 'Duck.x', 'set:x', 'dyn:set:x'], ['get:x']],
    [`${T}_Duck_get_speak`, 'MethodExtractor', ['get:speak'], ['speak']],
    [`${T}_Circle_Circle.`, 'Constructor', ['Circle', 'Circle.', 'Circle.new'], ['Circle.unit']],
    [`${T}_Circle_Circle.unit`, 'Constructor', ['unit', 'Circle.unit'], ['Circle']],
    [`${T}_My_Class_run`, 'RegularFunction', ['run', 'My_Class.run'], ['Class.run']],
    [`${T}_::_Sum|get#total`, 'RegularFunction', ['Sum|get#total', 'Sum.total', 'total'], ['Sum']],
    [`${T}_::_Sum|add`, 'RegularFunction', ['Sum.add', 'add'], ['Sum']],
    ['dart:core_int_parse', 'RegularFunction', ['parse', 'int.parse', 'dart:core*'], ['int']],
    ['dart:core__my_list@015__grow@015', 'RegularFunction', ['_grow', '_my_list._grow'], ['grow']],
    ['dart:typed_data__Uint8List@80_[]=', 'RegularFunction', ['[]=', '_Uint8List.[]='], ['[]']],
    ['dart:_internal_ListIterator_moveNext', undefined, ['moveNext', 'ListIterator.moveNext'], ['Next']],
    ['dart:_compact_hash___Map&_Hash@30_get_keys', undefined, ['keys', '__Map&_Hash.keys'], ['Hash.keys']],
    ['dart:core::print', undefined, ['print', 'dart:core::print'], ['core']],
    ['dart:core::print:print', undefined, ['print*'], ['print']],
    ['package:a/a.dart:C:get:x', undefined, ['x', 'C.x', 'C.get:x', 'get_x'], ['C']],
    ['package:a/a.dart:C:C.named', undefined, ['C.named'], ['C']],
    ['file:///C:/a.dart::main:<anonymous closure>', undefined, ['main*'], ['main']],
  ];
  for (const [name, kind, accepted, rejected] of cases) {
    it(`tells which patterns name ${name}`, () => {
      for (const pattern of [...accepted, shortFunctionName(name)]) {
        expect(functionMatcher(pattern)(name, kind), pattern).to.equal(true);
        expect(name, "the VM's filter").to.contain(literalPartOf(pattern));
      }
      for (const pattern of rejected) expect(functionMatcher(pattern)(name, kind), pattern).to.equal(false);
    });
  }

  it('matches a glob built to backtrack', () => {
    expect(matchesGlob(`${'*a'.repeat(40)}b`, 'a'.repeat(5000))).to.equal(false);
    expect(matchesGlob('a?c*', 'abc')).to.equal(true);
  });

  it('lists near names for each pattern that matches nothing', () => {
    const { pieces, diagnostics } = splitGraphs(passes, { function: ['tourLop', 'main'], pass: 'last' });
    expect(pieces).to.have.length(1);
    expect(diagnostics.map(({ message, notes }) => [message, notes])).to.deep.equal([
      ["no function matches 'tourLop'", ['did you mean tourLoop?']],
    ]);
  });
});

describe('--pass', () => {
  const ofLoop = (pass) => splitGraphs(passes, { function: 'tourLoop', pass });

  it('takes a name, a side and an occurrence', () => {
    const labels = (pass) => ofLoop(pass).pieces.map((piece) => `${piece.pass}#${piece.occurrence}`);
    expect(labels('CSE')).to.deep.equal(['After CSE#1']);
    expect(labels('after cse')).to.deep.equal(['After CSE#1']);
    expect(labels('DCE')).to.deep.equal(['After DCE#1', 'After DCE#2']);
    expect(labels('Canonicalize#3')).to.deep.equal(['After Canonicalize#3']);
    expect(labels('ConstantPropagation (round 2)')).to.deep.equal(['After ConstantPropagation (round 2)#1']);
    expect(labels('last')).to.deep.equal(['After GenerateCode#1']);
    expect(indexes(['f: Before CSE', 'f: After CSE'], { pass: 'Before CSE' })).to.deep.equal([1]);
    expect(indexes(['f: AllocateRegisters'], { pass: 'AllocateRegisters' })).to.deep.equal([1]);
  });

  it('says why nothing matches', () => {
    expect(ofLoop('LIMC').diagnostics[0].notes).to.deep.equal(['did you mean LICM?']);
    expect(ofLoop('DCE#3').diagnostics[0].notes).to.deep.equal(['a compilation has at most 2 of After DCE']);
  });

  it('finds as the last graphs those of a dump without passes', () => {
    const names = (input) => splitGraphs(input, { pass: 'last' }).pieces.map(({ name }) => name);
    expect(names(passes)).to.deep.equal(names(corpusBytes('dumps/dart-3.12.1/aot.txt')));
  });

  it('leaves callees that are being inlined out of `last`', () => {
    expect(chosen(corpusBytes('dumps/dart-3.12.1/aot-inlining.txt'), { pass: 'last' })).to.deep.equal([
      'tourSunkAllocation: After AllocateRegisters',
      'tourPolymorphic: After AllocateRegisters',
    ]);
    expect(indexes(['f: After ApplyClassIds', 'f: After Canonicalize'], { pass: 'last' })).to.deep.equal([2]);
  });

  const compilationsOf = (graphs) =>
    splitGraphs(dumpOf(graphs))
      .pieces.map(({ compilation }) => compilation)
      .join('');
  const groupings = {
    'sibling closures and recompilations': [
      ['f: After AllocateRegisters', 'f: After AllocateRegisters'],
      '12',
    ],
    'chosen passes': [
      ['f: Before CSE', 'f: After CSE', 'f: After CSE (round 2)', 'f: After LICM', 'f: Before CSE'],
      '11112',
    ],
    'unoptimized code': [
      ['f: Unoptimized Compilation', 'f: After GenerateCode', 'f: After AllocateRegisters'],
      '112',
    ],
    'threads that take turns': [
      ['f: After ComputeSSA', 'g: After ComputeSSA', 'f: After CSE', 'g: After CSE'],
      '1212',
    ],
    'an intrinsic': [
      ['f: After ComputeSSA', 'f: After AllocateRegistersForGraphIntrinsic', 'f: After GenerateCode'],
      '121',
    ],
    'a function inlined into itself': [
      [
        'ComputeSSA',
        'ApplyClassIds',
        'ApplyClassIds',
        'Canonicalize',
        'TryOptimizePatterns',
        'Inlining',
        'Canonicalize',
      ].map((pass) => `f: After ${pass}`),
      '1122211',
    ],
    'an excerpt': [['f: After ApplyClassIds', 'f: After Inlining', 'f: After Canonicalize'], '111'],
  };
  for (const [title, [graphs, expected]] of Object.entries(groupings)) {
    it(`tells compilations apart with ${title}`, () => expect(compilationsOf(graphs)).to.equal(expected));
  }
});

describe('--pass "Before X"', () => {
  const afters = ['ComputeSSA', 'Canonicalize', 'CSE', 'Canonicalize'].map((pass) => `f: After ${pass}`);

  it('takes the graph after the pass before, for each run or for one', () => {
    expect(indexes(afters, { pass: 'Before CSE' })).to.deep.equal([2]);
    expect(indexes(afters, { pass: 'Before Canonicalize' })).to.deep.equal([1, 3]);
    expect(indexes(afters, { pass: 'Before Canonicalize#2' })).to.deep.equal([3]);
  });

  it("prefers the VM's own, and never takes another function's", () => {
    expect(
      indexes(['f: After ComputeSSA', 'f: Before CSE', 'f: After CSE'], { pass: 'Before CSE' }),
    ).to.deep.equal([2]);
    const { pieces, diagnostics } = splitGraphs(dumpOf(['g: After ComputeSSA', 'f: After CSE']), {
      pass: 'Before CSE',
    });
    expect(pieces).to.deep.equal([]);
    expect(diagnostics[0].notes[0]).to.include('has a graph ahead of that run of CSE');
  });
});
