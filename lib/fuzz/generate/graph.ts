/* Generates random valid graphs: first the control flow, then the instructions of each block, then annotations. */
import { type Block, type BlockKind, hasInitialDefinitions, isFunctionEntryKind } from '../../il/block.js';
import { GraphBuilder, impliedEntries } from '../../il/builder.js';
import type { FlowGraph } from '../../il/graph.js';
import { linkGraph } from '../../il/link.js';
import type { Value } from '../../il/value.js';
import { Random } from '../../common/random.js';
import { reachableAvoiding } from '../reachability.js';
import { addAllocation, addOrigins, addSourcePositions } from './annotations.js';
import { anyFunctionName, anyIdentifier } from './atoms.js';
import { InstructionMaker } from './instructions.js';
import { growSkeleton, type SkeletonBlock } from './skeleton.js';
import { addStackCode } from './stack-code.js';
import { printedVocabulary, type Style, structuredVocabulary } from './vocabulary.js';

/** The size and the kind of a generated graph. */
export interface GeneratorOptions {
  /** Roughly the most blocks that the graph may have. The default is 12. */
  readonly blocks?: number;
  /** By default, any. */
  readonly style?: Style;
  /** Stack code from before SSA, instead of an SSA graph. */
  readonly unoptimized?: boolean;
}

/** A valid graph. The same seed and options always give the same graph. */
export function generateGraph(seed: number, options: GeneratorOptions = {}): FlowGraph {
  return anyGraph(Random.seeded(seed), options);
}

export function anyGraph(random: Random, options: GeneratorOptions = {}): FlowGraph {
  const style = options.style ?? random.pick(['vm', 'extended', 'printed']);
  const isPrinted = style === 'printed';
  const isAllocated = isPrinted && !options.unoptimized && random.oneIn(3);
  const builder = new GraphBuilder();
  const { graph } = builder;
  graph.name = isPrinted ? `file:///a.dart_::_${anyIdentifier(random)}` : anyFunctionName(random);
  if (isPrinted) {
    graph.functionKind = 'RegularFunction';
    graph.pass = isAllocated ? 'After AllocateRegisters' : random.pick(['After CSE', 'Before LICM']);
  }
  if (isAllocated)
    graph.facts = new Set(['representations_final', 'representations_stated', 'registers_allocated']);
  const entries = anyEntries(random, style);
  if (entries.includes('osr') && !isPrinted) graph.osrId = random.below(50);
  const blocks = random.between(1, options.blocks ?? 12);
  const nodes = growSkeleton(random, builder, {
    blocks,
    entries,
    hasTryBlocks: style !== 'vm' && !random.oneIn(3),
  });
  const vocabulary = isPrinted ? printedVocabulary(random) : structuredVocabulary(random, style);
  for (const { block, ending, successors } of nodes) {
    if (ending === 'none') block.entrySuccessors = successors.map((successor) => successor.block);
  }
  if (options.unoptimized) for (const node of nodes) addStackCode(random, builder, vocabulary, node);
  else fillBlocks(nodes, new InstructionMaker(random, builder, vocabulary));
  if (isAllocated) addAllocation(random, graph);
  else if (!isPrinted && random.oneIn(2)) addSourcePositions(random, graph);
  if (style === 'extended' && random.oneIn(4)) addOrigins(random, graph);

  // Dumps promise no order of blocks. Shuffling them makes readers meet uses before their definitions.
  if (random.oneIn(3)) graph.blocks = [graph.entry, ...reordered(random, graph.blocks.slice(1))];
  graph.entry.entrySuccessors = impliedEntries(graph);
  linkGraph(graph);
  for (const block of graph.blocks) {
    if (style === 'vm') block.catchTryIndex = undefined;
    const last = block.body.at(-1);
    // Dumps leave these edges out, and so cannot say that they come in another order.
    if (last?.opcode.successorCount === 'any')
      last.successors = last.successors.toSorted((a, b) => a.index - b.index);
    if (isPrinted && block.kind !== 'target' && !hasInitialDefinitions(block.kind)) {
      block.declaredPredecessors = [...block.predecessors];
    }
  }
  return graph;
}

function anyEntries(random: Random, style: Style): BlockKind[] {
  return random.oneIn(4)
    ? random.pick([['normal', 'unchecked'], ['osr'], [style === 'vm' ? 'osr' : 'native']])
    : ['normal'];
}

/** Function entries stay first, since their order says which is the unchecked one. */
function reordered(random: Random, blocks: readonly Block[]): Block[] {
  const others = blocks.filter((block) => !isFunctionEntryKind(block.kind));
  return [...blocks.filter((block) => isFunctionEntryKind(block.kind)), ...random.shuffled(others)];
}

function fillBlocks(nodes: readonly SkeletonBlock[], maker: InstructionMaker): void {
  const dominators = immediateDominators(nodes);
  const availableAtEnd = new Map<SkeletonBlock | undefined, readonly Value[]>();
  for (const node of nodes) {
    const { block, ending } = node;
    const successors = node.successors.map((successor) => successor.block);
    maker.available = [...(availableAtEnd.get(dominators.get(node)) ?? [])];
    maker.addHead(block);
    if (ending !== 'none') maker.addBody(block, ending, successors);
    availableAtEnd.set(node, maker.available);
  }
  // Phi inputs come last, since one from a back edge may be defined anywhere in the loop.
  for (const node of nodes.toSorted((a, b) => a.block.id - b.block.id)) {
    const available = availableAtEnd.get(node)!;
    for (const { block } of node.successors) {
      for (const phi of block.phis) maker.addPhiInput(phi, available);
    }
  }
}

/**
 * The skeleton lists a block after its dominators, so the last block whose removal cuts it off is the immediate one.
 */
function immediateDominators(nodes: readonly SkeletonBlock[]): Map<SkeletonBlock, SkeletonBlock> {
  const dominators = new Map<SkeletonBlock, SkeletonBlock>();
  for (const candidate of nodes) {
    const reached = reachableAvoiding(nodes[0]!, (node) => node.successors, candidate);
    for (const node of nodes) if (node !== candidate && !reached.has(node)) dominators.set(node, candidate);
  }
  return dominators;
}
