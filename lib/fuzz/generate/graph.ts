import { type Block, type BlockKind, hasInitialDefinitions, isFunctionEntryKind } from '../../il/block.js';
import { GraphBuilder, impliedEntries } from '../../il/builder.js';
import type { FlowGraph } from '../../il/graph.js';
import { linkGraph } from '../../il/link.js';
import type { Value } from '../../il/value.js';
import { Random } from '../random.js';
import { reachableAvoiding } from '../reachability.js';
import { addAllocation, addSourcePositions } from './annotations.js';
import { anyFunctionName, anyIdentifier } from './atoms.js';
import { InstructionMaker } from './instructions.js';
import { type Bone, growSkeleton } from './skeleton.js';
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
  const bones = growSkeleton(random, builder, {
    blocks,
    entries,
    hasTryBlocks: style !== 'vm' && !random.oneIn(3),
  });
  const vocabulary = isPrinted ? printedVocabulary(random) : structuredVocabulary(random, style);
  for (const { block, ending, successors } of bones) {
    if (ending === 'none') block.entrySuccessors = successors.map((successor) => successor.block);
  }
  if (options.unoptimized) for (const bone of bones) addStackCode(random, builder, vocabulary, bone);
  else fillBlocks(bones, new InstructionMaker(random, builder, vocabulary));
  if (isAllocated) addAllocation(random, graph);
  else if (!isPrinted && random.oneIn(2)) addSourcePositions(random, graph);

  // Dumps promise no order, and this one puts uses before their definitions.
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

function fillBlocks(bones: readonly Bone[], maker: InstructionMaker): void {
  const dominators = immediateDominators(bones);
  const availableAtEnd = new Map<Bone | undefined, readonly Value[]>();
  for (const bone of bones) {
    const { block, ending } = bone;
    const successors = bone.successors.map((successor) => successor.block);
    maker.available = [...(availableAtEnd.get(dominators.get(bone)) ?? [])];
    maker.addHead(block);
    if (ending !== 'none') maker.addBody(block, ending, successors);
    availableAtEnd.set(bone, maker.available);
  }
  // Phi inputs come last, since one from a back edge may be defined anywhere in the loop.
  for (const bone of bones.toSorted((a, b) => a.block.id - b.block.id)) {
    const available = availableAtEnd.get(bone)!;
    for (const { block } of bone.successors) {
      for (const phi of block.phis) maker.addPhiInput(phi, available);
    }
  }
}

/** Bones come after their dominators, so the last one that cuts a bone off is its immediate dominator. */
function immediateDominators(bones: readonly Bone[]): Map<Bone, Bone> {
  const dominators = new Map<Bone, Bone>();
  for (const candidate of bones) {
    const reached = reachableAvoiding(bones[0]!, (bone) => bone.successors, candidate);
    for (const bone of bones) if (bone !== candidate && !reached.has(bone)) dominators.set(bone, candidate);
  }
  return dominators;
}
