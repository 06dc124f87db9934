/* Generates the control flow of a random graph: blocks and edges, with no instructions yet. */
import type { Block, BlockKind } from '../../il/block.js';
import type { GraphBuilder } from '../../il/builder.js';
import { NO_OFFSET } from '../../diagnostics/source.js';
import { type Random, repeat } from '../../common/random.js';

export type Ending = 'exit' | 'goto' | 'branch' | 'indirect';

export interface SkeletonBlock {
  readonly block: Block;
  /** `none` for the graph entry and try blocks, whose edges no instruction makes. */
  ending: Ending | 'none';
  successors: SkeletonBlock[];
  /** The try regions that it lies in, outermost first. */
  readonly regions: readonly number[];
}

interface SkeletonOptions {
  /** No branch is added once there are this many blocks. */
  readonly blocks: number;
  /** Dart 3 has try blocks; before, the graph entry led to each catch block. */
  readonly hasTryBlocks: boolean;
  /** The kinds of the function's entries. */
  readonly entries: readonly BlockKind[];
}

/**
 * Grows a control-flow graph from the entry, so that each block is reachable and comes after its dominators. A
 * goto may go to any join made so far, which gives merges, loops and irreducible flow alike.
 */
export function growSkeleton(
  random: Random,
  builder: GraphBuilder,
  options: SkeletonOptions,
): SkeletonBlock[] {
  const nodes: SkeletonBlock[] = [];
  const open: SkeletonBlock[] = [];
  const joins: SkeletonBlock[] = [];
  const ids = random.shuffled(repeat(options.blocks, (index) => index + 1));
  let regionCount = 0;
  let hasIndirectJump = false;

  function add(kind: BlockKind, regions: readonly number[]): SkeletonBlock {
    const id = kind === 'graph' ? 0 : (ids[nodes.length - 1] ?? nodes.length);
    const block = builder.defineBlock(id, kind, NO_OFFSET);
    block.tryIndex = regions.at(-1);
    const node: SkeletonBlock = { block, ending: 'none', successors: [], regions };
    nodes.push(node);
    if (kind !== 'graph' && kind !== 'try') open.push(node);
    return node;
  }

  function addJoin(kind: BlockKind, regions: readonly number[]): SkeletonBlock {
    const join = add(kind, regions);
    joins.push(join);
    return join;
  }

  function addTry(outer: readonly number[]): SkeletonBlock {
    const regions = [...outer, regionCount++];
    const header = options.hasTryBlocks ? add('try', regions) : undefined;
    const body = add('join', regions);
    const handler = add('catch', outer);
    handler.block.catchTryIndex = regions.at(-1);
    if (header === undefined) nodes[0]!.successors.push(handler);
    else header.successors = [body, handler];
    return header ?? body;
  }

  function chooseEnding(node: SkeletonBlock): [SkeletonBlock['ending'], SkeletonBlock[]] {
    const { regions } = node;
    const move = nodes.length < options.blocks ? random.below(12) : -1;
    if (move >= 7) return ['branch', [add('target', regions), add('target', regions)]];
    if (move >= 3) return ['goto', [addJoin('join', random.oneIn(3) ? regions.slice(0, -1) : regions)]];
    if (move === 2) return ['goto', [addTry(regions)]];
    // Dumps do not say which of two indirect jumps owns which target.
    if (move === 1 && !hasIndirectJump) {
      hasIndirectJump = true;
      const targets = repeat(random.between(1, 3), () => add('target', regions));
      const first = targets[0]!;
      open.splice(open.indexOf(first), 1);
      first.ending = 'goto';
      first.successors = [addJoin('indirect', regions)];
      return ['indirect', targets];
    }
    // Control may leave a try region anywhere, but enters it only at its start.
    const reachable = joins.filter((join) =>
      join.regions.every((region, depth) => regions[depth] === region),
    );
    const join = random.below(4) > 0 ? random.pickOrNone(reachable) : undefined;
    return join === undefined ? ['exit', []] : ['goto', [join]];
  }

  const entry = add('graph', []);
  entry.successors = options.entries.map((kind) => add(kind, []));
  while (open.length > 0) {
    const node = open.splice(random.below(open.length), 1)[0]!;
    [node.ending, node.successors] = chooseEnding(node);
  }
  return nodes;
}
