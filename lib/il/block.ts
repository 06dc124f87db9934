import type { Move } from './attributes.js';
import { type Instruction, Node } from './instruction.js';

/** `normal`, `unchecked` and `native` are function entries. `unknown` is a block whose header the dump lacks. */
export type BlockKind =
  | 'graph'
  | 'normal'
  | 'unchecked'
  | 'native'
  | 'osr'
  | 'catch'
  | 'try'
  | 'indirect'
  | 'join'
  | 'target'
  | 'unknown';

/** A basic block: a header, which may define values, and a body that ends in a control instruction. */
export class Block extends Node {
  kind: BlockKind = 'unknown';
  /** Constants in the graph entry, which are the pool; parameters in the other entries. */
  initialDefinitions: Instruction[] = [];
  /** The phis that lead the block. One anywhere else is in `body`. */
  phis: Instruction[] = [];
  body: Instruction[] = [];
  /** Edges that no instruction makes: the graph entry's to its entries; a try's to its body, then its catch. */
  entrySuccessors: Block[] = [];
  /** What the dump says the predecessors are, where it does. */
  declaredPredecessors: Block[] | undefined = undefined;
  /** The try region that the block lies in. */
  tryIndex: number | undefined = undefined;
  /** The try region that a catch block handles. */
  catchTryIndex: number | undefined = undefined;
  /** The height of the expression stack at an OSR entry. */
  stackDepth: number | undefined = undefined;
  /** The ParallelMove at the block's start. */
  moves: readonly Move[] | undefined = undefined;
  /** The header has braces with nothing inside: its definitions were all hidden or removed. */
  hasEmptyBraces = false;
  /** Derived by `linkGraph`: one for each edge, by ascending id. Phi inputs follow this order. */
  predecessors: Block[] = [];
  /** Derived by `linkGraph`: the place in `FlowGraph.blocks`, or -1 for a block that is named but not defined. */
  index = -1;

  constructor(public id: number) {
    super();
  }

  get name(): string {
    return `B${this.id}`;
  }

  get isDefined(): boolean {
    return this.index >= 0;
  }
}

/** Whether blocks of this kind may have several predecessors, and so phis. */
export function isJoinKind(kind: BlockKind): boolean {
  return kind === 'join' || kind === 'indirect' || kind === 'try';
}

/** Whether blocks of this kind are where a call or OSR enters, and so follow the graph entry. */
export function isFunctionEntryKind(kind: BlockKind): boolean {
  return kind === 'normal' || kind === 'unchecked' || kind === 'native' || kind === 'osr';
}

/** Whether blocks of this kind may have initial definitions. */
export function hasInitialDefinitions(kind: BlockKind): boolean {
  return kind === 'graph' || kind === 'catch' || isFunctionEntryKind(kind);
}

/** The last control instruction. In a valid graph it is the only one, and ends the body. */
export function terminatorOf(block: Block): Instruction | undefined {
  for (let index = block.body.length - 1; index >= 0; index--) {
    const instruction = block.body[index]!;
    if (instruction.opcode.isControl) return instruction;
  }
  return undefined;
}

/** Where control goes from a block. In a broken or partial graph some may not be defined. */
export function successorsOf(block: Block): readonly Block[] {
  const explicit = terminatorOf(block)?.successors;
  if (explicit === undefined) return block.entrySuccessors;
  return block.entrySuccessors.length === 0 ? explicit : [...block.entrySuccessors, ...explicit];
}

/** Visits initial definitions, then phis, then the body. */
export function eachInstructionOf(block: Block, visit: (instruction: Instruction) => void): void {
  const { initialDefinitions, phis, body } = block;
  for (let at = 0; at < initialDefinitions.length; at++) visit(initialDefinitions[at]!);
  for (let at = 0; at < phis.length; at++) visit(phis[at]!);
  for (let at = 0; at < body.length; at++) visit(body[at]!);
}

/** Initial definitions, then phis, then the body, in a new array. */
export function instructionsOf(block: Block): Instruction[] {
  return [...block.initialDefinitions, ...block.phis, ...block.body];
}

/** Text and JSON dumps spell both function entries alike. The unchecked one is made later, so has the higher id. */
export function markUncheckedEntry(blocks: readonly Block[]): void {
  let first: Block | undefined;
  for (const block of blocks) {
    if (block.kind !== 'normal') continue;
    if (first !== undefined) {
      (first.id > block.id ? first : block).kind = 'unchecked';
      return;
    }
    first = block;
  }
}
