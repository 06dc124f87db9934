import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { gunzip } from '../../lib/viewer/gunzip.js';
import { dartil, scratchFolder } from '../support/cli.js';
import { corpusBytes, corpusText } from '../support/corpus.js';
import { DUMPS, describeViewer, PASSES } from './driver.js';

const BASE = 'corpus/edits/base.txt';

const graphOf = (name: string, body = 'Return:4(v0)') =>
  `*** BEGIN CFG\nAfter CSE\n==== file:///a.dart_::_${name} (RegularFunction)\nB0[graph]:0 {\n  v0 <- Constant(#null)\n}\n` +
  `B1[function entry]:2\n  ${body}\n*** END CFG\n`;

describe("the viewer's gunzip", () => {
  async function unpacked(parts: Uint8Array[], most = 1000) {
    const { chunks, ending } = await gunzip(new Uint8Array(Buffer.concat(parts)), most);
    return [ending, Buffer.concat(chunks).toString('latin1')];
  }
  const [one, two, empty] = [gzipSync('one'), gzipSync('two'), gzipSync('')];

  it('joins members, empty ones too, and passes over padding', async () => {
    expect(await unpacked([one, empty, two, empty, Buffer.alloc(40)])).to.deep.equal(['whole', 'onetwo']);
  });

  it('is not misled by a header inside a member', async () => {
    const stored = gzipSync(one, { level: 0 });
    expect(await unpacked([stored, two])).to.deep.equal(['whole', `${one.toString('latin1')}two`]);
  });

  it('tells of a wrong checksum and of a cut, and keeps what came before', async () => {
    const wrong = Buffer.from(two);
    wrong[wrong.length - 8]! ^= 1;
    for (const last of [wrong, two.subarray(0, -6)]) {
      const [ending, text] = await unpacked([one, last]);
      expect([ending, text!.slice(0, 3)]).to.deep.equal(['damaged', 'one']);
    }
  });

  it('counts all members against the limit', async () => {
    expect((await unpacked([one, two], 5))[0]).to.equal('too-large');
  });
});

