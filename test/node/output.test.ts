import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect } from 'chai';
import { FileError } from '../../lib/node/errors.js';
import { FileNamer } from '../../lib/node/file-namer.js';
import { AtomicFile, writeFileAtomically } from '../../lib/node/output.js';
import { scratchFolder } from '../support/cli.js';

describe('output files', () => {
  it('leaves the old file until the new one is committed, and nothing when it is discarded', () => {
    const folder = scratchFolder();
    const path = join(folder, 'out.txt');
    writeFileSync(path, 'old');
    const file = new AtomicFile(path);
    file.write('new');
    expect(readFileSync(path, 'utf8')).to.equal('old');
    file.discard();
    expect(readdirSync(folder)).to.deep.equal(['out.txt']);
  });

  it('writes through a link, and keeps the mode', () => {
    const folder = scratchFolder();
    const [real, link] = [join(folder, 'real'), join(folder, 'link')];
    writeFileSync(real, 'old');
    chmodSync(real, 0o600);
    const { mode } = statSync(real);
    symlinkSync(real, link);
    writeFileAtomically(link, 'new');
    expect([readFileSync(real, 'utf8'), statSync(real).mode]).to.deep.equal(['new', mode]);
    expect(lstatSync(link).isSymbolicLink()).to.equal(true);
  });

  it('makes the folder, and compresses a .gz', () => {
    const file = new AtomicFile(join(scratchFolder(), 'a', 'b.gz'));
    file.write('one ');
    file.write('two');
    file.commit();
    expect(gunzipSync(readFileSync(file.path)).toString()).to.equal('one two');
  });

  it('refuses a folder', () => {
    expect(() => writeFileAtomically(scratchFolder(), '')).to.throw(FileError, 'it is a folder');
  });

  it('makes names that are safe and distinct', () => {
    const namer = new FileNamer();
    const titles = ['../../a b', 'A/b', 'NUL', '[]=', '<', 'x'.repeat(999)];
    expect(titles.map((title) => namer.name(title, 'svg'))).to.deep.equal([
      'a-b.svg',
      'A-b~2.svg',
      '_NUL.svg',
      'graph.svg',
      'graph~2.svg',
      `${'x'.repeat(100)}.svg`,
    ]);
  });
});
