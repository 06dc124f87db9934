import { statSync } from 'node:fs';
import { expect } from 'chai';
import { HOSTILE, HOSTILE_TEXT } from '../render/samples.js';
import { corpusText } from '../support/corpus.js';
import { DUMPS, describeViewer, pageOf, section } from './driver.js';

describeViewer('the viewer', (viewer) => {
  const { open, openPasses, see, texts, boxOf, paste, drop } = viewer;

  it('holds a whole program in under 3 MB, and finds a function by keyboard', async () => {
    const args = [`${DUMPS}/whole.txt.gz`];
    expect(statSync(pageOf(args)).size).to.be.below(3_000_000);
    await open(args);
    await see('.functions', '1597');
    await viewer.page.keyboard.press('/');
    await viewer.page.keyboard.type('tourtrycatch');
    await viewer.page.keyboard.press('Enter');
    await see('h2', 'tourTryCatch');
    expect(await viewer.page.locator('.edge.exceptional').count()).to.equal(3);
  });

  it('shows what a pass removed, and dims the passes that did nothing', async () => {
    await openPasses('#function=tourLoop&pass=RangeAnalysis');
    await see('.row.removed[data-sign^="−"]', 'GenericCheckBound');
    await see('#passes .quiet', /^DSE$/);
    await see('#passes .option:not(.quiet)', 'LICM↕2');
    await viewer.page.click('.row.removed');
    await see(section('History'), 'RangeAnalysis removed');
    await viewer.page.keyboard.press('Shift+ArrowLeft');
    await see('h2', 'After LICM');
    await see('.row.selected:not(.removed)', 'GenericCheckBound');
    expect(await texts('.row.moved .definition')).to.deep.equal(['v17', 'v24']);
  });

  it('lights a value and its uses, and tells its story', async () => {
    await openPasses('#function=tourLoop&pass=RangeAnalysis');
    await viewer.page.locator('.row .value', { hasText: /^v5$/ }).last().click();
    await see('.row.selected', 'v5 <- phi');
    expect(await viewer.page.locator('.row.related').count()).to.equal(3);
    await see('.inspector dl', 'T{<:int}');
    await see('.inspector dl', '[0, v24]');
    await viewer.page
      .locator(`${section('History')} button`)
      .first()
      .click();
    await see('h2', 'ComputeSSA');
    await see('.row.selected', 'v5 <- phi');
  });

  for (const view of ['cfg', 'text']) {
    it(`holds the selection in its place through the passes, as ${view}`, async () => {
      await viewer.page.setViewportSize({ width: 1400, height: 500 });
      await openPasses(`#function=tourNestedLoops&pass=SelectRepresentations%231&value=v10&view=${view}`);
      const before = await boxOf('.row.selected');
      for (let step = 0; step < 9; step++) await viewer.page.keyboard.press('ArrowRight');
      await see('h2', 'RangeAnalysis');
      const after = await boxOf('.row.selected');
      expect(await texts('.row.selected .definition')).to.deep.equal(['v10']);
      expect(Math.hypot(after.x - before.x, after.y - before.y)).to.be.below(2);
    });
  }

  it('keeps a link to the function, pass and value, and follows one', async () => {
    await openPasses('#function=tourLoop&pass=LICM');
    await viewer.page.click('[data-name=v24] .definition');
    await viewer.page.waitForURL(/value=v24/);
    await openPasses(new URL(viewer.page.url()).hash);
    await see('h2', 'tourLoop After LICM');
    await see('.row.selected', 'v24');
    await viewer.page.evaluate(() => (location.hash = '#function=tourNestedLoops&pass=Nope'));
    await see('h2', 'tourNestedLoops');
    await see('[role=alert]', 'pass Nope');
  });

  it('pans, zooms and fits', async () => {
    await openPasses('#function=tourNestedLoops');
    const start = await boxOf('.world');
    await viewer.page.mouse.move(600, 500);
    await viewer.page.mouse.down();
    await viewer.page.mouse.move(650, 400, { steps: 2 });
    await viewer.page.mouse.up();
    const dragged = await boxOf('.world');
    expect([dragged.x - start.x, dragged.y - start.y].map(Math.round)).to.deep.equal([50, -100]);
    expect(await viewer.page.locator('.row.selected').count()).to.equal(0);
    await viewer.page.keyboard.press('+');
    expect((await boxOf('.world')).width).to.be.closeTo(start.width * 1.25, 1);
    await viewer.page.keyboard.press('f');
    const [world, canvas] = [await boxOf('.world'), await boxOf('.canvas')];
    expect(world.y).to.be.above(canvas.y);
    expect(world.y + world.height).to.be.within(canvas.y + canvas.height - 40, canvas.y + canvas.height);
  });

  it('shows and hides details, finds text and changes its theme', async () => {
    await openPasses('#function=tourLoop');
    const shown = async () => (await texts('.row')).join('\n');
    expect(await shown())
      .to.contain('T{')
      .and.not.contain('ParallelMove')
      .and.not.contain('[0, ');
    for (const label of ['types', 'moves', 'ranges']) await viewer.page.getByLabel(label).click();
    expect(await shown())
      .to.contain('ParallelMove')
      .and.contain('[0, ')
      .and.not.contain('T{');
    await viewer.page.getByLabel('Find in graph').fill('loadindexed');
    await viewer.page.keyboard.press('Enter');
    await see('.row.found.selected', 'LoadIndexed');
    const background = () => viewer.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await viewer.page.getByText('Theme').click();
    expect(await background()).to.not.equal(light);
  });

  it('compares against a second dump, and marks the costs in loops', async () => {
    await open(
      ['corpus/edits/allocation-escapes.txt', '--against', 'corpus/edits/base.txt'],
      '#function=hotSim',
    );
    await see('.row.added', 'AllocateObject');
    expect(await viewer.page.locator('.row.added').count()).to.equal(4);
    expect(await viewer.page.locator('.row.removed, .row.changed').count()).to.equal(0);
    await see('#functions .option:has(.counts)', 'hot60753');
    expect(await texts('#functions .option:has(.counts)')).to.deep.equal([
      'hotParse hot.dart≈4',
      'hotSim hot.dartchanged3',
      'hot60753 hot.dart≈2',
    ]);
    await viewer.page.getByText('Loop costs').click();
    await see('.row.marked[data-sign="+●"]', 'AllocateObject(cls=Vec)');
    expect(await viewer.page.locator('.row.marked', { hasText: 'ArgumentError' }).count()).to.equal(0);
  });

  it('puts a finding under its instruction, and marks the function and the pass', async () => {
    await open([]);
    await drop('faults/use-not-dominated.txt');
    await see('.row:has(+ .finding)', 'DartReturn(v10)');
    await see('.finding', 'error[use-not-dominated]');
    await see('#functions .badge', 'invalid');
    await see('#passes .badge', 'invalid');
    await drop('faults/undefined-value.pending.sexp');
    await see('.finding', 'error[undefined-value]');
  });

  it('shows environments, inline caches and machine code', async () => {
    await open([`${DUMPS}/jit.txt`], '#function=main&value=v138');
    await see(section('Inline cache'), /_Mint@\d+ → Object.toString ×2/);
    await see(section('Environment'), 'fp[-3]');
    await drop('dumps/dart-3.12.1/aot-disassembly.txt.gz');
    await see('h1', 'aot-disassembly');
    await viewer.page.locator('#functions .option', { hasText: /^tourLoop / }).click();
    await viewer.page
      .locator('.row', { hasText: 'BinaryInt64Op' })
      .first()
      .click({ position: { x: 5, y: 5 } });
    await see(section('Machine code'), /\d+ bytes.*add/s);
  });

  it('reads pastes and dropped files as the command line does, and says what it cannot', async () => {
    await open([]);
    await paste(corpusText('pastes/refused-pseudo-code.txt'));
    await see('[role=alert]', 'S-expressions, VM text or VM JSON');
    await paste(corpusText('pastes/same-logcat.txt'));
    await see('.inspector dl', 'Verdictvalid');
    await paste(corpusText('pastes/incomplete-loop-only.txt'));
    await viewer.page.locator('.box.missing .row').first().dispatchEvent('click');
    await see('h2 .badge', 'incomplete');
    await drop('faults/malformed.missing-operand.sexp');
    await see(section('Findings'), 'malformed');
    await drop('edits/constant-changed.txt');
    await see('h1', 'constant-changed');
    await drop('edits/base.txt', true);
    await see('#functions .option', /hotSim.*changed/);
  });

  it('keeps the text of a dump as text', async () => {
    await open([`${DUMPS}/aot.txt`], '#function=tourConstants');
    await see('.row', '</script>');
    await paste(HOSTILE_TEXT);
    await see('h2', '<i>"f"&x;\\ After <b>Pass</b>');
    await viewer.page.click('[data-name=v1] .definition');
    await see('.statement', HOSTILE);
    expect(await viewer.page.locator('img, h2 i').count()).to.equal(0);
  });

  it('draws a large graph only near the window, and goes to any part of it', async () => {
    const chain = Array.from(
      { length: 3000 },
      (_, at) => `B${at + 2}[join]:0 pred(B${at + 1})\n  goto:0 B${at + 3}\n`,
    );
    await open([]);
    await paste(`B0[graph]:0\nB1[function entry]:2\n  goto:0 B2\n${chain.join('')}`);
    await see('.inspector dl', '3002');
    expect(await viewer.page.locator('.box').count()).to.be.below(100);
    await viewer.page.getByLabel('Find in graph').fill('B2900[');
    await viewer.page.keyboard.press('Enter');
    expect((await boxOf('.row.selected[data-name=B2900]')).y).to.be.within(100, 900);
  });
});
