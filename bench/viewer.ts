/* How soon the page can be used, and how long a step to the next pass takes: `npm run bench -- viewer`, after a build. */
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

function pageOf(dump: string): string {
  const file = join(scratchFolder(), 'page.html');
  const { status, stderr } = dartil(['view', `corpus/dumps/dart-3.12.1/${dump}`, '-o', file]);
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

const whole = pageOf('whole.txt.gz');
const clockTimes: number[] = [];
const cpuTimes: number[] = [];
for (let run = 0; run < RUNS; run++) {
  await page.goto('about:blank');
  await page.goto(pathToFileURL(whole).href);
  await page.waitForSelector('.row');
  clockTimes.push(await painted());
  cpuTimes.push(await cpuTime());
}
console.log(`page of a whole program: ${(statSync(whole).size / 1e6).toFixed(2)} MB`);
console.log(`first graph painted, by the clock: ${summary(clockTimes)}`);
console.log(`first graph painted, CPU: ${summary(cpuTimes)}`);

await page.goto(`${pathToFileURL(pageOf('aot-passes.txt.gz')).href}#function=main&pass=ComputeSSA`);
await page.waitForSelector('.row');
while ((await cpuTimeOf(() => page.waitForTimeout(1000))) > IDLE_MS);
const steps: number[] = [];
for (let step = 0; step < STEPS; step++) {
  steps.push(await cpuTimeOf(() => page.keyboard.press('ArrowRight').then(painted)));
}
console.log(`next pass of main, CPU: ${summary(steps)}`);
await browser.close();
