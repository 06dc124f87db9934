/* The `matching "text"` of an expectation. */
import { agreed, type Answer, answerOf } from '../common/answer.js';
import { OPERANDS_ONLY } from '../compare/details.js';
import { stableName } from '../vm/stable.js';
import { printInstruction } from '../formats/vm-text/print.js';
import { selectorOf, targetNameOf } from '../il/calls.js';
import type { Instruction } from '../il/instruction.js';
import { placeOf } from '../il/places.js';
import { withoutPrivateKeys } from '../il/private-keys.js';
import type { Callees } from './allocating-calls.js';
import { functionMatcher } from '../vm/function-matcher.js';
import { bareMember } from '../vm/members.js';

const CLASS_AND_MEMBER = /^([\w$]+)\.([^.\s]+)$/;

/** Types are searched only on request, or `matching "int"` would hit nearly everything. */
export function containsText(instruction: Instruction, text: string): boolean {
  // Only its type says what some allocations make.
  const types =
    text.includes('T{') ||
    instruction.opcode.classes.has('allocation') ||
    instruction.opcode.classes.has('box');
  const printed = printInstruction(instruction, { ...OPERANDS_ONLY, types });
  return printed.includes(text) || stableName(printed).includes(stableName(text));
}

/** Whether the instruction calls or accesses `Class.member`, which a dump mostly prints as `member` alone. */
export function namesMember(instruction: Instruction, text: string, callees: Callees): Answer {
  const [, className, member] = CLASS_AND_MEMBER.exec(withoutPrivateKeys(text)) ?? [];
  if (className === undefined || member === undefined) return 'no';
  const place = placeOf(instruction);
  if (place !== undefined) {
    const name = withoutPrivateKeys(place.group);
    const { declaration, index } = instruction.attributes;
    if (`:${declaration ?? name}`.endsWith(`:${className}.${member}`)) return 'yes';
    // One with an index is a captured variable.
    return name === member && (declaration ?? index) === undefined ? 'cannot tell' : 'no';
  }
  const selector = selectorOf(instruction)?.replace(`${className}|`, '');
  if (selector === undefined) return 'no';
  if (member === 'new') return answerOf(withoutPrivateKeys(selector) === `${className}.`);
  if (bareMember(selector) !== bareMember(member)) return 'no';
  const isWanted = functionMatcher(text);
  const callee = instruction.opcode.classes.has('dynamic-call')
    ? undefined
    : targetNameOf(instruction.attributes.function);
  if (callee !== undefined) return answerOf(isWanted(callee));
  const targets = callees.targetsOf(instruction);
  if (typeof targets === 'string') return 'cannot tell';
  return agreed(targets.map(({ name, functionKind }) => answerOf(isWanted(name, functionKind))));
}

export function matchesText(instruction: Instruction, text: string, callees: Callees): Answer {
  if (containsText(instruction, text)) return 'yes';
  return instruction.isCut ? 'cannot tell' : namesMember(instruction, text, callees);
}

export function asksForMember(text: string | undefined): boolean {
  return text !== undefined && CLASS_AND_MEMBER.test(text);
}
