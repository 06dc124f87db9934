import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { Cache } from '../../../lib/node/build/cache.js';
import { sealEntry } from '../../../lib/node/build/entry.js';
import { buildProgram } from '../../../lib/node/build/find-build.js';
import { digestOf } from '../../../lib/node/build/sources.js';
import { type CompileOptions, dumpDart } from '../../../lib/node/compile.js';
import { runTests } from '../../../lib/node/test-runner/run.js';
import { CLI, dartil, scratchFolder } from '../../support/cli.js';
import { makeFiles } from '../../support/files.js';
import { describeWithSdk } from '../../support/sdk.js';

const configOf = (rootUri: string) =>
  JSON.stringify({ configVersion: 2, packages: [{ name: 'dep', rootUri, languageVersion: '2.17' }] });

// The other files hold only constants, so nothing of them is left in the kernel file.
const PROGRAM = {
  '.dart_tool/package_config.json': configOf('../dep'),
  'dep/dep.dart': 'const c = 100;',
  'bin/imported.dart': 'const a = 1;',
  'bin/part.dart': "part of 'app.dart';\nconst b = 10;",
  'bin/app.dart': `import 'package:dep/dep.dart';
import 'imported.dart';
part 'part.dart';
const sum = 7000 + a + b + c;
@pragma('vm:never-inline')
int total(int n) => n + sum;
void main(List<String> args) => print(total(args.length));`,
};

