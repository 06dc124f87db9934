import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { CLI, dartil, scratchFolder } from '../support/cli.js';

const posixIt = process.platform === 'win32' ? it.skip : it;
const VALID_TEXT = ['--seed', '1', '--mutate', 'none', '--format', 'text'];

function fuzzTarget(target, args, env?) {
  const cwd = scratchFolder();
  const result = dartil(['fuzz', ...VALID_TEXT, '--json', '--target', target, ...args], { cwd, env });
  return { ...result, ...JSON.parse(result.stdout), cwd };
}

describe('dartil fuzz', () => {
  it('runs a campaign, and leaves nothing behind when it finds nothing', () => {
    const cwd = scratchFolder();
    const { status, stdout, stderr } = dartil(
      ['fuzz', '--seed', '9', '--runs', '250', '--jobs', '2', '--json'],
      { cwd },
    );
    expect(stderr).to.match(/^[\d,]+ runs? a second\n$/);
    expect(JSON.parse(stdout)).to.deep.equal({ runs: 250, findings: [], seed: 9 });
    expect([status, readdirSync(cwd)]).to.deep.equal([0, []]);
  });

  it('emits valid graphs, and faults named after their rules', () => {
    const [valid, faulty] = [scratchFolder(), scratchFolder()];
    dartil(['fuzz', '--emit', '--seed', '1', '--mutate', 'none', '--runs', '20', '-o', valid]);
    expect(JSON.parse(dartil(['roundtrip', valid, '--json']).stdout)).to.include({
      graphs: 20,
      identical: 20,
    });
    dartil([
      'fuzz',
      'corpus/pastes/clean.txt',
      '--emit',
      '--seed',
      '1',
      '--mutate',
      'graph',
      '--runs',
      '4',
      '-o',
      faulty,
    ]);
    const { diagnostics } = JSON.parse(dartil(['roundtrip', faulty, '--json']).stdout);
    const names = readdirSync(faulty);
    expect(
      names.filter((name) =>
        diagnostics.some(({ file, rule }) => file.endsWith(name) && name.includes(rule)),
      ),
    ).to.have.length(4);
    expect(names.map((name) => readFileSync(join(faulty, name), 'utf8')).join('')).to.include(
      'tourBoundsCheck',
    );
  });

  posixIt("saves a target's crash once, shrunk, with the run that repeats it", () => {
    // Temporary files go in a folder whose name is awkward for a shell.
    const TMPDIR = join(scratchFolder(), `it's a "$folder"`);
    mkdirSync(TMPDIR);
    const target = 'grep -q goto {} && kill -SEGV $$; exit 1';
    const { status, findings, cwd } = fuzzTarget(target, ['--runs', '20'], { TMPDIR });
    expect([status, findings.length, readdirSync(TMPDIR)]).to.deep.equal([1, 1, []]);
    const [{ oracle, message, file, run, count }] = findings;
    expect([oracle, message]).to.deep.equal(['target-crash', 'the target was killed by SIGSEGV']);
    expect(count).to.be.above(1);
    expect(readFileSync(join(cwd, file), 'utf8')).to.equal('goto');
    expect(JSON.parse(readFileSync(join(cwd, file.replace('.txt', '.finding.json')), 'utf8'))).to.include({
      seed: 1,
      run,
    });
    expect(fuzzTarget(target, ['--first-run', `${run}`, '--runs', '1']).findings[0].file).to.equal(file);
  });

  posixIt('tells a refusal from an uncaught exception and from a strange exit code', () => {
    const oracles = (target, ...args) =>
      fuzzTarget(target, ['--runs', '1', ...args]).findings.map(({ oracle }) => oracle);
    expect(oracles('echo no >&2; exit 1')).to.deep.equal([]);
    expect(oracles('true; exit 65', '--exit-codes', '0,65')).to.deep.equal([]);
    expect(oracles('true; exit 65')).to.deep.equal(['target-crash']);
    expect(oracles('printf "TypeError\\n    at read (/a.js:1:2)\\n" >&2; exit 1')).to.deep.equal([
      'target-crash',
    ]);
  });

  posixIt(
    'has no answer for a target that refuses everything, but has for one that refuses the faulty',
    () => {
      const { status, stderr } = fuzzTarget('echo no such script >&2; exit 1', ['--runs', '2']);
      expect([status, stderr.includes('no such script')]).to.deep.equal([2, true]);
      const target = `"${process.execPath}" "${CLI}" verify {}`;
      const words = ['fuzz', '--seed', '1', '--runs', '1', '--mutate', 'graph', '--target', target];
      const strict = dartil(words, { cwd: scratchFolder() });
      expect([strict.status, strict.stderr.includes('with 0 on 0 cases')]).to.deep.equal([0, true]);
    },
  );

  posixIt('kills a target that hangs, and its children', async () => {
    const { findings, cwd } = fuzzTarget('(sleep 1; touch survived) & sleep 60', [
      '--runs',
      '1',
      '--timeout',
      '0.05',
    ]);
    expect(findings.map(({ oracle }) => oracle)).to.deep.equal(['target-hang']);
    await sleep(1200);
    expect(existsSync(join(cwd, 'survived'))).to.equal(false);
  });

  posixIt('keeps its findings after Ctrl-C', async () => {
    const cwd = scratchFolder();
    const target = 'grep -q goto {} && kill -ABRT $$; true';
    const child = spawn(process.execPath, [CLI, 'fuzz', ...VALID_TEXT, '--time', '100', '--target', target], {
      cwd,
    });
    let output = '';
    child.stdout.on('data', (text) => (output += text));
    await once(child.stdout, 'data');
    child.kill('SIGINT');
    expect(await once(child, 'close')).to.deep.equal([1, null]);
    expect(output).to.match(/seed 1: \d+ runs?, 1 finding\n$/);
    expect(readdirSync(join(cwd, 'fuzz-findings'))).to.have.length(2);
  });

  it('refuses what it cannot do', () => {
    for (const [args, message] of [
      [['--runs', '1.5'], /--runs needs a whole number/],
      [['--time', '0'], /--time needs a number of seconds/],
      [['--format', 'json', '--mutate', 'tree'], /need the format sexp/],
      [['missing.txt'], /missing.txt/],
      [['--target', './missing-program {}'], /could not run/],
    ]) {
      const { status, stderr } = dartil(['fuzz', ...args]);
      expect(stderr).to.match(message);
      expect(status).to.equal(2);
    }
  });
});

