import type { Browser } from 'playwright-core';
import { CHROMIUM, launchChromium, onPath } from './programs.js';
import { describeWith } from './sdk.js';

/** A suite that needs Chromium. Its tests get the running browser from `browser`. */
export function describeWithChromium(title: string, body: (browser: () => Browser) => void): void {
  describeWith(CHROMIUM, 'chromium on the PATH or in CHROMIUM', title, () => {
    let browser: Browser;
    before(async () => {
      browser = await launchChromium();
    });
    after(() => browser.close());
    body(() => browser);
  });
}

/** A suite that needs Graphviz. `body` gets the path of `dot`. */
export function describeWithGraphviz(title: string, body: (dot: string) => void): void {
  describeWith(onPath('dot'), "Graphviz's dot on the PATH", title, body);
}
