import { expect } from 'chai';
import { splitGraphs } from '../../lib/dump/read.js';
import { Comparison } from '../../lib/viewer/comparison.js';
import { dumpOf, OWN } from '../../lib/viewer/dump.js';
import { historyOf } from '../../lib/viewer/history.js';
import { followLink, linkTo, type Scope } from '../../lib/viewer/link.js';
import { atPass, type Picked, type Place, reachedFrom } from '../../lib/viewer/place.js';
import { subjectsOf } from '../../lib/viewer/subject.js';
import { corpusBytes } from '../support/corpus.js';

const load = (id: string, input: Uint8Array | string, names?: string) =>
  dumpOf(id, splitGraphs(input, { file: id, function: names }).pieces, [id]);

describe("the viewer's links", () => {
  function expectReturn(scope: Scope, place: Place) {
    const link = linkTo(scope, place);
    const { place: found, problems } = followLink(scope, link);
    expect(problems, link).to.deep.equal([]);
    expect([found.history.id, found.pass, found.baseline], link).to.deep.equal([
      place.history.id,
      place.pass,
      place.baseline,
    ]);
    expect(reachedFrom(found)?.subject === reachedFrom(place)!.subject, link).to.equal(true);
  }

  it('return to every removed instruction, at its pass and at those around it', () => {
    const dump = load(OWN.dump, corpusBytes('dumps/dart-3.12.1/aot-passes.txt.gz'), 'tour*');
    const scope = { dump, comparison: undefined };
    let count = 0;
    for (const compilation of dump.compilations) {
      const history = historyOf(compilation);
      const start = { ...followLink(scope, '').place, history };
      for (let pass = 1; pass < history.length; pass++) {
        for (const subject of history.diff(pass)!.removed) {
          count++;
          for (const [isStruck, shown] of [
            [true, pass],
            [false, pass],
            [true, 0],
            [true, history.length - 1],
          ] as const)
            expectReturn(scope, {
              ...atPass(start, shown),
              selection: { history, pass: pass - 1, subject, isStruck },
            });
        }
      }
    }
    expect(count).to.be.above(300);
  });

  it('return to what only the other dump has, with each choice of changes', () => {
    const dump = load(OWN.dump, corpusBytes('edits/base.txt'));
    const comparison = new Comparison(dump, load(OWN.against, corpusBytes('edits/allocation-escapes.txt')));
    const { place } = followLink({ dump, comparison }, '#function=hotSim');
    const history = comparison.otherOf(place.history.compilation)!;
    for (const subject of subjectsOf(history.snapshot(0).graph!)) {
      const selection: Picked = { history, pass: 0, subject, isStruck: false };
      for (const baseline of ['other', 'previous', 'none'] as const)
        expectReturn({ dump, comparison }, { ...place, selection, baseline });
    }
  });

  it('tell apart two blocks of one name', () => {
    const dump = load(
      OWN.dump,
      'B0[graph]:0\nB1[function entry]:2\n  goto:4 B2\nB2[join]:6 pred(B1)\n  goto:8 B2\nB2[join]:6\n  goto:8 B2\n',
    );
    const scope = { dump, comparison: undefined };
    const { place } = followLink(scope, '');
    const subjects = subjectsOf(place.history.snapshot(0).graph!);
    expect(subjects).to.have.length(7);
    for (const subject of subjects)
      expectReturn(scope, {
        ...place,
        selection: { history: place.history, pass: 0, subject, isStruck: false },
      });
  });
});
