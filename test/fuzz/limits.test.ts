import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { HOSTILE_INPUTS } from '../../bench/hostile-inputs.js';
import { roundTrip } from '../../lib/compare/roundtrip.js';
import { LIMITS } from '../../lib/diagnostics/limits.js';
import { writeVmText } from '../../lib/formats/vm-text/write.js';
import { readGraphs } from '../../lib/dump/read.js';
import { dartil, scratchFolder } from '../support/cli.js';

function errorsOf(input) {
  const { graphs, diagnostics } = readGraphs(input);
  const all = diagnostics.concat(graphs.flatMap((graph) => roundTrip(graph).diagnostics));
  graphs.forEach(writeVmText);
  return [...new Set(all.filter(({ severity }) => severity === 'error').map(({ rule }) => rule))];
}

const withConstant = (value) =>
  `(FlowGraph a:b::f (Constants (def v0 ${value})) (Entries (Normal B1)) (Block B1 (Return v0) { block_type Normal, }) { deopt_id 0, })`;
const withString = (length) =>
  `==== f\nB0[graph]:0 {\n  v0 <- Constant(#${'x'.repeat(length)})\n}\nB1[function entry]:2\n  DartReturn(v0)\n`;

describe('the limits', () => {
  it('take lists nested to the limit, and no deeper', () => {
    // The graph, its pool and the definition take three levels.
    const nested = (depth) => withConstant(`${'(ImmutableList '.repeat(depth - 3)}1${')'.repeat(depth - 3)}`);
    expect(errorsOf(nested(LIMITS.nestingDepth))).to.deep.equal([]);
    expect(errorsOf(nested(LIMITS.nestingDepth + 1))).to.deep.equal(['limit']);
    expect(errorsOf(nested(100_000))).to.deep.equal(['limit']);
  });

  it('refuse JSON that is nested deeper', () => {
    const depth = LIMITS.nestingDepth;
    expect(errorsOf(`{"p":"","f":"f","b":${'['.repeat(depth)}${']'.repeat(depth)}}\n`)).to.deep.equal([
      'limit',
    ]);
  });

  it('take a token up to the limit, and no longer', () => {
    const { tokenSize } = LIMITS;
    expect(errorsOf(withConstant(`"${'x'.repeat(tokenSize)}"`))).to.deep.equal([]);
    expect(errorsOf(withConstant(`"${'x'.repeat(tokenSize + 1)}"`))).to.deep.equal(['limit']);
    expect(errorsOf(withString(tokenSize - 100))).to.deep.equal([]);
    expect(errorsOf(withString(tokenSize))).to.deep.equal(['limit']);
  });

  for (const [what, start, unit] of [
    ['line', '', 'x'],
    ['graph of text', '*** BEGIN CFG\n==== f\nB0[graph]:0\n', `    CheckSmi:4(v0) ${' '.repeat(1004)}\n`],
    ['graph of S-expressions', '(FlowGraph f\n', ` (Block B1 ${' '.repeat(1011)})\n`],
  ]) {
    it(`refuse a ${what} that passes its limit after gunzip`, () => {
      const file = join(scratchFolder(), 'bomb.gz');
      const mebibyte = gzipSync(unit.repeat(2 ** 20 / unit.length));
      writeFileSync(file, Buffer.concat([gzipSync(start), ...Array(80).fill(mebibyte)]));
      const { status, stderr } = dartil(['roundtrip', file]);
      expect(stderr)
        .to.match(/^error\[limit\]: .*64 MiB/)
        .and.have.length.below(1000);
      expect(status).to.equal(2);
    });
  }

  // bench/limits.ts times these at full size.
  for (const [name, { make, rules = [] }] of Object.entries(HOSTILE_INPUTS)) {
    it(`give the right answer for ${name}`, () => {
      expect(errorsOf(make(1000))).to.deep.equal(rules);
    });
  }

  for (const name of ['a chain of bare pool names', 'a chain of environments']) {
    it(`take ${name} 100,000 long`, () => {
      expect(errorsOf(HOSTILE_INPUTS[name].make(100_000))).to.deep.equal([]);
    });
  }
});
