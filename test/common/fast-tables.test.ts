import { expect } from 'chai';
import fc from 'fast-check';
import { ByteCache } from '../../lib/common/byte-cache.js';
import { CodeBuffer } from '../../lib/common/codes.js';
import { IdTable } from '../../lib/common/id-table.js';
import { intArray } from '../../lib/common/int-arrays.js';
import { TextBuilder } from '../../lib/common/text-builder.js';
import { WordTable } from '../../lib/common/word-table.js';

const SEEDED = { seed: 1, numRuns: 300 };
const wordOf = (...letters: string[]) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 9 });

describe('IdTable', () => {
  it('answers as a Map does, for ids near and far', () => {
    const id = fc.oneof(fc.nat(40), fc.nat(5000), fc.integer({ min: -3, max: -1 }), fc.maxSafeNat());
    const agrees = (ids: number[], asked: number[]) => {
      const table = new IdTable<string>();
      const map = new Map(ids.map((each) => [each, table.add(each, `#${each}`)]));
      return [...ids, ...asked].every((each) => table.get(each) === map.get(each));
    };
    fc.assert(fc.property(fc.uniqueArray(id, { size: 'large' }), fc.array(id), agrees), SEEDED);
  });
});

describe('WordTable', () => {
  it('answers as a Map does', () => {
    const word = wordOf('a', 'b', '日');
    const agrees = (entries: [string, number][], asked: string[]) => {
      const [table, map] = [new WordTable(entries), new Map(entries)];
      return [...map.keys(), ...asked].every((each) => table.get(each) === map.get(each));
    };
    fc.assert(fc.property(fc.array(fc.tuple(word, fc.nat())), fc.array(word), agrees), SEEDED);
  });
});

describe('ByteCache', () => {
  const buffer = new CodeBuffer();
  const keyOf = (text: string) => [buffer.of(`..${text}..`), 2, 2 + text.length] as const;

  it("never gives another text's value, though its slots and its room run out", () => {
    const cache = new ByteCache<string>(2);
    let hits = 0;
    for (const text of fc.sample(wordOf('a', 'b', '日', '本'), { seed: 1, numRuns: 50_000 })) {
      const found = cache.get(...keyOf(text));
      if (found === undefined) cache.set(...keyOf(text), text);
      else hits++;
      expect(found ?? text).to.equal(text);
    }
    expect(hits).to.be.above(10);
  });

  it('tells apart keys that differ in any one byte', () => {
    const cache = new ByteCache<number>(1);
    const key = 'abcdefghijk';
    cache.set(...keyOf(key), 7);
    expect(cache.get(...keyOf(key))).to.equal(7);
    for (const letter of key)
      for (const other of 'wxyzWXYZ')
        expect(cache.get(...keyOf(key.replace(letter, other)))).to.equal(undefined);
  });
});

describe('CodeBuffer', () => {
  it('gives a byte for each UTF-16 unit, and then zeros', () => {
    const buffer = new CodeBuffer();
    buffer.of('x'.repeat(50));
    expect([...buffer.of('aé日😀').subarray(0, 7)]).to.deep.equal([0x61, 0xe9, 0xff, 0xff, 0xff, 0, 0]);
    expect([...buffer.of(`${'日'.repeat(2e6)}z`).subarray(2e6 - 1, 2e6 + 2)]).to.deep.equal([0xff, 0x7a, 0]);
  });
});

describe('intArray', () => {
  it('gives arrays that do not overlap', () => {
    const arrays = Array.from({ length: 1500 }, (_, length) => intArray(length, length));
    arrays.forEach((array, length) => {
      expect([array.length, array.every((each) => each === length)]).to.deep.equal([length, true]);
    });
  });
});

describe('TextBuilder', () => {
  it('gives what joining the pieces gives', () => {
    const builder = new TextBuilder();
    const piece = fc.oneof(
      fc.string(),
      fc.constantFrom('é', '\ud800', '\ufeffa', 'x'.repeat(300), 0, 9, 10, 2 ** 31 - 1, 2 ** 31),
      fc.maxSafeInteger(),
      fc.nat(),
      fc.bigInt(),
    );
    // The ASCII alone fills several chunks.
    const ascii = fc.sample(fc.oneof(fc.string(), fc.nat()), { seed: 1, numRuns: 40_000 });
    for (const pieces of [ascii, fc.sample(piece, { seed: 1, numRuns: 2000 })]) {
      for (const each of pieces) {
        if (typeof each === 'string') builder.add(each);
        else builder.addInteger(each);
        builder.addCode(0x20);
      }
      expect(builder.take()).to.equal(`${pieces.join(' ')} `);
    }
  });
});
