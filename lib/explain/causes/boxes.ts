/* Why a number is boxed or unboxed: it goes to, or comes from, a place that holds only references. */
import type { Instruction } from '../../il/instruction.js';
import { ADVICE } from '../advice.js';
import type { Cause } from '../remark.js';
import { isCaptured, memberOf, producerOf, type Values } from '../values.js';
import { changeableTargetsOf, type Site, unknownCause } from './site.js';

const MOST_PHIS = 4;

const isPhi = ({ opcode }: Instruction): boolean => opcode.classes.has('phi');
const isNull = (producer: Instruction | undefined): boolean => producer?.attributes.value?.kind === 'null';

/** The instruction for whose sake a conversion is there: what takes a box, or what gave the boxed value. */
export function partnerOf(conversion: Instruction, values: Values): Instruction | undefined {
  const isBox = conversion.opcode.classes.has('box');
  const next = (each: Instruction): Instruction[] =>
    isBox ? values.consumersOf(each) : each.inputs.flatMap((use) => producerOf(use) ?? []);
  const holdsReferences = ({ opcode, representation }: Instruction): boolean =>
    isBox
      ? !opcode.classes.has('integer-operation')
      : representation === undefined && !opcode.classes.has('constant');
  let reached = next(conversion);
  for (let step = 0; step < MOST_PHIS; step++) {
    const found = reached.find((each) => !isPhi(each) && holdsReferences(each));
    const nullable = reached.find((each) => isPhi(each) && each.inputs.map(producerOf).some(isNull));
    if ((found ?? nullable) !== undefined) return found ?? nullable;
    reached = reached.filter(isPhi).flatMap(next);
  }
  return undefined;
}

export function explainBox(site: Site): Cause {
  const { instruction, values } = site;
  const isBox = instruction.opcode.classes.has('box');
  const representation = isBox
    ? instruction.inputs[0]?.value.definition?.representation
    : instruction.representation;
  const isInt = /Int|Uint/.test(instruction.opcode.name) || representation?.includes('int') === true;
  const what = isBox
    ? isInt
      ? 'an int is boxed, which allocates if it does not fit a Smi,'
      : 'a double is boxed, which allocates,'
    : `${isInt ? 'an int' : 'a double'} is unboxed`;
  const partner = partnerOf(instruction, values);
  if (partner === undefined) return unknownCause(what.replace(/,$/, ''));
  const { opcode, inputs } = partner;
  const because = (reason: string, why: string, advice?: string): Cause => ({
    reason,
    message: `${what} because ${why}`,
    advice,
  });
  if (isPhi(partner))
    return because('nullable-variable', 'a variable or an expression holds either it or null');
  if (opcode.name.endsWith('Indexed'))
    return because(
      'generic-list',
      `${values.describe(inputs[0])} is a generic list, which holds references`,
      // No typed list can be a constant.
      producerOf(inputs[0])?.opcode.classes.has('constant') === true ? undefined : ADVICE.unboxedList,
    );
  if (opcode.classes.has('load') || opcode.classes.has('store')) {
    const place = values.describePlace(partner);
    if (isCaptured(partner))
      return because('captured-variable', `${place} lives in a closure's context`, ADVICE.uncaptured);
    if (opcode.name.includes('Static'))
      return because(
        'static-variable',
        `${place} holds a reference, as every static does`,
        ADVICE.numberInLocal,
      );
    return because(
      'boxed-field',
      `${place} holds a reference, as a field does that is nullable, \`late\`, generic or an \`Object\``,
      ADVICE.unboxedField,
    );
  }
  if (opcode.classes.has('dynamic-call'))
    return because(
      'dynamic-call',
      `${opcode.name === 'ClosureCall' ? 'a closure' : `the virtual call of \`${memberOf(partner)}\``} ${isBox ? 'takes' : 'gives'} a reference`,
    );
  if (opcode.classes.has('call')) {
    const callee = `\`${memberOf(partner)}\``;
    return isBox
      ? because(
          'call-argument',
          `${callee} takes a reference: its parameter is nullable, optional or generic, or it can be called dynamically`,
          changeableTargetsOf(site, partner) && ADVICE.unboxedArgument,
        )
      : because(
          'call-result',
          `${callee} gives a reference: its result is nullable or generic, or it can be called dynamically`,
        );
  }
  if (opcode.classes.has('return'))
    return because(
      'return-value',
      'this function returns a reference: its result is nullable or generic, or it can be called dynamically',
    );
  if (opcode.classes.has('parameter') || opcode.name === 'LoadIndexedUnsafe')
    return because('parameter', 'it comes as a reference, in a parameter or through a `catch`');
  if (opcode.name.includes('Record')) return because('record-field', 'a record holds references');
  if (opcode.name === 'DoubleToInteger')
    return because('double-to-int', 'the conversion of a double gives a reference');
  if (opcode.classes.has('allocation'))
    return because('list-length', 'a new list takes its length as a reference');
  if (opcode.name === 'Suspend') return because('suspension', 'it passes through `await` or `yield`');
  if (opcode.name.startsWith('Assert') || partner.comparison !== undefined)
    return because('tested-as-object', 'it is tested or compared as an object');
  return unknownCause(what.replace(/,$/, ''));
}
