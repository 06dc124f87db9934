import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { corpusPath } from '../support/corpus.js';
import { type Firefox, launchFirefox } from '../support/firefox.js';
import { FIREFOX } from '../support/programs.js';
import { describeWith } from '../support/sdk.js';
import { pageOf } from './driver.js';

const ARROW_LEFT = '\uE012';

describeWith(FIREFOX, 'firefox-esr on the PATH or in FIREFOX', 'the viewer in Firefox', (program) => {
  let firefox: Firefox;
  before(async () => {
    firefox = await launchFirefox(program);
    await firefox.send('SetTimeouts', { implicit: 30_000 });
    await firefox.send('SetWindowRect', { width: 1400, height: 900 });
  });
  after(() => firefox.close());

  /** Waits for an element that holds the text, and gives its id. */
  async function see(path: string, text = ''): Promise<string> {
    const found = await firefox.send('FindElement', {
      using: 'xpath',
      value: `//${path}[contains(., '${text}')]`,
    });
    return Object.values(found as object)[0];
  }
  const withClass = (name: string) => `*[contains(@class, '${name}')]`;

  it('draws, selects, validates, goes back, opens a gzip file and keeps it', async () => {
    const page = pathToFileURL(pageOf(['corpus/cases/miscompiled/store-through-view.txt']));
    await firefox.send('Navigate', { url: page.href });
    await see(withClass('finding'), 'overlaps parameter 0');
    const row = await see(withClass('row removed'), 'v7 <- LoadIndexed');
    expect(await firefox.send('GetElementCSSValue', { id: row, propertyName: 'background-color' })).to.equal(
      'rgb(253, 227, 227)',
    );
    await firefox.send('ElementClick', { id: row });
    await see(withClass('statement'), 'LoadIndexed');
    await firefox.send('ElementSendKeys', { id: await see(withClass('canvas')), text: ARROW_LEFT });
    await see('h2', 'Before CSE');
    await firefox.send('Back');
    await see('h2', 'After CSE');

    const file = corpusPath('dumps/format-1/jit-3.12.sexp.gz');
    await firefox.send('ElementSendKeys', { id: await see('input[@type="file"]'), text: file });
    await see('section[@class="functions"]/div/span', '42');
    await firefox.send('Refresh');
    await see('h1', 'jit-3.12.sexp.gz');
    await see(withClass('row'));
    expect(
      await firefox.send('ExecuteScript', {
        script: 'return document.querySelector("[role=alert]")?.textContent',
        args: [],
      }),
    ).to.equal(null);
  });
});
