/* What dartil finds out by running the compiler, and what diffs and goldens make of it. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { diffGraphs } from '../../lib/compare/diff.js';
import { normalizeGraph } from '../../lib/compare/normalize.js';
import { unifiedLines } from '../../lib/compare/unified.js';
import { readGraphs } from '../../lib/dump/read.js';
import { instructionsOf } from '../../lib/il/block.js';
import type { FlowGraph } from '../../lib/il/graph.js';
import { type CompileOptions, dumpDart } from '../../lib/node/compile.js';
import { compareWithGolden, writeGolden } from '../../lib/testing/golden.js';
import { verifyGraph } from '../../lib/verify/verify.js';
import { shortFunctionName } from '../../lib/vm/function-name.js';
import { scratchFolder } from '../support/cli.js';
import { describeAgainWithOldSdk, describeWithSdk } from '../support/sdk.js';
import { withoutComments } from '../support/text.js';
import { editedProgram, editsFor, HIDDEN_IN_DART_2, OTHER_LIBRARY } from './edited-program.js';

async function dumpOf(file: string, options: CompileOptions): Promise<string> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of dumpDart(file, { function: 'z*', ...options })) chunks.push(chunk);
  return Buffer.concat(chunks).toString();
}

function write(name: string, source: string): string {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'other.dart'), OTHER_LIBRARY);
  writeFileSync(join(folder, name), source);
  return join(folder, name);
}

const graphsIn = (text: string): FlowGraph[] => readGraphs(text).graphs;
const byName = (text: string) =>
  new Map(graphsIn(text).map((graph) => [shortFunctionName(graph.name), graph]));
const goldenOf = (graph: FlowGraph): FlowGraph[] => graphsIn(writeGolden([normalizeGraph(graph)]));
const against = (graph: FlowGraph, recorded: FlowGraph) =>
  compareWithGolden([normalizeGraph(graph)], goldenOf(recorded));

function seesEveryEdit(sdk: string, isDart3: boolean): void {
  let file: string;
  let dumps: Record<'before' | 'after' | 'unrelated' | 'renamed' | 'plain', Map<string, FlowGraph>>;

  before(async function () {
    this.timeout(300_000);
    file = write('app.dart', editedProgram(0, isDart3));
    const text = await dumpOf(file, { sdk });
    dumps = {
      before: byName(text),
      plain: byName(withoutComments(text)),
      renamed: byName(text.replaceAll('/app.dart', '/renamed.dart')),
      after: byName(await dumpOf(write('app.dart', editedProgram(1, isDart3)), { sdk })),
      unrelated: byName(await dumpOf(write('app.dart', editedProgram(0, isDart3, true)), { sdk })),
    };
  });

  for (const [name, { found }] of editsFor(isDart3)) {
    if (!isDart3 && HIDDEN_IN_DART_2.includes(name)) {
      it(`says that it cannot see the edit of ${name}`, () => {
        const { isSame, hidden } = diffGraphs(dumps.before.get(name)!, dumps.after.get(name)!);
        expect(isSame).to.equal(true);
        expect(hidden.object).to.be.above(0);
      });
      continue;
    }
    it(`sees the edit of ${name}, and no other`, () => {
      const graphOf = (side: keyof typeof dumps): FlowGraph => dumps[side].get(name)!;
      const original = graphOf('before');
      const edited = diffGraphs(original, graphOf('after'));
      const lines = unifiedLines(edited).flatMap(({ text }) => text.split('; '));
      expect(edited.isSame).to.equal(false);
      if (found !== undefined) expect(lines).to.include.members([`was ${found[0]}`, `now ${found[1]}`]);
      expect(against(graphOf('after'), original).isSame).to.equal(false);
      for (const side of ['unrelated', 'renamed', 'plain'] as const)
        expect(unifiedLines(diffGraphs(original, graphOf(side))), side).to.deep.equal([]);
      expect(diffGraphs(graphOf('plain'), original).isSame).to.equal(true);
      expect(against(graphOf('unrelated'), original).isSame).to.equal(true);
      expect(against(original, graphOf('plain'))).to.nested.include({
        isSame: true,
        'counts.hidden.golden': 1,
      });
      expect(against(graphOf('plain'), original).isSame).to.equal(true);
      if (isDart3) expect(diffGraphs(original, graphOf('unrelated')).hidden).to.deep.equal({});
    });
  }

  it('says the same in every pass, or nothing', async () => {
    const graphs = graphsIn(await dumpOf(file, { sdk, allPasses: true, function: 'file:*' }));
    const factsOf = ({ blocks }: FlowGraph): string[] =>
      blocks.flatMap(instructionsOf).flatMap(({ result, attributes }) => {
        const fact = attributes.contents ?? attributes.declaration ?? attributes.function?.name;
        return result?.kind === 'ssa' && fact !== undefined ? `${result.name} ${fact}` : [];
      });
    const early = graphs.filter(({ pass, name }) => pass === 'After Canonicalize' && name.includes('_::_z'));
    expect(early.flatMap(factsOf).length).to.be.above(50);
    for (const graph of early) {
      const name = shortFunctionName(graph.name);
      expect(verifyGraph(graph).verdict, name).to.equal('valid');
      expect(factsOf(dumps.before.get(name)!)).to.include.members(factsOf(graph));
    }
  });
}

describeWithSdk('the facts that a build adds', (sdk) => seesEveryEdit(sdk, true));
describeAgainWithOldSdk('the facts that a build with Dart 2 adds', (sdk) => seesEveryEdit(sdk, false));
