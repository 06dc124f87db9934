import { expect } from 'chai';
import { normalizeGraph } from '../../../lib/compare/normalize.js';
import { readGraphs } from '../../../lib/dump/read.js';
import { serializeGraph } from '../../../lib/formats/sexp/write.js';
import { parsePattern } from '../../../lib/query/pattern/parse.js';
import { flatText } from '../../../lib/sexp/flat.js';
import { corpusGraph, corpusGraphs } from '../../support/corpus.js';
import { answer, listsIn, COUNTER, check, notesOf, textGraph } from './support.js';

const tour = (name: string, file = 'text-3.12') =>
  corpusGraph(`regression/${file}.golden.sexp`, { function: name });

function itAnswers(graphOf, answers: Record<string, string>) {
  for (const [text, wanted] of Object.entries(answers))
    it(`${wanted}: ${text.replace(/\s+/g, ' ')}`, () => expect(answer(graphOf(), text)).to.equal(wanted));
}

describe('a pattern', () => {
  describe('on a counted loop', () => {
    let loop;
    before(() => (loop = tour('tourLoop')));
    itAnswers(() => loop, {
      [COUNTER]: 'yes',
      [COUNTER.replace('?i 1', '?i 2')]: 'pattern',
      [COUNTER.replace('?i 1', '?i 1.0')]: 'pattern',
      [COUNTER.replace('+', '-')]: 'pattern',
      [COUNTER.replace('0 ?next', '?next 0')]: 'pattern',
      [COUNTER.replace('?i 1', '?length 1')]: 'pattern',
      '(Phi) (LoadField _ (Slot TypedDataBase.length))': 'pattern',
      '(Phi) (Phi)': 'yes',
      '(Phi) (Phi) (Phi)': 'pattern',
      '(Phi 0)': 'pattern',
      '(Phi 0 ...)': 'yes',
      '(BinaryInt64Op ?x ?x)': 'pattern',
      '(BinaryInt64Op _ _ 1) ; a remark': 'yes',
      '(def ?x _) (Binary*Op + ?x 1) (_ ?b)': 'yes',
      '(Return ?x)': 'yes',
      '(def ?n (UnboxInt64)) (not (_ < _ ?n))': 'pattern',
      '(not (RelationalOp { stands_for _ }))': 'yes',
      '(def ?list (Parameter 0)) (def ?one 1) (def ?zero (UnboxedConstant 0)) (LoadField ?list)': 'yes',
      '(def ?a 1) (def ?b 1)': 'pattern',
      '(LoadField { is_final true })': 'yes',
      '(LoadField _ (Slot PointerBase.data) { is_final false, inner_pointer true })': 'yes',
      '(LoadField _ (Slot PointerBase.data) { is_final true })': 'pattern',
      '(def _ (LoadField) { representation tagged, range (Range 0 _) })': 'yes',
      '(def ?n (UnboxInt64)) (def _ (Phi) { range (Range 0 (?n)) })': 'yes',
      '(def ?n (LoadField)) (def _ (Phi) { range (Range 0 (?n)) })': 'pattern',
      '(UnboxInt64 (value _ { type "_Smi" }))': 'yes',
      '(UnboxInt64 (value _ { type "<:int" }))': 'pattern',
      '(def ?i (Phi)) (RelationalOp < ?i)': 'yes',
      '(Block ?head (Branch (RelationalOp <) ?body ?exit)) (Block ?body (Goto ?head)) (Block ?exit)': 'yes',
      '(Branch _ ?body ?exit) (Block ?exit (LoadIndexed))': 'pattern',
      '(Block _ (Phi) (LoadIndexed))': 'pattern',
      '(Block _ (Parameter 0) (UnboxInt64))': 'yes',
      '(Block ?a (Goto)) (Block _ { block_type Join, predecessors (?a ?b) }) (Block ?b)': 'yes',
      '(not (Block _ { block_type Catch }))': 'yes',
      '(not (GenericCheckBound))': 'yes',
      '(not (RelationalOp))': 'pattern',
      '(Phi) (not (UnboxInt64)) (DartReturn)': 'yes',
      '(Phi) (not (LoadField)) (DartReturn)': 'pattern',
      '(not (Phi)) (UnboxInt64)': 'yes',
      '(not (Phi)) (LoadIndexed)': 'pattern',
      '(LoadIndexed) (not (LoadField))': 'yes',
      '(Block _ (not (LoadField)) (Phi) (not (LoadField)))': 'yes',
      '(Block _ (not (LoadField)) (LoadIndexed))': 'pattern',
      '(not (LoadIndexed _ ?sum)) (DartReturn ?sum)': 'yes',
      '(not (BinaryInt64Op + ?sum)) (DartReturn ?sum)': 'pattern',
    });
  });

  it('matches the same loop in the dumps of other SDKs and formats', () => {
    for (const file of ['json-3.12', 'text-2.17'])
      expect(answer(tour('tourLoop', file), COUNTER), file).to.equal('yes');
  });

  it("takes a phi's inputs in the dump's order or a golden's, but as one with its predecessors", () => {
    const [graph] =
      readGraphs(`(FlowGraph f { dartil_format 1, } (Constants (def v0 0) (def v1 1)) (Entries (Normal B9))
      (Block B9 { block_type Normal, } (Goto B2))
      (Block B2 { block_type Join, predecessors (B3 B9), } (def v4 (Phi v5 v0)) (Branch (RelationalOp < v4 v1) B3 B4))
      (Block B3 (def v5 (BinaryInt64Op + v4 v1)) (Goto B2))
      (Block B4 (DartReturn v4)))`).graphs;
    const fromEntry = (predecessors, inputs) =>
      `(Normal ?entry) (Block _ { predecessors (${predecessors}) } (Phi ${inputs}))`;
    expect(answer(graph!, fromEntry('?entry _', '0 _'))).to.equal('yes');
    expect(answer(graph!, fromEntry('_ ?entry', '_ 0'))).to.equal('yes');
    expect(answer(graph!, fromEntry('?entry _', '_ 0'))).to.equal('pattern');
  });

  it('takes a field called v1 for a field, and a private name without its key', () => {
    const graph = textGraph(['v4 <- LoadField(v2 . v1)', 'v5 <- LoadField(v2 . _size@123456789)']);
    expect(answer(graph, '(LoadField _ (Slot v1)) (LoadField _ (Slot _size))')).to.equal('yes');
    expect(answer(graph, '(LoadField _ (Slot v2))')).to.equal('pattern');
    expect(answer(graph, '(not (LoadField _ (Slot _size)))')).to.equal('pattern');
  });

  describe('that is pasted', () => {
    const files = ['text-3.12', 'text-2.17', 'json-3.12', 'jit-3.12', 'sexp-2020', 'unoptimized-3.12'];
    const inputs = [
      ...files.map((file) => `regression/${file}.golden.sexp`),
      'dumps/dart-3.12.1/aot-env.txt',
    ];
    for (const input of inputs) {
      it(`from a golden or from convert matches its own graph: ${input}`, () => {
        const graphs = corpusGraphs(input, { pass: 'last' }).slice(0, 4);
        expect(graphs).to.have.length.above(0);
        for (const graph of graphs) {
          for (const tree of [graph, normalizeGraph(graph)].map(serializeGraph)) {
            const sections = listsIn(tree);
            const lines = sections.flatMap(listsIn);
            for (const form of [tree, ...sections.slice(0, 4), ...lines.filter((_, at) => at % 5 === 0)])
              expect(answer(graph, flatText(form)), flatText(form)).to.equal('yes');
          }
        }
      });
    }

    it('is not tried every way where sixty phis look alike', () => {
      const graph = corpusGraph('dumps/corners/aot-3.12.1.txt.gz', { function: 'cornerManyPhis' });
      expect(answer(graph, flatText(serializeGraph(normalizeGraph(graph))))).to.equal('yes');
    });
  });

  describe('on what a dump hides', () => {
    const hiding = () =>
      textGraph(
        [
          'v4 <- StaticCall:6( parse<0> v10)',
          'v5 <- LoadField(v2 . x)',
          'v6 <- TestInt(v2, v3) T{bool}',
          'v7 <- MathMinMax(v2, v3)',
          'v8 <- StaticCall:8( print<0> v99)',
          'v9 <- LoadIndexed([_Int32List] v2, v3)',
        ],
        ['v10 <- Constant(#ab) T{_OneByteString}'],
      );
    itAnswers(hiding, {
      '(StaticCall { function_name "parse" })': 'yes',
      '(StaticCall { function_name "int.parse" })': 'cannot-match',
      '(not (StaticCall { function_name "int.parse" }))': 'cannot-match',
      '(not (StaticCall { function_name "int.tryParse" }))': 'yes',
      '(not (StaticCall { function (Function dart:core:int:parse) }))': 'cannot-match',
      '(not (StaticCall { function (Function dart:core:int:tryParse) }))': 'yes',
      '(not (StaticCall { recognized_kind MathSqrt }))': 'yes',
      '(LoadField _ (Slot Point.x))': 'cannot-match',
      '(not (LoadField _ (Slot Point.x)))': 'cannot-match',
      '(not (LoadField _ (Slot Point.y)))': 'yes',
      '(not (LoadField _ (Slot 16)))': 'cannot-match',
      '(TestInt ?a ?b)': 'yes',
      '(TestInt == ?a ?b)': 'cannot-match',
      '(not (TestInt != ?a ?b))': 'cannot-match',
      '(not (TestInt != ?a ?a))': 'yes',
      '(not (MathMinMax { kind min }))': 'cannot-match',
      '(LoadIndexed { aligned false })': 'cannot-match',
      '(def ?s "ab") (StaticCall ?s)': 'yes',
      '(StaticCall "ab" { function_name "parse" })': 'cannot-match',
      '(not (StaticCall "ab\\u0000c" { function_name "parse" }))': 'cannot-match',
      '(not (StaticCall "b" { function_name "parse" }))': 'yes',
      '(StaticCall 7 { function_name "print" })': 'cannot-match',
      '(not (StaticCall 7))': 'cannot-match',
      '(def _ 7)': 'cannot-match',
      '(not (def _ 7))': 'cannot-match',
    });

    it('knows the range of a class id, which a golden drops, but not the class that is tested for', () => {
      const graph = textGraph(
        ['v4 <- LoadClassId(v2) [1, 624] int64', 'v5 <- EqualityCompare(v4 == v10) T{bool}'],
        ['v10 <- UnboxedConstant(#566) int64'],
      );
      expect(answer(graph, '(def _ (LoadClassId) { range (Range 1 624) })')).to.equal('yes');
      expect(answer(graph, '(def _ (LoadClassId) { range (Range 1 9) })')).to.equal('pattern');
      expect(answer(graph, '(not (EqualityCompare { stands_for "Point" }))')).to.equal('cannot-match');
    });

    it("knows a dispatched call's member, but not whether it is a getter", () => {
      const graph = textGraph([
        'v4 <- LoadClassId(v2)',
        'v5 <- DispatchTableCall:6( cid=v4 Shape.area<0>, v2)',
      ]);
      const answers = ['area', 'get:area', 'size'].map((name) =>
        answer(graph, `(not (DispatchTableCall { function_name "${name}" }))`),
      );
      expect(answers).to.deep.equal(['pattern', 'cannot-match', 'yes']);
    });

    it('knows no flag of a JSON dump', () => {
      const text = '(not (BinaryInt64Op { is_truncating true }))';
      expect(answer(tour('tourLoop', 'json-3.12'), text)).to.equal('cannot-match');
      expect(answer(tour('tourLoop'), text)).to.equal('pattern');
    });

    it('takes an unknown opcode for any, unless a certain match is left', () => {
      const graph = textGraph(['v4 <- Frobnicate(v2)', 'v5 <- LoadField(v2 . x)']);
      expect(answer(graph, '(not (CheckNull))')).to.equal('cannot-match');
      expect(answer(graph, '(CheckNull)')).to.equal('cannot-match');
      expect(answer(graph, '(LoadField) (not (CheckNull))')).to.equal('yes');
      expect(answer(graph, '(Frobnicate ?x) (LoadField ?x)')).to.equal('yes');
    });

    it('forbids nothing in a graph of which a part is missing', () => {
      const graph = tour('tourLoop');
      graph.missing.push('it was cut short');
      expect(answer(graph, '(not (CheckNull))')).to.equal('cannot-match');
    });

    it('does not take a place on the stack for a value', () => {
      expect(answer(tour('tourLoop', 'unoptimized-3.12'), '(def ?x (LoadLocal)) (Return ?x)')).to.equal(
        'cannot-match',
      );
    });
  });

  describe('that fails', () => {
    it('shows the furthest match, its bindings and the nearest miss', () => {
      const graph = normalizeGraph(tour('tourLoop'));
      const text = COUNTER.replace('?i 1', '?i 2');
      expect(check(graph, text)).to.include({
        message: 'nothing matches (def ?next (BinaryInt64Op + ?i 2))',
        value: 'v11',
      });
      expect(notesOf(graph, text)).to.deep.equal([
        'matched (def v3 (LoadField v2 (Slot TypedDataBase.length) { is_final true, })) in B1',
        'matched (def v6 (Phi v0 v11)) in B2',
        'with ?length = v3, ?list = v2, ?i = v6, ?next = v11',
        'the nearest miss is (def v11 (BinaryInt64Op + v6 v1 { is_truncating true, })) in B3',
        '  where the pattern has 2, it has 1',
      ]);
    });

    it('says when the line is only out of place, or is forbidden', () => {
      const graph = normalizeGraph(tour('tourLoop'));
      expect(notesOf(graph, '(DartReturn) (UnboxInt64)')).to.include(
        '  it does not come after (DartReturn v5) in B4',
      );
      expect(notesOf(graph, '(not (UnboxInt64))')).to.deep.equal([
        'it forbids (def v4 (UnboxInt64 v3)) in B1',
      ]);
      expect(notesOf(graph, '(CheckNull)')).to.deep.equal(['the graph has no CheckNull']);
    });
  });

  describe('with a mistake', () => {
    const misspelt = {
      '(not (LoadFeild))': 'did you mean LoadField',
      '(not (Boz*))': 'did you mean Box',
      '(not (LoadField { is_finl true }))': 'did you mean is_final?',
      '(not (def _ _ { tpye "_Smi" }))': 'did you mean type?',
      '(not (LoadField { representation int64 }))': 'it is a key of the def',
      '(not (BinaryInt64Op { operator + }))': 'it is an operand',
      '(not (BinaryInt64Op plus))': 'it takes + -',
      '(not (def _ _ { representation int46 }))': 'did you mean int',
      '(not (LoadField _ (Slto x)))': 'did you mean Slot?',
      '(not (LoadField _ (Slot x { knid DartField })))': 'did you mean kind?',
      '(not (Branch (RelationalOps)))': 'did you mean RelationalOp',
      '(not (Block _ { block_type Cach }))': 'did you mean Catch?',
      '(Block _ { predecesors _ })': 'did you mean predecessors',
      '(not (bounds-check))': 'write the expectation',
      '(Block ?b (nto (Phi)))': 'did you mean not',
      '(Blcok ?b (Phi))': 'did you mean Block',
    };
    for (const [text, note] of Object.entries(misspelt)) {
      it(`suggests for ${text}`, () => {
        expect(answer(tour('tourLoop'), text)).to.equal('unknown-name');
        expect(notesOf(tour('tourLoop'), text)[0]).to.contain(note);
      });
    }

    // `§` marks the place.
    const refused = {
      '§': 'a form in parentheses',
      '§Phi': 'a form in parentheses',
      '(Phi§': '")"',
      '(Phi)§)': 'a form in parentheses',
      '(Phi { is_dead §})': 'an operand',
      '(not (Phi) §(Goto))': '")"',
      '(not §(not (Phi)))': 'a not holds one instruction',
      '(Block _ §(Block _))': 'never inside',
      '§(def ?x)': 'a def holds',
      '§()': 'an opcode',
      '(Phi §i)': 'a name is written ?i',
      '(Phi §... ?x)': 'only at the end',
      '(DartReturn §(Phi))': 'an operand is no instruction',
      '(DartReturn _ §_)': 'has only 1 operand',
      '(BinaryInt64Op ?op ?a §?b)': 'write _ for any operator',
      '(LoadField _ §length)': '(Slot …)',
      '(LoadField { is_final §1 })': 'true, false',
      '(LoadField { is_final true, §is_final true })': 'twice',
      '(def §?x (Goto))': 'defines no value',
      '(Branch §?condition)': 'a comparison',
      '(Goto ?b) (DartReturn §?b)': '?b is a block',
      [`(Phi ${'('.repeat(199)}§${'('.repeat(100_000)}`]: 'no more than 200',
    };
    for (const [marked, message] of Object.entries(refused)) {
      it(`refuses ${marked.slice(0, 50)}`, () => {
        const parsed = parsePattern(marked.replace('§', ''));
        expect(parsed)
          .to.include({ offset: marked.indexOf('§') })
          .and.to.have.property('message')
          .that.contains(message);
      });
    }
  });

  describe('on a broken graph, in which two blocks have one name', () => {
    const blocks =
      '(Block B4 (def v1 (LoadClassId v0)) (Goto B4)) (Block B4 (Stop) (def v2 (BoxInt64 v1)) (Return v2))';
    itAnswers(() => readGraphs(`(FlowGraph f { dartil_format 1 } ${blocks})`).graphs[0], {
      '(def ?id (LoadClassId)) (def ?box (BoxInt64 ?id)) (Return ?box)': 'yes',
      '(Block _ (LoadClassId) (Goto))': 'yes',
      '(Block _ (LoadClassId) (Return))': 'pattern',
    });
  });

  describe('on a large graph', () => {
    const COUNT = 1500;
    let chain;
    before(() => {
      const sums = Array.from({ length: COUNT }, (_, at) => `v${at + 4} <- BinaryInt64Op(+, v${at + 3}, v2)`);
      chain = textGraph([...sums, 'CheckNull:6(v2, CastError)', ...sums.map(() => 'CheckWritable:8(v2)')]);
    });
    itAnswers(() => chain, {
      '(def ?a (BinaryInt64Op)) (def ?b (BinaryInt64Op + ?a)) (BinaryInt64Op + ?b ?a)': 'pattern',
      [`${'(BinaryInt64Op) '.repeat(40)} (Phi)`]: 'pattern',
      '(BinaryInt64Op) (not (CheckNull)) (CheckWritable)': 'pattern',
      '(def ?a (BinaryInt64Op)) (def ?b (BinaryInt64Op)) (def ?c (BinaryInt64Op)) (BinaryInt64Op + ?c ?b) (CheckNull ?a)':
        'slow-pattern',
    });
  });
});
