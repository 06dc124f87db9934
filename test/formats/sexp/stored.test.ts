import { expect } from 'chai';
import { writeSexp } from '../../../lib/formats/sexp/write.js';
import { verifyGraph } from '../../../lib/verify/verify.js';
import { corpusFiles, corpusGraphs, corpusText } from '../../support/corpus.js';

// Users keep such files. If this fails, change the reader or add a migration, never the files.
describe('files stored in format 1', () => {
  const files = corpusFiles('dumps/format-1');

  it('are there', () => {
    expect(files).to.have.length.of.at.least(6);
  });

  for (const file of files) {
    it(`open whole, and mean what they did: ${file}`, () => {
      const graphs = corpusGraphs(file);
      expect(new Set(graphs.map((graph) => verifyGraph(graph).verdict))).to.deep.equal(new Set(['valid']));
      expect(graphs.map((graph) => writeSexp(graph)).join('')).to.equal(corpusText(file));
    });
  }
});
