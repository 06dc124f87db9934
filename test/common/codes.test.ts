import { expect } from 'chai';
import { CodeBuffer } from '../../lib/common/codes.js';

describe('CodeBuffer', () => {
  it('gives a byte for each UTF-16 unit, and then zeros', () => {
    const buffer = new CodeBuffer();
    buffer.of('x'.repeat(50));
    expect([...buffer.of('aé日😀').subarray(0, 7)]).to.deep.equal([0x61, 0xe9, 0xff, 0xff, 0xff, 0, 0]);
    expect([...buffer.of(`${'日'.repeat(2e6)}z`).subarray(2e6 - 1, 2e6 + 2)]).to.deep.equal([0xff, 0x7a, 0]);
  });
});
