import { expect } from 'chai';
import { judgeBy, runCampaign } from '../../lib/fuzz/campaign.js';
import { caseOf } from '../../lib/fuzz/cases.js';
import { crash, failure } from '../../lib/fuzz/failure.js';
import { generateGraph } from '../../lib/fuzz/generate/graph.js';
import { judgeRecipe } from '../../lib/fuzz/oracles.js';
import { repeat } from '../../lib/common/random.js';
import { decodeUtf8 } from '../../lib/common/bytes.js';
import { readGraphs } from '../../lib/dump/read.js';
import { corpusBytes, corpusFiles, corpusText } from '../support/corpus.js';

const judging = (judgeOne, jobs = 1) => ({
  batchSize: 7,
  jobs,
  shrinkBudget: 5000,
  judge: async (recipes) => recipes.map(judgeOne),
});

describe('a campaign', () => {
  it('finds nothing in the readers, with or without seeds', async () => {
    const seeds = [
      ...corpusFiles('pastes').map((name) => ({ format: 'text', text: corpusText(name) })),
      ...corpusFiles('dumps/sexp-derived').map((name) => ({ format: 'sexp', text: corpusText(name) })),
    ];
    for (const plan of [{ seed: 1 }, { seed: 2, seeds }]) {
      const judge = judging((recipe) => judgeRecipe(plan, recipe));
      expect(await runCampaign(plan, judge, { runs: 400 })).to.deep.equal({ runs: 400, findings: [] });
    }
  });

  it('makes a case from the seed and the run alone', () => {
    const inputs = (seed) => repeat(30, (run) => decodeUtf8(caseOf({ seed }, { run }).input));
    expect(inputs(5)).to.deep.equal(inputs(5));
    expect(new Set([...inputs(5), ...inputs(6)]).size).to.equal(60);
  });

  it('reports each cause once, shrunk, and the same for any number of jobs', async () => {
    const plan = { seed: 3 };
    const buggy = (recipe) => {
      const word = /Throw|NaN/.exec(decodeUtf8(caseOf(plan, recipe).input))?.[0];
      return word && failure('crash', `cannot read ${word}`);
    };
    const { findings } = await runCampaign(plan, judging(buggy), { runs: 60 });
    expect(findings.map(({ input }) => decodeUtf8(input))).to.have.members(['Throw', 'NaN']);
    for (const { count, run, message } of findings) {
      expect(count).to.be.above(1);
      expect(buggy({ run }).message).to.equal(message);
    }
    expect((await runCampaign(plan, judging(buggy, 3), { runs: 60 })).findings).to.deep.equal(findings);
  });

  it("shrinks what makes a user's own pass throw", async () => {
    const plan = { seed: 1, mutations: ['none'], formats: ['text'] };
    const judge = judgeBy(plan, ({ input }) => {
      for (const { blocks } of readGraphs(input).graphs) {
        if (blocks.some(({ phis }) => phis.length > 0)) throw new RangeError('a phi');
      }
    });
    const { findings } = await runCampaign(plan, judge, { runs: 40 });
    expect(findings).to.have.length(1);
    expect(findings[0].message).to.match(/^RangeError: a phi\n +at /);
    expect(decodeUtf8(findings[0].input)).to.include('phi(').and.have.length.below(60);
  });

  it('shrinks a false alarm to a graph that is still valid', async () => {
    const plan = { seed: 4, mutations: ['none'], formats: ['sexp'], blocks: 30 };
    const alarmed = (recipe) =>
      decodeUtf8(caseOf(plan, recipe).input).includes('(Phi') ? failure('false-alarm', 'a phi') : undefined;
    const [{ input, run }] = (await runCampaign(plan, judging(alarmed), { runs: 10 })).findings;
    expect(input.length).to.be.below(Math.min(500, caseOf(plan, { run }).input.length));
    expect(judgeRecipe(plan, { format: 'sexp', input, turn: 0, expectation: { kind: 'valid' } })).to.equal(
      undefined,
    );
  });

  it('keeps what it has when it is stopped', async () => {
    const stop = new AbortController();
    const { runs, findings } = await runCampaign(
      { seed: 1 },
      judging((recipe) => (recipe.run === 2 ? failure('crash', 'once') : undefined)),
      { runs: Infinity, signal: stop.signal, onFinding: () => stop.abort() },
    );
    expect([runs, findings.length]).to.deep.equal([7, 1]);
  });
});

describe('the oracles', () => {
  const oracleFor = (name, expectation) =>
    judgeRecipe({ seed: 0 }, { format: 'text', input: corpusBytes(name), turn: 0, expectation })?.oracle;

  it('object when what is known of a case does not hold', () => {
    const graph = generateGraph(1);
    expect(oracleFor('pastes/clean.txt', { kind: 'valid' })).to.equal(undefined);
    expect(oracleFor('pastes/incomplete-cut-off.txt', { kind: 'valid' })).to.equal('false-alarm');
    expect(oracleFor('pastes/incomplete-cut-off.txt', { kind: 'not-invalid' })).to.equal(undefined);
    expect(oracleFor('faults/phi-arity.txt', { kind: 'not-invalid' })).to.equal('false-alarm');
    expect(oracleFor('pastes/clean.txt', { kind: 'valid', graph })).to.equal('misread');
    expect(oracleFor('pastes/clean.txt', { kind: 'fault', graph, fault: { rule: 'phi-arity' } })).to.equal(
      'missed-fault',
    );
  });

  it('turn an exception into a failure that is known by where it was thrown', () => {
    expect(judgeRecipe({ seed: 0 }, { format: 'text', input: null, turn: 0 }).oracle).to.equal('crash');
    const [first, second] = ['v1', 'v2'].map((name) => crash(new TypeError(name)));
    expect(first.signature).to.equal(second.signature);
    expect(crash(new TypeError('v1')).signature).to.not.equal(first.signature);
  });
});
