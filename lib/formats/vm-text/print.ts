import type { Block } from '../../il/block.js';
import { framesOf, type Instruction, type Node } from '../../il/instruction.js';
import { fieldOf } from './fields.js';
import { printHeaderStart } from './header.js';
import { printMoves } from './moves.js';
import { printOperands } from './print-operands.js';
import { printRange } from './range.js';
import { BRANCH, GAP, GOTO, INDIRECT_GOTO, PARALLEL_MOVE, PHI } from './opcodes.js';
import { firstLineOf, printType, printUse, printValue } from './values.js';

/** What to show. Each is shown unless it is `false`. */
export interface PrintOptions {
  readonly types?: boolean;
  readonly ranges?: boolean;
  readonly environments?: boolean;
  readonly deoptIds?: boolean;
  /** The moves on a goto. */
  readonly moves?: boolean;
}

/** An instruction in the VM's text syntax, on one line, without its position. */
export function printInstruction(instruction: Instruction, options: PrintOptions = {}): string {
  if (instruction.opcode === GAP) {
    // The ellipsis keeps what stood there from being read as IL.
    const text = firstLineOf(instruction.attributes.text ?? '');
    return text.startsWith('...') ? text : `... ${text}`.trimEnd();
  }
  return printOperation(instruction, options) + printLineEnd(instruction, options);
}

/** A block's header without its definitions: `B5[join]:26 pred(B1, B3)`. */
export function printBlockHeader(block: Block, options: PrintOptions = {}): string {
  return printHeaderStart(block, options.deoptIds !== false);
}

function printOperation(instruction: Instruction, options: PrintOptions): string {
  const { opcode, attributes, successors, comparison, result } = instruction;
  const deoptId = options.deoptIds === false ? undefined : instruction.deoptId;
  const prefix = result === undefined ? '' : `${printValue(result)} <- `;
  if (opcode === PARALLEL_MOVE) return prefix + printMoves(attributes.moves ?? []);
  if (opcode === GOTO) {
    const moves =
      attributes.moves === undefined || options.moves === false ? '' : `${printMoves(attributes.moves)} `;
    return `${prefix}${moves}goto:${deoptId ?? ''} ${successors.map(({ name }) => name).join(', ')}`;
  }
  if (opcode === BRANCH && comparison !== undefined) {
    return `${prefix}Branch if ${printOperation(comparison, options)} goto (${successors.map(({ id }) => id).join(', ')})`;
  }
  const operands = printOperands(instruction, options.types !== false);
  const facts = printResultFacts(instruction, options);
  if (opcode === INDIRECT_GOTO) return `${prefix}igoto:${deoptId ?? ''}(${operands})`;
  if (opcode === PHI) return `${prefix}phi(${operands}) ${attributes.is_dead ? 'dead' : 'alive'}${facts}`;
  return `${prefix}${firstLineOf(opcode.name)}${deoptId === undefined ? '' : `:${deoptId}`}(${operands})${facts}`;
}

function printResultFacts(
  { opcode, attributes, range, representation, type }: Instruction,
  options: PrintOptions,
): string {
  let text = '';
  if (range !== undefined && options.ranges !== false) text += ` ${printRange(range)}`;
  if (representation !== undefined && representation !== 'tagged') text += ` ${firstLineOf(representation)}`;
  if (type !== undefined && options.types !== false) text += ` ${printType(type)}`;
  const name = opcode.spec.textSuffix;
  const suffix = name && attributes[name];
  return name === undefined || suffix === undefined ? text : `${text} [${fieldOf(name).print(suffix)}]`;
}

/** The environment, and what was kept from the end of the line. */
export function printLineEnd(node: Node, options: PrintOptions): string {
  let text = '';
  for (const frame of options.environments === false ? [] : framesOf(node.environment)) {
    const entries = frame.entries.map((use) => {
      const entry = printUse(use, options.types !== false);
      return use.location === undefined ? entry : `${entry} [${firstLineOf(use.location)}]`;
    });
    text += ` env={ ${entries.join(', ')} }`;
  }
  return node.trailer === undefined ? text : `${text} ${firstLineOf(node.trailer)}`;
}
