/*
 * How soon the page can be used, and how long a step to the next pass takes. A program adds the page of all its
 * functions, with their source and machine code.
 *
 *   npm run bench -- viewer [FILE.dart]
 */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { dartil, scratchFolder } from '../test/support/cli.js';
import { launchChromium } from '../test/support/programs.js';
import { median } from './timed.js';

const RUNS = 5;
const STEPS = 60;
/** The page has finished its background work when it uses less CPU than this in a second. */
const IDLE_MS = 5;

const DUMPS = 'corpus/dumps/dart-3.12.1';

function pageOf(...args: string[]): string {
  const file = join(scratchFolder(), 'page.html');
  const { status, stderr } = dartil(['view', ...args, '-o', file]);
  if (status !== 0) throw new Error(stderr);
  return file;
}

function summary(times: number[]): string {
  return `median ${median(times).toFixed(0)} ms, worst ${Math.max(...times).toFixed(0)} ms`;
}

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
const painted = (): Promise<number> =>
  page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now())))),
  );

const devTools = await page.context().newCDPSession(page);
await devTools.send('Performance.enable', { timeDomain: 'threadTicks' });

/** What the page's thread has used since it was opened, in milliseconds. */
async function cpuTime(): Promise<number> {
  const { metrics } = await devTools.send('Performance.getMetrics');
  return metrics.find(({ name }) => name === 'TaskDuration')!.value * 1000;
}

async function cpuTimeOf(work: () => Promise<unknown>): Promise<number> {
  const start = await cpuTime();
  await work();
  return (await cpuTime()) - start;
}

// The page tells when its first row was painted, since asking from outside would wait for its background work.
await page.addInitScript(`window.firstPaint = new Promise((done) => {
  const observer = new MutationObserver(() => {
    if (document.querySelector('.row') === null) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now())));
  });
  observer.observe(document, { childList: true, subtree: true });
})`);

const pages = [
  ['one function, the baseline', pageOf(`${DUMPS}/aot.txt`, '--function', 'tourLoop')],
  ['a whole dump', pageOf(`${DUMPS}/whole.txt.gz`)],
  ...process.argv.slice(2).map((program) => [program, pageOf(program)] as const),
] as const;
const paints = pages.map((): number[] => []);
const cpuTimes = pages.map((): number[] => []);
for (let run = 0; run < RUNS; run++) {
  for (const [at, [, file]] of pages.entries()) {
    await page.goto('about:blank');
    await page.goto(pathToFileURL(file).href);
    paints[at]!.push(await page.evaluate<number>('firstPaint'));
    cpuTimes[at]!.push(await cpuTime());
  }
}
for (const [at, [title, file]] of pages.entries()) {
  const ratio = median(paints[at]!) / median(paints[0]!);
  console.log(`${title}, ${(statSync(file).size / 1e6).toFixed(2)} MB`);
  console.log(`  first paint, by the clock: ${summary(paints[at]!)}; ${ratio.toFixed(1)} times the baseline`);
  console.log(`  first paint, CPU: ${summary(cpuTimes[at]!)}`);
}

await page.goto(`${pathToFileURL(pageOf(`${DUMPS}/aot-passes.txt.gz`)).href}#function=main&pass=ComputeSSA`);
await page.waitForSelector('.row');
while ((await cpuTimeOf(() => page.waitForTimeout(1000))) > IDLE_MS);
const steps: number[] = [];
for (let step = 0; step < STEPS; step++) {
  steps.push(await cpuTimeOf(() => page.keyboard.press('ArrowRight').then(painted)));
}
console.log(`next pass of main, CPU: ${summary(steps)}`);
await browser.close();
