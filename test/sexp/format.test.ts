import { expect } from 'chai';
import fc from 'fast-check';
import { treeDifference } from '../../lib/sexp/difference.js';
import { formatSexps, SexpFormatter } from '../../lib/sexp/format.js';
import { LAYOUTS, printSexp } from '../../lib/sexp/print.js';
import { scanSexps } from '../../lib/sexp/scan.js';
import { corpusFiles, corpusText } from '../support/corpus.js';
import { anyTree, parse, SEEDED } from './arbitraries.js';

describe('formatSexps', () => {
  for (const file of corpusFiles('dumps/sexp-derived')) {
    it(`reproduces ${file} in the pretty layout, from every layout`, () => {
      const text = corpusText(file);
      for (const layout of LAYOUTS)
        expect(formatSexps(formatSexps(text, layout).text, 'pretty').text).to.equal(text);
    });
  }

  it('keeps each comment beside its token', () => {
    const input =
      '; head\n\n; about G\n(G f (Block B1 ; on B1\n(a\n1) ; on a\n; before b\n(b) ; on b\n{ k 1 })) ; on G\n; tail';
    expect(formatSexps(input).text).to.equal(
      '; head\n\n; about G\n(G f\n (Block B1 ; on B1\n  { k 1, }\n  (a 1) ; on a\n  ; before b\n  (b) ; on b\n   )) ; on G\n\n; tail\n',
    );
  });

  it('leaves a formatted file with comments as it is', () => {
    const text =
      '(G f { k 1, } ; root\n ; first\n (Block B1 { k 1, } ; header\n  (a 1) ; on a\n  (b))) ; on b\n\n';
    expect(formatSexps(text).text).to.equal(text);
  });

  it('keeps the tree and every comment wherever they stand, and is idempotent', () => {
    const marks = fc.array(fc.tuple(fc.nat(), fc.constantFrom(' ', '\n')), { maxLength: 6 });
    const holds = fc.property(anyTree, marks, fc.constantFrom(...LAYOUTS), (tree, places, layout) => {
      const tokens = printSexp(tree, 'compact').match(
        /"(?:[^"\\]|\\.)*"|[(){},]|(?:<anonymous c|[^ (){},"])+/gsu,
      )!;
      places.forEach(([place, before], index) => {
        tokens.splice(place % (tokens.length + 1), 0, `${before};c${index}\n`);
      });
      const { text, diagnostics } = formatSexps(tokens.join(' '), layout);
      expect(diagnostics).to.deep.equal([]);
      expect(treeDifference(tree, parse(text))).to.equal(undefined);
      expect(scanSexps(text).comments.map((comment) => comment.text)).to.have.members(
        places.map((_, index) => `;c${index}`),
      );
      expect(formatSexps(text, layout).text).to.equal(text);
    });
    fc.assert(holds, { ...SEEDED, numRuns: 1500 });
  });

  it('reports each broken node at its place, and goes on with the others', () => {
    const { text, diagnostics } = formatSexps('(a) (b { 1 })\n(c)\n"\\u1"\n(d (e)\n(f)', 'compact');
    expect(text).to.equal('(a)\n\n(c)\n\n(f)\n\n');
    expect(diagnostics.map(({ line, column }) => `${line}:${column}`)).to.deep.equal(['1:10', '3:2', '5:4']);
    expect(diagnostics[2]?.message).to.contain('began at line 4, column 1');
  });

  it('gives the same result however the text is cut into parts', () => {
    const text = `; c\n\n(a\n(b)\n(c "x\n(y"))\n(bad })\n${corpusText('dumps/sexp-derived/earliest.sexp')}1 2 ; end`;
    for (const size of [1, 2, 7, 1000]) {
      const formatter = new SexpFormatter('lines', '<text>');
      const parts = [];
      for (let at = 0; at < text.length; at += size)
        parts.push(formatter.push(text.slice(at, at + size), false));
      parts.push(formatter.push('', true));
      const joined = {
        text: parts.map((part) => part.text).join(''),
        diagnostics: parts.flatMap((part) => part.diagnostics),
      };
      expect(joined).to.deep.equal(formatSexps(text));
    }
  });
});
