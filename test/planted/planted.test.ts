import { expect } from 'chai';
import { type FlowGraph, validateStep } from '../../lib/index.js';
import type { Rewrite } from './edits.js';
import { EQUIVALENT } from './equivalent.js';
import { corpusSubjects, plant, type Planted } from './plant.js';
import { RIGHT_REWRITES, WRONG_REWRITES } from './rewrites.js';

const SEED = 1;
const EACH_KIND = 4;

const isCalledWrong = ({ before, after }: Planted): boolean =>
  validateStep(before, after).outcome === 'wrong';
const namesOf = (planted: readonly Planted[]): string[] => planted.map(({ name }) => name);

describe('validate, on planted rewrites', function () {
  this.timeout(60_000);
  let graphs: FlowGraph[];
  let wrong: Planted[];

  const plantAll = (rewrites: Readonly<Record<string, Rewrite>>): Planted[] =>
    Object.entries(rewrites).flatMap(([kind, rewrite]) => plant(kind, rewrite, graphs, EACH_KIND, SEED));

  before(() => {
    graphs = corpusSubjects();
    wrong = plantAll(WRONG_REWRITES);
  });

  it('plants the rewrites that were read', () => {
    expect(wrong.length).to.be.at.least(100);
    expect(namesOf(wrong)).to.include.members(Object.keys(EQUIVALENT));
  });

  it('catches nine in ten of those that change behaviour', () => {
    const real = wrong.filter(({ name }) => !(name in EQUIVALENT));
    const missed = namesOf(real.filter((planted) => !isCalledWrong(planted)));
    const report = `missed ${missed.length} of ${real.length}:\n${missed.join('\n')}\n`;
    expect(1 - missed.length / real.length, report).to.be.at.least(0.9);
  });

  it('calls no right rewrite wrong', () => {
    const right = plantAll(RIGHT_REWRITES);
    expect(right.length).to.be.at.least(24);
    expect(namesOf(right.filter(isCalledWrong))).to.deep.equal([]);
  });

  it('calls none wrong that happens to change nothing', () => {
    expect(namesOf(wrong.filter(({ name }) => name in EQUIVALENT).filter(isCalledWrong))).to.deep.equal([]);
  });
});
