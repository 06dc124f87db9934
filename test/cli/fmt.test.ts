import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { dartil, scratchFolder } from '../support/cli.js';

describe('dartil fmt', () => {
  it('finds the derived corpus already in the pretty layout', () => {
    const result = dartil(['fmt', '--check', '--layout', 'pretty', 'corpus/dumps/sexp-derived']);
    expect(result).to.include({ status: 0, stdout: '' });
  });

  it('reprints standard input in UTF-16, and goes on after an error', () => {
    const input = Buffer.from('\ufeff(a { 1 })\r\n(b   é) ; note\r\n', 'utf16le');
    const { status, stdout, stderr } = dartil(['fmt', '-'], { input });
    expect([status, stdout]).to.deep.equal([2, '(b é) ; note\n\n']);
    expect(stderr).to.contain('error[syntax]: a key must be a symbol').and.contain('<stdin>:1:6');
  });

  it('lists and rewrites the files that change, and leaves broken and other ones alone', () => {
    const cwd = scratchFolder();
    const files = { 'a.sexp': '(a\n1)', 'b.sexp': '(b)\n\n', 'c.txt': '(c\n)' };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    expect(dartil(['fmt', '--check', '.'], { cwd })).to.include({ status: 1, stdout: 'a.sexp\n' });
    writeFileSync(join(cwd, 'd.sexp'), '(d) (');
    writeFileSync(join(cwd, 'e.sexp'), '("\xe9")', 'latin1');
    expect(dartil(['fmt', '--write', '.'], { cwd })).to.include({ status: 2, stdout: 'a.sexp\n' });
    const texts = readdirSync(cwd)
      .sort()
      .map((name) => readFileSync(join(cwd, name), 'latin1'));
    expect(texts).to.deep.equal(['(a 1)\n\n', '(b)\n\n', '(c\n)', '(d) (', '("\xe9")']);
  });

  it('refuses to rewrite standard input', () => {
    expect(dartil(['fmt', '--write', '-'], { input: '(a)' }).status).to.equal(2);
  });
});
