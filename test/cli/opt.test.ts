import { expect } from 'chai';
import { dartil } from '../support/cli.js';

const PASSES = 'corpus/dumps/dart-3.12.1/aot-passes.txt.gz';
const select = (name: string) => ['opt', PASSES, '-f', name, '--pass', 'SelectRepresentations'];

describe('dartil opt', () => {
  it('writes S-expressions that it can read again, with nothing left to do', () => {
    const first = dartil([...select('tourNestedLoops'), '--run', 'gvn,licm,gvn,dce']);
    expect(first).to.include({ status: 0, stderr: '' });
    expect(first.stdout).to.match(/^\(FlowGraph/);
    expect(dartil(['opt', '-', '--explain'], { input: first.stdout })).to.deep.equal(first);
  });

  it('writes every form that convert does', () => {
    expect(dartil([...select('tourLoop'), '--to', 'svg', '--view', 'dominators']).stdout).to.contain('<svg');
    expect(dartil([...select('tourLoop'), '--to', 'mermaid']).stdout).to.contain('flowchart');
  });

  it('explains on standard error', () => {
    const { stdout, stderr } = dartil([
      ...select('tourRedundant'),
      '--run',
      'gvn',
      '--explain',
      '--trust-names',
      '--to',
      'text',
    ]);
    expect(stderr).to.include(
      'tourRedundant, After SelectRepresentations\n  gvn: merged v8 (BinaryInt64Op) in B1: the same as v5\n',
    );
    expect(stdout.match(/LoadField/g)).to.have.length(1);
  });

  it('gives the remarks as JSON', () => {
    const { graphs, diagnostics } = JSON.parse(dartil([...select('tourRedundant'), '--json']).stdout);
    expect(diagnostics).to.deep.equal([]);
    expect(graphs[0].outcome).to.equal('optimized');
    expect(graphs[0].remarks).to.deep.equal([
      {
        pass: 'gvn',
        action: 'merged',
        op: 'BinaryInt64Op',
        block: 'B1',
        value: 'v8',
        message: 'the same as v5',
      },
    ]);
  });

  it('takes --assume-nothing for the default, and not with --trust-names', () => {
    const stated = [...select('tourRedundant'), '--assume-nothing'];
    expect(dartil(stated)).to.deep.equal(dartil(select('tourRedundant')));
    const { status, stderr } = dartil([...stated, '--trust-names']);
    expect(status).to.equal(2);
    expect(stderr).to.include('--trust-names and --assume-nothing contradict each other');
  });

  it('says once why graphs are not rewritten, and writes them as they are', () => {
    const file = 'corpus/dumps/dart-3.12.1/aot.txt';
    const { status, stdout, stderr } = dartil(['opt', file]);
    expect(status).to.equal(0);
    expect(stderr.match(/warning/g)).to.have.length(1);
    expect(stderr).to.include('27 more graphs, not optimized: its registers are allocated');
    expect(stdout).to.equal(dartil(['convert', file, '--to', 'sexp']).stdout);
  });

  it('exits with 1 for an invalid graph and 2 for an unknown pass', () => {
    expect(dartil(['opt', 'corpus/faults/use-not-dominated.txt']).status).to.equal(1);
    const { status, stderr } = dartil(['opt', PASSES, '--run', 'gvn,cse']);
    expect(status).to.equal(2);
    expect(stderr).to.include('no pass is named "cse"; the passes are gvn, licm, dce');
  });
});
