import { join } from 'node:path';
import { expect } from 'chai';
import { makeFiles } from '../support/files.js';
import { describeWithOldSdk, describeWithSdk } from '../support/sdk.js';
import {
  generateDartProgram,
  INPUTS,
  type Input,
  type Outcome,
  runAot,
  runReference,
} from './support/dart-programs.js';

const COUNT = 12;
const { source, functions } = generateDartProgram(1, COUNT);
const saved = (text: string) => join(makeFiles({ 'program.dart': text }), 'program.dart');

/** The program, with a first function that returns at once. */
const withProbe = source.replace(/^int f0\(.*$/m, '$&\n  if (p.n != 12345) return identical(p, q) ? a : b;');

function expectCallsInOrder(outcomes: readonly Outcome[]): void {
  expect(outcomes.map((each) => `${each.function} ${each.input}`)).to.deep.equal(
    functions.flatMap((name) => INPUTS.map((_, index) => `${name} ${index}`)),
  );
  expect(outcomes.slice(0, INPUTS.length)).to.deep.equal(
    INPUTS.map(({ a, b, xs, bytes, list, p, q, qIsP, s0, s1 }: Input, input) => ({
      function: 'f0',
      input,
      result: `${qIsP ? a : b}`,
      xs,
      bytes,
      list: list.map(String),
      pn: `${p.n}`,
      qn: `${q.n}`,
      s0: `${s0}`,
      s1: `${s1}`,
    })),
  );
}

describe('generated Dart programs', () => {
  it('depend on the seed alone', () => {
    expect(generateDartProgram(1, COUNT).source).to.equal(source);
    expect(generateDartProgram(2, COUNT).source).to.not.equal(source);
  });
});

describeWithSdk('a generated Dart program', (sdk) => {
  it('gets the inputs of the table, and gives the same in the JIT and ahead of time', () => {
    const file = saved(withProbe);
    const reference = runReference(file, sdk);
    expectCallsInOrder(reference);
    const thrown = reference.filter(({ result }) => result === 'throws');
    expect(thrown.length / reference.length).to.be.within(0.1, 0.7);
    expect(runAot(file, sdk)).to.deep.equal(reference);
  });
});

describeWithOldSdk('a generated Dart program on Dart 2', (sdk) => {
  it('gets the inputs of the table', () => expectCallsInOrder(runReference(saved(withProbe), sdk)));
});
