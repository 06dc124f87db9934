import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { SandboxJudge } from '../../../lib/node/fuzz/sandbox.js';
import { scratchFolder } from '../../support/cli.js';

const FAULTY_WORKER = `export default ({ recipes, begun }) => recipes.map(({ run }) => {
  Atomics.add(begun, 0, 1);
  while (run === 1);
  for (const kept = []; run === 2; ) kept.push(Array(1e6).fill(0.5));
  return run === 3 ? { oracle: 'crash' } : undefined;
});`;

async function oraclesOf(runs, timeoutSeconds) {
  const worker = join(scratchFolder(), 'worker.mjs');
  writeFileSync(worker, FAULTY_WORKER);
  const judge = new SandboxJudge({ seed: 0 }, { jobs: 1, timeoutSeconds }, pathToFileURL(worker));
  try {
    return (await judge.judge(runs.map((run) => ({ run })))).map((failure) => failure?.oracle);
  } finally {
    await judge.close();
  }
}

describe('the sandbox', () => {
  it('stops a case that hangs, and still judges the others', async () => {
    expect(await oraclesOf([3, 0, 1, 3], 0.5)).to.deep.equal(['crash', undefined, 'hang', 'crash']);
  });

  it('stops a case that fills the heap', async () => {
    expect(await oraclesOf([2, 3], 100)).to.deep.equal(['memory', 'crash']);
  });
});
