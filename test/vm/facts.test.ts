import { expect } from 'chai';
import { readGraphs } from '../../lib/dump/read.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { corpusGraph, corpusGraphs } from '../support/corpus.js';
import { textGraph } from '../support/text.js';
import { DIAMOND, edit, FINAL, TRY } from '../verify/examples.js';

const factsOf = (graph) => Array.from<string>(graph.facts).sort();
const errorsOf = (text) =>
  verifyGraph(textGraph(text)).diagnostics.flatMap(({ severity, value }) =>
    severity === 'error' ? [value] : [],
  );

describe('facts from the VM printer', () => {
  it('tell the compiler, the stage and what the dump states', () => {
    expect(factsOf(textGraph(TRY))).to.deep.equal(['jit']);
    expect(factsOf(textGraph(FINAL))).to.deep.equal([
      'registers_allocated',
      'representations_final',
      'representations_stated',
    ]);
    const json = corpusGraph('dumps/dart-2.17.6/aot.jsonl', { function: ['tourPolymorphic'] });
    expect(factsOf(json)).to.deep.equal([
      'aot',
      'no_deopt_ids',
      'no_flags',
      'registers_allocated',
      'representations_final',
    ]);
  });

  it('never take AOT code for JIT code, nor the reverse', () => {
    const having = (name, fact) =>
      corpusGraphs(`dumps/${name}`).filter(({ facts }) => facts.has(fact)).length;
    expect([
      having('dart-2.17.6/aot.txt', 'jit'),
      having('dart-3.12.1/aot.txt', 'jit'),
      having('dart-3.12.1/jit.txt', 'aot'),
    ]).to.deep.equal([0, 0, 0]);
    expect(having('dart-3.12.1/jit.txt', 'jit')).to.be.above(0);
  });

  it("allow for the constants that Dart 3.11 leaves out of unoptimized JSON, but not in Dart 2's", () => {
    const verdictOf = (o) => {
      const blocks = [
        { b: 0, o: 'GraphEntry', is: [] },
        { b: 1, o: 'FunctionEntry', is: [{ o, i: [-1] }] },
      ];
      const [graph] = readGraphs(JSON.stringify({ p: 'Unoptimized Compilation', f: 'f', b: blocks })).graphs;
      return verifyGraph(graph).verdict;
    };
    expect(['DartReturn', 'Return'].map(verdictOf)).to.deep.equal(['valid', 'invalid']);
  });

  it('allow no hidden constant before allocation, nor when every argument was moved to the stack', () => {
    const hidden = edit(FINAL, 'g<0> v6', 'g<0> v99');
    expect(errorsOf(hidden)).to.deep.equal([]);
    for (const pass of ['Before AllocateRegisters', 'After ReorderBlocks', 'After Tomorrow']) {
      const unallocated = edit(hidden.replace(/^ *\d+: /gm, ''), 'After AllocateRegisters', pass);
      expect(errorsOf(unallocated), pass).to.deep.equal(['v99']);
    }
    expect(errorsOf(edit(FINAL, 'g<0> v6, v3', 'g<0> v99'))).to.deep.equal(['v99']);
  });

  it('allow a detached materialization only where the pass allows and the graph does not deny it', () => {
    const lacking = edit(DIAMOND, 'env={ v0, v3', 'env={ v99, v3');
    const late = edit(lacking, '} env={ v2 }', '}');
    const isAllowed = (text, pass) => errorsOf(edit(text, 'After CSE', pass)).length === 0;
    for (const pass of [
      'After Canonicalize',
      'After FinalizeGraph',
      'Before AllocateRegisters',
      'After Tomorrow',
    ]) {
      expect(isAllowed(late, pass), pass).to.equal(true);
    }
    for (const pass of [
      'After DCE',
      'After UseTableDispatch',
      'After CSE (round 2)',
      'Before AllocationSinking_DetachMaterializations',
    ]) {
      expect(isAllowed(late, pass), pass).to.equal(false);
    }
    expect(isAllowed(lacking, 'After Canonicalize')).to.equal(false);
    expect(
      isAllowed(edit(late, 'v3 <- LoadField(v2 . next)', 'v3 <- MaterializeObject(A)'), 'After Canonicalize'),
    ).to.equal(false);
  });

  it('allow what a cut header lost only below that header', () => {
    const phis = Array.from({ length: 200 }, (_, at) => `\n      v${100 + at} <- phi(v4, v5) alive`).join('');
    const header = `B4[join]:18 pred(B2, B3) {${phis}`.slice(0, 3999);
    const cut = edit(
      DIAMOND,
      'B4[join]:18 pred(B2, B3) {\n      v6 <- phi(v4, v5) alive\n} env={ v6 }',
      header,
    );
    expect(errorsOf(cut)).to.deep.equal([]);
    expect(errorsOf(edit(cut, 'LoadField(v2', 'LoadField(v99'))).to.deep.equal(['v99']);
  });
});
