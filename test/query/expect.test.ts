import { expect } from 'chai';
import { parseExpectation } from '../../grammar/expectation.js';
import type { FlowGraph } from '../../lib/il/graph.js';
import { takeCensus } from '../../lib/query/census.js';
import { checkExpectation } from '../../lib/query/expect.js';
import { NameAudit } from '../../lib/query/names.js';
import { graphWith } from '../compare/graphs.js';
import { corpusGraph } from '../support/corpus.js';

const check = (graph: FlowGraph, text: string) =>
  checkExpectation(graph, parseExpectation(text).expectation!);

describe('the expectation grammar', () => {
  it('reads every part', () => {
    const text = 'at  most 3 Binary*Op ,bounds-check matching "a \\"b\\"" in innermost loops ignoring calls';
    const expectation = {
      text,
      min: 0,
      max: 3,
      names: ['Binary*Op', 'bounds-check'],
      matching: 'a "b"',
      place: 'innermost loop',
      ignoresCalls: true,
    };
    expect(parseExpectation(text)).to.deep.equal({ expectation });
  });

  const mistakes = {
    '': 0,
    ['__proto__']: 0,
    nocall: 0,
    'no in loop': 3,
    'at most call': 8,
    'no call,': 8,
    'no call boxing': 8,
    'no call in lop': 11,
    'no call matching ""': 17,
    'no call in loop please': 16,
  };
  for (const [text, offset] of Object.entries(mistakes)) {
    it(`refuses '${text}' at ${offset}`, () => {
      expect(parseExpectation(text))
        .to.include({ offset })
        .and.to.have.property('message')
        .that.matches(/^expected .*, found /);
    });
  }
});

describe('checkExpectation', () => {
  const hot = (name: string, file = 'base') => corpusGraph(`edits/${file}.txt`, { function: name });

  it('passes a clean loop, whose throw path and exit allocate and box', () => {
    expect(check(hot('hotSim'), 'no allocation, boxing in loop')).to.equal(undefined);
    expect(check(hot('hotSim'), 'exactly 4 allocation outside loop ignoring calls')).to.equal(undefined);
  });

  it('names the instruction that escaped, and its loop', () => {
    const failure = check(hot('hotSim', 'allocation-escapes'), 'no allocation, boxing in loop')!;
    expect(failure).to.include({ rule: 'expectation', line: 265, block: 'B7', value: 'v162' });
    expect(failure.notes![0]).to.equal('B7, in the loop at B24: v162 <- AllocateObject(cls=Vec)');
  });

  const answers = {
    'at most 3 bounds-check in loop': true,
    'at most 2 bounds-check in loop': false,
    'at least 3 bounds-check': true,
    'at least 4 bounds-check': false,
    'exactly 3 bounds-check, GenericCheckBound': true,
    'exactly 2 CheckStackOverflow in loop': true,
    'exactly 1 CheckStackOverflow in innermost loop': true,
    'some Binary*Op': true,
    'some EqualityCompare': true,
    'some Return': true,
    'some dynamic-call': false,
    'exactly 1 StaticCall matching "_interpolate<"': true,
    'some StoreIndexed matching "Double"': false,
    'some StoreIndexed matching "T{_Double}"': true,
  };
  for (const [text, holds] of Object.entries(answers)) {
    it(`says ${holds} to '${text}'`, () => expect(check(hot('hotSim'), text) === undefined).to.equal(holds));
  }

  it('does not count a phantom check as a bounds check, since it emits no code', () => {
    const graph = graphWith('v3 <- GenericCheckBound(v2, v2, phantom)\nDartReturn(v3)');
    expect(check(graph, 'no bounds-check')).to.equal(undefined);
    expect(check(graph, 'exactly 1 GenericCheckBound')).to.equal(undefined);
  });

  it("takes Dart 2's name for Dart 3's and the reverse, but not one that was merged", () => {
    expect(check(graphWith('Return(v2)'), 'exactly 1 DartReturn')).to.equal(undefined);
    expect(check(graphWith('DartReturn(v2)'), 'exactly 1 Return')).to.equal(undefined);
    expect(check(graphWith('DartReturn(v2)'), 'no SpecialParameter')).to.equal(undefined);
  });

  it('finds a loop through jump tables whose targets the text does not list, and invents none', () => {
    const corner = (name: string, format: string) =>
      takeCensus(corpusGraph(`dumps/corners/aot-3.12.1.${format}.gz`, { function: name })).loops;
    expect(corner('cornerTwoJumpTables', 'txt')).to.equal(corner('cornerTwoJumpTables', 'jsonl'));
    expect(corner('cornerSiblingTables', 'txt')).to.equal(corner('cornerSiblingTables', 'jsonl'));
    const graph = graphWith(`goto: B2
      B2[join] pred(B1, B5)
      CheckStackOverflow(stack=0, loop=1)
      igoto:(v2)
      B3[target]
      v3 <- BoxInt64(v2)
      igoto:(v2)
      B5[target]
      goto: B2
      B6[target]
      v4 <- BoxInt64(v2)
      DartReturn(v4)`);
    expect(check(graph, 'no boxing in loop')).to.include({
      value: 'v3',
      message: 'expected no boxing in loop, found 1',
    });
  });
});

describe('NameAudit', () => {
  it('refuses a typo, and accepts an unknown opcode that is present', () => {
    const audit = new NameAudit(['boxing', 'Box*', 'Novel', 'alocation', 'Zz*']);
    audit.see(graphWith('Novel(v2)\nDartReturn(v2)'));
    const findings = audit.findings();
    expect(findings.map(({ message }) => message.split(' ')[0])).to.deep.equal(["'alocation'", "'Zz*'"]);
    expect(findings[0].notes).to.deep.equal(['did you mean allocation?']);
  });
});
