import { expect } from 'chai';
import { FirstAppearances } from '../../lib/verify/first-appearance.js';

const fault = (value, pass, block = 'B1') => ({
  severity: 'error',
  rule: 'self-use',
  message: '',
  file: 'a',
  line: 1,
  column: 1,
  value,
  block,
  pass,
});

describe('first appearances', () => {
  it('follow each compilation apart, and a value into another block', () => {
    const appearances = new FirstAppearances();
    let index = 0;
    const shown = (compilation, pass, ...faults) =>
      appearances.filter({ file: 'a', index: ++index, compilation, pass }, faults).map(({ value }) => value);
    expect(shown(1, 'After CSE', fault('v1'))).to.deep.equal(['v1']);
    expect(shown(2, 'After CSE', fault('v1'))).to.deep.equal(['v1']);
    expect(shown(1, 'After LICM', fault('v1', 'After LICM', 'B2'), fault('v2'))).to.deep.equal(['v2']);
    expect(shown(1, 'After DSE', fault('v2'), fault('v2'))).to.deep.equal(['v2']);
    expect(appearances.repeatCount).to.equal(2);
    index = 0;
    expect(shown(1, 'After CSE', fault('v1')), 'the same file again').to.deep.equal(['v1']);
  });
});
