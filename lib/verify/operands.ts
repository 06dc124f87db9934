/* Each instruction has the inputs, result and attributes that its row in the opcode table gives it. */
import { counted } from '../common/counted.js';
import { ATTRIBUTES, type AttributeKind, type AttributeName, attributeSpec } from '../il/attributes.js';
import { declaredArgumentCount } from '../il/calls.js';
import type { FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import type { Opcode } from '../il/opcodes/row.js';
import { labelOf, type Reporter } from './reporter.js';

const ONLY_INPUTS = /^\$\d+(?:, \$\d+)*$/;

/**
 * False when the inputs were guessed from text that was not understood, where a Dart name such as `v1` looks like a
 * value.
 */
export function hasReliableInputs(instruction: Instruction): boolean {
  const text = instruction.attributes.text ?? instruction.comparison?.attributes.text;
  return text === undefined || ONLY_INPUTS.test(text);
}

/** Whether the inputs are all there, and are those of the instruction's row. */
export function isUnderstood(instruction: Instruction): boolean {
  const { opcode, attributes, comparison } = instruction;
  if (instruction.isCut || !opcode.isKnown || attributes.text !== undefined) return false;
  return comparison === undefined || isUnderstood(comparison);
}

/** Whether the rules had to pass over some instruction of the graph. A gap makes it incomplete instead. */
export function isPartlyUnderstood({ blocks }: FlowGraph): boolean {
  const isSkipped = (each: Instruction): boolean => !isUnderstood(each) && !each.opcode.classes.has('gap');
  return blocks.some(
    ({ initialDefinitions, body }) => body.some(isSkipped) || initialDefinitions.some(isSkipped),
  );
}

/** How many arguments a call says that it passes, its type-argument vector included. */
export function statedArgumentCount(call: Instruction): number | undefined {
  return call.attributes.args_len === undefined ? undefined : declaredArgumentCount(call);
}

/** Returns false if an attribute is at fault, so that later rules cannot rely on the attributes' types. */
export function checkOperands(instruction: Instruction, reporter: Reporter): boolean {
  const { opcode, comparison, result } = instruction;
  if (!checkAttributes(instruction, instruction, reporter)) return false;
  if (comparison !== undefined && !checkAttributes(comparison, instruction, reporter)) return false;
  if (result !== undefined && !opcode.defines) {
    const message = `${opcode.name} yields nothing, so it cannot define ${result.name}`;
    reporter.report('unexpected-result', instruction, message);
  }
  if (!isUnderstood(instruction)) return true;
  if (opcode.successorCount === 2 && !comparison?.opcode.classes.has('comparison')) {
    const tested =
      comparison === undefined ? 'nothing' : `${comparison.opcode.name}, which is not a comparison`;
    reporter.report('bad-condition', instruction, `${opcode.name} tests ${tested}`);
  } else {
    checkInputCount(comparison ?? instruction, instruction, reporter);
  }
  return true;
}

function checkInputCount(subject: Instruction, at: Instruction, reporter: Reporter): void {
  const { opcode, inputs } = subject;
  const { minInputs, maxInputs } = opcode;
  if (inputs.length < minInputs || inputs.length > maxInputs) {
    const range = maxInputs === Infinity ? `at least ${minInputs}` : `${minInputs} to ${maxInputs}`;
    const takes = minInputs === maxInputs ? minInputs : range;
    const notes =
      maxInputs === 0 ? [] : [`its inputs are: ${opcode.operands.map(({ name }) => name).join(', ')}`];
    const message = `${labelOf(subject)} has ${counted(inputs.length, 'input')}, but takes ${takes}`;
    reporter.report('operand-count', at, message, { notes });
    return;
  }
  const after = opcode.inputsAfterArguments;
  // If no input is an argument, the arguments were pushed, and the rule `unbalanced-arguments` counts them.
  if (after === undefined || inputs.length === after) return;
  const stated = statedArgumentCount(subject);
  if (stated === undefined || inputs.length === stated + after) return;
  const message = `${labelOf(subject)} passes ${counted(inputs.length - after, 'argument')}, but its args_len and type_args_len make ${stated}`;
  reporter.report('operand-count', at, message);
}

function checkAttributes(subject: Instruction, at: Instruction, reporter: Reporter): boolean {
  const { opcode, attributes } = subject;
  let isSound = true;
  let name: AttributeName;
  for (name in attributes) {
    const fault = attributeFault(opcode, name, attributes[name]);
    if (fault === undefined) continue;
    reporter.report('bad-attribute', at, `the attribute ${name} of ${opcode.name} ${fault}`);
    isSound = false;
  }
  return isSound;
}

const COUNTS: ReadonlySet<AttributeName> = new Set([
  'args_len',
  'type_args_len',
  'checked_arg_count',
  'num_temps',
  'num_variables',
]);

function attributeFault(opcode: Opcode, name: AttributeName, value: unknown): string | undefined {
  if (value === undefined) return undefined;
  if (!opcode.attributes.includes(name) && (opcode.isKnown || !Object.hasOwn(ATTRIBUTES, name)))
    return 'is not one that it takes';
  const { kind } = attributeSpec(name);
  if (!hasKind(value, kind)) return `must be of the kind ${kind}`;
  return typeof value === 'number' && value < 0 && COUNTS.has(name)
    ? `is a count, and cannot be ${value}`
    : undefined;
}

function hasKind(value: unknown, kind: AttributeKind): boolean {
  switch (kind) {
    case 'range':
      return typeof value === 'string' || (isRecord(value) && 'min' in value && 'max' in value);
    case 'flag':
      return typeof value === 'boolean';
    case 'integer':
      return Number.isInteger(value);
    case 'int64':
      return typeof value === 'bigint';
    case 'symbol':
    case 'string':
      return typeof value === 'string';
    case 'strings':
    case 'integers':
    case 'targets':
    case 'cids':
    case 'cidResults':
    case 'moves':
      return Array.isArray(value);
    case 'dartValue':
    case 'compileType':
      return isRecord(value) && 'kind' in value;
    case 'icData':
      return isRecord(value) && 'checks' in value;
    case 'slot':
    case 'local':
      return isRecord(value);
  }
}

function isRecord(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
