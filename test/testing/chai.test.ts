import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { AssertionError, expect, use } from 'chai';
import { dartilChai } from '../../lib/node/chai.js';
import { scratchFolder } from '../support/cli.js';
import { corpusGraph, corpusText } from '../support/corpus.js';

use(dartilChai);

describe('the Chai plugin', () => {
  const hotSim = (file: string) => corpusGraph(`edits/${file}.txt`, { function: 'hotSim' });

  it('asserts validity', () => {
    expect(corpusText('edits/base.txt')).to.be.validIl();
    expect(corpusText('pastes/incomplete-elided.txt')).not.to.be.validIl();
    expect(() => expect(corpusText('faults/phi-arity.txt'), 'mine').to.be.validIl()).to.throw(
      AssertionError,
      /^mine: .*\nerror\[phi-arity\]/,
    );
    expect(() => expect(hotSim('base')).not.to.be.validIl()).to.throw('expected the IL not to be valid');
  });

  it('asserts a round trip', () => {
    expect([hotSim('base')]).to.roundTrip();
    const graph = hotSim('base');
    // No text can say this: a reader gives each definition the value that its name stands for.
    graph.entry.initialDefinitions[0].result!.id = -5;
    expect(() => expect(graph).to.roundTrip()).to.throw('error[roundtrip]');
  });

  it('asserts an expectation', () => {
    expect(corpusText('edits/base.txt')).to.meetExpectation('no allocation in loop', { function: 'hotSim' });
    expect(() => expect(hotSim('allocation-escapes')).to.meetExpectation('no allocation in loop')).to.throw(
      'AllocateObject(cls=Vec)',
    );
  });

  it('fails on a typo or on no graph, negated or not', () => {
    expect(() => expect(hotSim('base')).not.to.meetExpectation('some alocation')).to.throw(
      'did you mean allocation',
    );
    expect(() => expect(hotSim('base')).not.to.meetExpectation('lots')).to.throw('column 1');
    expect(() => expect(corpusText('edits/base.txt')).not.to.be.validIl({ function: 'hotSmi' })).to.throw(
      'hotSim',
    );
    expect(() => expect([]).not.to.be.validIl()).to.throw('at least one graph');
  });

  it('matches a golden, and gives Mocha both texts on failure', () => {
    const golden = join(scratchFolder(), 'sim.golden.sexp');
    expect(() => expect(hotSim('base')).to.matchGolden(golden, { update: false })).to.throw('is missing');
    expect(() =>
      expect(corpusText('faults/phi-arity.txt')).to.matchGolden(golden, { update: true }),
    ).to.throw('phi-arity');
    expect(existsSync(golden)).to.equal(false);
    expect(hotSim('base')).to.matchGolden(golden, { update: true });
    const said: unknown[] = [];
    expect(hotSim('moved')).to.matchGolden(golden, {
      update: false,
      onHidden: (hidden) => said.push(hidden),
    });
    expect(said).to.have.length(1);
    expect(said[0]).to.include({ constant: 1, field: 2 });
    expect(hotSim('constant-changed')).not.to.matchGolden(golden, { update: true });
    const failure = expect(() =>
      expect(hotSim('constant-changed')).to.matchGolden(golden, { update: false }),
    ).to.throw('#0.02');
    failure.that
      .includes({ showDiff: true })
      .and.satisfies(({ expected, actual }) => expected.includes('0.01') && actual.includes('0.02'));
  });
});
