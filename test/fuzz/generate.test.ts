import { expect } from 'chai';
import { writeSexp } from '../../lib/formats/sexp/write.js';
import { generateGraph } from '../../lib/fuzz/generate/graph.js';
import { repeat } from '../../lib/common/random.js';
import { eachInstruction } from '../../lib/il/graph.js';
import { OPCODES } from '../../lib/il/opcodes/table.js';
import { verifyGraph } from '../../lib/verify/verify.js';

describe('the graph generator', () => {
  const graphs = repeat(1000, (seed) => generateGraph(seed));

  it('gives one graph for one seed', () => {
    expect(generateGraph(7)).to.deep.equal(graphs[7]);
  });

  it('makes valid graphs, in SSA form or before it', () => {
    const stackCode = repeat(100, (seed) => generateGraph(seed, { unoptimized: true }));
    for (const graph of [...graphs, ...stackCode, generateGraph(1, { blocks: 500 })]) {
      expect(verifyGraph(graph).diagnostics.filter(({ severity }) => severity !== 'note')).to.deep.equal([]);
    }
  });

  it("keeps to the VM's own dialect when asked", () => {
    const texts = repeat(500, (seed) => writeSexp(generateGraph(seed, { style: 'vm' })));
    expect(texts.join('')).to.include('(Phi').and.include('(Catch').and.not.include('dartil_format');
  });

  it('reaches every block kind', () => {
    const kinds = new Set(graphs.flatMap((graph) => graph.blocks.map((block) => block.kind)));
    expect([...kinds]).to.have.members(
      'graph normal unchecked native osr catch try indirect join target'.split(' '),
    );
  });

  it('reaches every row but the one that stands for missing lines', () => {
    const unseen = new Set(OPCODES.map((opcode) => opcode.name));
    for (const graph of graphs) eachInstruction(graph, ({ opcode }) => unseen.delete(opcode.name));
    expect([...unseen]).to.deep.equal(['Gap']);
  });
});
