import { expect } from 'chai';
import fc from 'fast-check';
import { ALL_DETAILS } from '../../lib/compare/details.js';
import { type DiffOptions, diffGraphs } from '../../lib/compare/diff.js';
import { countByOpcode, passHistory } from '../../lib/compare/pass-history.js';
import { diffPrograms, programEntryOf } from '../../lib/compare/programs.js';
import { unifiedLines } from '../../lib/compare/unified.js';
import { writeSexp } from '../../lib/formats/sexp/write.js';
import { generateGraph } from '../../lib/fuzz/generate/graph.js';
import { Random } from '../../lib/common/random.js';
import type { FlowGraph } from '../../lib/il/graph.js';
import { readGraphs } from '../../lib/dump/read.js';
import { normalizeGraph } from '../../lib/compare/normalize.js';
import { compareWithGolden } from '../../lib/testing/golden.js';
import { corpusGraph, corpusGraphs, corpusText } from '../support/corpus.js';
import { textGraph } from '../support/text.js';
import { EDITS, edited } from './edit.js';
import { dumpWith, graphWith } from './graphs.js';
import { scramble } from './scramble.js';

function changesOf(before: FlowGraph, after: FlowGraph, options?: DiffOptions) {
  return unifiedLines(diffGraphs(before, after, options), 0)
    .filter(({ sign }) => sign !== '@')
    .map(({ sign, text }) => `${sign} ${text.trim()}`);
}

const between = (before: string, after: string, options?: DiffOptions) =>
  changesOf(graphWith(before), graphWith(after), options);

function statusesOf(before: FlowGraph[], after: FlowGraph[]) {
  return [...diffPrograms(before.map(programEntryOf), after.map(programEntryOf))].map(({ status }) => status);
}

