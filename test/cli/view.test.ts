import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { PAGE_LIMIT } from '../../lib/node/view.js';
import { dartil, scratchFolder } from '../support/cli.js';
import { corpusText } from '../support/corpus.js';

describe('dartil view', () => {
  const output = join(scratchFolder(), 'page.html');

  it('refuses a selection that is too large for a page, with a hint', () => {
    const dump = corpusText('dumps/dart-3.12.1/whole.txt.gz');
    const input = dump.repeat(Math.ceil(PAGE_LIMIT / dump.length) + 1);
    const { status, stderr } = dartil(['view', '-', '-o', output], { input });
    expect([status, existsSync(output)]).to.deep.equal([2, false]);
    expect(stderr).to.contain('--function');
  });

  it('writes no page when the selection matches nothing', () => {
    const { status, stderr } = dartil([
      'view',
      'corpus/pastes/clean.txt',
      '--function',
      'nothing',
      '-o',
      output,
    ]);
    expect([status, existsSync(output)]).to.deep.equal([2, false]);
    expect(stderr).to.contain("no function matches 'nothing'");
  });

  it('shows invalid and incomplete graphs, and says which are incomplete', () => {
    const inputs = ['corpus/faults/phi-arity.txt', 'corpus/pastes/incomplete-elided.txt'];
    const { status, stdout, stderr } = dartil(['view', ...inputs]);
    expect(status).to.equal(0);
    expect(stdout).to.match(/^<!doctype html>/);
    expect(stderr).to.contain('incomplete-elided.txt').and.not.contain('phi-arity');
  });
});
