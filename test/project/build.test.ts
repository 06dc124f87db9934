import { expect } from 'chai';
import * as source from '../../lib/index.js';
import { corpusText } from '../support/corpus.js';

function fieldsOfModel({ readGraphs }: typeof source): string[][] {
  const graph = readGraphs(corpusText('pastes/clean.txt')).graphs[0]!;
  const block = graph.blocks[1]!;
  const instruction = block.body.find(({ inputs }) => inputs.length > 0)!;
  const use = instruction.inputs[0]!;
  // Neither is compared, so their place does not matter.
  const counts = (field: string) => field !== 'opcode' && field !== 'offset';
  return [graph, block, instruction, use, use.value].map((part) => Object.keys(part).filter(counts));
}

describe('the build', () => {
  it('gives the model the fields that the source does, in their order, though it assigns and does not define them', async () => {
    const built = await import(new URL('../../dist/lib/index.js', import.meta.url).href);
    expect(fieldsOfModel(built)).to.deep.equal(fieldsOfModel(source));
  });
});
