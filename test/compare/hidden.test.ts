/* What a dump hides, and that no comparison calls two functions the same over it. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { normalizeGraph } from '../../lib/compare/normalize.js';
import { diffPrograms, programEntryOf } from '../../lib/compare/programs.js';
import type { FlowGraph } from '../../lib/il/graph.js';
import { hiddenPartsOf } from '../../lib/il/hidden.js';
import { readGraphs } from '../../lib/dump/read.js';
import { compareWithGolden, writeGolden } from '../../lib/testing/golden.js';
import { dartil, scratchFolder } from '../support/cli.js';
import { corpusGraph, corpusGraphs } from '../support/corpus.js';
import { describeAgainWithOldSdk, describeWithSdk } from '../support/sdk.js';
import { dumpWith, graphWith } from './graphs.js';

const returning = (line: string, name?: string) => graphWith(`v3 <- ${line}\nDartReturn(v3)`, name);
const stringOf = (text: string) => `Constant(#${text}) T{_OneByteString}`;
const bodyOf = (graph: FlowGraph) => graph.blocks.flatMap(({ body }) => body);

function verdictsOf(before: FlowGraph[], after: FlowGraph[]) {
  return [...diffPrograms(before.map(programEntryOf), after.map(programEntryOf))].map((result) =>
    result.status === 'no-visible-difference' ? Object.keys(result.diff.hidden).join() : result.status,
  );
}

describe('hiddenPartsOf', () => {
  const CASES: Record<string, string[]> = {
    'StaticCall( f<0> )': ['callee'],
    'StaticCall( f<0> v2)': ['callee', 'argument-names'],
    'StaticCall( Point.origin<0> )': ['library'],
    'AllocateObject(cls=Point)': ['library'],
    'AllocateObject(cls=_Point)': [],
    'StaticCall( +<0> v2, v1, recognized_kind = Integer_add)': [],
    'InstanceCall( get:length<0>, v2)': [],
    'InstanceCall( draw<0>, v2, v1)': ['argument-names'],
    'LoadStaticField(count)': ['static'],
    'LoadField(v2 . x)': ['field'],
    'LoadField(v2 . Array.length)': [],
    'LoadField(v2 . :record_field)': ['record-field'],
    'LoadIndexed([_Int32List] v2, v1)': ['index-scale'],
    'LoadIndexed(v2, v1)': ['element'],
    'MathMinMax(v2, v1)': ['operator'],
    'DoubleTestOp(IsNaN v2)': ['negation'],
    'TestInt(v2, v1)': ['negation'],
    'AllocateSmallRecord(v2, v1)': ['record-shape'],
    'AllocateTypedData(v2)': ['class'],
    'AllocateTypedData(v2) T{_Uint8List}': [],
    [stringOf('a')]: ['string'],
    [stringOf('Type: a\\n...')]: ['string'],
    "Constant(#Instance of 'Color') T{Color}": ['object'],
    'Constant(#Type: int) T{_Type}': [],
    'Constant(#1)': ['object'],
    'Frobnicate(v2)': ['unknown'],
  };
  for (const [line, parts] of Object.entries(CASES)) {
    it(`finds ${parts.join(' and ') || 'nothing'} in ${line}`, () => {
      const graph = readGraphs(dumpWith(`v3 <- ${line}\nDartReturn(v3)`)).graphs[0];
      expect(hiddenPartsOf(bodyOf(graph)[0], graph)).to.deep.equal(parts);
    });
  }

  it('finds no static callee and no jump table hidden in JSON, which shows both', () => {
    const [text, json] = ['txt', 'jsonl'].map((format) =>
      corpusGraphs(`dumps/corners/aot-3.12.1.${format}.gz`, { function: '*Tables' })
        .concat(corpusGraphs(`dumps/dart-3.12.1/aot.${format}`))
        .flatMap((graph) =>
          bodyOf(graph)
            .filter(({ opcode }) => !opcode.classes.has('dynamic-call'))
            .flatMap((each) => hiddenPartsOf(each, graph)),
        ),
    );
    expect(text).to.include('callee').and.include('jump-table');
    expect(json).not.to.include('callee').and.not.include('jump-table');
  });

  it('finds nothing once the attribute or the fact is there', () => {
    const graph = graphWith(
      `v3 <- MathMinMax(v2, v1)\nv4 <- StaticCall( f<0> )\nv5 <- LoadField(v2 . :record_field)
       v6 <- ${stringOf('a')}\nDartReturn(v3)`,
    );
    const [minMax, call, load] = bodyOf(graph);
    minMax.attributes = { kind: 'Min' };
    call.attributes = { ...call.attributes, function: { kind: 'function', name: 'package:a/a.dart:A:f' } };
    load.attributes = { slot: { name: ':record_field', byteOffset: 16 } };
    graph.facts.add('whole_strings');
    expect(verdictsOf([graph], [graph])).to.deep.equal(['same']);
  });
});

describe('a comparison', () => {
  const between = (a: string, b: string) => verdictsOf([returning(a)], [returning(b)]).join();

  it('sees all that the dump shows, in a diff and in a golden with no types', () => {
    for (const pair of [
      ['_Uint8List', '_Float64List'].map((name) => `AllocateTypedData(v2) T{${name}}`),
      ['file:///old/main.dart', 'file:///new/main.dart'].map(stringOf),
      ['file:///old/a.dart\\n...', 'file:///new/a.dart\\n...'].map(stringOf),
      ['_user@1', '_user@2'].map(stringOf),
      ['Constant(#7) T{_Smi}', stringOf('7')],
    ]) {
      expect(between(pair[0], pair[1]), pair[0]).to.equal('changed');
      const [golden, actual] = pair.map((line) => [normalizeGraph(returning(line), { types: false })]);
      const stored = readGraphs(writeGolden(golden)).graphs;
      expect(compareWithGolden(actual, stored).isSame, pair[0]).to.equal(false);
      expect(compareWithGolden(golden, stored).isSame, pair[0]).to.equal(true);
    }
  });

  it("leaves the checkout out of a failed assertion's file", () => {
    const [a, b] = ['old', 'new'].map((folder) =>
      graphWith(
        `v3 <- ${stringOf(`file:///${folder}/a.dart`)}\nStaticCall( _throwNewSource@0150898<0> v0, v3)\nDartReturn(v0)`,
      ),
    );
    expect(verdictsOf([a], [b])).to.deep.equal(['callee,argument-names,string']);
  });

  it('cannot tell two private classes apart by keys that also differ between checkouts', () => {
    const [a, b] = ['17000001', '18000002'].map((key) => `Constant(#Type: _A@${key}) T{_Type}`);
    expect([between(a, a), between(a, b)]).to.deep.equal(['same', 'spelling']);
  });

  it('cannot tell which class a number stands for', () => {
    const graph = graphWith('v3 <- LoadClassId(v2)\nv4 <- EqualityCompare(v3 == v1)\nDartReturn(v4)');
    const range = graphWith('CheckClass(v2 Cids[1: A etc.  cid 200-203])\nDartReturn(v2)');
    expect([graph, range].flatMap((each) => verdictsOf([each], [each]))).to.deep.equal([
      'class-id',
      'class-id',
    ]);
  });

  it('does not call an incomplete graph the same', () => {
    const graph = corpusGraph('pastes/incomplete-elided.txt');
    expect(verdictsOf([graph], [graph])[0]).to.include('missing');
  });

  it('keeps files of one name in two folders apart, and is unsure of namesakes that it cannot', () => {
    const program = (checkout: string, fast: string, slow: string) => [
      graphWith(`DartReturn(${fast})`, `file:///${checkout}/fast/util.dart_::_f`),
      graphWith(`DartReturn(${slow})`, `file:///${checkout}/slow/util.dart_::_f`),
    ];
    const [before, swapped] = [program('old', 'v0', 'v2'), program('new', 'v2', 'v0')];
    expect(verdictsOf(before, program('new', 'v0', 'v2'))).to.deep.equal(['same', 'same']);
    expect(verdictsOf(before, swapped)).to.deep.equal(['changed', 'changed']);
    const [golden, actual] = [before, swapped].map((graphs) => graphs.map((graph) => normalizeGraph(graph)));
    expect(compareWithGolden(actual, golden).counts.hidden).to.deep.equal({ namesake: 2 });
  });

  it('passes an older golden that lacks part of a string, says so, and records it on update', () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'a.txt'), dumpWith(`v3 <- ${stringOf('file:///old/main.dart')}\nDartReturn(v3)`));
    const run = (...flags: string[]) =>
      JSON.parse(dartil(['test', 'a.txt', '--json', ...flags], { cwd }).stdout);
    const golden = join(cwd, 'a.golden.sexp');
    run('--update');
    writeFileSync(golden, readFileSync(golden, 'utf8').replace('file:///old/main.dart', 'file:main.dart'));
    expect(run()).to.deep.include({ passed: 1, noVisibleDifference: 1, hidden: { string: 1, golden: 1 } });
    expect(run('--update')).to.include({ updated: 1 });
    expect(run().hidden).to.deep.equal({ string: 1 });
  });
});

/** Every function named `z…` in these files was edited to compute something else. */
function findsEveryEdit(sdk: string, file: string, format: 'text' | 'JSON', visible: string) {
  it(`calls no edited function of ${file} the same, in ${format}`, function () {
    this.timeout(120_000);
    const sides = ['before', 'after'].map((side) => `corpus/cases/hidden-edits/${side}/${file}`);
    const flags = format === 'JSON' ? ['--vm-flag=--print-flow-graph-as-json'] : [];
    const { graphs, noVisibleDifference } = JSON.parse(
      dartil(['diff', ...sides, '--sdk', sdk, '-f', 'z*', '--json', ...flags]).stdout,
    );
    const namesOf = (results) =>
      results.flatMap((each) => /_::_(z[A-Z][a-zA-Z]*)$/.exec(each.function)?.[1] ?? []);
    const edited = new Set(readFileSync(sides[0], 'utf8').match(/\bz[A-Z]\w*/g));
    expect(namesOf([...graphs, ...noVisibleDifference])).to.have.members([...edited]);
    expect(namesOf(graphs)).to.include.members(visible === 'all' ? [...edited] : visible.split(' '));
  });
}

describeWithSdk('edits that a dump hides', (sdk) => {
  findsEveryEdit(sdk, 'code.dart', 'text', 'all');
  findsEveryEdit(sdk, 'code.dart', 'JSON', 'zAlloc zCallee zSwitch');
  findsEveryEdit(sdk, 'strings.dart', 'text', 'all');
});

describeAgainWithOldSdk('edits that a dump of Dart 2 hides', (sdk) => {
  findsEveryEdit(sdk, 'strings.dart', 'text', 'zUri zKind zNull zCr zSpace zZero');
});