describe('diffGraphs', () => {
  it('reports an operand that masking the numbers would hide', () => {
    expect(
      between('v3 <- BinarySmiOp(-, v2, v1)\nDartReturn(v3)', 'v8 <- BinarySmiOp(-, v1, v2)\nDartReturn(v8)'),
    ).to.deep.equal(['- v3 <- BinarySmiOp(-, v2, v1)', '+ v8 <- BinarySmiOp(-, v1, v2)  ; changed: inputs']);
  });

  it('does not count the users of a value that was replaced', () => {
    expect(between('v3 <- BoxInt64(v2)\nDartReturn(v3)', 'v4 <- Box(v2)\nDartReturn(v4)')).to.have.members([
      '- v3 <- BoxInt64(v2)',
      '+ v4 <- Box(v2)',
    ]);
  });

  it('is not disturbed by blocks inserted in the middle of another', () => {
    const after = `CheckSmi(v2)
      Branch if StrictCompare(===, v2, v0) goto (2, 3)
      B2[target]
      goto: B4
      B3[target]
      goto: B4
      B4[join] pred(B2, B3)
      v9 <- BinarySmiOp(+, v2, v1)
      DartReturn(v9)`;
    const diff = diffGraphs(
      graphWith('CheckSmi(v2)\nv3 <- BinarySmiOp(+, v2, v1)\nDartReturn(v3)'),
      graphWith(after),
    );
    expect(diff.added.map(({ opcode }) => opcode.name)).to.deep.equal(['Branch', 'Goto', 'Goto']);
    expect([diff.removed, diff.changed]).to.deep.equal([[], []]);
  });

  it('compares moves, environments, types and ranges only on request', () => {
    const plain = 'v3 <- BoxInt64(v2)\nDartReturn(v3)';
    const variants = {
      moves: `ParallelMove rax <- rbx\n${plain}`,
      environments: plain.replace('(v2)', '(v2) env={ v1 }'),
      types: plain.replace('(v3)', '(v3 T{_Smi})'),
      ranges: plain.replace('(v2)', '(v2) [0, 9]'),
    };
    for (const [detail, variant] of Object.entries(variants)) {
      expect(between(plain, variant), detail).to.deep.equal([]);
      expect(between(plain, variant, { [detail]: true }), detail).not.to.deep.equal([]);
    }
  });

  it('tells an integer from a string, and both from no type at all', () => {
    const [int, string, untyped] = [' T{_Smi}', ' T{_OneByteString}', ''].map(
      (type) => `v3 <- Constant(#7)${type}\nDartReturn(v3)`,
    );
    expect(between(int, string)).to.have.length(2);
    expect(between(int, untyped)).to.deep.equal([]);
  });

  it('counts the operands that it could not see, and does not take a shown constant for a new one', () => {
    const text = corpusText('edits/base.txt');
    const shown = text.replace(
      '      v10 <- Constant(#0)',
      '      v15 <- Constant(#TypeArguments: [Type: double])\n$&',
    );
    const [hidden, visible] = [text, shown].map((each) => readGraphs(each, { function: 'hotSim' }).graphs[0]);
    expect(shown).not.to.equal(text);
    expect(diffGraphs(hidden, visible)).to.include({ isSame: true, unseenOperands: 1 });
    expect(diffGraphs(visible, visible)).to.include({ isSame: true, unseenOperands: 0 });
  });

  it('reports a difference between formats when both state it', () => {
    const json = corpusGraph('dumps/dart-3.12.1/aot.jsonl', { function: 'tourLoop' });
    const text = corpusText('dumps/dart-3.12.1/aot.txt').replaceAll('RelationalOp(<,', 'RelationalOp(<=,');
    const diff = diffGraphs(readGraphs(text, { function: 'tourLoop' }).graphs[0], json);
    expect(diff.distance).to.equal('other-format');
    expect(diff.changed.map(({ aspects }) => aspects)).to.deep.equal([['operator']]);
  });

  it('sees through what Dart 3 renamed', () => {
    const [old, current] = ['2.17.6', '3.12.1'].map((sdk) =>
      corpusGraph(`dumps/dart-${sdk}/aot.txt`, { function: 'Circle.area' }),
    );
    expect(diffGraphs(old, current)).to.include({ distance: 'other-sdk', isSame: true });
  });

  it("pairs Dart 2's SpecialParameter with the Parameter that took over its job", () => {
    const taking = (parameter: string, end: string) =>
      textGraph(dumpWith(`${end}(v2)`).replace('Parameter(0)', parameter));
    const diff = diffGraphs(
      taking('SpecialParameter(Context)', 'Return'),
      taking('Parameter(0)', 'DartReturn'),
    );
    expect(diff).to.include({ distance: 'other-sdk', isSame: true });
  });

  it('handles a chain of blocks too long to recurse on', () => {
    const chain = (extra: string) =>
      graphWith(
        `${Array.from({ length: 20_000 }, (_, id) => `goto: B${id + 2}\nB${id + 2}[join]\n`).join('')}${extra}DartReturn(v2)`,
      );
    expect(changesOf(chain(''), chain('CheckSmi(v2)\n'))).to.deep.equal(['+ CheckSmi(v2)']);
  });

  describe('on any graph', () => {
    let real: FlowGraph[];
    before(() => {
      real = [
        ...corpusGraphs('edits/base.txt'),
        ...corpusGraphs('dumps/dart-3.12.1/aot.jsonl', { function: 'tour*' }),
      ];
    });
    const anyGraph = (seed: number) =>
      seed % 2 === 0 ? generateGraph(seed) : real[(seed >> 1) % real.length];

    it('finds no difference after renumbering', () => {
      const holds = (seed: number) => {
        const graph = anyGraph(seed);
        return diffGraphs(
          graph,
          scramble(graph, Random.seeded(seed), { keepsTableOrder: seed % 2 === 1 }),
          ALL_DETAILS,
        ).isSame;
      };
      fc.assert(fc.property(fc.nat(), holds), { seed: 1, numRuns: 60 });
    });

    for (const kind of Object.keys(EDITS)) {
      it(`reports a single edit, and so does a golden: ${kind}`, () => {
        const holds = (seed: number) => {
          const [graph, random] = [anyGraph(seed), Random.seeded(seed)];
          const other = edited(graph, kind, random);
          fc.pre(other !== undefined);
          const { added, removed, changed } = diffGraphs(
            scramble(graph, random, { keepsTableOrder: true }),
            other,
          );
          const { isSame } = compareWithGolden([normalizeGraph(other)], [normalizeGraph(graph)]);
          return added.length + removed.length + changed.length > 0 && !isSame;
        };
        fc.assert(fc.property(fc.nat(), holds), { seed: 1, numRuns: 50 });
      });
    }
  });
});

