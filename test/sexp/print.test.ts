import { expect } from 'chai';
import fc from 'fast-check';
import { treeDifference } from '../../lib/sexp/difference.js';
import { keyHash, vmKeyOrder } from '../../lib/sexp/key-order.js';
import { LAYOUTS, printSexp } from '../../lib/sexp/print.js';
import { doubleNode, entryOf, stringNode, symbolNode } from '../../lib/sexp/tree.js';
import { anyTree, parse, SEEDED } from './arbitraries.js';

describe('the S-expression printer', () => {
  for (const layout of LAYOUTS) {
    it(`writes any tree so that it reads back, through UTF-8, in the ${layout} layout`, () => {
      const readsBack = fc.property(anyTree, (tree) => {
        const text = Buffer.from(printSexp(tree, layout)).toString();
        expect(treeDifference(tree, parse(text))).to.equal(undefined);
      });
      fc.assert(readsBack, SEEDED);
    });
  }

  it('spells doubles as the VM does', () => {
    const texts = [1, -0, 1e-6, 1e-7, 1e20, 1e21, Number.NaN, -Infinity].map((value) =>
      printSexp(doubleNode(value)),
    );
    expect(texts.join(' ')).to.equal('1.0 -0.0 0.000001 1e-7 100000000000000000000.0 1e+21 NaN -Infinity');
  });

  it('escapes as the VM does in its layouts, and what a terminal would obey in ours', () => {
    const text = stringNode('/\0\x1b\x7f\x9b\u202e\ud800😀');
    expect(printSexp(text, 'compact')).to.equal('"\\/\\u0000\\u001B\x7f\x9b\u202e\\uD800😀"');
    expect(printSexp(text, 'lines')).to.equal('"/\\u0000\\u001B\\u007F\\u009B\\u202E\\uD800😀"');
  });

  it('writes a list with only a map', () => {
    expect(printSexp(parse('({count 1})'), 'compact')).to.equal('( { count 1, })');
  });

  it('measures the pretty layout in bytes', () => {
    const lineCount = (word: string) => printSexp(parse(`(a ${word} b)`), 'pretty').split('\n').length;
    expect([lineCount('e'.repeat(38)), lineCount('é'.repeat(36)), lineCount('é'.repeat(38))]).to.deep.equal([
      1, 1, 2,
    ]);
  });

  it('leaves ( alone before an over-long first element', () => {
    expect(printSexp(parse(`(${'a'.repeat(90)} b)`), 'pretty')).to.equal(`(\n ${'a'.repeat(90)}\n b)`);
  });

  it('gives a line to each definition and instruction in the lines layout', () => {
    const text = [
      '(G f { k 1, }',
      ' (Entries',
      '  (Normal B1',
      '   (def v1 (P 0))))',
      ' (Block B1 { env (v1), }',
      '  (Branch (def _ (C v1)) B2 B3 { d 1, })',
      '  (Return (value v1)))',
      ' (Block B2 { d 2, }))',
    ].join('\n');
    expect(printSexp(parse(printSexp(parse(text), 'pretty')))).to.equal(text);
  });
});

describe("the VM's order of keys", () => {
  const order = (keys: string[]) =>
    vmKeyOrder(keys.map((key) => entryOf(key, symbolNode('x')))).map(({ key }) => key);

  it('has the known hashes', () => {
    expect(['args_len', 'env', 'deopt_id'].map(keyHash)).to.deep.equal([0x0424e470, 0x4733b2b3, 0x1f9394bf]);
  });

  it('is that of a chained table which grows', () => {
    const simulate = (keys: string[]) => {
      let buckets = Array.from({ length: 16 }, (): string[] => []);
      const insert = (key: string) => buckets[keyHash(key) % buckets.length]!.splice(1, 0, key);
      keys.forEach((key, count) => {
        if (count === buckets.length / 2) {
          const old = buckets.flatMap((bucket) => [...bucket.slice(1), ...bucket.slice(0, 1)]);
          buckets = Array.from({ length: 2 * buckets.length }, () => []);
          old.forEach(insert);
        }
        insert(key);
      });
      return buckets.flat();
    };
    const agrees = fc.property(
      fc.uniqueArray(fc.string({ unit: 'grapheme' }), { maxLength: 40, size: 'max' }),
      (keys) => {
        expect(order(keys)).to.deep.equal(simulate(keys));
      },
    );
    fc.assert(agrees, { ...SEEDED, numRuns: 150 });
  });
});
