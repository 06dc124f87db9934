import { expect } from 'chai';
import { normalizeGraph } from '../../lib/compare/normalize.js';
import { stableName } from '../../lib/vm/stable.js';
import { writeSexp } from '../../lib/formats/sexp/write.js';
import { writeVmText } from '../../lib/formats/vm-text/write.js';
import { generateGraph } from '../../lib/fuzz/generate/graph.js';
import { Random } from '../../lib/common/random.js';
import type { FlowGraph } from '../../lib/il/graph.js';
import { readGraphs } from '../../lib/dump/read.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { corpusBytes, corpusFiles, corpusGraph, corpusGraphs } from '../support/corpus.js';
import { graphWith } from './graphs.js';
import { scramble } from './scramble.js';

const normalText = (graph: FlowGraph) => writeSexp(normalizeGraph(graph));
const isCut = (graph: FlowGraph) => graph.blocks.some((block) => block.isCut || block.body.at(-1)?.isCut);

describe('the normal form', () => {
  let samples: FlowGraph[];
  before(() => {
    const corners = { function: ['*Table*', '*Catch*', '*Many*', '*Irreducible*'] };
    samples = [
      ...corpusFiles('dumps/sexp-derived').flatMap((file) => corpusGraphs(file)),
      ...corpusGraphs('dumps/dart-2.17.6/aot.txt', { function: ['tourTryCatch', 'tourAsync*'] }),
      ...corpusGraphs('dumps/dart-3.12.1/jit.txt', { function: 'tour*' }),
      ...readGraphs(corpusBytes('dumps/corners/aot-3.12.1.txt.gz'), corners).graphs,
      ...Array.from({ length: 40 }, (_, seed) => generateGraph(seed)),
    ];
  });

  it('is the same for any numbering and any order of blocks', () => {
    const random = Random.seeded(1);
    for (const graph of samples.filter((each) => !isCut(each))) {
      expect(normalText(scramble(graph, random)), graph.name).to.equal(normalText(graph));
    }
  });

  it('is valid, and its own normal form, once written and read back', () => {
    expect(samples.some(isCut)).to.equal(true);
    for (const graph of samples) {
      const text = normalText(graph);
      const [copy] = readGraphs(text).graphs;
      expect(verifyGraph(copy).verdict, graph.name).to.equal('valid');
      expect(normalText(copy), graph.name).to.equal(text);
    }
  });

  it('keeps the verdict of a faulty or partial graph', () => {
    const graphs = [...corpusFiles('faults'), ...corpusFiles('pastes')].flatMap(
      (file) => readGraphs(corpusBytes(file)).graphs,
    );
    const verdicts = graphs.map((graph) => verifyGraph(graph).verdict);
    expect(verdicts).to.include.members(['invalid', 'incomplete']);
    expect(graphs.map((graph) => verifyGraph(normalizeGraph(graph)).verdict)).to.deep.equal(verdicts);
  });

  it('keeps a move that is itself the fault', () => {
    expect(
      verifyGraph(normalizeGraph(graphWith('DartReturn(v2)\nParallelMove rax <- rbx'))).verdict,
    ).to.equal('invalid');
  });

  it('leaves its argument alone', () => {
    const graph = corpusGraph('pastes/clean.txt');
    const before = writeSexp(graph);
    normalizeGraph(graph);
    expect(writeSexp(graph)).to.equal(before);
  });

  it('does not change with the checkout, and does with a constant', () => {
    const [base, moved, changed] = ['base', 'moved', 'constant-changed'].map((name) =>
      corpusGraphs(`edits/${name}.txt`).map(normalText).join(),
    );
    expect(moved).to.equal(base);
    expect(changed).not.to.equal(base);
  });

  it('leaves out what differs between builds, but not what a string says', () => {
    const graph = graphWith(`
      4: v7 <- Constant(#TypeArguments: (H1caaf9) [Type: _A@12345]) T{TypeArguments}
      5: v8 <- Constant(#my_name@12345 at file:///a/b.dart) T{_OneByteString}
      6: ParallelMove rax <- rbx
      7: CheckClass:20(v2 Cids[1: _List@0150898 etc.  cid 86]) env={ v2 [rax] }
      8: v9 <- InstanceCall:22( _go@77<0>, v2 IC[1: Duck cnt:99 trgt:'Duck._go@77'])
      9: DartReturn:24(v9)`);
    expect(writeVmText(normalizeGraph(graph)).split('\n').slice(-8, -2)).to.deep.equal([
      '}',
      '    v3 <- Constant(#TypeArguments: [Type: _A]) T{TypeArguments}',
      '    v4 <- Constant(#my_name@12345 at file:///a/b.dart) T{_OneByteString}',
      '    CheckClass(v2 Cids[1: _List etc.  cid 0]) env={ v2 }',
      "    v5 <- InstanceCall( _go<0>, v2 IC[1: Duck cnt:0 trgt:'Duck._go'])",
      '    DartReturn(v5)',
    ]);
  });

  for (const [detail, sign] of Object.entries({
    moves: 'ParallelMove',
    environments: 'env={',
    types: 'T{',
    ranges: '[0, ',
  })) {
    it(`keeps or drops ${detail} on request`, () => {
      const graph = corpusGraphs('dumps/dart-3.12.1/jit.txt', { function: 'tourLoop' })[0];
      expect(writeVmText(normalizeGraph(graph, { [detail]: true }))).to.include(sign);
      expect(writeVmText(normalizeGraph(graph, { [detail]: false }))).not.to.include(sign);
    });
  }

  it('has stable names', () => {
    const names = {
      'file:///home/a/proto.dart/b.dart_::__f@123': 'file:b.dart_::__f',
      'file:///C:/My%20Work/b.dart_Vec_~/': 'file:b.dart_Vec_~/',
      'file:///opt/script_Vec_/': 'file:script_Vec_/',
      'file:///a/b.dart::main:<anonymous closure @120>': 'file:b.dart::main:<anonymous closure>',
      'package:a/src/b.dart__A@1__A@1.': 'package:a/src/b.dart__A__A.',
      'user@123': 'user@123',
    };
    for (const [name, stable] of Object.entries(names)) {
      expect(stableName(name)).to.equal(stable);
      expect(stableName(stable)).to.equal(stable);
    }
  });
});
