import { expect } from 'chai';
import { verifyGraph } from '../../lib/verify/verify.js';
import { LARGE_GRAPHS } from './large-graphs.js';

describe('verifying 100,000 blocks', () => {
  for (const [shape, make] of Object.entries(LARGE_GRAPHS)) {
    it(`passes a ${shape}, and finds one fault in it`, () => {
      const graph = make(100_000);
      expect(verifyGraph(graph)).to.deep.equal({ verdict: 'valid', diagnostics: [] });
      const late = graph.blocks.at(-2).body[0].result;
      graph.blocks[50_000].body[0].inputs[0].value = late;
      const found = verifyGraph(graph).diagnostics.map(({ rule, value, notes }) => [
        rule,
        value,
        notes[0].length < 200,
      ]);
      expect(found).to.deep.equal([['use-not-dominated', late.name, true]]);
    });
  }
});
