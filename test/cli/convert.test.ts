import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { dartil, scratchFolder } from '../support/cli.js';
import { corpusText } from '../support/corpus.js';

const AOT = 'corpus/dumps/dart-3.12.1/aot.txt';

describe('dartil convert', () => {
  it('takes a paste to S-expressions and back to the dump', () => {
    const sexp = dartil([
      'convert',
      'corpus/pastes/same-powershell.txt',
      '--to',
      'sexp',
      '--layout',
      'pretty',
    ]);
    const text = dartil(['convert', '-', '--to', 'text'], { input: sexp.stdout });
    expect(text).to.deep.equal({ status: 0, stdout: corpusText('pastes/clean.txt'), stderr: '' });
  });

  it('writes one JSON graph a line', () => {
    const { stdout } = dartil(['convert', AOT, '--to', 'json', '-f', 'area']);
    const names = stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line).function);
    expect(names).to.have.members(['app:///tour.dart_Circle_get_area', 'app:///tour.dart_Square_get_area']);
  });

  it('normalizes, with the details asked for', () => {
    const normal = (name) =>
      dartil(['convert', `corpus/edits/${name}.txt`, '--to=text', '--normalize', '--drop', 'types,ranges']);
    const { stdout } = normal('base');
    expect(stdout).to.equal(normal('moved').stdout).and.contain('phi(').and.not.contain('T{');
  });

  it('goes on with an incomplete graph, and says so', () => {
    const { status, stdout, stderr } = dartil([
      'convert',
      'corpus/pastes/incomplete-elided.txt',
      '--to',
      'dot',
    ]);
    expect(status).to.equal(0);
    expect(stdout).to.contain('digraph');
    expect(stderr).to.contain('this graph is incomplete');
  });

  it('refuses a flowchart that Mermaid would not draw, and names a form that works', () => {
    const chain = (length: number, line = '') =>
      `B0[graph]:0\nB1[function entry]:2\n  goto:0 B2\n${Array.from({ length }, (_, at) => `B${at + 2}[join]:0 pred(B${at + 1})\n${line}  goto:0 B${at + 3}\n`).join('')}`;
    const flowchart = (input: string) => dartil(['convert', '-', '--to', 'mermaid'], { input });
    expect(flowchart(chain(498)).status).to.equal(0);
    const refusals = {
      '501 edges': flowchart(chain(499)),
      'at most 50000': flowchart(chain(100, '  CheckStackOverflow:8(stack=0, loop=0)\n'.repeat(12))),
    };
    for (const [cause, { status, stdout, stderr }] of Object.entries(refusals)) {
      expect([status, stdout]).to.deep.equal([2, '']);
      expect(stderr).to.contain(cause).and.contain('--to svg');
    }
  });

  it('puts several pictures in a folder, and never in one file', () => {
    const folder = join(scratchFolder(), 'pictures');
    expect(dartil(['convert', AOT, '--to', 'svg', '-f', 'tourLoop*', '-o', folder]).status).to.equal(0);
    expect(readdirSync(folder)).to.have.members([
      'tourLoop-AllocateRegisters.svg',
      'tourLoop_tourLoop-AllocateRegisters.svg',
    ]);
    const { status, stderr } = dartil(['convert', AOT, '--to', 'svg', '-o', `${folder}.svg`]);
    expect([status, existsSync(`${folder}.svg`)]).to.deep.equal([2, false]);
    expect(stderr).to.contain('-o DIR/');
  });
});
