/*
 * What a dump does not show of an instruction. A reader records this by leaving the attribute out, or by giving a
 * name with no owner or a constant only as printed. Every judge asks here, so that none of them takes two
 * instructions that print alike for the same.
 */
import type { Instruction } from './instruction.js';
import { placeOf } from './places.js';

/** Each kind of hidden part, with the words that a report uses for it. */
export const HIDDEN_PARTS = {
  callee: "a callee's class",
  static: 'which static of that name',
  field: 'which field of that name',
  'record-field': 'which record field',
  'index-scale': 'the unit of an index',
  operator: 'which operation, such as min or max',
} as const;

export type HiddenPart = keyof typeof HIDDEN_PARTS;

/** The parts of an instruction that its dump hides. Empty when all that it computes can be seen. */
export function hiddenPartsOf(instruction: Instruction): HiddenPart[] {
  const { opcode, attributes } = instruction;
  const parts: HiddenPart[] = [];
  const place = placeOf(instruction);
  if (place?.hides !== undefined) parts.push(place.hides);
  if (place !== undefined && place.key === undefined) parts.push('record-field');
  const lacksAttribute = opcode.spec.identity?.some((choice) =>
    [choice].flat().every((name) => attributes[name] === undefined),
  );
  if (lacksAttribute) parts.push('operator');
  return parts;
}
