import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { dartil } from '../support/cli.js';
import { DIAMOND, edit } from '../verify/examples.js';

const FAULT = 'corpus/faults/use-not-dominated.txt';

describe('dartil verify', () => {
  it('prints the example of docs/rules.md', () => {
    const { status, stdout } = dartil(['verify', FAULT]);
    expect(status).to.equal(1);
    const page = readFileSync(new URL('../../docs/rules.md', import.meta.url), 'utf8');
    expect(page).to.include(`$ dartil verify ${FAULT}\n${stdout}\`\`\``);
  });

  it('passes a valid dump, and only counts its notes', () => {
    const { status, stdout, stderr } = dartil(['verify', 'corpus/dumps/dart-3.12.1/aot.txt']);
    expect([status, stdout]).to.deep.equal([0, '28 graphs: 28 valid\n']);
    expect(stderr).to.match(/^\d+ notes? not shown/);
  });

  it('says how many valid graphs it could check only in part', () => {
    const changes = ['CheckTomorrow(v2)', 'CheckSmi(v2 or else v99)', 'CheckSmi(v2)'];
    const input = changes.map((line) => edit(DIAMOND, 'goto:10', `${line}\n    goto:10`)).join('');
    expect(dartil(['verify', '-'], { input })).to.include({
      status: 0,
      stdout: '3 graphs: 3 valid (2 only partly checked: some instructions were not understood)\n',
    });
    const { stdout } = dartil(['verify', '-', '--json'], { input });
    expect(JSON.parse(stdout)).to.include({ valid: 3, partlyChecked: 2 });
  });

  it('answers no for an incomplete graph', () => {
    const { status, stdout } = dartil(['verify', 'corpus/pastes/incomplete-elided.txt']);
    expect(status).to.equal(1);
    expect(stdout).to.include('warning[incomplete]').and.include('incomplete-elided.txt:22:5');
  });

  it('goes on past a bad input, and the highest code wins', () => {
    const files = ['faults/malformed.block-type.sexp', 'faults/phi-arity.txt', 'pastes/clean.txt'];
    const { status, stdout } = dartil(['verify', '--json', ...files.map((file) => `corpus/${file}`)]);
    const { diagnostics, ...totals } = JSON.parse(stdout);
    expect(status).to.equal(2);
    expect(totals).to.deep.equal({ graphs: 2, valid: 1, invalid: 1, incomplete: 0 });
    expect(diagnostics.map(({ rule }) => rule)).to.deep.equal(['malformed', 'phi-arity']);
  });

  it('names the first pass that has a fault, once', () => {
    const broken = (pass) => edit(DIAMOND, 'CSE', pass, 'DartReturn:20(v6)', 'DartReturn:20(v3)');
    const { stdout } = dartil(['verify', '-'], { input: DIAMOND + broken('LICM') + broken('DSE') });
    expect(stdout.match(/^error\[/gm)).to.have.length(1);
    expect(stdout).to.include('it first appears "After LICM"; the graph "After CSE" did not have it');
    expect(stdout).to.include('3 graphs: 1 valid, 2 invalid (1 repeat in later passes not shown)');
  });

  it('writes annotations and SARIF, and nothing else, on standard output', () => {
    const github = dartil(['verify', FAULT, '--format', 'github']);
    expect(github.stdout).to.match(
      /^::error file=corpus\/faults\/use-not-dominated\.txt,line=31,col=24,title=use-not-dominated::v10 .*\n$/,
    );
    const [result] = JSON.parse(dartil(['verify', FAULT, '--format', 'sarif']).stdout).runs[0].results;
    expect(result.locations[0].physicalLocation).to.deep.equal({
      artifactLocation: { uri: FAULT },
      region: { startLine: 31, startColumn: 24, endLine: 31, endColumn: 27 },
    });
  });
});
