import { expect } from 'chai';
import fc from 'fast-check';
import { runGrammar } from '../../grammar/run.js';
import { sexpFile } from '../../grammar/sexp.js';
import { LIMITS } from '../../lib/diagnostics/limits.js';
import { treeDifference } from '../../lib/sexp/difference.js';
import { printSexp } from '../../lib/sexp/print.js';
import { scanSexps } from '../../lib/sexp/scan.js';
import { listNode } from '../../lib/sexp/tree.js';
import { anyTree, SEEDED } from '../sexp/arbitraries.js';
import { corpusFiles, corpusText } from '../support/corpus.js';

/** Returns whether both accept the text. */
function expectAgreement(text: string): boolean {
  const defined = runGrammar(sexpFile, text);
  const { nodes, error } = scanSexps(text);
  expect(error === undefined, `the scanner accepts ${JSON.stringify(text)}`).to.equal('value' in defined);
  if ('value' in defined)
    expect(treeDifference(listNode(nodes), listNode(defined.value))).to.equal(undefined);
  return error === undefined;
}

const fragment = fc.constantFrom(
  ...Array.from('(){},";\\ \n\r\v\0-+.e019aué\u00a0'),
  '\\u00',
  'NaN',
  'Infinity',
  'true',
  '<anonymous',
  ' closure>',
  '9223372036854775808',
  '{ a 1',
  ' k 2,',
  '__proto__',
);

describe('the S-expression grammar and the scanner', () => {
  it('agree on the corpus', () => {
    for (const file of corpusFiles('dumps/sexp-derived'))
      expect(expectAgreement(corpusText(file))).to.equal(true);
  });

  it('agree on random text, of which they accept some and refuse some', () => {
    const outcomes: boolean[] = [];
    const around = fc.constantFrom(['', ''], ['(', ')'], ['({', '})'], ['"', '"']);
    const agree = fc.property(around, fc.array(fragment, { maxLength: 7 }), ([open, close], parts) => {
      outcomes.push(expectAgreement(open + parts.join('') + close));
    });
    fc.assert(agree, { ...SEEDED, numRuns: 10_000 });
    expect(outcomes.filter(Boolean).length).to.be.within(2000, 8000);
  });

  it('agree on sound text with one edit', () => {
    const agree = fc.property(anyTree, fc.nat(), fc.nat(2), fragment, (tree, place, cut, added) => {
      const text = printSexp(tree, 'pretty');
      const at = place % text.length;
      expect(expectAgreement(text)).to.equal(true);
      expectAgreement(text.slice(0, at) + added + text.slice(at + cut));
    });
    fc.assert(agree, SEEDED);
  });

  it('agree on the nesting limit', () => {
    const nested = (depth: number) => `${'({k '.repeat(depth)}1${'})'.repeat(depth)}`;
    expect([0, 1].map((extra) => expectAgreement(nested(LIMITS.nestingDepth + extra)))).to.deep.equal([
      true,
      false,
    ]);
  });

  it('says where the grammar failed, and leaves Object.prototype alone', () => {
    expect(runGrammar(sexpFile, '(a })')).to.include({ offset: 3 });
    expect(runGrammar(sexpFile.then(sexpFile.assert(() => false, 'never')), '__proto__')).to.have.property(
      'expected',
    );
    expect(Object.keys(Object.prototype)).to.deep.equal([]);
  });
});
