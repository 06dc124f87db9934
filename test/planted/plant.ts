import { Random } from '../../lib/common/random.js';
import {
  cloneGraph,
  eachInstruction,
  type FlowGraph,
  linkGraph,
  printInstruction,
  shortFunctionName,
  verifyGraph,
} from '../../lib/index.js';
import { corpusGraphs } from '../support/corpus.js';
import { is, type Rewrite } from './edits.js';

export interface Planted {
  readonly kind: string;
  /** Says which rewrite this is, whatever the seed. */
  readonly name: string;
  readonly instruction: string;
  readonly before: FlowGraph;
  readonly after: FlowGraph;
}

/** Small and middling graphs from after inlining: before ranges are known, and with them. */
export function corpusSubjects(): FlowGraph[] {
  const passes = 'dumps/dart-3.12.1/aot-passes.txt.gz';
  return [
    ...corpusGraphs('passes/whole-cse-licm.txt.gz', { pass: 'LICM' }),
    ...corpusGraphs(passes, { pass: 'RangeAnalysis' }),
    ...corpusGraphs(passes, { pass: 'last' }),
  ].filter(({ blocks }) => blocks.reduce((size, { body }) => size + body.length, 0) <= 80);
}

/** A rewrite must be found by what it does, and not by the ranges that it has made stale. */
function forgetComputedRanges(graph: FlowGraph, except: object): void {
  eachInstruction(graph, (at) => {
    if (at !== except && is(at, /Op$|^(Phi|IntConverter|Box|Unbox(?!ed))/)) at.range = undefined;
  });
}

/** Up to `count` valid rewrites of one kind, each in a graph of its own. */
export function plant(
  kind: string,
  rewrite: Rewrite,
  graphs: readonly FlowGraph[],
  count: number,
  seed: number,
): Planted[] {
  const random = Random.seeded(
    seed,
    Buffer.from(kind).reduce((sum, byte) => (sum * 31 + byte) | 0, 0),
  );
  const planted: Planted[] = [];
  for (const before of random.shuffled(graphs)) {
    if (planted.length === count) break;
    for (const place of random.shuffled([...rewrite(before).keys()]).slice(0, 3)) {
      const after = cloneGraph(before);
      const { at, detail, apply } = rewrite(after)[place]!;
      const instruction = printInstruction(at, { environments: false });
      const name =
        `${kind} ${shortFunctionName(before.name)} (${before.pass}) ${at.block!.name}.${at.index} ${detail ?? ''}`.trim();
      const { range } = at;
      apply();
      forgetComputedRanges(after, at.range === range ? after : at);
      linkGraph(after);
      if (verifyGraph(after).verdict !== 'valid') continue;
      planted.push({ kind, name, instruction, before, after });
      break;
    }
  }
  return planted;
}
