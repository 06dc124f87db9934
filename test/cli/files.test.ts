import { spawnSync } from 'node:child_process';
import {
  closeSync,
  existsSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { CLI, dartil, scratchFolder } from '../support/cli.js';
import { corpusText } from '../support/corpus.js';

const DUMP = corpusText('edits/base.txt');
const INVALID = corpusText('faults/use-not-dominated.txt');

/** A folder with a dump under several names, a program, and any other files. */
function folderWith(others: Record<string, string> = {}): string {
  const cwd = scratchFolder();
  const files = {
    'in/d.txt': DUMP,
    'e.txt': DUMP,
    'app.dart': "import 'part.dart';\nvoid main() => run();\n",
    'part.dart': 'void run() {}\n',
    ...others,
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  symlinkSync(join(cwd, 'in/d.txt'), join(cwd, 'soft.txt'));
  symlinkSync(join(cwd, 'part.dart'), join(cwd, 'source.txt'));
  linkSync(join(cwd, 'in/d.txt'), join(cwd, 'hard.txt'));
  return cwd;
}

function contentsOf(folder: string): Record<string, string> {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(path, 'utf8')]));
}

const run = (line: string, cwd: string) => dartil(line.split(' '), { cwd });

/** The line must end with exit code 2, say this on standard error, and change no file. */
function expectHarmlessFailure(line: string, cwd: string, message: string): void {
  const before = contentsOf(cwd);
  const { status, stderr } = run(line, cwd);
  expect(stderr).to.contain(message);
  expect(status).to.equal(2);
  expect(contentsOf(cwd)).to.deep.equal(before);
}

describe('an output that would destroy something', () => {
  const others = {
    'a.sexp': '(a   b)',
    'sizes.json': '[]',
    'r.xml': 'old',
    'e.golden.sexp': '; old',
    'guard.sexp': '; dartil: input e.txt\n; dartil: valid\n',
    'dartil.tests': '',
  };
  for (const line of [
    'verify e.txt -o e.txt',
    'verify in/d.txt -o soft.txt',
    'list soft.txt -o in/../in/d.txt',
    'roundtrip in/d.txt -o hard.txt',
    'convert in --to sexp -o in/d.txt',
    'convert in/*.txt --to sexp -o hard.txt',
    'diff e.txt in/d.txt -o in/d.txt',
    'reduce e.txt --rule self-use -o e.txt',
    'view e.txt --against in/d.txt -o hard.txt',
    'reach e.txt --root hotSim --sizes sizes.json -o sizes.json',
    'fmt . -o a.sexp',
    'dump app.dart -o app.dart',
    'dump app.dart -o part.dart',
    'dump app.dart -o source.txt',
    'dump app.dart --jit -o e.txt -- e.txt',
    'dump app.dart --vm-flag=--trace-precompiler-to=app.dart',
    'test in --junit in/d.txt',
    'test e.txt --junit r.xml -o r.xml',
    'test e.txt --junit new.xml -o ./new.xml',
    'test e.txt --junit e.golden.sexp',
    'test e.txt -o dartil.tests',
    'test guard.sexp -o e.txt',
  ]) {
    it(`is refused: ${line}`, () => expectHarmlessFailure(line, folderWith(others), 'will not write to'));
  }

  it('is refused by fmt --write, when the text only happens to scan as S-expressions', () => {
    const cwd = folderWith({
      'a.dart': 'void main() => print(1);',
      'notes.txt': '; hm\nv1 <- Foo(v2)',
      'a.lisp': '; hm\n(a   b)',
    });
    for (const name of ['a.dart', 'notes.txt'])
      expectHarmlessFailure(`fmt ${name} --write`, cwd, 'will not rewrite');
    expect(run('fmt a.lisp --write', cwd)).to.include({ status: 0, stdout: 'a.lisp\n' });
  });

  it('is refused when the shell has opened the file', () => {
    const cwd = folderWith();
    const descriptor = openSync(join(cwd, 'e.txt'), 'a+');
    const convert = (words: string[], stdin: number | 'ignore', stdout: number | 'ignore') =>
      spawnSync(process.execPath, [CLI, 'convert', '--to=sexp', ...words], { cwd, stdio: [stdin, stdout] });
    const results = [
      convert(['-', '-o', 'e.txt'], descriptor, 'ignore'),
      convert(['e.txt'], 'ignore', descriptor),
    ];
    closeSync(descriptor);
    for (const { stderr } of results) expect(String(stderr)).to.contain('will not write to');
    expect(readFileSync(join(cwd, 'e.txt'), 'utf8')).to.equal(DUMP);
  });

  it('is refused among the files of a folder', () => {
    const cwd = folderWith();
    expect(run('convert e.txt --to text -o graphs/', cwd).status).to.equal(0);
    expectHarmlessFailure('convert graphs --to text --normalize -o graphs/', cwd, 'will not write to');
    mkdirSync(join(cwd, 'cases'));
    const tokens = '--emit --mutate tokens --format text --seed 1 --runs 1 -o cases';
    renameSync(join(cwd, 'e.txt'), join(cwd, 'cases/000000-tokens.txt'));
    expectHarmlessFailure(`fuzz cases ${tokens}`, cwd, 'will not write to');
  });

  it("is not the last run's report in an input folder, nor a device", () => {
    const cwd = folderWith({ 'bad/f.txt': INVALID });
    run('test in --update', cwd);
    writeFileSync(join(cwd, 'in/d.txt'), corpusText('edits/allocation-escapes.txt'));
    const statuses = {
      'test in --junit in/report.xml': 1,
      'verify bad --format sarif -o bad/log.sarif': 1,
      'view bad -o bad/page.html': 0,
      'verify e.txt -o /dev/null': 0,
    };
    for (const [line, status] of Object.entries(statuses)) {
      const first = run(line, cwd);
      const second = run(line, cwd);
      expect([first.status, second.status, second.stdout], line).to.deep.equal([
        status,
        status,
        first.stdout,
      ]);
    }
  });
});

