import { expect } from 'chai';
import { judgeRecipe } from '../../lib/fuzz/oracles.js';
import { encodeUtf8 } from '../../lib/common/bytes.js';

const inEntry = (body) =>
  `==== f\nB0[graph]:0 {\n  v0 <- Constant(#0)\n  v1 <- Constant(#1)\n}\nB1[function entry]:2\n${body}\n`;

/** What the fuzzer once found, shrunk. The last column is what is known of the case. */
const FINDINGS = [
  ['two consecutive inputs of a NativeReturn', 'text', inEntry('  NativeReturn((v0, v1) (@rax))'), 'valid'],
  [
    'a cut line that ends in a name like a value',
    'text',
    inEntry('  StoreLocal:6(a0 @3').trimEnd(),
    'not-invalid',
  ],
  [
    'consecutive values in operands that are not understood',
    'text',
    inEntry('  Novel:4(inner(v0, v1))\n  DartReturn(v0)'),
    'valid',
  ],
  [
    'a pushed call that names no callee',
    'sexp',
    `(FlowGraph a:b::f { dartil_format 1, } (Constants (def v0 0)) (Entries (Normal B1)) (Block B1 { block_type Normal, }
      (PushArgument v0) (PolymorphicInstanceCall v0 { args_len 1, }) (Return v0)))`,
    'valid',
  ],
  [
    'two inputs on a cut line, which a losing template took for a pair',
    'text',
    inEntry('  v5 <- LoadThread()\n  v6 <- LoadThread()\n  NativeReturn((v5, v6) (@r').trimEnd(),
    'not-invalid',
  ],
  ['a position and 200,000 spaces', 'text', `2:${' '.repeat(200_000)}#`],
  [
    'a catch block whose try block is cut off',
    'text',
    inEntry('  v2 <- LoadThread()\n  goto: B2\nB3[catch catch_try_index 0]\n  DartReturn(v2)'),
    'not-invalid',
  ],
];

describe('past findings', () => {
  for (const [name, format, text, kind] of FINDINGS) {
    it(`pass every oracle: ${name}`, () => {
      for (let turn = 0; turn < 16; turn++) {
        const fuzzCase = { format, input: encodeUtf8(text), turn, expectation: kind && { kind } };
        expect(judgeRecipe({ seed: 0 }, fuzzCase)).to.equal(undefined);
      }
    });
  }
});
