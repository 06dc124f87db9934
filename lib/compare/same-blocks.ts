/*
 * The fast twin of the walk in `equality.ts`, which asks here first and walks only a block that fails. This names
 * every field, so a test changes each field of the model in turn and demands that it is noticed.
 */
import type { Block } from '../il/block.js';
import type { Instruction, Node, Use } from '../il/instruction.js';
import type { Value } from '../il/value.js';

/** Compares any two parts of graphs. */
type IsSame = (a: unknown, b: unknown) => boolean;

/** True only if the blocks are identical. */
export function areSameBlocks(a: Block, b: Block, isSame: IsSame): boolean {
  return (
    a.id === b.id &&
    a.kind === b.kind &&
    Object.is(a.tryIndex, b.tryIndex) &&
    Object.is(a.catchTryIndex, b.catchTryIndex) &&
    Object.is(a.stackDepth, b.stackDepth) &&
    a.hasEmptyBraces === b.hasEmptyBraces &&
    (a.moves === b.moves || isSame(a.moves, b.moves)) &&
    haveSameIds(a.entrySuccessors, b.entrySuccessors) &&
    haveSameIds(a.declaredPredecessors, b.declaredPredecessors) &&
    areSameNodes(a, b, isSame) &&
    areSameLists(a.initialDefinitions, b.initialDefinitions, isSame) &&
    areSameLists(a.phis, b.phis, isSame) &&
    areSameLists(a.body, b.body, isSame)
  );
}

function haveSameIds(a: readonly Block[] | undefined, b: readonly Block[] | undefined): boolean {
  if (a === b || a === undefined || b === undefined) return a === b;
  return a.length === b.length && a.every((block, at) => block.id === b[at]!.id);
}

function areSameNodes(a: Node, b: Node, isSame: IsSame): boolean {
  return (
    Object.is(a.deoptId, b.deoptId) &&
    Object.is(a.tokenPosition, b.tokenPosition) &&
    Object.is(a.inliningId, b.inliningId) &&
    Object.is(a.position, b.position) &&
    a.isCut === b.isCut &&
    a.trailer === b.trailer &&
    (a.environment === b.environment || isSame(a.environment, b.environment)) &&
    (a.code === b.code || isSame(a.code, b.code)) &&
    (a.unknownKeys === b.unknownKeys || isSame(a.unknownKeys, b.unknownKeys))
  );
}

function areSameLists(a: readonly Instruction[], b: readonly Instruction[], isSame: IsSame): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (!areSameInstructions(a[at]!, b[at]!, isSame)) return false;
  return true;
}

function areSameInstructions(a: Instruction, b: Instruction, isSame: IsSame): boolean {
  if (a.opcode !== b.opcode || a.inputs.length !== b.inputs.length) return false;
  for (let at = 0; at < a.inputs.length; at++)
    if (!areSameUses(a.inputs[at]!, b.inputs[at]!, isSame)) return false;
  return (
    (a.result && b.result ? areSameValues(a.result, b.result) : a.result === b.result) &&
    (a.comparison && b.comparison
      ? areSameInstructions(a.comparison, b.comparison, isSame)
      : a.comparison === b.comparison) &&
    a.representation === b.representation &&
    haveSameIds(a.successors, b.successors) &&
    (a.type === b.type || isSame(a.type, b.type)) &&
    (a.range === b.range || isSame(a.range, b.range)) &&
    isSame(a.attributes, b.attributes) &&
    areSameNodes(a, b, isSame)
  );
}

function areSameUses(a: Use, b: Use, isSame: IsSame): boolean {
  return (
    areSameValues(a.value, b.value) &&
    a.location === b.location &&
    (a.type === b.type || isSame(a.type, b.type)) &&
    (a.unknownKeys === b.unknownKeys || isSame(a.unknownKeys, b.unknownKeys))
  );
}

function areSameValues(a: Value, b: Value): boolean {
  return a.id === b.id && a.kind === b.kind && a.isPair === b.isPair && a.omission === b.omission;
}
