/*
 * The compiler makes several instructions of one Dart expression, and gives some of them no position. This finds
 * another of the same expression, whose line is therefore theirs.
 */
import type { Instruction } from '../il/instruction.js';
import type { Value } from '../il/value.js';

/** More than the compiler puts between a value and its use. A broken graph may hold a cycle. */
const MOST_WRAPPINGS = 8;

/** The value behind conversions and checks, which is the same in every pass. */
function plainValue(value: Value): Value {
  let plain = value;
  for (let step = 0; step < MOST_WRAPPINGS; step++) {
    const { opcode, inputs = [] } = plain.definition ?? {};
    const input = inputs[opcode?.classes.has('conversion') ? 0 : (opcode?.spec.redefines ?? -1)];
    if (input === undefined) break;
    plain = input.value;
  }
  return plain;
}

/** A key that is equal for operands that are. A constant is unboxed under a new number, so it goes by its value. */
export function operandKey({ inputs }: Instruction, index: number): number | bigint | undefined {
  const use = inputs.at(index);
  const value = use && plainValue(use.value);
  const constant = value?.definition?.attributes.value;
  return constant?.kind === 'int' ? constant.value : value?.id;
}

/** The load that gives a list's length or its data, if the operand is one. */
function loadBehind({ inputs }: Instruction, slotEnding: string): Instruction | undefined {
  const definition = inputs[0] && plainValue(inputs[0].value).definition;
  return definition?.attributes.slot?.name?.endsWith(slotEnding) ? definition : undefined;
}

const isAccess = ({ opcode }: Instruction): boolean =>
  opcode.name === 'LoadIndexed' || opcode.name === 'StoreIndexed';

/** The element access that a bounds check stands before. */
function accessAfter(check: Instruction): Instruction | undefined {
  const { body } = check.block!;
  const length = loadBehind(check, '.length');
  for (let at = body.indexOf(check) + 1; at < body.length; at++) {
    const next = body[at]!;
    if (next.opcode.classes.has('bounds-check')) return undefined;
    if (!isAccess(next)) continue;
    const isSameList =
      length === undefined || operandKey(length, 0) === operandKey(loadBehind(next, '.data') ?? next, 0);
    return isSameList && operandKey(next, 1) === operandKey(check, 1) ? next : undefined;
  }
  return undefined;
}

/** The call that takes a new array, as that of a string interpolation or a list literal does. */
function callTaking(array: Instruction, instructions: readonly Instruction[]): Instruction | undefined {
  const takers = instructions.filter(
    ({ opcode, inputs }) =>
      opcode.name !== 'StoreIndexed' && inputs.some(({ value }) => value === array.result),
  );
  return takers.length === 1 && takers[0]!.opcode.classes.has('call') ? takers[0] : undefined;
}

/** `others` gives the other instructions of its graph. */
export function companionOf(
  instruction: Instruction,
  others: () => readonly Instruction[],
): Instruction | undefined {
  const { opcode, inputs, deoptId } = instruction;
  if (opcode.classes.has('bounds-check')) return accessAfter(instruction);
  if (opcode.name === 'CreateArray') return callTaking(instruction, others());
  if (!isAccess(instruction)) return undefined;
  // The address of a typed list's data is loaded anew for each access.
  const array = inputs[0]?.value.definition;
  const isLiteral = deoptId === undefined && array?.opcode.name === 'CreateArray';
  return isLiteral || array?.attributes.inner_pointer === true ? array : undefined;
}
