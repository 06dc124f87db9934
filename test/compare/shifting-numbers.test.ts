/* Numbers that the rest of the program decides, in dumps that do not say what they stand for. */
import { expect } from 'chai';
import fc from 'fast-check';
import { ALL_DETAILS } from '../../lib/compare/details.js';
import { diffGraphs } from '../../lib/compare/diff.js';
import { normalizeGraph } from '../../lib/compare/normalize.js';
import { diffPrograms, programEntryOf } from '../../lib/compare/programs.js';
import { unifiedLines } from '../../lib/compare/unified.js';
import { readGraphs } from '../../lib/dump/read.js';
import type { FlowGraph } from '../../lib/il/graph.js';
import { compareWithGolden, writeGolden } from '../../lib/testing/golden.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { textGraph } from '../support/text.js';
import { dumpWith } from './graphs.js';

/** Each `#N` in `body` becomes a constant of the pool, one for each value, as the VM has it. */
function pooled(body: string, name?: string): FlowGraph {
  const numbers = [...new Set([...body.matchAll(/ #(\d+)/g)].map(([, number]) => number))];
  const pool = numbers.map(
    (number, at) => `  v${100 + at} <- Constant(#${number}) [${number}, ${number}] T{_Smi}\n`,
  );
  const code = body.replace(/ #(\d+)/g, (_, number: string) => ` v${100 + numbers.indexOf(number)}`);
  const dump = dumpWith(`${code.replace(/^unused.*\n/m, '')}\nDartReturn(v0)`, name);
  return textGraph(dump.replace('}\nB1', `${pool.join('')}}\nB1`));
}

const LOAD = 'v3 <- LoadClassId(v2) T{_Smi}\n';
const testing = (...ids: number[]) =>
  LOAD + ids.map((id, at) => `v${4 + at} <- EqualityCompare(v3 == #${id})`).join('\n');

/** What a diff says, which a golden must agree with. */
function verdict(before: FlowGraph, after: FlowGraph): string {
  const { isSame, hidden } = diffGraphs(before, after, ALL_DETAILS);
  const golden = readGraphs(writeGolden([normalizeGraph(before)])).graphs;
  expect(verifyGraph(golden[0]).verdict).to.equal('valid');
  expect(compareWithGolden([normalizeGraph(after)], golden)).to.include({ isSame, isUpToDate: isSame });
  return isSame ? Object.keys(hidden).join() || 'same' : 'changed';
}

describe('numbers that shift with the program', () => {
  const shape = (number: number) =>
    `v3 <- LoadField(v2 . Record.shape {final})\nv4 <- StrictCompare(===, v3, #${number})`;
  const failing = (line: number, message = 7) =>
    `MoveArgument(sp[2] <- #${line})\nMoveArgument(sp[1] <- #3)\nMoveArgument(sp[0] <- #${message})
     StaticCall( _throwNew@0150898<0> #${line}, #3, #${message})`;
  const CASES: Record<string, [string, string, string]> = {
    'a class id': [testing(228), testing(230), 'renumbered'],
    "an id of the VM's own": [testing(94), testing(95), 'changed'],
    "an id that becomes one of the VM's own": [testing(228), testing(95), 'changed'],
    'two tests of one class that part': [testing(228, 228), testing(230, 231), 'changed'],
    'two classes that become one': [testing(228, 229), testing(230, 230), 'changed'],
    'a literal': ['v4 <- EqualityCompare(v2 == #228)', 'v4 <- EqualityCompare(v2 == #230)', 'changed'],
    'an id that shared its constant with a literal': [
      `${testing(256)}\nv9 <- BinarySmiOp(+, v2, #256)`,
      `${testing(258)}\nv9 <- BinarySmiOp(+, v2, #256)`,
      'renumbered',
    ],
    'a literal that shares its constant with an id': [
      `${testing(256)}\nv9 <- BinarySmiOp(+, v2, #256)`,
      `${testing(258)}\nv9 <- BinarySmiOp(+, v2, #258)`,
      'changed',
    ],
    'a range': [
      `${LOAD}v4 <- TestRange(v3 in [228-229])`,
      `${LOAD}v4 <- TestRange(v3 in [230-232])`,
      'renumbered',
    ],
    'a range of integers': [
      'v4 <- TestRange(v2 in [228-229])',
      'v4 <- TestRange(v2 in [230-231])',
      'changed',
    ],
    'the sense of a range': [
      `${LOAD}v4 <- TestRange(v3 in [228-229])`,
      `${LOAD}v4 <- TestRange(v3 not in [230-231])`,
      'changed',
    ],
    "a jump table's base, behind a conversion": [
      `${LOAD}v4 <- UnboxInt64(v3) [1, 600]\nv5 <- BinaryInt64Op(- [tr], v4, #228) [-227, 372]`,
      `${LOAD}v4 <- UnboxInt64(v3) [1, 604]\nv5 <- BinaryInt64Op(- [tr], v4, #230) [-229, 374]`,
      'renumbered',
    ],
    'the range of a class id': ['v3 <- LoadClassId(v2) [1, 624]', 'v3 <- LoadClassId(v2) [1, 626]', 'same'],
    'an id that a decided test left behind': [
      'unused #481\nCheckSmi(v2)',
      'unused #483\nCheckSmi(v2)',
      'same',
    ],
    "a record's names": [shape(0x10002), shape(0x30002), 'renumbered'],
    "a record's size": [shape(0x10002), shape(0x10003), 'changed'],
    "an assertion's line": [failing(7), failing(9), 'callee,argument-names'],
    "an assertion's message": [failing(7), failing(7, 9), 'changed'],
    'an unnamed extension': [
      'StaticCall( _extension#0|twice<0> )',
      'StaticCall( _extension#1|twice<0> )',
      'extension',
    ],
  };
  for (const [name, [before, after, expected]] of Object.entries(CASES))
    it(`${name}: ${expected}`, () => expect(verdict(pooled(before), pooled(after))).to.equal(expected));

  it('takes a phi for a class id only if it is one on every path', () => {
    const merging = (other: string, id: number) =>
      pooled(`${LOAD}v5 <- LoadClassId(v1)
        Branch if StrictCompare(===, v2, v0) goto (2, 3)
        B2[target]\ngoto: B4\nB3[target]\ngoto: B4
        B4[join] pred(B2, B3) {\nv6 <- phi(v3, ${other}) alive\n}
        v7 <- EqualityCompare(v6 == #${id})`);
    expect(verdict(merging('v5', 228), merging('v5', 230))).to.equal('renumbered');
    expect(verdict(merging('v2', 228), merging('v2', 230))).to.equal('changed');
  });

  it('pairs the functions of an extension or a mixin application whose ordinal shifted', () => {
    for (const name of [
      'file:///a.dart_::__extension#N|twice',
      'dart:mixin_deduplication__MixinApplicationN&A&M_f',
    ])
      expect(
        verdict(...(['0', '4'].map((n) => pooled('', name.replace('N', n))) as [FlowGraph, FlowGraph])),
      ).to.equal('same');
  });

  it('learns from the other functions of two dumps that one tests for another class', () => {
    const program = (...ids: number[]) =>
      ids.map((id, at) => programEntryOf(pooled(testing(id), `file:///a.dart_::_f${at}`)));
    const changes = (before: number[], after: number[]) =>
      [...diffPrograms(program(...before), program(...after))].flatMap((result) =>
        result.status === 'changed'
          ? unifiedLines(result.diff, 0).flatMap(({ text }) => text.match(/(?:was|now) .*/) ?? [])
          : [],
      );
    expect(changes([228, 228, 229], [230, 230, 231])).to.deep.equal([]);
    expect(changes([228, 228], [228, 229])).to.deep.equal(['was class 228', 'now class 229']);
    expect(changes([228, 228, 228], [230, 230, 228])).to.deep.equal(['was class 228', 'now class 228']);
  });

  it('never calls two different tests the same', () => {
    const ids = fc.array(fc.integer({ min: 136, max: 144 }), { minLength: 3, maxLength: 3 });
    const holds = (before: number[], after: number[]) => {
      const said = verdict(pooled(testing(...before)), pooled(testing(...after)));
      return before.join() === after.join() ? said === 'class-id' : /changed|renumbered/.test(said);
    };
    fc.assert(fc.property(ids, ids, holds), { seed: 1, numRuns: 60 });
  });
});
