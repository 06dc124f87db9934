import { basename } from 'node:path';
import { expect } from 'chai';
import { computeLoops } from '../../lib/analysis/loops.js';
import { normalizeGraph } from '../../lib/compare/normalize.js';
import { readGraphs } from '../../lib/dump/read.js';
import { writeSexp } from '../../lib/formats/sexp/write.js';
import { instructionsOf } from '../../lib/il/block.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { corpusFiles, corpusGraphs } from '../support/corpus.js';

const alarms = (graph) =>
  verifyGraph(graph)
    .diagnostics.filter(({ severity }) => severity !== 'note')
    .map(({ rule, line, message }) => `${rule} at line ${line}: ${message}`);

const pastes = (prefix: string) => corpusFiles('pastes').filter((name) => basename(name).startsWith(prefix));

describe('verifying real compiler output', () => {
  for (const name of [
    ...corpusFiles('dumps'),
    ...corpusFiles('edits'),
    ...pastes('same-'),
    ...pastes('valid-'),
  ]) {
    it(`raises no alarm on ${name}`, () => {
      const graphs = corpusGraphs(name);
      expect(graphs).not.to.have.length(0);
      expect(graphs.flatMap(alarms)).to.deep.equal([]);
    });
  }

  for (const name of [...pastes('incomplete-'), ...corpusFiles('damaged')]) {
    it(`finds ${name} incomplete, and never invalid`, () => {
      const verdicts = corpusGraphs(name).map((graph) => verifyGraph(graph).verdict);
      expect(verdicts).to.include('incomplete').and.not.include('invalid');
    });
  }

  for (const name of corpusFiles('faults').filter((each) => !each.includes('malformed'))) {
    it(`finds the one fault of ${name}`, () => {
      const { verdict, diagnostics } = verifyGraph(corpusGraphs(name)[0]);
      expect(verdict).to.equal('invalid');
      expect(diagnostics.map(({ rule }) => rule)).to.deep.equal([basename(name).split('.')[0]]);
    });
  }

  const ANSWERS = {
    'constant-outside-its-range.txt': ['constant-out-of-range'],
    'dead-phi-used.txt': ['dead-phi-used'],
    'indirect-goto-nowhere.sexp': ['successor-count'],
    'inner-pointers.txt': ['', 'unsafe-inner-pointer'],
    'missing-barrier.txt': ['missing-write-barrier'],
    'register-written-twice.txt': ['location-written-twice'],
    'stop-mid-block.txt': [''],
    'try-without-catch.txt': ['missing-catch'],
    'two-arguments-one-slot.txt': ['location-written-twice'],
    'unboxed-return.txt': ['return-representation'],
    'unboxed-store.txt': ['representation-mismatch'],
  };
  for (const name of corpusFiles('cases/verifier')) {
    it(`gives the right answer for each graph of ${name}, also as S-expressions`, () => {
      const rulesOf = (graph) =>
        verifyGraph(graph)
          .diagnostics.map(({ rule }) => rule)
          .join();
      const graphs = corpusGraphs(name);
      const copies = graphs.map((graph) => readGraphs(writeSexp(graph)).graphs[0]);
      for (const each of [graphs, copies]) expect(each.map(rulesOf)).to.deep.equal(ANSWERS[basename(name)]);
    });
  }

  it('gives the same verdicts after normalization, and after a trip through S-expressions', () => {
    const names = [
      ...corpusFiles('dumps/corners'),
      'dumps/dart-3.12.1/aot-env.txt',
      ...pastes('incomplete-'),
    ];
    for (const graph of names.flatMap((name) => corpusGraphs(name))) {
      const { verdict } = verifyGraph(graph);
      const copies = [normalizeGraph(graph), readGraphs(writeSexp(graph)).graphs[0]];
      for (const copy of copies)
        expect(verifyGraph(copy).verdict, `${graph.name}: ${alarms(copy).join('; ')}`).to.equal(verdict);
    }
  });

  it("finds the loop headers that the VM's disassembly marks", () => {
    const isMarked = (block) =>
      [block, ...instructionsOf(block)].some(({ code }) =>
        code?.some(({ text }) => text.trim() === 'Loop Header'),
      );
    const label = (graph, blocks) => blocks.map((block) => `${graph.name} ${block.name}`).sort();
    const graphs = corpusGraphs('dumps/dart-3.12.1/aot-disassembly.txt.gz');
    const marked = graphs.flatMap((graph) => label(graph, graph.blocks.filter(isMarked)));
    const found = graphs.flatMap((graph) =>
      label(
        graph,
        computeLoops(graph).loops.map(({ header }) => header),
      ),
    );
    expect(marked).to.have.length.above(10);
    expect(found).to.deep.equal(marked);
  });
});
