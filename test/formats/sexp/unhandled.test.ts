import { expect } from 'chai';
import { allUnhandledInstructions } from '../../../lib/formats/sexp/unhandled.js';
import { writeSexp } from '../../../lib/formats/sexp/write.js';
import { eachInstruction } from '../../../lib/il/graph.js';
import { corpusGraph, corpusGraphs } from '../../support/corpus.js';
import { textGraph } from '../../support/text.js';

const namesIn = (graph) => allUnhandledInstructions(graph).map(({ name }) => name);

describe("what the VM's deserializer would refuse", () => {
  it('is nothing in a graph of its 21 instructions', () => {
    const [graph] = corpusGraphs('dumps/sexp-derived/icdata.sexp');
    const opcodes = new Set<string>();
    eachInstruction(graph!, ({ opcode, comparison }) =>
      opcodes.add(opcode.name).add((comparison?.opcode ?? opcode).name),
    );
    opcodes.delete('Phi');
    expect(opcodes.size).to.equal(21);
    expect(namesIn(graph)).to.deep.equal([]);
  });

  it("is a Branch's comparison, and never a phi", () => {
    const names = namesIn(corpusGraph('pastes/valid-2014-syntax.txt'));
    expect(names).to.deep.equal(['CheckSmi', 'RelationalOp', 'BinarySmiOp']);
  });

  it('is a catch, indirect or OSR block', () => {
    const graphs = ['try-catch', 'loop'].flatMap((name) => corpusGraphs(`dumps/sexp-derived/${name}.sexp`));
    const blocks = graphs.flatMap(namesIn).filter((name) => name.endsWith(' block'));
    expect(new Set(blocks)).to.deep.equal(new Set(['catch block', 'indirect block', 'osr block']));
  });

  it('is an array that can change, but not a string that reads like one', () => {
    const constants = ['_List len:2)', '_ImmutableList len:2)', '_List len:2) T{_OneByteString}'];
    const graph = textGraph(
      `B0[graph]:0 {\n${constants.map((text, at) => `      v${at} <- Constant(#${text}\n`).join('')}}\n`,
    );
    expect(allUnhandledInstructions(graph).map(({ node }) => node)).to.deep.equal([
      graph.entry.initialDefinitions[0],
    ]);
  });
});

it("keeps the count of a static call's check, which has no class ids, in the VM's dialect", () => {
  const graph = corpusGraph('pastes/valid-static-call-count.sexp');
  expect(graph.blocks[1]!.body[0]!.attributes.ic_data!.checks[0]).to.deep.include({ classes: [], count: 3 });
  expect(writeSexp(graph)).to.not.contain('dartil_format');
});
