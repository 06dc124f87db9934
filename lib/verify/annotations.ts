/* What a dump says about an instruction besides its operands: its range, type, deopt id and inlining id. */
import { viewOfType } from '../il/compile-type.js';
import { showsJitCode } from '../il/facts.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import type { Range, RangeBound } from '../il/range.js';
import { labelOf, type Reporter } from './reporter.js';

// A dump does not name its target, so a Smi gets the widest range that any has.
const SMI_BITS = 63;

export function fitsWidestSmi(integer: bigint): boolean {
  return BigInt.asIntN(SMI_BITS, integer) === integer;
}

export function checkSmiConstant(constant: Instruction, reporter: Reporter): void {
  const {
    attributes: { value },
    type,
  } = constant;
  if (value?.kind !== 'int' || viewOfType(type).name !== '_Smi') return;
  if (fitsWidestSmi(value.value)) return;
  const message = `${labelOf(constant)} is a _Smi, but ${value.value} does not fit in ${SMI_BITS} bits`;
  reporter.report('smi-out-of-range', constant, message);
}

/** A symbolic bound may be out of date after later passes, so it is compared only with a bound on the same value. */
export function checkRange(instruction: Instruction, { min, max }: Range, reporter: Reporter): void {
  let excess = 0n;
  if (min.kind === 'constant' && max.kind === 'constant') {
    if (min.value > max.value) excess = min.value - max.value;
  } else if (min.kind === 'symbol' && max.kind === 'symbol' && min.value === max.value) {
    excess = min.addend - max.addend;
  }
  if (excess <= 0n) return checkConstantInRange(instruction, min, max, reporter);
  const message = `the range of ${labelOf(instruction)} is empty: its minimum is ${excess} above its maximum`;
  reporter.report('empty-range', instruction, message);
}

function checkConstantInRange(
  constant: Instruction,
  min: RangeBound,
  max: RangeBound,
  reporter: Reporter,
): void {
  if (constant.inputs.length > 0 || !constant.opcode.classes.has('constant') || constant.isCut) return;
  const { value } = constant.attributes;
  if (value?.kind !== 'int') return;
  const beyond = (integer: bigint): string | undefined => {
    if (min.kind === 'constant' && integer < min.value) return `starts at ${min.value}`;
    return max.kind === 'constant' && integer > max.value ? `ends at ${max.value}` : undefined;
  };
  const fault = beyond(value.value);
  if (fault === undefined) return;
  // An unboxed constant may be printed as it was before it was truncated to its representation.
  const [, unsigned, bits] = /^(u?)int(\d\d?)$/.exec(constant.representation ?? '') ?? [];
  const truncation = unsigned === 'u' ? 'asUintN' : 'asIntN';
  if (bits !== undefined && beyond(BigInt[truncation](Number(bits), value.value)) === undefined) return;
  const message = `${labelOf(constant)} is ${value.value}, but its range ${fault}`;
  reporter.report('constant-out-of-range', constant, message);
}

/** JIT code enters a catch block by deoptimizing, which needs the deopt id of the instruction that threw. */
export function checkDeoptIds(graph: FlowGraph, reporter: Reporter): void {
  const { facts, blocks } = graph;
  if (facts.has('no_deopt_ids') || facts.has('aot') || graph.entry.deoptId === undefined) return;
  // S-expression graphs come without facts.
  if (!facts.has('jit') && !blocks.some(showsJitCode)) return;
  for (const block of blocks) {
    if (block.tryIndex === undefined || block.tryIndex < 0) continue;
    for (const instruction of block.body) {
      const { opcode } = instruction;
      if (opcode.classes.has('gap')) break;
      if (!opcode.isKnown || !opcode.effects.throws || instruction.deoptId !== undefined) continue;
      const message = `${labelOf(instruction)} can throw inside try region ${block.tryIndex}, but has no deopt id`;
      reporter.report('missing-deopt-id', instruction, message);
    }
  }
}

/** For a graph that has inlining ids. A position means nothing without the function that it lies in. */
export function checkInliningIds(graph: FlowGraph, reporter: Reporter): void {
  eachInstruction(graph, (instruction) => {
    const { tokenPosition = -1, inliningId } = instruction;
    if (tokenPosition < 0 || inliningId !== undefined) return;
    const message = `${labelOf(instruction)} has source position ${tokenPosition}, but no inlining id to say in which function`;
    reporter.report('missing-inlining-id', instruction, message);
  });
}
