import { expect } from 'chai';
import { writeSexp } from '../../lib/formats/sexp/write.js';
import { readGraphs } from '../../lib/dump/read.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { corpusText } from '../support/corpus.js';

const clean = corpusText('pastes/clean.txt');
const meaning = (text) => readGraphs(text).graphs.map((graph) => writeSexp(graph));
const verdicts = (text) => readGraphs(text).graphs.map((graph) => verifyGraph(graph).verdict);
const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
const below = (remark) => clean.replace(/.*(?:v5 <- phi|GenericCheckBound).*\n/g, `$&${remark}\n`);

describe('pastes that were marked or rewritten', () => {
  const same = {
    'an underline': below('      ~~~~~~'),
    'a comment of several lines': below('/* is this\n   needed\n   at all? */'),
    emphasis: clean.replace(/GenericCheckBound.*v6\)/, '**$&**').replace(/ 32:.*/, '**$&**'),
    'a plus before one line': clean.replace(' 18:', '+ 18:'),
    'entities twice over': escaped(escaped(clean)),
    'arrows made into one character': clean.replaceAll('<-', '←').replaceAll('->', '→'),
  };
  for (const [title, text] of Object.entries(same)) {
    it(`reads through ${title}`, () => expect(meaning(text)).to.deep.equal(meaning(clean)));
  }

  it('decodes an entity in a name only when the graph itself is escaped', () => {
    const name = 'RegExp.a&amp;b\n&lt;';
    const dump = clean.replace(/==== .*/, `==== ${name} (IrregexpFunction)`);
    for (const text of [dump, escaped(dump)]) expect(readGraphs(text).graphs[0].name).to.equal(name);
  });

  it('takes elided predecessors for a gap and not for a fault', () => {
    for (const list of ['...', 'B1, ...', '…, B3'])
      expect(verdicts(clean.replace('B1, B3', list)), list).to.deep.equal(['incomplete']);
  });

  it('sees that a file was cut in the header of a block that nothing names', () => {
    for (const stub of [' 34:', ' 34: B', ' 34: B9', 'B9[target catch try_'])
      expect(verdicts(clean.replace('*** END CFG\n', stub)), stub).to.deep.equal(['incomplete']);
    expect(verdicts(clean.replace('*** END CFG', '34'))).to.deep.equal(['valid']);
  });

  it('does not trust the representation that a cut file ends in', () => {
    const cut = clean.slice(0, clean.indexOf('64\n 26:') + 1);
    expect(verdicts(cut)).to.deep.equal(['incomplete']);
    expect(verdicts(cut.replace(/int6$/, 'float'))).to.deep.equal(['incomplete']);
  });

  it('knows of the lines that logcat dropped, and whose they were', () => {
    const log = clean.replace(/^(?=.)/gm, 'I/flutter ( 12): ');
    const notice = (pid) => `I/chatty  ( ${pid}): uid=10123(com.example) 1.ui expire 1 line\n`;
    expect(verdicts(log.replace(/.*v10 <- .*\n/, notice(12)))).to.deep.equal(['incomplete']);
    expect(meaning(log.replace(/.*v10 <- .*\n/, `$&${notice(99)}`))).to.deep.equal(meaning(clean));
  });
});