const totalIn = (dump: string) => Number(/#(7\d{3})\b/.exec(dump)?.[1]);

/** Counts the runs of the front end, and of `gen_snapshot` for a view. */
function watch() {
  const counts = { builds: 0, views: 0 };
  const onProgress = (line = '') => {
    if (line.endsWith('kernel)')) counts.builds++;
    if (line.endsWith('printing)')) counts.views++;
  };
  return { counts, onProgress };
}

describeWithSdk('the cache of compilations', (sdk) => {
  const cwd = makeFiles(PROGRAM);
  const app = join(cwd, 'bin/app.dart');
  const edit = (files: Record<string, string>) => makeFiles(files, cwd);
  const ask = async (options: CompileOptions = {}) => {
    const { counts, onProgress } = watch();
    const dump = await text(dumpDart(app, { sdk, function: 'total', onProgress, ...options }));
    return { total: totalIn(dump), ...counts };
  };
  const words = ['dump', 'bin/app.dart', '-f', 'total', '--sdk', sdk];
  beforeEach(async () => {
    edit(PROGRAM);
    expect((await ask()).total).to.equal(7111);
  });

  it('compiles nothing for a second question, though every file was written again', async () => {
    edit(PROGRAM);
    expect(await ask()).to.include({ total: 7111, builds: 0 });
  });

  it('sees an edit to an imported file that keeps its size and time stamp', async () => {
    const path = join(cwd, 'bin/imported.dart');
    fs.utimesSync(path, 1e9, 1e9);
    await ask();
    edit({ 'bin/imported.dart': 'const a = 2;' });
    fs.utimesSync(path, 1e9, 1e9);
    expect((await ask()).total).to.equal(7112);
  });

  /** A stale build would answer. The compiler's complaint shows that it ran, at a fraction of the cost of a build. */
  const complaint = () => ask().then(JSON.stringify, ({ diagnostic }) => JSON.stringify(diagnostic.notes));

  it('sees an edit to a part', async () => {
    edit({ 'bin/part.dart': "part of 'app.dart';\nconst b = lostInPart;" });
    expect(await complaint()).to.contain('lostInPart');
  });

  it('sees an edit to a dependency', async () => {
    edit({ 'dep/dep.dart': 'const c = lostInDependency;' });
    expect(await complaint()).to.contain('lostInDependency');
  });

  it('sees an edit to the package config, and a nearer one', async () => {
    edit({
      'other/dep.dart': 'const c = lostInOther;',
      '.dart_tool/package_config.json': configOf('../other'),
    });
    expect(await complaint()).to.contain('lostInOther');
    edit({ ...PROGRAM, 'bin/.dart_tool/package_config.json': configOf('../../other') });
    const nearer = await complaint();
    fs.rmSync(join(cwd, 'bin/.dart_tool'), { recursive: true });
    expect(nearer).to.contain('lostInOther');
  });

  it('does not keep a build whose source changed after the compiler read it', async () => {
    edit({ 'bin/imported.dart': 'const a = 3;' });
    let steps = 0;
    // The first step ends when the front end has exited, and before its sources are looked at.
    const onProgress = (line?: string) => {
      if (line === undefined && steps++ === 0) edit({ 'bin/imported.dart': 'const a = 4;' });
    };
    expect((await ask({ onProgress })).total).to.equal(7113);
    expect((await ask()).total).to.equal(7114);
  });

  it('compiles again when an entry was altered in place', async () => {
    const path = join(
      process.env.DARTIL_CACHE_DIR!,
      'builds',
      (await buildProgram(app, { sdk })).name!,
      'real.txt',
    );
    fs.writeFileSync(path, fs.readFileSync(path, 'latin1').replaceAll('#7111', '#7999'), 'latin1');
    expect(await ask()).to.include({ total: 7111, builds: 1 });
    expect(await ask()).to.include({ total: 7111, builds: 0 });
  });

  it('keeps other passes too, but runs a flag that writes a file every time', async () => {
    expect(await ask({ pass: 'CSE' })).to.deep.equal({ total: 7111, builds: 0, views: 1 });
    expect(await ask({ pass: 'LICM' })).to.deep.equal({ total: 7111, builds: 0, views: 0 });
    const sizes = join(cwd, 'sizes.json');
    for (const _ of ['first', 'second']) {
      expect(await ask({ vmFlags: [`--print_instructions_sizes_to=${sizes}`] })).to.include({ builds: 0 });
      expect(fs.readFileSync(sizes, 'utf8')).to.contain('total');
      fs.rmSync(sizes);
    }
  });

  it('serves two runs at once, and leaves one private entry', async () => {
    const env = { ...process.env, DARTIL_CACHE_DIR: scratchFolder() };
    const start = () => promisify(execFile)(process.execPath, [CLI, ...words], { cwd, env });
    expect((await Promise.all([start(), start()])).map(({ stdout }) => totalIn(stdout))).to.deep.equal([
      7111, 7111,
    ]);
    const folder = join(env.DARTIL_CACHE_DIR, 'builds');
    expect(fs.readdirSync(folder)).to.have.length(1);
    expect(fs.statSync(folder).mode & 0o077).to.equal(0);
  });

  it('does without a home that cannot be written, and leaves nothing behind', () => {
    const [home, TMPDIR] = [join(app, 'home'), scratchFolder()];
    const env = { DARTIL_CACHE_DIR: undefined, XDG_CACHE_HOME: undefined, HOME: home, TMPDIR };
    const { stdout, stderr } = dartil(words, { cwd, env });
    expect([totalIn(stdout), stderr, fs.readdirSync(TMPDIR)]).to.deep.equal([7111, '', []]);
  });

  it('compiles one program once for three guarded files, even without the cache', async () => {
    const guard = '// dartil: input ../bin/app.dart\n// dartil: function total\n// dartil: no dynamic-call\n';
    edit({ 'guards/a.dart': guard, 'guards/b.dart': guard, 'guards/c.dart': guard });
    const { counts, onProgress } = watch();
    const statuses: string[] = [];
    for await (const event of runTests([join(cwd, 'guards')], { sdk, cache: false, onProgress }))
      if (event.kind === 'result') statuses.push(event.result.status);
    expect([statuses, counts.builds]).to.deep.equal([['passed', 'passed', 'passed'], 1]);
  });
});

describe('a folder of cache entries', () => {
  const nameOf = (word: string) => `${digestOf(word)}-${digestOf('')}`;
  function add(cache: Cache, word: string, size = 100) {
    const draft = cache.draft();
    fs.writeFileSync(join(draft.path, 'data'), word.repeat(size));
    sealEntry(draft.path, ['data'], { word });
    const entry = cache.keep(draft, nameOf(word));
    draft.remove();
    return entry;
  }
  afterEach(() => delete process.env.DARTIL_CACHE_MB);

  const damages = {
    'a truncated file': (path: string) => fs.truncateSync(join(path, 'data'), 50),
    'an altered file': (path: string) => fs.writeFileSync(join(path, 'data'), 'b'.repeat(100)),
    'a missing file': (path: string) => fs.rmSync(join(path, 'data')),
    'a missing manifest': (path: string) => fs.rmSync(join(path, 'manifest')),
    'an altered manifest': (path: string) =>
      fs.writeFileSync(
        join(path, 'manifest'),
        fs.readFileSync(join(path, 'manifest'), 'utf8').replace('"a"', '"b"'),
      ),
  };
  for (const [title, damage] of Object.entries(damages)) {
    it(`replaces an entry with ${title}`, () => {
      const folder = scratchFolder();
      add(new Cache(folder), 'a');
      damage(join(folder, nameOf('a')));
      expect(new Cache(folder).open(nameOf('a'))).to.equal(undefined);
      add(new Cache(folder), 'a');
      expect(new Cache(folder).open(nameOf('a'))?.facts).to.deep.equal({ word: 'a' });
    });
  }

  it('evicts what was used longest ago, which a reader can still read, and nothing of others', () => {
    process.env.DARTIL_CACHE_MB = '1';
    const cache = new Cache(makeFiles({ 'dart-3.12.1/dart': 'x'.repeat(2e6), 'draft-dead/data': '' }));
    add(cache, 'a', 4e5);
    const held = add(cache, 'b', 4e5);
    for (const [time, name] of ['dart-3.12.1', 'draft-dead', nameOf('a'), nameOf('b')].entries())
      fs.utimesSync(join(cache.folder, name), 1e9 + time, 1e9 + time);
    cache.open(nameOf('a'));
    add(cache, 'c', 4e5);
    expect(fs.readdirSync(cache.folder)).to.have.members(['dart-3.12.1', nameOf('a'), nameOf('c')]);
    expect(held.files.get('data')!.read(0, 3).toString()).to.equal('bbb');
  });
});