describe('diffPrograms', () => {
  it('finds no difference in a whole program with all values, blocks and private suffixes renumbered', () => {
    const text = corpusText('dumps/dart-3.12.1/whole.txt.gz');
    const random = Random.seeded(1);
    const rekeyed = readGraphs(
      text.replace(/@(\d{7,})/g, (_, key: string) => `@${[...key.matchAll(/./g)].reverse().join('')}`),
    );
    const other = random.shuffled(rekeyed.graphs).map((graph) => scramble(graph, random));
    const statuses = statusesOf(readGraphs(text).graphs, other);
    expect(statuses).to.have.length(1597);
    expect(new Set(statuses)).to.have.all.keys('same', 'no-visible-difference');
  });

  for (const sdk of ['2.17.6', '3.12.1']) {
    it(`finds none between the text, the JSON and the S-expressions of Dart ${sdk}`, () => {
      const text = corpusGraphs(`dumps/dart-${sdk}/aot.txt`);
      const converted = readGraphs(text.map((graph) => writeSexp(graph)).join('\n')).graphs;
      expect(new Set(statusesOf(text, converted))).to.have.all.keys('same', 'no-visible-difference');
      expect(new Set(statusesOf(text, corpusGraphs(`dumps/dart-${sdk}/aot.jsonl`))))
        .to.include('no-visible-difference')
        .and.not.to.have.any.keys('changed', 'added', 'removed');
    });
  }

  it('finds none between text and JSON where jump tables have no listed targets, or a header is cut', () => {
    const [text, json] = ['txt', 'jsonl'].map((format) =>
      corpusGraphs(`dumps/corners/aot-3.12.1.${format}.gz`, { function: ['*Tables', 'cornerManyPhis'] }),
    );
    expect(statusesOf(text, json)).to.deep.equal(Array(3).fill('no-visible-difference'));
  });

  it('pairs sibling closures by their contents', () => {
    const closure = (...callees: string[]) =>
      graphWith(
        `${callees.map((name) => `StaticCall( ${name}<0> v2)\n`).join('')}DartReturn(v2)`,
        'a.dart_::_f_<anonymous closure>',
      );
    const before = [closure('a', 'b', 'c'), closure('x')];
    const after = [closure('fresh'), closure('x'), closure('a', 'b', 'c', 'd')];
    const results = [...diffPrograms(before.map(programEntryOf), after.map(programEntryOf))];
    expect(results.map(({ status }) => status)).to.deep.equal(['no-visible-difference', 'changed', 'added']);
    expect(results[1]).to.have.nested.property('diff.after', after[2]);
  });

  it('pairs a function across formats and file names, but not across names of its own', () => {
    const named = (name: string) => readGraphs(dumpWith('DartReturn(v2)', name)).graphs;
    const [sexp] = corpusGraphs('dumps/sexp-derived/loop.sexp');
    expect(statusesOf(named('package:demo/demo.dart_::_negatedSum'), [sexp])).to.deep.equal(['changed']);
    expect(statusesOf(named('file:///old.dart_::_f'), named('file:///x/new.dart_::_f'))).to.deep.equal([
      'same',
    ]);
    expect(statusesOf(named('file:///a.dart_::_f'), named('file:///a.dart_::_g'))).to.deep.equal([
      'removed',
      'added',
    ]);
    expect(statusesOf(named('file:///a.dart_::_f'), named('file:///a.dart_::__f@1'))).to.deep.equal([
      'removed',
      'added',
    ]);
  });
});

describe('passHistory', () => {
  it('tells what each pass did, and leaves out the quiet ones', () => {
    const graphs = corpusGraphs('dumps/dart-3.12.1/aot-passes.txt.gz', { function: 'tourLoop' });
    const steps = new Map(passHistory(graphs).map((step) => [step.pass, step]));
    expect([...countByOpcode(steps.get('After RangeAnalysis')!.removed)]).to.deep.equal([
      ['GenericCheckBound', 1],
    ]);
    expect(steps.get('After LICM')!.moved.map(({ after }) => after.opcode.name)).to.deep.equal([
      'LoadField',
      'UnboxInt64',
    ]);
    expect(steps).not.to.have.any.keys(
      'After TypePropagation',
      'After AllocateRegisters',
      'After ReorderBlocks',
    );
  });
});
