import { expect } from 'chai';
import { COMMANDS } from '../../cli/catalog.js';
import { UsageError } from '../../cli/command.js';
import { parseCommandLine } from '../../cli/parse.js';
import { dartil } from '../support/cli.js';

const wordsOf = (line: string) =>
  line.match(/'[^']*'|"[^"]*"|\S+/g)!.map((word) => word.replace(/^(['"])(.*)\1$/, '$2'));
const parse = (line: string) => parseCommandLine(wordsOf(line)).args;

describe('the words of a command line', () => {
  const meanings = {
    'list -f a b.txt -f c d.txt': { function: ['a', 'c'], inputs: ['b.txt', 'd.txt'] },
    'list - 007 1e3 0x10 -f 1.50 -p 010': {
      inputs: ['-', '007', '1e3', '0x10'],
      function: ['1.50'],
      pass: '010',
    },
    'list -- --odd -5': { inputs: ['--odd', '-5'] },
    'list a -f a,b -f Circle.area -f - -f -x': { function: ['a,b', 'Circle.area', '-', '-x'] },
    'list a --function="x" -f=y': { function: ['"x"', 'y'] },
    'list a -fmain -fa.b=c -o-': { function: ['main', 'a.b=c'], output: '-' },
    'list a --vm-flag=--obfuscate --vm-flag --x=1 --vm-flag -fy': {
      'vm-flag': ['--obfuscate', '--x=1', '-fy'],
    },
    'test a --vm-flag=--verbose -uv': { 'vm-flag': ['--verbose'], update: true, verbose: true },
    'list --json true false': { json: true, inputs: ['true', 'false'] },
    'list a --pass CSE -p CSE': { pass: 'CSE' },
    'test help': { inputs: ['help'] },
    'list verify -f help': { inputs: ['verify'], function: ['help'] },
    'diff a b -U0 --keep moves,types --keep ranges': { context: 0, keep: ['moves', 'types', 'ranges'] },
    'fuzz --seed 1 --seed 1 --time 0.5': { seed: 1, time: 0.5, inputs: [] },
    'list a -DA=1 -D B=x=y,C= --define A=2 --no-cache': {
      define: { A: '2', B: 'x=y', C: '' },
      'no-cache': true,
    },
    'list a.dart --jit -- b -c': { inputs: ['a.dart'], trailingWords: ['b', '-c'] },
    'list --jit -- -a.dart': { inputs: ['-a.dart'], trailingWords: [] },
    'list a -- b': { inputs: ['a', 'b'], trailingWords: [] },
    'fmt a --no-check --write': { write: true },
    'dump a.dart --jit -- 01 --help -fx -- help': {
      inputs: ['a.dart'],
      trailingWords: ['01', '--help', '-fx', '--', 'help'],
    },
  };
  for (const [line, meaning] of Object.entries(meanings))
    it(`reads ${line}`, () => expect(parse(line)).to.deep.include(meaning));

  it('takes the last of --NAME and --no-NAME', () => {
    expect(parse('list a --jit --no-jit').jit).to.equal(undefined);
    expect(parse('list a --jit=true --jit=false').jit).to.equal(undefined);
    expect(parse('list a --no-jit --jit').jit).to.equal(true);
  });

  const mistakes = {
    'list a -DTRACE': "a define is NAME=VALUE, not 'TRACE'",
    'convret a': 'did you mean convert?',
    '--json': 'a command must come before --json',
    '--sdk x list a': 'a command must come before --sdk',
    '--verison': 'did you mean --version?',
    'list a --fuction f': 'fuction; did you mean --function?',
    'list a --vmFlag x': 'Unknown argument: vmFlag',
    'list a --pass.x y': 'Unknown argument: pass.x',
    'list a --__proto__ x': 'Unknown argument',
    'list a --inputs b': 'Unknown argument: inputs',
    'list a --pass --notes': '--pass needs a value',
    'list a --pass': '--pass needs a value',
    'list a --pass=': '--pass needs a value',
    'list a --no-pass': '--pass needs a value',
    'list a --json=no': "'json' takes no value",
    'list a --pass A -p B': '--pass may be given only once',
    'list - -': 'standard input can be read only once',
    list: 'list needs INPUT…',
    'diff a b -- c': 'diff takes A [B], and got 3',
    'dump --jit -- a.dart': 'dump needs FILE.dart',
    'passes a': 'Missing required argument: function',
    'convert a --to txet': '--to is "txet", but takes "sexp", "text"',
    'diff a b --keep moves,tpyes': '--keep is "tpyes"',
    'convert a --keep moves --no-normalize': 'keep -> normalize',
    'fmt a --check --write': '--check and --write cannot be used together',
    'calls a --top ten': '--top needs a whole number, 0 or more, not ten',
  };
  for (const [line, message] of Object.entries(mistakes))
    it(`refuses ${line}`, () => expect(() => parse(line)).to.throw(UsageError, message));

  it("accepts every command's own examples", () => {
    for (const [name, command] of COMMANDS) {
      expect(command.examples.length, name).to.be.above(0);
      for (const [line] of command.examples) {
        const [, own] = /dartil((?: (?:'[^']*'|"[^"]*"|[^\s'"|<>)&]+))*)/.exec(line)!;
        expect(parseCommandLine(wordsOf(own!)).command, line).to.equal(command);
      }
    }
  });

  it('gives help and the version, whatever else is on the line', () => {
    for (const line of ['convert --help', 'convert a --to x -h', 'help convert', '--help convert'])
      expect(parseCommandLine(wordsOf(line)), line).to.match(/--normalize[^]*\nExamples:\n {2}# /);
    for (const line of ['--help', 'help']) expect(parseCommandLine([line])).to.match(/\n {2}verify +check/);
    for (const line of ['--version', '-V', 'list --version'])
      expect(parseCommandLine(wordsOf(line)), line).to.match(/^\d+\.\d+\.\d+\n$/);
  });

  it('exits with 2 on bad usage, in English whatever the locale', () => {
    expect(dartil(['list', 'a', '--zzz'], { env: { LC_ALL: 'de_DE.UTF-8' } })).to.deep.equal({
      status: 2,
      stdout: '',
      stderr: 'error: Unknown argument: zzz\nSee `dartil list --help`.\n',
    });
    expect(dartil([])).to.include({ status: 2, stdout: '' }).and.property('stderr').contains('Usage:');
  });
});
