import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { describeProgress, showCompiling } from '../../cli/progress.js';
import { colorsFor, forTerminal } from '../../cli/terminal.js';
import { renderDiagnostic } from '../../lib/diagnostics/render.js';
import { missingFunction } from '../../lib/dump/selection.js';
import { CLI, dartil, scratchFolder } from '../support/cli.js';
import { makeFiles } from '../support/files.js';
import { corpusPath, corpusText } from '../support/corpus.js';

const clean = corpusText('pastes/clean.txt');
const CLEAN = corpusPath('pastes/clean.txt');
const toText = (inputs, options) => dartil(['convert', '--to', 'text', ...inputs], options);

describe('the command line', () => {
  describe('completion', () => {
    it('works in bash', () => {
      const script = `dartil() { "$NODE" "$CLI" "$@"; }; eval "$(dartil completion bash)"
        COMP_WORDS=(dartil convert 'a b' --to s later); COMP_CWORD=4; _dartil; echo "\${COMPREPLY[@]}"`;
      const env = { ...process.env, NODE: process.execPath, CLI };
      expect(spawnSync('bash', ['-c', script], { env, encoding: 'utf8' }).stdout).to.equal('sexp svg\n');
    });

    const cases = {
      'convert --to s': 'sexp svg',
      'convert --to=m': '--to=mermaid',
      'convert --to = m': 'mermaid',
      'convert --layout =': 'lines pretty compact',
      'convert --keep moves,t': 'moves,types',
      'list a -p l': 'last',
      'passes a --op bou': 'bounds-check',
      'help conv': 'convert',
      'completion z': 'zsh',
      'list a -o l': '',
    };
    for (const [line, found] of Object.entries(cases)) {
      it(`completes ${line}`, () => {
        const { stdout } = dartil(['completion', '--', ...line.split(' ')]);
        expect(stdout.trim().replaceAll('\n', ' ')).to.equal(found);
      });
    }
  });

  describe('inputs', () => {
    it('says so when list --loops finds none', () => {
      const list = (name) => dartil(['list', 'corpus/dumps/dart-3.12.1/aot.txt', '--loops', '-f', name]);
      expect(list('Circle')).to.deep.equal({
        status: 0,
        stdout: '',
        stderr: 'none of these graphs has a loop\n',
      });
      expect(list('tourLoop').stderr).to.equal('');
    });

    it('expands the wildcards that the shell left', () => {
      const cwd = scratchFolder();
      for (const name of ['a.txt', 'b.txt', 'c.log']) writeFileSync(join(cwd, name), clean);
      expect(toText(['*.txt'], { cwd })).to.deep.equal({ status: 0, stdout: clean + clean, stderr: '' });
      expect(toText(['*.sexp'], { cwd }).stderr).to.contain('cannot read *.sexp');
    });

    it('shows what the compiler is at, and clears that when it is done', () => {
      const shown = [];
      const status = { show: (text) => shown.push(text), clear: () => shown.push('') };
      showCompiling(status, 'compiling b.dart');
      showCompiling(status, undefined);
      expect(shown).to.deep.equal(['compiling b.dart', '']);
    });

    it('suggests a function as people write it, or the members of a near class', () => {
      const names = ['a.dart_Circle_get_area', 'a.dart_Circle_Circle.', 'a.dart_::_main'];
      expect(missingFunction('Circel.area', names).notes).to.deep.equal(['did you mean Circle.area?']);
      expect(missingFunction('Circel.perimeter', names).notes).to.deep.equal([
        'did you mean Circle.area, Circle.new?',
      ]);
    });

    it('takes the form to write from the name of the output', () => {
      const cwd = scratchFolder();
      expect(dartil(['convert', CLEAN, '-o', 'a.SEXP'], { cwd }).status).to.equal(0);
      expect(readFileSync(join(cwd, 'a.SEXP'), 'utf8')).to.match(/^\(FlowGraph/);
      expect(dartil(['convert', CLEAN, '-o', 'a.out'], { cwd }).stderr).to.contain('--to is required');
    });

    it('reads gzip on standard input', () => {
      expect(toText(['-'], { input: gzipSync(clean) })).to.deep.equal({
        status: 0,
        stdout: clean,
        stderr: '',
      });
    });

    it('gives the graphs before the damage in a gzip file that was cut', () => {
      const packed = gzipSync(corpusText('dumps/dart-3.12.1/aot.txt'));
      const { status, stdout, stderr } = toText(['-'], { input: packed.subarray(0, packed.length / 2) });
      expect(status).to.equal(2);
      expect(stdout).to.contain('Circle_Circle.');
      expect(stderr).to.contain('its gzip data is damaged');
    });

    it('finds the files in subfolders, however the folder is spelled', () => {
      const cwd = makeFiles({ 'a/b/graph.txt': clean });
      for (const folder of ['.', './', 'a', './a/', 'a/..', cwd])
        expect(dartil(['verify', folder], { cwd }).stdout, folder).to.equal('1 graph: 1 valid\n');
    });

    it('counts the other files of a folder', () => {
      const cwd = scratchFolder();
      const files = { 'a.log': clean, 'b.dart': 'oops', 'c.lisp': '(defun f)', 'd.md': 'v1 <- Foo(v2)' };
      for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
      expect(toText(['.'], { cwd })).to.deep.equal({
        status: 0,
        stdout: clean,
        stderr: 'passed over 3 other files in .\n',
      });
    });

    it('goes on after a missing file and a malformed graph', () => {
      const { status, stdout, stderr } = toText([
        'nothing.txt',
        corpusPath('faults/malformed.block-type.sexp'),
        CLEAN,
      ]);
      expect([status, stdout]).to.deep.equal([2, clean]);
      expect(stderr).to.contain('cannot read nothing.txt: no such file').and.contain('error[malformed]');
    });

    it('handles a pipe as it arrives', async () => {
      const child = spawn(process.execPath, [CLI, 'convert', '-', '--to', 'text']);
      child.stdin.write(`${clean}still compiling\n`);
      const [first] = await once(child.stdout, 'data');
      child.stdin.end();
      await once(child, 'close');
      expect(String(first)).to.equal(clean);
    });
  });

  describe('output', () => {
    it('leaves an older file alone when there is no result', () => {
      const path = join(scratchFolder(), 'out.txt');
      writeFileSync(path, 'old');
      expect(toText([CLEAN, '-f', 'nothing', '-o', path]).status).to.equal(2);
      expect(readFileSync(path, 'utf8')).to.equal('old');
    });

    it('ends quietly when its reader has gone', async () => {
      const child = spawn(process.execPath, [
        CLI,
        'convert',
        corpusPath('dumps/dart-3.12.1/whole.txt.gz'),
        '--to=text',
      ]);
      let stderr = '';
      child.stderr.on('data', (chunk) => (stderr += chunk));
      await once(child.stdout, 'data');
      child.stdout.destroy();
      expect([(await once(child, 'close'))[0], stderr]).to.deep.equal([0, '']);
    });

    it('leaves no file when it is interrupted', async () => {
      const cwd = scratchFolder();
      const child = spawn(process.execPath, [CLI, 'convert', '-', '--to', 'text', '-o', 'out.txt'], { cwd });
      child.stdin.write(clean + clean);
      while (readdirSync(cwd).length === 0) await sleep(20);
      child.kill('SIGINT');
      expect([(await once(child, 'close'))[0], readdirSync(cwd)]).to.deep.equal([130, []]);
    });

    // Only Linux has a device that is always full.
    if (existsSync('/dev/full')) {
      it('reports a full disk in one message', () => {
        const full = openSync('/dev/full', 'w');
        const piped = spawnSync(process.execPath, [CLI, 'convert', CLEAN, '--to=text'], {
          stdio: ['ignore', full, 'pipe'],
        });
        closeSync(full);
        for (const { status, stderr } of [piped, toText([CLEAN, '-o', '/dev/full'])]) {
          expect(status).to.equal(2);
          expect(String(stderr).match(/no space left on device/g)).to.have.length(1);
          expect(String(stderr)).to.not.contain('    at ');
        }
      });
    }

    it('prints one JSON document whatever happens', () => {
      const { status, stdout, stderr } = dartil(['roundtrip', 'nothing.txt', '--json']);
      expect([status, stderr]).to.deep.equal([2, '']);
      expect(JSON.parse(stdout).diagnostics[0]).to.include({
        severity: 'error',
        rule: 'io',
        file: 'nothing.txt',
        line: 1,
        column: 1,
      });
    });

    it('only counts notes, unless they are asked for', () => {
      const old = corpusPath('pastes/valid-2014-syntax.txt');
      expect(toText([old]).stderr).to.match(/^\d+ notes? not shown; --notes shows them\n$/);
      expect(toText([old, '--notes'], { env: { CI: 'true' } }).stderr).to.match(/^note\[/);
    });
  });

  describe('on a terminal', () => {
    it('draws a diagnostic with its excerpt, and disarms what the dump holds', () => {
      const excerpt = { text: 'f(\x1b[2J, v10)', start: 8, length: 3 };
      const diagnostic = {
        severity: 'error',
        rule: 'r',
        message: 'a\rb',
        file: 'd.txt',
        line: 31,
        column: 9,
        excerpt,
      };
      expect(renderDiagnostic({ ...diagnostic, function: 'f', pass: 'After CSE', notes: ['why'] })).to.equal(
        [
          'error[r]: a\\x0db',
          '  --> d.txt:31:9  f, After CSE',
          '   |',
          '31 | f(\\x1b[2J, v10)',
          '   |            ^^^',
          'note: why',
          '',
        ].join('\n'),
      );
    });

    it('lets colours through and nothing else', () => {
      expect(forTerminal('\x1b[31ma\x1b[39m\x1b]0;t\x07\x1b[8m\n')).to.equal(
        '\x1b[31ma\x1b[39m\\x1b]0;t\\x07\\x1b[8m\n',
      );
      expect(colorsFor(false).red('a')).to.equal('a');
    });

    it('tells the bytes done and the time left', () => {
      expect(describeProgress(44e6, 176e6, 1000)).to.equal('44 MB of 176 MB, 3 s left');
      expect(describeProgress(44e6, Number.NaN, 1000)).to.equal('44 MB read');
    });
  });
});
