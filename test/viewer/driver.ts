/* Makes pages, and works them in Chromium as a user would. Any error, dialog or request of a page fails its test. */
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import type { Dialog, Page } from 'playwright-core';
import { dartil, scratchFolder } from '../support/cli.js';
import { corpusPath } from '../support/corpus.js';
import { describeWithChromium } from '../support/program-suites.js';

export const DUMPS = 'corpus/dumps/dart-3.12.1';
export const PASSES = [
  `${DUMPS}/aot-passes.txt.gz`,
  '--function',
  'tourLoop',
  '--function',
  'tourNestedLoops',
  '--function',
  '*set_x',
];

const pages = new Map<string, string>();

/** The file that `dartil view` writes for these arguments. */
export function pageOf(args: readonly string[]): string {
  const key = args.join(' ');
  if (!pages.has(key)) {
    const file = join(scratchFolder(), 'page.html');
    const { status, stderr } = dartil(['view', ...args, '-o', file]);
    expect(status, stderr).to.equal(0);
    pages.set(key, file);
  }
  return pages.get(key)!;
}

export const section = (title: string) => `.inspector section[aria-label="${title}"]`;

class Viewer {
  page!: Page;
  faults: string[] = [];
  onDialog = (dialog: Dialog): unknown => this.faults.push(`a dialog: ${dialog.type()}`) && dialog.accept();

  visit = async (file: string, link = '') => {
    await this.page.goto('about:blank');
    await this.page.goto(pathToFileURL(file).href + link);
    await this.page.waitForSelector('.welcome, .row');
  };
  open = (args: readonly string[], link = '') => this.visit(pageOf(args), link);
  openPasses = (link: string) => this.open(PASSES, link);

  see = (selector: string, hasText?: string | RegExp) =>
    this.page.locator(selector, { hasText }).first().waitFor();
  seeNo = (selector: string) => this.page.waitForSelector(selector, { state: 'detached' });
  texts = (selector: string) => this.page.locator(selector).allTextContents();
  boxOf = async (selector: string) => (await this.page.locator(selector).first().boundingBox())!;
  click = (selector: string, hasText?: string | RegExp) =>
    this.page
      .locator(selector, { hasText })
      .first()
      .click({ position: { x: 5, y: 5 } });
  press = async (...keys: string[]) => {
    for (const key of keys) await this.page.keyboard.press(key);
  };
  isWithin = async (selector: string, frame = '.canvas') => {
    const [box, outer] = [await this.boxOf(selector), await this.boxOf(frame)];
    const [x, y] = [box.x + Math.min(box.width, 20) / 2 - outer.x, box.y + box.height / 2 - outer.y];
    return x > 0 && x < outer.width && y > 0 && y < outer.height;
  };
  scrollOf = (selector: string) => this.page.locator(selector).evaluate(({ scrollTop }) => scrollTop);

  paste = (text: string) =>
    this.page.evaluate((pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', pasted);
      document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
    }, text);

  /** Each file is its name, its content, and how often that is repeated. */
  dropFiles = (files: readonly (readonly [string, Buffer | string, number?])[], shiftKey = false) =>
    this.page.evaluate(
      ({ files, shiftKey }) => {
        const dataTransfer = new DataTransfer();
        for (const { name, base64, times } of files) {
          const bytes = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
          dataTransfer.items.add(new File(Array(times).fill(bytes), name));
        }
        document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, shiftKey, bubbles: true }));
      },
      {
        files: files.map(([name, content, times = 1]) => ({
          name,
          times,
          base64: Buffer.from(content).toString('base64'),
        })),
        shiftKey,
      },
    );
  drop = (name: string, shiftKey = false) =>
    this.dropFiles([[basename(name), readFileSync(corpusPath(name))]], shiftKey);
}

export function describeViewer(title: string, body: (viewer: Viewer) => void): void {
  describeWithChromium(title, (browser) => {
    const viewer = new Viewer();
    const { onDialog } = viewer;
    before(async () => {
      const page = (viewer.page = await browser().newPage());
      page.on('pageerror', (error) => viewer.faults.push(error.stack ?? String(error)));
      page.on('console', (message) => viewer.faults.push(message.text()));
      page.on('dialog', (dialog) => viewer.onDialog(dialog));
      page.on('request', (request) => {
        // The page makes its worker from a blob.
        if (!request.isNavigationRequest() && !request.url().startsWith('blob:'))
          viewer.faults.push(`a request: ${request.url()}`);
      });
    });
    beforeEach(() => {
      Object.assign(viewer, { faults: [], onDialog });
      return viewer.page.setViewportSize({ width: 1400, height: 900 });
    });
    afterEach(() => expect(viewer.faults).to.deep.equal([]));
    body(viewer);
  });
}
