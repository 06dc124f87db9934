import { expect } from 'chai';
import { corpusText } from '../support/corpus.js';
import { DUMPS, describeViewer, section } from './driver.js';

describeViewer('moving about in the viewer', (viewer) => {
  const { open, openPasses, see, seeNo, texts, boxOf, click, press, isWithin, scrollOf } = viewer;
  const follow = (link: string) => viewer.page.evaluate((hash) => (location.hash = hash), link);

  it('goes back to each earlier function, pass and value, and to where a jump began', async () => {
    const { page } = viewer;
    await page.setViewportSize({ width: 1400, height: 400 });
    await openPasses('#function=tourLoop&pass=LICM&value=v10');
    await press('ArrowRight', ',');
    await see('h2', 'tourNestedLoops');
    await page.goBack();
    await page.goBack();
    await see('h2', 'tourLoop After LICM');
    await see('.row.selected', 'v10 <-');
    const use = page.locator('[data-name=v29] .value', { hasText: /^v2$/ });
    const before = await use.boundingBox();
    await use.click();
    await use.click();
    expect([await isWithin('.row.selected'), await isWithin('[data-name=v29]')]).to.deep.equal([true, false]);
    await page.goBack();
    await page.waitForFunction(
      (y) => document.querySelector('[data-name=v29] .value')!.getBoundingClientRect().y === y,
      before!.y,
    );
    await page.goBack();
    await see('.row.selected', 'v10 <-');
  });

  it('links to a removed instruction, and to the choice of changes', async () => {
    await openPasses('#function=tourLoop&pass=ApplyClassIds');
    await click('.row.removed', 'v7 <- StaticCall');
    await viewer.page.reload();
    await see('.row.removed.selected', 'v7 <- StaticCall');
    await viewer.page.getByLabel('Changes to show').selectOption('none');
    await viewer.page.reload();
    await see('.statement', 'v7 <- StaticCall');
    expect(await viewer.page.getByLabel('Changes to show').inputValue()).to.equal('none');
  });

  it('says just what a link lacks, until a good one comes', async () => {
    await openPasses('#function=nope&pass=LICM&value=v999');
    expect(await texts('[role=alert] p')).to.deep.equal([
      'The link names function nope, which aot-passes.txt.gz lacks.',
    ]);
    await follow('#function=tourLoop&value=v999');
    await see('[role=alert] p', /^The link names value v999, which tourLoop lacks.$/);
    await follow('#function=tourLoop&pass=LICM');
    await seeNo('[role=alert]');
  });

  it('shows a range of classes in an inline cache as a range', async () => {
    await open([`${DUMPS}/jit.txt`, '--function', 'main'], '#function=main&copy=2');
    await press('g');
    await viewer.page.keyboard.insertText('cid 54-57');
    await press('Enter');
    await see(section('Inline cache'), '4 classes, cid 54-57 → Object.toString ×28');
    await see(section('Inline cache'), 'Config → Object.toString ×28');
  });

  it('follows a value that is replaced, and marks each user whose input was', async () => {
    await openPasses('#function=tourLoop&pass=ComputeSSA&value=v10');
    await press('ArrowRight', 'ArrowRight', 'ArrowRight');
    await see('.row.selected:not(.removed)', 'v10 <- BinaryInt64Op');
    await see(section('History'), 'replaced');
    expect((await texts('.inspector .said')).join()).to.equal('It has taken the place of v10 of ComputeSSA.');
    await follow('#function=tourLoop&pass=Canonicalize%234');
    await see('.row.changed[data-name=v4]');
    await follow('#function=tourLoop&pass=LICM&value=v19');
    await see('.row.selected', 'GenericCheckBound');
    await press('Shift+ArrowRight');
    await see('.row.removed.selected');
    await see(section('Replaced by'), 'v5 <- phi');
    await press('ArrowRight');
    await see('.row.selected', 'v5 <- phi');
  });

  it('shows hits and the selection from far away, and zooms in on them', async () => {
    await open([`${DUMPS}/whole.txt.gz`, '--function', 'Uri.parse']);
    await press('f', 'g');
    await viewer.page.keyboard.insertText('DartReturn');
    await see('.marker.found');
    const outline = await viewer.page
      .locator('.box')
      .first()
      .evaluate(
        (box: HTMLElement) =>
          (Number.parseFloat(getComputedStyle(box).outlineWidth) * box.getBoundingClientRect().width) /
          box.offsetWidth,
      );
    expect(outline).to.be.above(0.3);
    await press('Shift+Enter');
    await see('[role=status]', /^(\d+) of \1$/);
    await see('.row.found.selected', 'DartReturn');
    await press('Enter');
    await see('[role=status]', /^1 of \d+$/);
    await press('Escape', 'f');
    expect([(await boxOf('.marker.selected')).width, await isWithin('.marker.selected')]).to.deep.equal([
      24,
      true,
    ]);
    await press('+', '+', '+', '0');
    await see('.row.selected', 'DartReturn');
    expect(await isWithin('.row.selected')).to.equal(true);
  });

  it('finds a line that was copied from the dump, and a finding', async () => {
    const name = 'faults/use-not-dominated.txt';
    await open([`corpus/${name}`]);
    const lines = corpusText(name)
      .split('\n')
      .filter((line) => /^ *\d+: /.test(line));
    expect(lines.length).to.be.above(8);
    for (const line of [...lines, 'does not dominate']) {
      await viewer.page.getByLabel('Find in graph').fill(line);
      expect((await texts('[role=status]')).join(), line).to.match(/^[12] found$/);
    }
    await press('Enter');
    await see('.finding.found.selected');
    await see('[role=status]', '1 of 1');
  });

  it('has keys that work after a search or a choice, and on any keyboard', async () => {
    const { page } = viewer;
    await openPasses('#function=tourLoop');
    const all = await texts('#functions .option');
    await press('/', 'L', 'o', 'o', 'p', 'Enter');
    await see('h2', /^tourNestedLoops /);
    await press('/', 'z', 'Escape', 'g', 'v', 'Escape');
    expect([await texts('#functions .option'), await texts('.found')]).to.deep.equal([all, []]);
    await page.getByLabel('Changes to show').focus();
    await page.getByLabel('Changes to show').selectOption('none');
    await press('ArrowUp');
    await see('.passes .bar', '60 of 61');
    const [chosen] = await page
      .locator('#functions [aria-selected=true]')
      .evaluateAll((rows) => rows.map(({ id }) => id));
    await page
      .locator('body')
      .dispatchEvent('keydown', { key: ']', ctrlKey: true, altKey: true, bubbles: true });
    await see(`#${chosen} + [aria-selected=true]`);

    await follow('#function=tourLoop&value=v10');
    await see('.row.selected[data-name=v10]');
    await press('x', 'x');
    await see('.row.selected .lit', 'v27');
    await press('Enter');
    await see('.row.selected[data-name=v27]');
    await press('h');
    await see('.row.selected[data-name=v29]');
  });

  it('keeps the pass, the selection and the scroll across functions and views', async () => {
    const { page } = viewer;
    await page.setViewportSize({ width: 1400, height: 400 });
    await openPasses('#function=tourNestedLoops&pass=LICM&value=v10&view=text');
    await page.locator('.canvas').evaluate((canvas) => canvas.scrollBy(0, 300));
    await page.locator('.inspector').evaluate((panel) => panel.scrollBy(0, 100));
    const top = await scrollOf('.canvas');
    await click('#functions .option', 'inlinee');
    await click('#functions .option:not(.quiet)', 'tourLoop');
    await see('h2', 'tourLoop After LICM');
    await click('#functions .option:not(.quiet)', 'tourNestedLoops');
    await see('.row.selected[data-name=v10]');
    await press('1');
    expect(await isWithin('.row.selected')).to.equal(true);
    await press('2');
    expect(await scrollOf('.canvas')).to.equal(top);
    await page.locator('.inspector').evaluate((panel) => panel.scrollBy(0, 100));
    expect(await scrollOf('.inspector')).to.be.above(0);
    await press('j');
    expect(await scrollOf('.inspector')).to.equal(0);
  });

  it('never lets the wheel leave the graph', async () => {
    await openPasses('#function=tourNestedLoops');
    for (const [deltaX, deltaY] of [
      [0, 9000],
      [9000, 0],
      [-9000, -9000],
    ]) {
      await viewer.page.locator('.canvas').dispatchEvent('wheel', { deltaX, deltaY });
      const seen = await viewer.page.locator('.canvas').evaluate((canvas) => {
        const { left, right, top, bottom } = canvas.getBoundingClientRect();
        const boxes = [...canvas.querySelectorAll('.box')].map((box) => box.getBoundingClientRect());
        return boxes.some(
          (box) =>
            box.right > left + 20 && box.left < right - 20 && box.bottom > top + 20 && box.top < bottom - 20,
        );
      });
      expect(seen).to.equal(true);
    }
  });

  for (const width of [800, 400]) {
    it(`keeps its title and every control in reach at ${width} px`, async () => {
      const { page } = viewer;
      await page.setViewportSize({ width, height: 800 });
      await openPasses('#function=tourNestedLoops&pass=LICM&value=v10');
      await click('button', 'Options');
      for (const panel of ['Functions', 'Details']) {
        await click('button', panel);
        const hidden = await page
          .locator(':is(header, nav, .panel-buttons, .zoom) :is(h2 b, button, input:not([hidden]), select)')
          .evaluateAll((controls) =>
            controls.flatMap((control) => {
              const { left, right, top, bottom } = control.getBoundingClientRect();
              const isSeen = [left + 3, right - 3].every((x) =>
                control.contains(document.elementFromPoint(x, (top + bottom) / 2)),
              );
              return isSeen ? [] : control.outerHTML;
            }),
          );
        expect(hidden).to.deep.equal([]);
        expect((await boxOf('.canvas')).width).to.equal(width);
        expect((await boxOf('.canvas')).height).to.be.above(200);
      }
    });
  }
});
