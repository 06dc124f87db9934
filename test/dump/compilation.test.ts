import { join } from 'node:path';
import { expect } from 'chai';
import { type Compilation, compilationsOf } from '../../lib/dump/compilation.js';
import { readPiece, splitGraphs } from '../../lib/dump/read.js';
import { streamCompilations } from '../../lib/node/read-inputs.js';
import { corpusBytes } from '../support/corpus.js';
import { ROOT } from '../support/docs.js';

const DUMP = 'dumps/dart-3.12.1/aot-passes.txt.gz';

describe('a compilation', () => {
  const bytes = corpusBytes(DUMP);
  const loop = compilationsOf(splitGraphs(bytes, { function: 'tourLoop' }).pieces).find(
    ({ isOwn }) => isOwn,
  )!;

  it('pairs each graph with the one before it', () => {
    const passes = loop.pieces.map(({ pass }) => pass);
    expect(passes).to.have.length.above(30);
    expect([...loop.steps()].map(({ before, after }) => [before.pass, after.pass])).to.deep.equal(
      passes.slice(1).map((pass, index) => [passes[index], pass]),
    );
  });

  it('parses no more than it is asked for, and passes over a graph that cannot be read', () => {
    let count = 0;
    const [first] = loop.steps((piece) => (++count === 2 ? undefined : readPiece(piece).graph));
    expect([count, first!.before.pass, first!.piece]).to.deep.equal([
      3,
      loop.pieces[0]!.pass,
      loop.pieces[2],
    ]);
  });

  it('finds a pass by its label', () => {
    expect(loop.pieces[loop.findPass('canonicalize#3')!]).to.include({
      pass: 'After Canonicalize',
      occurrence: 3,
    });
    expect(loop.findPass('Before CSE')).to.equal(undefined);
  });

  for (const pass of ['all', 'last', 'CSE']) {
    it(`is the same when streamed, with the pass '${pass}'`, async () => {
      const indexes = (compilations: Compilation[]) =>
        compilations.map(({ pieces }) => pieces.map(({ index }) => index).join()).sort();
      const streamed: Compilation[] = [];
      const options = { pass, onDiagnostic: ({ message }) => expect.fail(message) };
      for await (const each of streamCompilations([join(ROOT, 'corpus', DUMP)], options)) streamed.push(each);
      expect(streamed).to.have.length.above(3);
      expect(indexes(streamed)).to.deep.equal(indexes(compilationsOf(splitGraphs(bytes, { pass }).pieces)));
    });
  }
});
