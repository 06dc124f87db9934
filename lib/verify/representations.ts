/*
 * Once representations are final, no pass inserts conversions, so each input must already have the one that its user
 * takes.
 */
import type { Instruction, Use } from '../il/instruction.js';
import type { Representation } from '../il/vocabulary.js';
import { isUnderstood } from './operands.js';
import { labelOf, type Reporter } from './reporter.js';

export function checkRepresentations(instruction: Instruction, reporter: Reporter): void {
  const { inputs } = instruction;
  const subject = instruction.comparison ?? instruction;
  const { facts, missing } = reporter.graph;
  // In a damaged graph, any line may have lost its end.
  const statesAll = facts.has('representations_stated') && missing.length === 0;
  for (let at = 0; at < inputs.length; at++) {
    const taken = takenRepresentation(subject, at, statesAll);
    if (taken === undefined) continue;
    const use = inputs[at]!;
    const given = givenRepresentation(use, statesAll);
    if (given === undefined || given === taken || !isUnderstood(instruction) || !isStated(instruction))
      continue;
    if (
      at > 0 &&
      inputs[at - 1]!.value === use.value &&
      takenRepresentation(subject, at - 1, statesAll) === taken
    )
      continue;
    const message = `${labelOf(subject)} takes ${use.value.name} as ${taken}, but it is ${given}`;
    const notes = [reporter.noteAt(`${use.value.name} is defined`, use.value.definition!)];
    reporter.reportConsequence('representation-mismatch', instruction, message, { use, notes });
  }
}

function takenRepresentation(
  instruction: Instruction,
  at: number,
  statesAll: boolean,
): Representation | undefined {
  const { opcode, attributes, inputs } = instruction;
  if (inputs.length < opcode.minInputs || inputs.length > opcode.maxInputs) return undefined;
  const stated = attributes.from ?? opcode.operands[at]?.representation;
  if (stated !== undefined) return stated;
  if (opcode.classes.has('phi')) return instruction.representation ?? (statesAll ? 'tagged' : undefined);
  if (!opcode.classes.has('uniform-inputs')) return undefined;
  if (instruction.representation !== undefined && !opcode.classes.has('comparison'))
    return instruction.representation;
  return at > 0 ? givenRepresentation(inputs[0]!, statesAll) : undefined;
}

function givenRepresentation({ value: { definition } }: Use, statesAll: boolean): Representation | undefined {
  // On a cut line, `float` may have been `float32x4`.
  if (definition === undefined || definition.isCut) return undefined;
  return definition.representation ?? (statesAll && isStated(definition) ? 'tagged' : undefined);
}

/** Whether the end of the instruction's line, where its representation stands, was read. */
function isStated(instruction: Instruction): boolean {
  const block = instruction.block!;
  const endsCutHeader =
    block.isCut && instruction.index === block.initialDefinitions.length + block.phis.length - 1;
  return !endsCutHeader && isUnderstood(instruction) && instruction.trailer === undefined;
}
