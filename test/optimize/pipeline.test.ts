import { expect } from 'chai';
import { writeVmText } from '../../lib/formats/vm-text/write.js';
import { gvn } from '../../lib/optimize/gvn.js';
import type { Pass } from '../../lib/optimize/pass.js';
import { BUILT_IN_PASSES } from '../../lib/optimize/passes.js';
import { optimizeGraph } from '../../lib/optimize/pipeline.js';
import { corpusGraph, corpusGraphs } from '../support/corpus.js';
import { loop, sketch } from './support/sketch.js';

const redundant = () =>
  corpusGraph('dumps/dart-3.12.1/aot-passes.txt.gz', {
    function: ['tourRedundant'],
    pass: 'SelectRepresentations',
  });

describe('optimizeGraph', () => {
  it('leaves its input alone', () => {
    const input = redundant();
    const before = writeVmText(input);
    expect(writeVmText(optimizeGraph(input, BUILT_IN_PASSES).graph)).not.to.equal(before);
    expect(writeVmText(input)).to.equal(before);
  });

  it("runs a user's pass among the built-in ones", () => {
    const dropChecks: Pass = {
      name: 'drop-stack-checks',
      run(graph, context) {
        for (const block of graph.blocks) {
          const checks = block.body.filter(({ opcode }) => opcode.name === 'CheckStackOverflow');
          for (const check of checks) context.explain('removed', check, 'the stack is large');
          block.body = block.body.filter((instruction) => !checks.includes(instruction));
        }
      },
    };
    const { graph, remarks } = optimizeGraph(redundant(), [gvn, dropChecks]);
    expect(writeVmText(graph)).not.to.include('CheckStackOverflow');
    expect(remarks.at(-1)).to.include({ pass: 'drop-stack-checks', op: 'CheckStackOverflow', block: 'B1' });
  });

  it('names the pass that breaks the graph, and gives the input back', () => {
    const careless: Pass = { name: 'careless', run: ({ blocks }) => void blocks[1]!.body.splice(1, 1) };
    const input = redundant();
    const { outcome, graph, diagnostics } = optimizeGraph(input, [gvn, careless]);
    expect(outcome).to.equal('failed');
    expect(graph).to.equal(input);
    expect(diagnostics[0]).to.include({
      rule: 'pass-broke-graph',
      message: 'the pass careless left the graph invalid',
    });
  });

  for (const [file, outcome, reason] of [
    ['dumps/dart-3.12.1/jit-unoptimized.txt', 'skipped', 'unoptimized code'],
    ['dumps/dart-3.12.1/aot.txt', 'skipped', 'registers are allocated'],
    ['dumps/dart-3.12.1/aot.jsonl', 'skipped', 'registers are allocated'],
    ['pastes/incomplete-elided.txt', 'failed', 'the graph is incomplete'],
    ['faults/use-not-dominated.txt', 'failed', 'the graph is invalid'],
  ] as const) {
    it(`says why it leaves ${file}`, () => {
      const result = optimizeGraph(corpusGraphs(file)[0]!, BUILT_IN_PASSES);
      expect(result.outcome).to.equal(outcome);
      expect(result.diagnostics.at(-1)?.message).to.include(reason);
    });
  }

  it('leaves a graph with a cut line', () => {
    const graph = redundant();
    graph.blocks[1]!.body[1]!.isCut = true;
    expect(optimizeGraph(graph, BUILT_IN_PASSES).diagnostics[0]?.message).to.include('cut');
  });

  it('takes a loop that is a chain of 20,000 blocks', () => {
    const chain = Array.from({ length: 20_000 }, (_, at) => {
      const id = 100 + at;
      return `goto: B${id}\nB${id}[join]:2 pred(B${at === 0 ? 3 : id - 1})\nv${id} <- LoadField(v10 . x) int64`;
    });
    const body = `${chain.join('\n')}\nStoreField(v11 . y = v20099 <int64>)\ngoto: B9\nB9[join]:2 pred(B20099)`;
    const { remarks } = optimizeGraph(sketch(loop({ body })), BUILT_IN_PASSES, { trustNames: true });
    expect(remarks).to.have.length(20_000);
    expect(remarks.at(-1)).to.include({ action: 'hoisted', value: 'v100' });
  });
});
