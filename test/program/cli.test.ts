import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { writeSexp } from '../../lib/formats/sexp/write.js';
import { dartil, scratchFolder } from '../support/cli.js';
import { corpusBytes } from '../support/corpus.js';
import { describeWithOldSdk, describeWithSdk } from '../support/sdk.js';
import { allocate, call, graphsOf, send, sexp } from './support.js';

const TRACE = 'corpus/traces/precompiler-trace.json';
const DEOPTS = 'corpus/dumps/corners/jit-deopt-3.12.1.txt';
const input =
  sexp(':main', allocate('A') + send('run') + call(':<b>')) + sexp('A:run') + sexp(':<b>') + sexp(':dead');

describe('dartil reach', () => {
  it('explains a function of a trace, from a file or gzipped on standard input', () => {
    const args = ['--why', 'Circle.area', '--json'];
    const { status, stdout } = dartil(['reach', TRACE, ...args]);
    const { reachable, dropped, why } = JSON.parse(stdout);
    expect([status, reachable.length, dropped.length, why.at(-2)]).to.deep.equal([
      0,
      1422,
      0,
      'app:///tour.dart::tourPolymorphic',
    ]);
    const piped = dartil(['reach', '-', ...args], {
      input: gzipSync(corpusBytes('traces/precompiler-trace.json')),
    });
    expect(piped.stdout).to.equal(stdout);
  });

  it('lists and counts', () => {
    const { stdout } = dartil(['reach', '-'], { input });
    expect(stdout)
      .to.match(/Not reached, but may run\n {2}package:a\/a.dart::dead\n/)
      .and.not.to.include('Dropped');
    expect(stdout).to.include(
      '3 functions reachable, 0 functions dropped; 1 class allocated, 1 selector sent\ncannot tell whether 1 other',
    );
  });

  it('calls a function dropped only when that is proved', () => {
    const why = (...args: string[]) =>
      dartil(['reach', '-', '--why', 'dead', ...args], { input: sexp(':main') + sexp(':dead') }).stdout;
    expect(why()).to.match(/^cannot tell whether .*dead can run/);
    expect(why('--root', 'main')).to.include('dead is dropped');
  });

  it('exits with 1 when no chain is found, and gives no answer for an unknown one or without a root', () => {
    expect(dartil(['reach', '-', '--why', 'dead'], { input })).to.include({ status: 1 });
    const unknown = dartil(['reach', '-', '--root', 'deed', '--json'], { input });
    expect([unknown.status, JSON.parse(unknown.stdout).reachable]).to.deep.equal([2, []]);
    expect(unknown.stderr).to.include('did you mean dead');
    const rootless = dartil(['reach', '-'], { input: sexp(':f') });
    expect([rootless.status, rootless.stderr.includes('--root')]).to.deep.equal([2, true]);
  });

  it('prunes into a file, and still reports', () => {
    const file = join(scratchFolder(), 'live.sexp');
    const { stdout } = dartil(['reach', '-', '--prune', '-o', file, '--json'], { input });
    expect(JSON.parse(stdout).undecided).to.have.length(1);
    expect(readFileSync(file, 'utf8').match(/\(FlowGraph /g)).to.have.length(4);
    expect(readFileSync(file, 'utf8')).to.include('InstanceCall');
  });

  it('refuses to prune with the trace of another compilation', () => {
    const { status, stdout, stderr } = dartil(['reach', '-', '--prune', '--trace', TRACE], { input });
    expect([status, stdout]).to.deep.equal([2, '']);
    expect(stderr).to.include('not the trace of the compilation');
  });

  it('prunes nothing when a graph cannot be read', () => {
    const { status, stdout } = dartil(['reach', '-', '--prune'], { input: input + sexp(':f', '(Goto)') });
    expect([status, stdout]).to.deep.equal([2, '']);
  });

  it('draws the call graph, with names as text', () => {
    const { stdout } = dartil(['reach', '-', '--to', 'svg'], { input });
    expect(stdout).to.include('&lt;b&gt;').and.not.to.include('dead');
    expect(dartil(['reach', '-', '--to', 'dot'], { input }).stdout.match(/->/g)).to.have.length(2);
  });

  it('refuses a call graph that Mermaid would not draw', () => {
    const { status, stderr } = dartil(['reach', TRACE, '--to', 'mermaid']);
    expect([status, stderr]).to.match(/^2,.*--to svg/s);
  });

  it('refuses a trace that is cut short, or one to prune', () => {
    const file = join(scratchFolder(), 'cut.json');
    writeFileSync(file, corpusBytes('traces/precompiler-trace.json').subarray(0, 5000));
    const cut = dartil(['reach', file]);
    expect([cut.status, cut.stderr.includes('not a valid precompiler trace')]).to.deep.equal([2, true]);
    expect(dartil(['reach', TRACE, '--prune']).status).to.equal(2);
  });
});

for (const [describeWith, version] of [
  [describeWithSdk, 3],
  [describeWithOldSdk, 2],
] as const) {
  describeWith(`dartil reach on a Dart ${version} program`, (sdk) => {
    it('asks the SDK for the trace and the sizes', () => {
      const { stdout } = dartil([
        'reach',
        'corpus/programs/tour.dart',
        '--sdk',
        sdk,
        '--why',
        'Circle.area',
        '--json',
      ]);
      const { source, dropped, why, retained } = JSON.parse(stdout);
      expect([source, dropped]).to.deep.equal(['trace', []]);
      expect(why.at(-2)).to.match(/tourPolymorphic$/);
      expect(retained.find((row) => row.function === why.at(-1)).bytes).to.be.within(8, 100);
    });
  });
}

describeWithSdk('dartil reach --prune on a program', (sdk) => {
  it('prunes nothing that the runtime calls or a constant holds, and binds by the trace', () => {
    const file = join(scratchFolder(), 'live.sexp');
    const roots = ['secondUser', 'measure', 'usesOwnParse'].flatMap((root) => ['--root', root]);
    const program = 'corpus/cases/rewrites/entry-points.dart';
    const { stdout } = dartil(['reach', program, '--sdk', sdk, ...roots, '--prune', '-o', file, '--json']);
    const graphs = graphsOf(readFileSync(file, 'utf8'));
    const graphOf = (name: string) => graphs.find((graph) => graph.name.endsWith(name));
    for (const name of ['_fromEmbedder', '_behindEntryPoint', '_insideConstant', 'Ghost_noSuchMethod'])
      expect(graphOf(name), name).not.to.equal(undefined);
    expect(graphOf('_onlyFromMain')).to.equal(undefined);
    expect(JSON.parse(stdout).undecided.join()).to.include('fromEmbedder').and.not.to.include('onlyFromMain');
    expect(writeSexp(graphOf('_measure')!)).to.include('DispatchTableCall');
    expect(writeSexp(graphOf('_usesOwnParse')!)).to.include('entry-points.dart:Own:parse');
  });
});

describeWithSdk('dartil reach and calls under the JIT', (sdk) => {
  it('leaves a call that never ran unbound', () => {
    const program = 'corpus/cases/rewrites/cold-call.dart';
    const { status, stdout, stderr } = dartil([
      'reach',
      program,
      '--sdk',
      sdk,
      '--jit',
      '--prune',
      '--to',
      'text',
    ]);
    expect(status).to.equal(0);
    expect(stdout).to.match(/InstanceCall:\d+\( area</);
    expect(stderr).to.include('bound 0 calls');
  });

  it('classifies sites by their receiver classes', () => {
    const functions = ['four', 'five', 'oneReceiver'].flatMap((name) => ['-f', name]);
    const program = 'corpus/cases/explain/receivers.dart';
    const sites = JSON.parse(
      dartil(['calls', program, '--sdk', sdk, '--jit', '--json', ...functions]).stdout,
    );
    expect(
      sites.map((site) => `${site.function.split('_').at(-1)} ${site.kind} ${site.countKind}`),
    ).to.have.members([
      'four polymorphic warm-up',
      'five megamorphic warm-up',
      'oneReceiver monomorphic warm-up',
    ]);
  });
});

describe('dartil calls', () => {
  it('shows the receivers of a site', () => {
    const { status, stdout } = dartil([
      'calls',
      'corpus/dumps/dart-3.12.1/jit-passes.txt.gz',
      '-f',
      'tourDynamic',
    ]);
    expect(status).to.equal(0);
    expect(stdout).to.include('warm-up counts, not how hot');
    expect(stdout).to.match(
      /100 {2}dyn:speak in .*tourDynamic.*: polymorphic\n +50 {2}Duck -> Duck.speak\n +50 {2}Robot/,
    );
  });

  it('gives each site the reasons of its function', () => {
    const log =
      "Deoptimizing (reason 3 'CheckSmi') at pc=01 fp=02 'file:///app/tour.dart_::_main' (count 0)\n";
    const { stdout } = dartil(['calls', 'corpus/dumps/dart-3.12.1/jit.txt', '-', '--json', '--top', '1'], {
      input: log,
    });
    expect(JSON.parse(stdout).map((site) => site.functionDeopts)).to.deep.equal([
      [{ reason: 'CheckSmi', count: 1 }],
    ]);
  });

  it('reads the reasons between graphs', () => {
    const { status, stdout } = dartil(['calls', DEOPTS, '--deopts', '-f', 'cornerDeopt', '--json']);
    expect([status, JSON.parse(stdout)]).to.deep.equal([
      0,
      [{ function: 'file:///app/corners.dart_::_cornerDeopt', reasons: [{ reason: 'CheckSmi', count: 1 }] }],
    ]);
  });

  it('says why an AOT dump has no sites', () => {
    expect(dartil(['calls', 'corpus/dumps/dart-3.12.1/aot.txt']).stderr).to.include(
      'AOT graphs have no type feedback',
    );
  });
});
