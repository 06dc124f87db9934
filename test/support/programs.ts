import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { describeWith } from './sdk.js';

// With these, Chromium makes no requests of its own.
const QUIET_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

function onPath(...names: string[]): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => names.flatMap((name) => [join(folder, name), join(folder, `${name}.exe`)]))
    .find((path) => existsSync(path));
}

export const CHROMIUM = process.env.CHROMIUM || onPath('chromium', 'chromium-browser');

export function launchChromium(): Promise<Browser> {
  return chromium.launch({ executablePath: CHROMIUM, args: QUIET_FLAGS });
}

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