describe('dartil reduce', () => {
  it('finds the graph that a rule fires on, and shrinks it', () => {
    const input = Buffer.concat(
      ['pastes/clean.txt', 'faults/use-not-dominated.txt'].map((name) => readFileSync(`corpus/${name}`)),
    );
    const { status, stdout, stderr } = dartil(['reduce', '-', '--rule', 'use-not-dominated'], { input });
    expect(stderr).to.match(/^reduced 20 instructions in 5 blocks .* to 5 instructions/);
    const { diagnostics } = JSON.parse(dartil(['roundtrip', '-', '--json'], { input: stdout }).stdout);
    expect([status, diagnostics.map(({ rule }) => rule)]).to.deep.equal([0, ['use-not-dominated']]);
  });

  posixIt('shrinks while a command succeeds', () => {
    const [script, output] = [join(scratchFolder(), 'test.sh'), join(scratchFolder(), 'small.txt')];
    writeFileSync(script, '#!/bin/sh\ngrep -q LoadField "$1"\n', { mode: 0o755 });
    expect(
      dartil(['reduce', 'corpus/dumps/dart-3.12.1/aot.txt', '--test', script, '-o', output]).status,
    ).to.equal(0);
    expect(readFileSync(output, 'utf8')).to.include('LoadField').and.have.length.below(400);
    expect(dartil(['roundtrip', output]).status).to.equal(0);
  });

  it('says why there is nothing to reduce', () => {
    for (const [args, message] of [
      [[], /give --rule RULE or --test CMD/],
      [['--rule', 'phi-arty'], /did you mean phi-arity/],
      [['--rule', 'self-use'], /self-use does not fire[^]*these do: phi-arity/],
      [['--test', 'cd . && exit 3'], /must succeed on the input as it is, but exited with 3/],
    ]) {
      const { status, stdout, stderr } = dartil(['reduce', 'corpus/faults/phi-arity.txt', ...args]);
      expect(stderr).to.match(message);
      expect([status, stdout]).to.deep.equal([2, '']);
    }
  });
});
