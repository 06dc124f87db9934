import { expect } from 'chai';
import { splitGraphs } from '../../lib/dump/read.js';
import { sourceOfPiece } from '../../lib/input/piece.js';
import { Spool } from '../../lib/node/spool.js';
import { dumpWith } from '../compare/graphs.js';

describe('a spool', () => {
  it('gives back texts and pieces in any order, from memory and from its file', () => {
    const spool = new Spool(10);
    const texts = ['short', 'Ünïcödé that does not fit 😀', '', 'x'.repeat(100_000), 'last'];
    const clean = dumpWith('DartReturn(v2)');
    const pieces = [clean, clean.replace(/^(?=.)/gm, 'I/flutter ( 123): ')].map(
      (dump) => splitGraphs(dump).pieces[0],
    );
    const [kept, keptPieces] = [
      texts.map((text) => spool.keepText(text)),
      pieces.map((piece) => spool.keepPiece(piece)),
    ];
    expect(kept.toReversed().map((fetch) => fetch())).to.deep.equal(texts.toReversed());
    expect(keptPieces.map((fetch) => sourceOfPiece(fetch()))).to.deep.equal(pieces.map(sourceOfPiece));
    spool.close();
  });
});
