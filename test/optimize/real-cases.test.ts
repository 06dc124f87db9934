/* The passes on programs that tempt an optimizer, at every step of each SDK's pipeline. */
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect } from 'chai';
import type { FlowGraph } from '../../lib/il/graph.js';
import { readGraphs } from '../../lib/dump/read.js';
import { dumpDart } from '../../lib/node/compile.js';
import { gvn } from '../../lib/optimize/gvn.js';
import { licm } from '../../lib/optimize/licm.js';
import { BUILT_IN_PASSES } from '../../lib/optimize/passes.js';
import { optimizeGraph } from '../../lib/optimize/pipeline.js';
import { scratchFolder } from '../support/cli.js';
import { corpusPath } from '../support/corpus.js';
import { joinPrograms } from '../support/files.js';
import { describeAgainWithOldSdk, describeWithSdk } from '../support/sdk.js';
import { withoutComments } from '../support/text.js';
import { tryPasses } from './support/equivalence.js';
import { credulousGvn, recklessLicm } from './support/faulty-passes.js';

/** A program, its function, and the opcodes that must stay in that function's loop. */
const LOOPS: [file: string, name: string, held: RegExp][] = [
  ['miscompiled/load-above-cast.dart', 'vowelScore', /LoadField/],
  ['miscompiled/load-above-bounds-check.dart', 'fill', /LoadIndexed/],
  ['miscompiled/load-past-store.dart', 'lastPenalty', /LoadStaticField/],
  ['miscompiled/throw-hoisted.dart', 'lastTried', /CheckBound/],
  ['rewrites/hidden-guards.dart', 'byFlag', /LoadField/],
];
const NAMESAKES = ['zStatics', 'zStaticStore', 'zShadow', 'zLocals'];
const WORLDS = 16;

/** One program that runs them all, so that one compilation serves. */
function writeProgram(hasRecords: boolean): string {
  const folder = scratchFolder();
  const sameNames = readFileSync(corpusPath('cases/rewrites/same-names.dart'), 'utf8');
  const withoutRecords = sameNames.replace(/^.*\(int,int,int\).*$|zRec\(r\), /gm, '');
  writeFileSync(join(folder, 'same-names.dart'), hasRecords ? sameNames : withoutRecords);
  for (const [file] of LOOPS) copyFileSync(corpusPath(`cases/${file}`), join(folder, basename(file)));
  return joinPrograms(folder, ['same-names.dart', ...LOOPS.map(([file]) => basename(file))]);
}

function suite(sdk: string, isDart3: boolean): void {
  let graphs: FlowGraph[];
  let plainGraphs: FlowGraph[];
  const stepsOf = (name: string, among = graphs): FlowGraph[] => {
    const steps = among.filter((graph) => graph.name.endsWith(`_${name}`));
    expect(steps.length, name).to.be.above(30);
    return steps;
  };

  before(async function () {
    this.timeout(180_000);
    const dump = await buffer(
      dumpDart(writeProgram(isDart3), {
        sdk,
        allPasses: true,
        function: 'file:*',
      }),
    );
    const selection = { function: ['z*', 'by*', ...LOOPS.map(([, name]) => name)] };
    graphs = readGraphs(dump, selection).graphs;
    plainGraphs = readGraphs(withoutComments(dump.toString()), selection).graphs;
  });

  it('keep what every graph does', function () {
    this.timeout(120_000);
    let wholeRuns = 0;
    for (const graph of graphs) {
      const trial = tryPasses(graph, BUILT_IN_PASSES, WORLDS);
      expect(trial.problem, trial.problem).to.equal(undefined);
      wholeRuns += trial.wholeRuns;
    }
    expect(wholeRuns).to.be.above(1000);
  });

  for (const name of NAMESAKES) {
    it(`keep apart the two places of ${name}, and the evaluator sees it when they do not`, () => {
      // With annotations, not even a credulous pass takes the two for one.
      const steps = stepsOf(name, plainGraphs);
      const remarks = [...steps, ...stepsOf(name)].flatMap((graph) => optimizeGraph(graph, [gvn]).remarks);
      expect(remarks.filter(({ op }) => /^Load(Static)?Field$/.test(op))).to.deep.equal([]);
      expect(
        steps.some((graph) => tryPasses(graph, [credulousGvn], WORLDS).problem?.includes('became')),
      ).to.equal(true);
    });
  }

  for (const [, name, held] of LOOPS) {
    it(`leave in the loop of ${name} what is safe only there`, () => {
      for (const graph of stepsOf(name)) {
        const { remarks } = optimizeGraph(graph, [gvn, licm], { trustNames: true });
        const hoisted = remarks.filter(({ action, op }) => action === 'hoisted' && held.test(op));
        expect(hoisted, graph.pass).to.deep.equal([]);
      }
    });
  }

  if (!isDart3) return;
  it('would be caught loading the length of what is no string', () => {
    const graph = stepsOf('vowelScore').find(({ pass }) => pass === 'After CSE')!;
    expect(tryPasses(graph, [recklessLicm], WORLDS).problem).to.include('has no String.length');
  });
}

describeWithSdk('the passes, on Dart 3,', (sdk) => suite(sdk, true));
describeAgainWithOldSdk('the passes, on Dart 2,', (sdk) => suite(sdk, false));
