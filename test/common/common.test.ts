import { expect } from 'chai';
import { counted } from '../../lib/common/counted.js';
import { groupBy, increment } from '../../lib/common/maps.js';
import { countLeading } from '../../lib/common/search.js';

describe('the common helpers', () => {
  it('group in the order of the input', () => {
    expect([...groupBy([3, 2, 5, 4], (number) => number % 2)]).to.deep.equal([
      [1, [3, 5]],
      [0, [2, 4]],
    ]);
  });

  it('count each key apart', () => {
    const counts = new Map();
    expect(['a', 'b', 'a'].map((key) => increment(counts, key))).to.deep.equal([1, 1, 2]);
  });

  it('find every boundary of a sorted list', () => {
    for (let length = 0; length < 9; length++) {
      const items = Array.from({ length }, (_, index) => index);
      for (let bound = 0; bound <= length; bound++)
        expect(countLeading(items, (item) => item < bound)).to.equal(bound);
    }
  });

  it('word a count', () => {
    expect([0, 1, 999, 1234567].map((count) => counted(count, 'guess', 'guesses'))).to.deep.equal([
      '0 guesses',
      '1 guess',
      '999 guesses',
      '1,234,567 guesses',
    ]);
  });
});