describe('exit code 2', () => {
  for (const line of [
    'convert missing.txt e.txt --to sexp -o out',
    'convert missing.txt e.txt -o new.sexp',
    'convert missing.txt e.txt --to dot -o pictures/',
    'verify missing.txt e.txt --json -o out',
    'verify missing.txt e.txt --format sarif -o out',
    'verify missing.txt e.txt --format github -o out',
    'list missing.txt e.txt --json -o new.json',
    'check missing.txt e.txt -e no\tThrow -o out',
    'view e.txt --against missing.txt -o out',
    'reach missing.txt e.txt --root hotSim --to dot -o out',
    'test missing.txt e.txt -o out',
    'test missing.txt e.txt --json -o out --junit r.xml',
  ]) {
    it(`leaves the files as they were, and says why: ${line}`, () =>
      expectHarmlessFailure(line, folderWith({ out: 'old', 'r.xml': 'old' }), 'missing.txt'));
  }

  it('still writes a new report, and the document on standard output', () => {
    const cwd = folderWith();
    const { status, stdout } = run('test missing.txt --junit r.xml --json', cwd);
    expect([status, JSON.parse(stdout).failed]).to.deep.equal([2, 1]);
    expect(readFileSync(join(cwd, 'r.xml'), 'utf8')).to.contain('<error');
    const refused = run('test e.txt --junit e.txt --json', cwd);
    expect(JSON.parse(refused.stdout).diagnostics[0].rule).to.equal('overwrite');
  });

  it('keeps the golden of a file that cannot be read whole, and updates the others', () => {
    const cwd = folderWith({ 'in/b.txt': `${DUMP}\n(FlowGraph f (Block`, 'in/b.golden.sexp': '; old' });
    expect(run('test in --update', cwd).status).to.equal(2);
    expect(readFileSync(join(cwd, 'in/b.golden.sexp'), 'utf8')).to.equal('; old');
    expect(existsSync(join(cwd, 'in/d.golden.sexp'))).to.equal(true);
  });
});

describe('a part of an input that was not read', () => {
  const statusOf = (...parts: (string | Uint8Array)[]) =>
    dartil(['verify', '-'], { input: Buffer.concat(parts.map((part) => Buffer.from(part))) }).status;

  it('is an error behind the padding of a gzip file', () => {
    for (const padding of [new Uint8Array(2), new Uint8Array(300_000)]) {
      expect(statusOf(gzipSync(DUMP), padding)).to.equal(0);
      expect(statusOf(gzipSync(DUMP), padding, gzipSync(INVALID))).to.equal(2);
    }
    expect(statusOf(gzipSync(DUMP), gzipSync(INVALID))).to.equal(1);
  });

  it('is an error when an S-expression graph has lost its bracket, or follows a NUL', () => {
    const sexp = dartil(['convert', '-', '--to=sexp', '-f', 'hotSim'], { input: DUMP }).stdout;
    expect(statusOf(sexp, 'FlowGraph is what the VM calls it\n')).to.equal(0);
    expect(statusOf(sexp, sexp.slice(1))).to.equal(2);
    expect(statusOf(sexp, '\0', sexp)).to.equal(2);
  });
});

describe('a flag that can have no effect', () => {
  const mistakes = {
    'verify e.txt --jit': '--jit has no effect',
    'list e.txt -DA=1': '--define has no effect',
    'list e.txt --no-cache': '--no-cache has no effect',
    'list app.dart --jit --target-os linux': 'cannot be used together',
    'list app.dart --jit --no-cache': 'cannot be used together',
    'list . --sdk /': '--sdk has no effect',
    'diff e.txt in --vm-flag=--obfuscate': '--vm-flag has no effect',
    'test . --update --jit': '--jit has no effect',
    'view -f main -o page.html': '--function has no effect without an input',
    'fuzz --pass CSE': '--pass has no effect without an input',
    'dump app.dart --all-passes --pass CSE': 'cannot be used together',
    'convert e.txt --to text --normalize --keep types --drop types': 'both name types',
    'diff e.txt e.txt --summary -U 1': 'cannot be used together',
    'diff e.txt --pass last --pass-a A --pass-b B': '--pass has no effect',
    'opt e.txt --json --to text': 'cannot be used together',
    'reach e.txt --why hotSim --top 1': '--top has no effect',
    'fuzz --emit --timeout 1': 'cannot be used together',
    'fuzz --emit --json': 'needs a folder',
    'fuzz --format text --mutate tree,bytes': 'need the format sexp',
    'fuzz --format text,sexp --mutate tree': 'in the format sexp only',
    'fuzz --format text --vm-dialect': 'needs the format sexp',
    'fuzz e.txt --mutate none': 'no seed files',
  };
  for (const [line, message] of Object.entries(mistakes)) {
    it(`is refused: ${line}`, () => expectHarmlessFailure(line, folderWith(), message));
  }

  it('is not DART_SDK, nor a flag that one input of several needs', () => {
    const cwd = folderWith({ 't/guard.sexp': '; dartil: input ../app.dart\n; dartil: valid\n' });
    expect(dartil(['verify', 'e.txt', '--no-jit'], { cwd, env: { DART_SDK: 'nowhere' } }).status).to.equal(0);
    for (const line of ['diff e.txt app.dart', 'view e.txt --against app.dart', 'test t']) {
      const { stdout, stderr } = run(`${line} --sdk nowhere`, cwd);
      expect(stdout + stderr, line).to.contain('--sdk is not a Dart SDK');
    }
  });
});
