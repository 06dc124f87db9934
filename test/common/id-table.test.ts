import { expect } from 'chai';
import fc from 'fast-check';
import { IdTable } from '../../lib/common/id-table.js';

describe('a table of ids', () => {
  it('holds what a Map holds, for dense, far and negative ids', () => {
    const id = fc.oneof(fc.nat(100), fc.nat(10_000), fc.integer(), fc.maxSafeNat());
    const property = fc.property(fc.uniqueArray(id), fc.array(id), (added, asked) => {
      const table = new IdTable<string>();
      const map = new Map(added.map((each) => [each, table.add(each, `entry ${each}`)]));
      for (const each of [...added, ...asked]) expect(table.get(each)).to.equal(map.get(each));
    });
    fc.assert(property, { seed: 1 });
  });
});
