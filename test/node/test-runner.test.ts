import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect } from 'chai';
import { runTests } from '../../lib/node/test-runner/run.js';
import type { TestOptions } from '../../lib/node/test-runner/run-file.js';
import { writeJUnit } from '../../lib/testing/junit.js';
import type { TestResult } from '../../lib/testing/test-run.js';
import { dumpWith } from '../compare/graphs.js';
import { scratchFolder } from '../support/cli.js';
import { corpusText } from '../support/corpus.js';

describe('the test runner', () => {
  let folder: string;
  let results: TestResult[];
  beforeEach(() => {
    folder = scratchFolder();
  });
  const put = (name: string, text: string) => writeFileSync(join(folder, name), text);
  const get = (name: string) => readFileSync(join(folder, name), 'utf8');
  const messages = () =>
    results.flatMap(({ diagnostics }) => diagnostics.map(({ message }) => message)).join('\n');
  const UPDATE = { update: true };
  const SIMPLE = dumpWith('DartReturn(v2)');

  /** The status of each test, and what became of each stale golden. */
  async function run(options: TestOptions = {}, path = folder) {
    const outcomes: string[] = [];
    results = [];
    for await (const event of runTests([path], options)) {
      if (event.kind === 'stale')
        outcomes.push(`${event.isRemoved ? 'removed' : 'stale'} ${basename(event.file)}`);
      if (event.kind !== 'result') continue;
      results.push(event.result);
      outcomes.push(event.result.status);
    }
    return outcomes.join(', ');
  }

  it('fails without a golden, records one, and then notices only real changes', async () => {
    put('hot.txt', corpusText('edits/base.txt'));
    put('notes.md', 'No graphs here.');
    expect(await run()).to.equal('failed');
    expect(messages()).to.include('hot.golden.sexp is missing');
    expect(await run(UPDATE)).to.equal('updated');
    expect(await run(UPDATE)).to.equal('passed');
    put('hot.txt', corpusText('edits/moved.txt'));
    put('hot.golden.sexp', get('hot.golden.sexp').replaceAll('\n', '\r\n'));
    expect(await run()).to.equal('passed');
    expect(results[0].unseenOperands).to.equal(2);
    put('hot.txt', corpusText('edits/constant-changed.txt'));
    expect(await run()).to.equal('failed');
    expect(results[0].diff!.filter(({ sign }) => sign === '+').at(-1)!.text).to.include('#0.02');
    expect(readdirSync(folder)).to.have.members(['hot.txt', 'hot.golden.sexp', 'notes.md']);
  });

  it('rewrites only the functions whose code changed, and none for a class id that shifted', async () => {
    const dump = (id: number, result: string) =>
      dumpWith(`v3 <- LoadClassId(v2)\nv4 <- TestRange(v3 in [${id}-${id + 1}])\nDartReturn(v4)`) +
      dumpWith(`DartReturn(${result})`, 'file:///app/a.dart_::_g');
    put('a.txt', dump(228, 'v0'));
    await run(UPDATE);
    put('a.txt', dump(230, 'v0'));
    expect(await run(UPDATE)).to.equal('passed');
    expect(results[0].hidden).to.deep.equal({ renumbered: 1 });
    put('a.txt', dump(230, 'v2'));
    expect([await run(), await run(UPDATE), await run()]).to.deep.equal(['failed', 'updated', 'passed']);
    expect(get('a.golden.sexp')).to.include('228').and.not.include('230');
  });

  it('counts the graphs of one name, however alike they are', async () => {
    put('a.txt', SIMPLE.repeat(3));
    await run(UPDATE);
    for (const [copies, outcome] of [
      [2, 'failed'],
      [3, 'passed'],
      [4, 'failed'],
    ] as const) {
      put('a.txt', SIMPLE.repeat(copies));
      expect(await run()).to.equal(outcome);
    }
  });

  it('shows a change of types alone', async () => {
    put('a.txt', SIMPLE);
    await run(UPDATE);
    put('a.txt', SIMPLE.replace('Parameter(0)', 'Parameter(0) T{_Smi}'));
    expect(await run()).to.equal('failed');
    expect(results[0].diff!.map(({ text }) => text).join()).to.include('changed: type');
  });

  it('never blesses an invalid or incomplete graph, or a failed expectation', async () => {
    put('a.txt', corpusText('faults/phi-arity.txt'));
    put('b.txt', corpusText('pastes/incomplete-elided.txt'));
    put('c.sexp', `; dartil: no Phi\n; dartil: golden\n${corpusText('dumps/sexp-derived/loop.sexp')}`);
    expect(await run(UPDATE)).to.equal('failed, failed, failed, failed');
    expect(readdirSync(folder)).to.have.length(3);
  });

  it('removes only stale goldens of its own, and only on update', async () => {
    put('a.txt', SIMPLE);
    put('b.txt', SIMPLE);
    await run(UPDATE);
    put('copy.golden.sexp', get('a.golden.sexp'));
    put('mine.golden.sexp', '; kept by somebody else');
    rmSync(join(folder, 'a.txt'));
    expect(await run()).to.equal('passed, stale a.golden.sexp');
    expect(await run(UPDATE)).to.equal('passed, removed a.golden.sexp');
    expect(readdirSync(folder)).to.have.members([
      'b.txt',
      'b.golden.sexp',
      'copy.golden.sexp',
      'mine.golden.sexp',
    ]);
  });

  it('keeps the golden of a dump that lost its graphs, and says so', async () => {
    put('a.txt', SIMPLE);
    await run(UPDATE);
    put('a.txt', '');
    expect(await run(UPDATE)).to.equal('error');
    expect(existsSync(join(folder, 'a.golden.sexp'))).to.equal(true);
  });

  it('reports a broken golden, and mends it on update', async () => {
    put('a.txt', SIMPLE);
    put('a.golden.sexp', '(FlowGraph');
    expect(await run()).to.equal('error');
    expect(await run(UPDATE)).to.equal('updated');
  });

  it('gives two files of one stem a golden each, whichever is run', async () => {
    put('a.txt', SIMPLE);
    put('a.sexp', corpusText('dumps/sexp-derived/loop.sexp'));
    expect(await run(UPDATE, join(folder, 'a.txt'))).to.equal('updated');
    expect(await run(UPDATE)).to.equal('updated, passed');
    expect(readdirSync(folder)).to.include.members(['a.txt.golden.sexp', 'a.sexp.golden.sexp']);
  });

  it('leaves the other functions of a golden alone under a selection', async () => {
    put('hot.txt', corpusText('edits/base.txt'));
    await run(UPDATE);
    put('hot.txt', corpusText('edits/constant-changed.txt'));
    expect(await run({ function: 'hotGone' })).to.equal('passed');
    expect(await run({ function: 'hotSim', update: true })).to.equal('updated');
    expect(await run()).to.equal('passed');
    expect(await run({ function: 'nothing' })).to.equal('');
  });

  it('holds an expectation to the graph below it', async () => {
    const [first, second] = corpusText('dumps/sexp-derived/loop.sexp').split(/(?=\(FlowGraph)/);
    put('a.sexp', `; dartil: no SimdOp\n${first}; dartil: exactly 2 SimdOp\n${second}; dartil: no Phi\n`);
    expect(await run()).to.equal('passed, passed, error');
  });

  it('wants each diagnostic on its line, and no other error', async () => {
    const text = corpusText('regression/diagnostics.sexp');
    put('a.sexp', text.replace('(Return v9)) ;', '(Return v9))\n;'));
    expect(await run()).to.equal('failed, failed');
    expect(messages()).to.include('expected error[undefined-value] on line 13').and.include('v9');
    put('a.sexp', text.replace('v9', 'v1'));
    expect(await run()).to.equal('failed, passed');
    put('a.sexp', '(FlowGraph a:b::c\n (Block B1 })) ; dartil: error syntax\n');
    expect(await run(), messages()).to.equal('passed');
  });

  it('runs passes, and fails when they refuse the graph or do not exist', async () => {
    put('a.sexp', corpusText('regression/hoist.sexp').replace('run gvn, licm, dce', 'run dce'));
    expect(await run()).to.equal('passed, failed, failed, failed');
    put('a.sexp', corpusText('regression/hoist.sexp').replace('licm', 'lcim'));
    expect(await run()).to.equal('error');
    put('hot.txt', corpusText('edits/base.txt'));
    put('dartil.tests', '[a.sexp]\nskip\n[hot.txt]\nrun gvn\nvalid');
    expect(await run()).to.equal('failed');
    expect(messages()).to.include('not optimized');
  });

  it('lets no claim of a manifest pass for nothing', async () => {
    put('hot.txt', corpusText('edits/base.txt'));
    put('other.log', corpusText('edits/constant-changed.txt'));
    const claims = {
      incomplete: 'failed',
      refused: 'failed',
      'error phi-arity': 'failed',
      'same as other.log': 'failed',
      'same as absent.log': 'error',
      'no alocation': 'error',
      'function hotSmi\nno call': 'error',
      'pass CSE\nvalid': 'error',
    };
    for (const [claim, status] of Object.entries(claims)) {
      put('dartil.tests', `[*.log]\nskip\n[hot.*]\n${claim}`);
      expect(await run(), claim).to.equal(status);
    }
    put('dartil.tests', '[*]\nvalid\n[hto.txt]\nno call');
    expect(await run()).to.equal('error, passed, passed');
    expect(messages()).to.equal('no file matches [hto.txt]');
  });

  it('writes JUnit XML in which text stays text', () => {
    const diagnostic = {
      severity: 'error',
      rule: 'golden',
      message: '<a> & "\x1b\ud800"',
      file: 'a',
      line: 1,
      column: 1,
    } as const;
    const xml = writeJUnit([
      { file: 'a', name: 'f: golden', status: 'failed', diagnostics: [diagnostic] },
      { file: 'b', name: '<g>', status: 'passed', diagnostics: [] },
    ]);
    expect(xml).to.include('<testsuites name="dartil" tests="2" failures="1" errors="0">');
    expect(xml)
      .to.include('<failure message="&lt;a&gt; &amp; &quot;\\x1b\ufffd&quot;">')
      .and.include('name="&lt;g&gt;"');
  });
});
