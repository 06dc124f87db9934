import { expect } from 'chai';
import { parseFunctionName } from '../../lib/vm/function-name.js';
import { splitGraphs } from '../../lib/dump/read.js';
import { readingsOf } from '../../lib/vm/members.js';
import { corpusBytes, corpusFiles } from '../support/corpus.js';

describe("the readings of a function's name", () => {
  it('include the one that is shown to people, for every function of a real program', () => {
    const pieces = ['dumps/dart-3.12.1/whole.txt.gz', ...corpusFiles('dumps/sexp-derived')].flatMap(
      (file) => splitGraphs(corpusBytes(file)).pieces,
    );
    expect(pieces).to.have.length.above(1500);
    const strays = pieces.filter(({ name, functionKind }) => {
      const shown = parseFunctionName(name);
      return !readingsOf(name, functionKind).some(
        ({ library, owner }) => library === shown.library && owner === shown.className,
      );
    });
    expect(strays.map(({ name }) => name)).to.deep.equal([]);
  });
});
