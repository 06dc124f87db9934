import { expect } from 'chai';
import { generateGraph } from '../../lib/fuzz/generate/graph.js';
import { dce } from '../../lib/optimize/dce.js';
import { gvn } from '../../lib/optimize/gvn.js';
import { licm } from '../../lib/optimize/licm.js';
import type { Pass } from '../../lib/optimize/pass.js';
import { BUILT_IN_PASSES } from '../../lib/optimize/passes.js';
import { optimizeGraph } from '../../lib/optimize/pipeline.js';
import { corpusGraphs } from '../support/corpus.js';
import { textGraph } from '../support/text.js';
import { tryPasses } from './support/equivalence.js';
import { credulousGvn, recklessLicm } from './support/faulty-passes.js';
import { generateProgram } from './support/programs.js';
import { loop, sketch } from './support/sketch.js';

const PROGRAMS = Number(process.env.OPTIMIZE_PROGRAMS ?? 400);

describe('the passes keep results, exceptions and effects', () => {
  it('of generated programs, in either order, with names trusted or not', () => {
    const actions = new Map<string, number>();
    for (let seed = 0; seed < PROGRAMS; seed++) {
      const text = generateProgram(seed);
      const { problem, remarks } = tryPasses(
        textGraph(text),
        seed % 2 ? [gvn, licm, gvn, dce] : [licm, dce, gvn],
        6,
        { trustNames: seed % 4 < 2 },
      );
      expect(problem, `program ${seed}\n${text}\n${problem}`).to.equal(undefined);
      for (const { action } of remarks) actions.set(action, (actions.get(action) ?? 0) + 1);
    }
    for (const action of ['merged', 'forwarded', 'hoisted', 'removed']) {
      expect(actions.get(action), action).to.be.above(PROGRAMS / 10);
    }
  });

  for (const file of ['aot-passes.txt.gz', 'jit-passes.txt.gz']) {
    it(`of the real graphs in ${file}`, () => {
      let wholeRuns = 0;
      for (const pass of ['Inlining', 'SelectRepresentations', 'CSE', 'OptimizeBranches']) {
        for (const graph of corpusGraphs(`dumps/dart-3.12.1/${file}`, { pass })) {
          for (const trustNames of [false, true]) {
            const trial = tryPasses(graph, BUILT_IN_PASSES, 6, { trustNames });
            expect(trial.problem, trial.problem).to.equal(undefined);
            wholeRuns += trial.wholeRuns;
          }
        }
      }
      expect(wholeRuns).to.be.above(100);
    });
  }

  it('and leave a valid graph of any opcodes valid', () => {
    let optimized = 0;
    for (let seed = 0; seed < PROGRAMS; seed++) {
      const { outcome, diagnostics } = optimizeGraph(generateGraph(seed), BUILT_IN_PASSES);
      expect(diagnostics[0]?.rule, `graph ${seed}: ${diagnostics[1]?.message}`).not.to.equal(
        'pass-broke-graph',
      );
      if (outcome === 'optimized') optimized++;
    }
    expect(optimized).to.be.above(PROGRAMS / 2);
  });

  for (const load of [
    'LoadField(v10 . x) int64',
    'LoadStaticField(count) T{<:int}',
    'LoadIndexed([_Int32List] v14, v2) int32',
  ]) {
    it(`which a pass that trusts the name in ${load} is caught not doing`, () => {
      const graph = sketch(`v20 <- ${load}\nv21 <- ${load}\nStaticCall:4( use<0> v20, v21)\nDartReturn(v0)`);
      expect(tryPasses(graph, [credulousGvn], 16).problem).to.include('became');
      expect(tryPasses(graph, [gvn], 16).problem).to.equal(undefined);
    });
  }

  it('which a pass that loads from an object before its cast is caught not doing', () => {
    const body = `AssertAssignable:30(v8, v3, '', instantiator_type_args(v0), function_type_args(v0))
      v20 <- LoadField(v8 . String.length {final}) T{_Smi}`;
    expect(tryPasses(sketch(loop({ body })), [recklessLicm], 16).problem).to.include('has no String.length');
  });

  it('which a pass that forgets stores is caught not doing', () => {
    const forgetful: Pass = {
      name: 'forgetful',
      run(graph, context) {
        const bodies = graph.blocks.map(({ body }) => body);
        const isStore = ({ opcode }: (typeof bodies)[0][0]) => opcode.classes.has('store');
        for (const block of graph.blocks) block.body = block.body.filter((each) => !isStore(each));
        gvn.run(graph, context);
        graph.blocks.forEach((block, at) => {
          block.body = bodies[at]!.filter((each) => isStore(each) || block.body.includes(each));
        });
      },
    };
    const problems = Array.from(
      { length: 60 },
      (_, seed) => tryPasses(textGraph(generateProgram(seed)), [forgetful], 6, { trustNames: true }).problem,
    );
    expect(problems.some((problem) => problem?.includes('became'))).to.equal(true);
  });
});
