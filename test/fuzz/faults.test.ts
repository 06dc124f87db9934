import { expect } from 'chai';
import { canTakeFaults, plantFault } from '../../lib/fuzz/faults/plant.js';
import { generateGraph } from '../../lib/fuzz/generate/graph.js';
import { Random, repeat } from '../../lib/common/random.js';
import { cloneGraph } from '../../lib/il/clone.js';
import { RULES } from '../../lib/diagnostics/rules.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { corpusGraphs } from '../support/corpus.js';

function plantEach(graphs) {
  const rules = new Set();
  graphs.forEach((graph, index) => {
    const fault = plantFault(Random.seeded(index), graph);
    if (fault === undefined) return;
    rules.add(fault.rule);
    const named = verifyGraph(graph).diagnostics.filter(({ rule }) => rule === fault.rule);
    expect(named, `${fault.rule} in graph ${index}`).to.have.length.above(0);
    if (fault.value) expect(named.map(({ value }) => value)).to.include(fault.value);
  });
  return rules;
}

describe('planted faults', () => {
  it('trip every error rule of the verifier, each with the right value', () => {
    const rules = plantEach(repeat(900, (seed) => generateGraph(seed, { unoptimized: seed % 20 === 0 })));
    const errors = Object.keys(RULES).filter((rule) => RULES[rule].severity === 'error');
    expect([...rules]).to.have.members(errors);
  });

  it('are caught in real graphs', () => {
    const graphs = ['dart-3.12.1/aot-env.txt', 'dart-2.17.6/aot.txt', 'dart-3.12.1/aot.jsonl']
      .flatMap((name) => corpusGraphs(`dumps/${name}`))
      .filter(canTakeFaults);
    expect(plantEach([...graphs.map(cloneGraph), ...graphs]).size).to.be.above(25);
  });

  it('are not put into a graph that is incomplete or already invalid', () => {
    for (const name of ['pastes/incomplete-elided.txt', 'faults/phi-arity.txt']) {
      expect(canTakeFaults(corpusGraphs(name)[0]), name).to.equal(false);
    }
  });
});
