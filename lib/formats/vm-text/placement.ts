/* Where a line belongs when the text around it is missing or damaged. */
import {
  type Block,
  hasInitialDefinitions,
  isFunctionEntryKind,
  isJoinKind,
  successorsOf,
  terminatorOf,
} from '../../il/block.js';
import { Instruction } from '../../il/instruction.js';
import { GAP, INDIRECT_GOTO, PHI } from './opcodes.js';

/** Whether an instruction that is met inside a header's braces is taken to be part of that header. */
export function staysInHeader(
  { opcode, position, result }: Instruction,
  { kind, isCut, phis }: Block,
  followsGap: boolean,
): boolean {
  if (position !== undefined || opcode.isControl || result?.kind === 'temporary') return false;
  // Anything else stays when the braces are certain, for the verifier to judge.
  if (!followsGap && !isCut && kind !== 'unknown') return true;
  // A gap may hide the end of this header and the start of another.
  if (opcode === PHI) return !followsGap;
  if (phis.length > 0 || (kind !== 'unknown' && !hasInitialDefinitions(kind))) return false;
  return opcode.classes.has('constant') || (opcode.classes.has('parameter') && kind !== 'graph');
}

/** Stands for a line that is not IL, and for whatever is missing there. */
export function gapFor(line: string, offset: number): Instruction {
  const gap = new Instruction(GAP);
  gap.attributes.text = line.trim();
  gap.offset = offset + line.length - line.trimStart().length;
  return gap;
}

export function addToHeader(block: Block, instruction: Instruction): void {
  const isPhi = instruction.opcode === PHI && !hasInitialDefinitions(block.kind);
  (isPhi ? block.phis : block.initialDefinitions).push(instruction);
}

/** Whether `line` looks like the rest of a line that other output broke, in a dump that has its indentation. */
export function isRestOf(broken: string, line: string): boolean {
  if (line.startsWith('}')) return /T\{[^}]*$/.test(broken.slice(-500));
  return !/^(?:\s+\S|\d+: |B\d+\[|ParallelMove)/.test(line);
}

export function expectsMore(block: Block): boolean {
  if (block.kind === 'try') return block.entrySuccessors.length === 0;
  return block.kind !== 'graph' && block.body.at(-1)?.opcode.isControl !== true;
}

/** Whether a try region has no catch block yet. Dart 2 puts a whole callee that it is inlining in its caller's region. */
export function awaitsCatch(blocks: readonly Block[]): boolean {
  const inner = blocks.filter(({ kind }) => kind !== 'graph' && !isFunctionEntryKind(kind));
  const regions = new Set(inner.map(({ tryIndex }) => tryIndex));
  const handled = new Set(blocks.map(({ catchTryIndex }) => catchTryIndex));
  return regions.size > 1 && [...regions].some((region) => !handled.has(region));
}

/** Whether an indirect jump lacks its targets, which follow it and which no other edge names. */
export function awaitsTargets(blocks: readonly Block[]): boolean {
  const jumps = blocks.filter((block) => terminatorOf(block)?.opcode === INDIRECT_GOTO);
  if (jumps.length === 0) return false;
  const named = new Set(blocks.flatMap(successorsOf));
  return (
    blocks.filter((block) => block.kind === 'target' && !named.has(block)).length < jumps.length ||
    blocks.indexOf(jumps.at(-1)!) >= blocks.findLastIndex(({ kind }) => kind === 'target')
  );
}

/** `int32` at the very end may be the start of `int32x4`, and a phi above may show that it is not all. */
export function endsInsideRepresentation(
  { result, representation, type }: Instruction,
  blocks: readonly Block[],
): boolean {
  if ((representation !== 'int32' && representation !== 'float') || type !== undefined) return false;
  const showsMore = (phi: Instruction): boolean =>
    phi.representation !== representation && phi.inputs.some(({ value }) => value === result);
  return blocks.some(({ phis }) => phis.some(showsMore));
}

/** `goto:30 B1` at the very end may be the start of `goto:30 B15`. */
export function endsInsideGoto(last: Block): boolean {
  const [target, other] = terminatorOf(last)?.successors ?? [];
  if (target === undefined || other !== undefined) return false;
  return (
    (target.kind !== 'unknown' && !isJoinKind(target.kind)) ||
    target.declaredPredecessors?.includes(last) === false
  );
}
