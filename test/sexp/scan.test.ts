import { expect } from 'chai';
import { LIMITS } from '../../lib/diagnostics/limits.js';
import { treeDifference } from '../../lib/sexp/difference.js';
import { printSexp } from '../../lib/sexp/print.js';
import { scanSexps } from '../../lib/sexp/scan.js';
import { parse } from './arbitraries.js';

describe('the S-expression scanner', () => {
  const atoms: [string, string, unknown][] = [
    ['007', 'integer', 7],
    ['-0', 'integer', 0],
    ['9007199254740991', 'integer', 9007199254740991],
    ['9007199254740993', 'integer', 9007199254740993n],
    ['-9223372036854775808', 'integer', -(2n ** 63n)],
    ['00000000000000000000001', 'integer', 1],
    ['1.0', 'double', 1],
    ['-0.0', 'double', -0],
    ['.03', 'double', 0.03],
    ['1.', 'double', 1],
    ['1e100', 'double', 1e100],
    ['1e+21', 'double', 1e21],
    ['NaN', 'double', Number.NaN],
    ['-Infinity', 'double', -Infinity],
    ['true', 'boolean', true],
    [String.raw`"\"\\\/\b\f\n\r\t\q"`, 'string', '"\\/\b\f\n\r\tq'],
    [String.raw`"a\u0000\u00e9\uD800z"`, 'string', 'a\0é\ud800z'],
    ['"a\n(;"', 'string', 'a\n(;'],
    ...['null', '+1', '0x10', '1E5', '1.2.3', '-NaN', '-', '.', 'e', 'e1', '[]=', 'arg[0]', 'a;b', 'truer']
      .concat('file:///a.dart::main:<anonymous closure>:<anonymous signature>')
      .map((word): [string, string, unknown] => [word, 'symbol', word]),
  ];
  for (const [text, kind, value] of atoms) {
    it(`reads ${JSON.stringify(text)} as a ${kind}`, () => {
      expect(parse(text)).to.deep.equal({ kind, value, offset: 0 });
    });
  }

  it('merges maps wherever they stand, with or without the last comma', () => {
    expect(printSexp(parse('(T { a 1 } 7 {} { b (2), NaN 3, })'), 'compact')).to.equal(
      '(T 7 { a 1, b (2), NaN 3, })',
    );
  });

  it('tells 1 from 1.0 and 0.0 from -0.0, but not one order of keys from another', () => {
    const differ = (a: string, b: string) => treeDifference(parse(a), parse(b))?.path;
    expect(differ('(a (b { k 1 }))', '(a (b { k 1.0 }))')).to.deep.equal(['1:b', 'k']);
    expect(differ('(0.0)', '(-0.0)')).to.deep.equal(['0']);
    expect(differ('({ a 1 })', '({ a 1, b 2 })')).to.deep.equal(['b']);
    expect(differ('({ a NaN, b 2 })', '({ b 2, a NaN })')).to.equal(undefined);
  });

  it('reads many nodes, and comments, up to a NUL', () => {
    const { nodes, comments, error } = scanSexps('; one\r\n(a ;two )\n) b"c"\0\0\n');
    expect(error).to.equal(undefined);
    expect(nodes.map((node) => printSexp(node))).to.deep.equal(['(a)', 'b', '"c"']);
    expect(comments).to.deep.equal([
      { text: '; one', offset: 0 },
      { text: ';two )', offset: 10 },
    ]);
  });

  const manyKeys = Array.from({ length: 40 }, (_, index) => `k${index} 1,`).join(' ');
  // `^` marks where the error is, and `~` where what is left open began.
  const errors: [string, RegExp][] = [
    ['(a ~"b^', /string is left open/],
    ['(a (b) ~(c^', /list is left open/],
    ['(a ~{ b 1 ^)', /map is left open/],
    ['(a ~{ b 1^', /map is left open/],
    ['"ab^\\u12g4"', /four hexadecimal/],
    ['(a { b ^{', /inside another/],
    ['^{ a 1 }', /inside a list/],
    ['(a { ^1 2 })', /key must be a symbol/],
    ['(a { ^(b) 2 })', /key must be a symbol/],
    ['(a { b 1 } { ^b 2 })', /b is repeated/],
    [`(a { ${manyKeys} ^k30 2 })`, /k30 is repeated/],
    ['(a { b 1 ^c 2 })', /second value/],
    ['(a { ^, })', /expected a key/],
    ['(a { b ^})', /b has no value/],
    ['(a ^, b)', /outside any map/],
    ['(a ^})', /outside any map/],
    ['(a) ^)', /closes no list/],
    ['(^9223372036854775808)', /64 bits/],
    ['(^1e)', /exponent/],
    ['(a)^\0(b)', /NUL/],
  ];
  for (const [marked, message] of errors) {
    it(`refuses ${JSON.stringify(marked.slice(-24))}`, () => {
      const { error } = scanSexps(marked.replace(/[~^]/g, ''));
      expect(error?.message).to.match(message);
      expect(error).to.include({
        rule: 'syntax',
        offset: marked.replace('~', '').indexOf('^'),
        openedAt: marked.includes('~') ? marked.indexOf('~') : undefined,
      });
    });
  }

  it('holds to the limits of nesting and of one token', () => {
    const nested = (depth: number) => '('.repeat(depth) + ')'.repeat(depth);
    expect(scanSexps(nested(LIMITS.nestingDepth)).error).to.equal(undefined);
    expect(scanSexps(nested(100_000)).error).to.include({ rule: 'limit', offset: LIMITS.nestingDepth });
    const long = 'a'.repeat(LIMITS.tokenSize + 1);
    for (const text of [long, `"${long}"`])
      expect(scanSexps(text).error).to.include({ rule: 'limit', offset: 0 });
    expect(scanSexps(`${'1'.repeat(1_000_000)}x`).nodes[0]?.kind).to.equal('symbol');
  });
});