describeViewer('opening and comparing dumps in the viewer', (viewer) => {
  const { open, see, texts, click, paste, drop, dropFiles } = viewer;
  const title = async () => (await texts('h1')).join();

  it('opens every member of a gzip file, and says when one is cut short', async () => {
    await open([]);
    const name = 'dumps/format-1/jit-3.12.sexp.gz';
    await drop(name);
    await see('.functions .bar', /^42\D/);
    expect(await texts('[role=alert]')).to.deep.equal([]);
    await dropFiles([['cut.gz', gzipSync(corpusBytes(name)).subarray(0, 20_000)]]);
    await see('[role=alert]', 'cut.gz is damaged or cut short');
  });

  it('does nothing when its own text is dragged', async () => {
    await open([BASE], '#function=hotSim&view=text');
    const { page } = viewer;
    await page.evaluate(() => {
      getSelection()!.selectAllChildren(document.querySelectorAll('.box')[1]!);
      addEventListener('dragend', () => (document.body.dataset.dragged = ''));
    });
    const { x, y } = await viewer.boxOf('.box:nth-of-type(2) .row .strong');
    await page.mouse.move(x + 5, y + 5);
    await page.mouse.down();
    await page.mouse.move(x + 60, y + 30, { steps: 3 });
    await page.mouse.up();
    await see('body[data-dragged]');
    expect([await title(), await texts('[role=alert]')]).to.deep.equal(['base.txt', []]);
  });

  it('undoes the replacing of a dump, by its button and by Back', async () => {
    await open(['corpus/edits/allocation-escapes.txt', '--against', BASE], '#function=hotSim');
    await click('.row.added');
    const selected = await texts('.row.selected');
    await paste(graphOf('pasted'));
    await see('[role=alert]', 'in place of allocation-escapes.txt');
    await click('button', 'Undo');
    await see('.row.added.selected');
    await paste(graphOf('pasted'));
    await see('h2', 'pasted');
    await viewer.page.goBack();
    await see('.row.added.selected');
    expect(await texts('.row.selected')).to.deep.equal(selected);
    await viewer.page.goForward();
    await see('h2', 'pasted');
  });

  it('keeps an opened dump and its comparison through a reload', async () => {
    await open([BASE]);
    await drop('edits/allocation-escapes.txt');
    await see('h1', 'allocation-escapes');
    await drop('edits/base.txt', true);
    await see('#functions .option', /hotSim.*changed/);
    await click('#functions .option', 'hotSim');
    await click('.row.added', 'AllocateObject');
    await viewer.page.reload();
    await see('.row.added.selected', 'AllocateObject');
    expect(await title()).to.equal('allocation-escapes.txt');
  });

  it('asks before a reload drops a large dump, and then waits for that dump', async () => {
    await open([BASE]);
    const large = () =>
      dropFiles([
        ['large.txt', `${graphOf('first')}${graphOf('hotSim')}${`${'log '.repeat(250)}\n`.repeat(40)}`, 80],
      ]);
    await large();
    await see('h1', 'large.txt');
    await click('#functions .option', 'hotSim');
    const asked: string[] = [];
    viewer.onDialog = (dialog) => asked.push(dialog.type()) && dialog.accept();
    await viewer.page.reload();
    await see('[role=alert]', 'The link is to large.txt');
    expect(asked).to.deep.equal(['beforeunload']);
    expect((await texts('header h2')).join()).to.not.contain('hotSim');
    await large();
    await see('header h2', 'hotSim After CSE');
    await viewer.page.goto('about:blank');
  });

  it('lets the later of two drops win, however slow the first is', async () => {
    await open([]);
    // The slow file's bytes come only when the test lets them.
    await viewer.page.evaluate(`{
      const arrival = new Promise((arrive) => (window.arrive = arrive));
      const flush = () => void setTimeout(() => (document.body.dataset.read = ''), 200);
      File.prototype.stream = function () {
        const stream = Blob.prototype.stream.call(this);
        return this.name === 'slow.txt' ? stream.pipeThrough(new TransformStream({ start: () => arrival, flush })) : stream;
      };
      undefined;
    }`);
    await dropFiles([['slow.txt', graphOf('slow')]]);
    await dropFiles([['quick.txt', graphOf('quick')]]);
    await see('h1', 'quick.txt');
    await viewer.page.evaluate('arrive()');
    await see('body[data-read]');
    expect(await title()).to.equal('quick.txt');
  });

  it('names the cause for a dropped folder or Dart file', async () => {
    await open([BASE]);
    await drop('programs/hot.dart');
    await see('[role=alert]', 'hot.dart is a Dart program');
    const devTools = await viewer.page.context().newCDPSession(viewer.page);
    const data = { items: [], files: [scratchFolder()], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await devTools.send('Input.dispatchDragEvent', { type, x: 600, y: 400, data });
    await see('[role=alert]', 'is a folder');
    expect(await title()).to.equal('base.txt');
  });

  it('marks as added only what diff does, and no inlinee', async () => {
    const last = join(scratchFolder(), 'last.txt');
    dartil(['convert', ...PASSES, '--pass', 'last', '--to', 'text', '-o', last]);
    await open([...PASSES, '--against', last], '#function=tourLoop');
    await see('.inspector', 'No visible difference from last.txt');
    await click('#functions .option', 'inlinee');
    await see('.inspector', 'last.txt has no such inlinee');
    await see('#functions .option', /tourNestedLoops.*≈/);
    expect(await texts('#functions .counts.warning')).to.deep.equal([]);
  });

  it('says that a graph of the other dump could not be read', async () => {
    await open([]);
    await dropFiles([['good.txt', graphOf('f')]]);
    await see('h1', 'good.txt');
    await dropFiles(
      [['bad.sexp', '(FlowGraph "file:///a.dart::f" (Entries (Normal B1 (Return'.concat(')'.repeat(4))]],
      true,
    );
    await see('.inspector', 'The graph in bad.sexp could not be read');
    await see('#functions .option', 'not compared');
  });

  it('still compares when the second dump lacks the function or the pass', async () => {
    await open([`${DUMPS}/aot.txt`, '--function', 'tourLoop', '--against', BASE], '#function=tourLoop');
    await see('#functions .option', /tourLoop.*added/);
    await see('.inspector', 'base.txt has no such function');
    await open([...PASSES, '--pass', 'LICM', '--against', `${DUMPS}/aot.txt`], '#function=tourLoop');
    await see('.inspector', 'Compared with aot.txt');
    await see('.row.added', 'GenericCheckBound');
  });

  it('keeps two files of one name apart', async () => {
    const folder = scratchFolder();
    const [old, now] = ['old', 'new'].map((name) => {
      mkdirSync(join(folder, name));
      writeFileSync(join(folder, name, 'dump.txt'), corpusText('pastes/clean.txt'));
      return join(folder, name, 'dump.txt');
    });
    await open([now!, '--against', old!]);
    expect(await title()).to.match(/^new.dump\.txt$/);
    await see('.inspector', /No visible difference from old.dump\.txt/);
    await dropFiles([
      ['d.txt', graphOf('f')],
      ['d.txt', graphOf('f').replace('CSE', 'LICM')],
    ]);
    await see('h1', 'd.txt, d.txt (2)');
    expect(await texts('#functions .option')).to.deep.equal(['f d.txt', 'f #2 d.txt (2)']);
    await dropFiles([['d.txt', graphOf('f')]], true);
    await see('.toolbar', 'Changes since d.txt (3)');
  });
});
