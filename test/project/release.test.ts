/* The promises to users of the first release. Its programs in TypeScript run in package.test.ts. */
import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { expect } from 'chai';
import * as browserExports from '../../lib/index.js';
import * as nodeExports from '../../lib/node/index.js';
import { CLI, dartil, scratchFolder } from '../support/cli.js';
import { corpusBytes, corpusPath, corpusText } from '../support/corpus.js';
import {
  codeBlocksOf,
  exportsListedIn,
  RELEASED_MANUAL,
  readProjectFile,
  sessionsOf,
} from '../support/docs.js';
import { makeFiles } from '../support/files.js';
import { describeWithSdk } from '../support/sdk.js';

/** To save minutes, the examples are given less to do, and share one program and one function. */
const SHORTENED: [string | RegExp, string][] = [
  ['--time 60', '--time 1'],
  ['--runs 100000', '--runs 50'],
  [/^dartil fuzz .*--target '[^']*'/, '$& --runs 20'],
  [/^dartil dump app.dart (?=-o|--all-passes|--jit)/, '$&--function parse '],
  [/^dartil calls app.dart --jit$/, '$& -f parse'],
  [/(-f|--function) parse /, '$1 hotLoop '],
  [/(?:bin|old|new)\/app/g, 'app'],
  [/^adb logcat -d/, 'cat logcat.txt'],
  [/^dartil verify -$/, '$& < logcat.txt'],
  [/^dartil reduce dump.txt/, 'dartil reduce faulty.txt'],
];

/** The examples whose answer is no on these inputs, in the release too. */
const ANSWERED_NO = /^dartil (?:diff (?:before|passes|corpus)|verify corpus.faults|fmt test.*--check)/;

/** What the released manual shows and is no longer printed, with the words of its upgrade step. */
const CHANGED_LINES = {
  '1 function changed, 0 added, 0 removed, 5 the same':
    'add `functions.noVisibleDifference` to `functions.same`',
};

function folderOfExamples(): string {
  const dump =
    corpusText('release/inputs/dump.txt.gz') +
    corpusText('edits/base.txt').replaceAll('_::_main', '_::_other');
  const sexp = corpusText('dumps/sexp-derived/loop.sexp');
  const [before, after] = [corpusText('edits/base.txt'), corpusText('edits/allocation-escapes.txt')];
  const cwd = makeFiles(
    {
      'app.dart': corpusText('release/inputs/app.dart'),
      'spread.dart': codeBlocksOf(RELEASED_MANUAL, 'dart')[0]!.text,
      'dump.txt': dump,
      'dumps/dump.txt': dump,
      'passes.txt': corpusText('release/inputs/passes.txt.gz'),
      'jit.txt': corpusText('dumps/corners/jit-deopt-3.12.1.txt'),
      'faulty.txt': corpusText('faults/use-not-dominated.txt'),
      'logcat.txt': corpusText('pastes/same-logcat.txt'),
      'trace.json': corpusText('release/inputs/trace.json.gz'),
      'sizes.json': corpusText('release/inputs/sizes.json.gz'),
      'before.txt': before,
      'old.txt': before,
      'after.txt': after,
      'new.txt': after,
      'graphs.sexp': sexp,
      'big.sexp': sexp,
      'test/il/loop.sexp': sexp,
      'my-reader': '#!/bin/sh\n',
      'my-pass': '#!/bin/sh\ngrep -q Branch "$1" && echo Assertion\n',
      'path/dartil': `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`,
    },
    scratchFolder(),
  );
  for (const program of ['my-reader', 'my-pass', 'path/dartil']) chmodSync(join(cwd, program), 0o755);
  symlinkSync(corpusPath(''), join(cwd, 'corpus'));
  return cwd;
}

function run(cwd: string, command: string, status = ANSWERED_NO.test(command) ? 1 : 0): string[] {
  const line = SHORTENED.reduce((text, [long, short]) => text.replace(long, short), command);
  const env = {
    ...process.env,
    NODE_EXTRA_CA_CERTS: undefined,
    PATH: join(cwd, 'path') + delimiter + process.env.PATH,
  };
  const result = spawnSync('sh', ['-c', line], { cwd, env, encoding: 'utf8', maxBuffer: 1 << 28 });
  expect(result.status, result.stderr + result.stdout.slice(-2000)).to.equal(status);
  return `${result.stdout}\n${result.stderr}`.split('\n');
}

function expectShown(printed: string[], shown: string[]): void {
  const missing = shown.filter((line) => !printed.includes(line));
  expect(missing, printed.join('\n')).to.have.members(shown.filter((line) => line in CHANGED_LINES));
  for (const line of missing) expect(readProjectFile('CHANGELOG.md')).to.contain(CHANGED_LINES[line]);
}

describe('the released manual', () => {
  const lines = codeBlocksOf(RELEASED_MANUAL, 'sh').flatMap(({ text }) => text.split('\n'));
  const commands = [...new Set(lines.map((line) => line.replace(/ +#.*/, '')))].filter((line) =>
    /^(?:adb .*)?dartil (?!completion)/.test(line),
  );
  const sessions = codeBlocksOf(RELEASED_MANUAL, 'console').flatMap(sessionsOf);
  let cwd: string;

  before(() => {
    cwd = folderOfExamples();
  });

  it('names only what is still exported', () => {
    const listed = exportsListedIn(RELEASED_MANUAL);
    expect(listed).to.have.length.above(80);
    expect(Object.keys({ ...browserExports, ...nodeExports })).to.include.members(listed);
  });

  for (const command of commands.filter((each) => !each.includes('.dart')))
    it(`runs: ${command}`, () => run(cwd, command));

  for (const { command, shown } of sessions.filter((each) => !each.command.includes('.dart')))
    it(`shows what this prints: ${command}`, () => expectShown(run(cwd, command), shown));

  describeWithSdk('where it compiles', () => {
    for (const command of commands.filter((each) => each.includes('.dart')))
      it(`runs: ${command}`, () => run(cwd, command));

    it('has a guard that passes, and fails after the edit that it shows', () => {
      const [passing, failing] = sessions.filter(({ command }) => command.includes('spread.dart'));
      expectShown(run(cwd, passing.command), passing.shown);
      const file = join(cwd, 'spread.dart');
      writeFileSync(file, readFileSync(file, 'utf8').replace('p.y * p.y;\n', '$&    lastSeen = p;\n'));
      expectShown(run(cwd, failing.command, 1), failing.shown);
    });
  });
});

describe('the goldens that the release wrote', () => {
  it('pass unchanged on the dumps that they were made of', () => {
    const cwd = makeFiles({ 'dartil.tests': '[*]\ngolden\n' });
    for (const folder of readdirSync(corpusPath('release/goldens'))) {
      cpSync(corpusPath(`dumps/${folder}`), join(cwd, folder), {
        recursive: true,
        filter: (path) => !basename(path).startsWith('whole'),
      });
      for (const name of readdirSync(corpusPath(`release/goldens/${folder}`)))
        writeFileSync(
          join(cwd, folder, basename(name, '.gz')),
          corpusBytes(`release/goldens/${folder}/${name}`),
        );
    }
    const { status, stdout } = dartil(['test', '.', '--json'], { cwd });
    expect({ status, ...JSON.parse(stdout) }).to.include({ status: 0, passed: 30, failed: 0, updated: 0 });
  });
});
