import { execFileSync } from 'node:child_process';
import { expect } from 'chai';
import { ADVICE } from '../../lib/explain/advice.js';
import type { Remark } from '../../lib/explain/remark.js';
import { explain } from '../../lib/node/explain.js';
import { findSdk } from '../../lib/node/sdk.js';
import { corpusPath } from '../support/corpus.js';
import { describeWithSdk } from '../support/sdk.js';

describeWithSdk('each piece of advice', (sdk) => {
  const [slow, fast] = ['before', 'after'].map((name) => corpusPath(`advice/${name}.dart`));
  const remarks: (readonly Remark[])[] = [];
  before(async () => {
    const onDiagnostic = ({ message }) => expect.fail(message);
    for (const file of [slow, fast]) remarks.push((await explain(file, { sdk, onDiagnostic })).remarks);
  });

  for (const [name, advice] of Object.entries(ADVICE)) {
    it(`${name} removes its remark`, () => {
      const isAbout = (remark: Remark) =>
        [remark, ...remark.inlinedInto].some((place) => place.function === name);
      const [given, left] = remarks.map((all) => all.filter(isAbout));
      const advised = given.find((remark) => remark.advice === advice);
      expect(advised, JSON.stringify(given.map(({ kind, reason }) => [kind, reason]))).to.not.equal(
        undefined,
      );
      expect(left.filter(({ kind }) => kind === advised.kind).map(({ message }) => message)).to.deep.equal(
        [],
      );
    });
  }

  it('leaves a program that runs', () => {
    expect(execFileSync(findSdk(sdk).dart, [fast], { encoding: 'utf8' })).to.not.equal('');
  });
});
