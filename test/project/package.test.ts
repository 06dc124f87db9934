import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { expect } from 'chai';
import { buildSync } from 'esbuild';
import { scratchFolder } from '../support/cli.js';
import { corpusBytes, corpusPath, corpusText } from '../support/corpus.js';
import { codeBlocks, codeBlocksOf, RELEASED_MANUAL, ROOT, readProjectFile } from '../support/docs.js';

function run(cwd: string, command: string, ...args: string[]): string {
  // On Windows npm and npx are scripts for the shell.
  const shell = process.platform === 'win32' && command !== process.execPath;
  const { status, stdout, stderr } = spawnSync(command, args, {
    cwd,
    encoding: 'utf8',
    shell,
    maxBuffer: 1 << 26,
  });
  expect(status, `${command} ${args.join(' ')}\n${stdout}\n${stderr}`).to.equal(0);
  return stdout;
}

const tool = (path: string) => join(ROOT, 'node_modules', path);

describe('the package, installed elsewhere', () => {
  let home: string;

  before(() => {
    // A copy without scripts, so that packing does not rebuild dist/ under the other tests.
    const staged = scratchFolder();
    const manifest = JSON.parse(readProjectFile('package.json'));
    writeFileSync(join(staged, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
    for (const name of ['dist', 'docs', 'lib', 'test', 'README.md', 'LICENSE'])
      cpSync(join(ROOT, name), join(staged, name), { recursive: true });
    home = scratchFolder();
    run(staged, 'npm', 'pack', '--silent', '--pack-destination', home);
    const [tarball] = readdirSync(home);
    writeFileSync(join(home, 'package.json'), '{ "type": "module", "private": true }');
    const others = ['chai', '@types/node'].map(
      (name) => `${name}@${JSON.parse(readFileSync(tool(`${name}/package.json`), 'utf8')).version}`,
    );
    run(home, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', `./${tarball}`, ...others);
    writeFileSync(join(home, 'app.txt'), corpusBytes('edits/base.txt'));
    writeFileSync(join(home, 'passes.txt'), corpusBytes('dumps/dart-3.12.1/aot-passes.txt.gz'));
  });

  it('holds only what runs', () => {
    const files = readdirSync(join(home, 'node_modules/dartil')).filter((name) => name !== 'node_modules');
    expect(files).to.have.members(['LICENSE', 'README.md', 'dist', 'package.json']);
  });

  it('runs the round trip', () => {
    const result = JSON.parse(
      run(home, 'npx', 'dartil', 'roundtrip', 'passes.txt', corpusPath('dumps/sexp-derived'), '--json'),
    );
    expect(result).to.include({ graphs: 1793 + 11, identical: 1793 + 11, different: 0 });
  });

  it('has its help, its page and its threads', () => {
    expect(run(home, 'npx', 'dartil', 'verify', '--help')).to.contain('Examples:');
    run(home, 'npx', 'dartil', 'view', 'app.txt', '-o', 'page.html');
    expect(readFileSync(join(home, 'page.html'), 'utf8')).to.contain('<script');
    expect(
      JSON.parse(run(home, 'npx', 'dartil', 'fuzz', '--seed', '1', '--runs', '20', '--json')),
    ).to.deep.include({ runs: 20, findings: [] });
  });

  it('does not export its internals', () => {
    const script = "import('dartil/dist/lib/il/graph.js').catch((error) => console.log(error.code))";
    expect(run(home, process.execPath, '-e', script)).to.equal('ERR_PACKAGE_PATH_NOT_EXPORTED\n');
  });

  it('works where there is no Node', () => {
    const { outputFiles } = buildSync({
      stdin: { contents: "export * from 'dartil'", resolveDir: home },
      bundle: true,
      platform: 'browser',
      globalName: 'dartil',
      write: false,
    });
    const script = `${outputFiles[0]!.text}; dartil.verifyGraph(dartil.readGraphs(text).graphs[0]).verdict`;
    expect(
      runInNewContext(script, {
        TextEncoder,
        TextDecoder,
        atob,
        Uint8Array,
        text: corpusText('pastes/same-logcat.txt'),
      }),
    ).to.equal('valid');
  });

  const examples = [...codeBlocks('ts', 'js'), ...codeBlocksOf(RELEASED_MANUAL, 'ts', 'js')]
    .filter(
      ({ text }, at, all) => /from 'dartil/.test(text) && all.findIndex((each) => each.text === text) === at,
    )
    .map((example, index) => ({ ...example, file: `example-${index}.${example.language}` }));

  it("type-checks the examples of today's manual and the released one, and its own declarations", () => {
    const typed = examples.filter(({ language }) => language === 'ts');
    expect(typed).to.have.length.above(2);
    for (const { file, text } of typed) writeFileSync(join(home, file), text);
    const compilerOptions = {
      strict: true,
      noEmit: true,
      module: 'nodenext',
      target: 'es2023',
      types: ['node'],
    };
    writeFileSync(
      join(home, 'tsconfig.json'),
      JSON.stringify({ compilerOptions, files: typed.map(({ file }) => file) }),
    );
    run(home, process.execPath, tool('typescript/bin/tsc'));
  });

  for (const { page, file, text } of examples) {
    it(`runs ${file} of ${page}`, () => {
      writeFileSync(join(home, file), text);
      if (!text.includes('dartil/chai')) {
        expect(run(home, process.execPath, tool('tsx/dist/cli.mjs'), file)).to.not.equal('');
        return;
      }
      const mocha = [tool('mocha/bin/mocha.js'), '--timeout=0', file];
      spawnSync(process.execPath, mocha, { cwd: home, env: { ...process.env, DARTIL_UPDATE: '1' } });
      expect(run(home, process.execPath, ...mocha)).to.contain('1 passing');
    });
  }
});
