import { setAttribute } from '../../il/attributes.js';
import { eachEnvironmentUse, Instruction, type Use } from '../../il/instruction.js';
import { opcodeNamed } from '../../il/opcodes/table.js';
import type { Value } from '../../il/value.js';
import { type Cursor, isDigit, isWordCharacter } from './cursor.js';
import { fieldOf } from './fields.js';
import { readLineEnd, readResultFacts } from './line-end.js';
import { matchOperands, type ReadRest } from './match-operands.js';
import { readMoves } from './moves.js';
import { BRANCH, GOTO, INDIRECT_GOTO, PARALLEL_MOVE, PHI } from './opcodes.js';
import { refineConstant } from './values.js';

const BRANCH_TARGETS = / goto \((\d{1,15}(?:, \d{1,15}){0,99})\)/y;
const BRACKETED = / \[([^\s\]]+)\]/y;
const OPCODE_NAME = /^[A-Z][A-Za-z\d]*$/;

/** Reads the indentation and the lifetime position that begin a line. */
export function readPosition(cursor: Cursor): number | undefined {
  cursor.skipSpaces();
  if (!isDigit(cursor.peek())) return undefined;
  const start = cursor.at;
  const position = cursor.natural();
  if (position === undefined || !cursor.skip(':')) {
    cursor.at = start;
    return undefined;
  }
  cursor.skipSpaces();
  return position;
}

function readResult(cursor: Cursor): Value | undefined {
  const start = cursor.at;
  const result = cursor.value();
  if ((result?.kind === 'ssa' || result?.kind === 'temporary') && cursor.skip(' <- ')) return result;
  cursor.at = start;
  return undefined;
}

/** Reads the rest of a line, after its position, as an instruction. */
export function readInstruction(cursor: Cursor, position: number | undefined): Instruction | undefined {
  const start = cursor.at;
  const result = readResult(cursor);
  const instruction = readByName(cursor, cursor.word(), result !== undefined || position !== undefined);
  if (cursor.newPairs.length > 0) forgetFalsePairs(cursor, instruction, result);
  if (instruction === undefined) return undefined;
  instruction.result = result;
  instruction.position = position;
  instruction.offset = cursor.lineOffset + start;
  instruction.isCut = cursor.isCut;
  refineConstant(instruction);
  return instruction;
}

/** `(v5, v6)` may be two inputs. It is a pair only if the reading that won took it for one. */
function forgetFalsePairs(
  cursor: Cursor,
  instruction: Instruction | undefined,
  result: Value | undefined,
): void {
  const pairs = new Set([result, instruction?.comparison?.result]);
  const note = ({ value, offset }: Use): void => {
    if (cursor.line[offset - cursor.lineOffset] === '(') pairs.add(value);
  };
  instruction?.inputs.forEach(note);
  if (instruction !== undefined) eachEnvironmentUse(instruction, note);
  for (const value of cursor.newPairs) value.isPair = pairs.has(value);
}

function readByName(cursor: Cursor, name: string, isSurelyIl: boolean): Instruction | undefined {
  switch (name) {
    case 'phi':
      return readPhi(cursor);
    case 'goto':
      return readGoto(cursor);
    case 'igoto':
      return readCallForm(cursor, INDIRECT_GOTO.name, true, readPlainRest);
    case 'Branch':
      return cursor.skip(' if ') ? readBranch(cursor) : readCallForm(cursor, name, isSurelyIl, readPlainRest);
    case 'ParallelMove':
      return readParallelMove(cursor);
    default:
      return readCallForm(cursor, name, isSurelyIl, readPlainRest);
  }
}

function ended(cursor: Cursor, instruction: Instruction): Instruction | undefined {
  return readLineEnd(cursor, instruction, 'anything') ? instruction : undefined;
}

function readPhi(cursor: Cursor): Instruction | undefined {
  if (!cursor.skip('(')) return undefined;
  const phi = new Instruction(PHI);
  cursor.uses(phi.inputs, false);
  if (!cursor.skip(')')) return cursor.isCut ? phi : undefined;
  if (!cursor.skip(' alive') && cursor.skip(' dead')) phi.attributes.is_dead = true;
  readResultFacts(cursor, phi);
  return ended(cursor, phi);
}

function readGoto(cursor: Cursor): Instruction | undefined {
  const jump = new Instruction(GOTO);
  jump.deoptId = cursor.deoptId();
  if (!cursor.skip(' ')) return undefined;
  // Around 2014 the `B` was not there.
  cursor.skip('B');
  const id = cursor.natural();
  if (id === undefined || isWordCharacter(cursor.peek()) || ended(cursor, jump) === undefined)
    return undefined;
  jump.successors = [cursor.builder.block(id)];
  return jump;
}

function readParallelMove(cursor: Cursor): Instruction | undefined {
  const moves = readMoves(cursor);
  const jump = cursor.skip(' goto') ? (readGoto(cursor) ?? null) : undefined;
  if (jump === null && !cursor.isCut) return undefined;
  const instruction = jump ?? ended(cursor, new Instruction(PARALLEL_MOVE));
  if (instruction !== undefined) instruction.attributes.moves = moves;
  return instruction;
}

function readBranch(cursor: Cursor): Instruction | undefined {
  const start = cursor.at;
  const result = readResult(cursor);
  let targets: RegExpExecArray | undefined;
  const comparison = readCallForm(cursor, cursor.word(), true, (_, instruction) => {
    forgetRest(instruction);
    readResultFacts(cursor, instruction);
    targets = cursor.match(BRANCH_TARGETS);
    return targets !== undefined;
  });
  if (comparison === undefined || targets === undefined) return undefined;
  comparison.result = result;
  comparison.offset = cursor.lineOffset + start;
  const branch = new Instruction(BRANCH, [], comparison);
  if (ended(cursor, branch) === undefined) return undefined;
  branch.successors = targets[1]!.split(', ').map((id) => cursor.builder.block(Number(id)));
  return branch;
}

/** Clears what an earlier guess at the end of the operands read after them. */
function forgetRest(instruction: Instruction): void {
  instruction.range = instruction.representation = instruction.type = undefined;
  instruction.environment = instruction.trailer = instruction.inliningId = undefined;
}

const readPlainRest: ReadRest = (cursor, instruction, tolerance) => {
  forgetRest(instruction);
  readResultFacts(cursor, instruction);
  if (instruction.opcode.spec.textSuffix !== undefined) cursor.match(BRACKETED);
  if (readLineEnd(cursor, instruction, tolerance)) return true;
  forgetRest(instruction);
  return false;
};

/** Reads `Name:12(operands)` and what follows. */
function readCallForm(
  cursor: Cursor,
  name: string,
  isSurelyIl: boolean,
  readRest: ReadRest,
): Instruction | undefined {
  const deoptId = cursor.deoptId();
  if (!cursor.skip('(')) return undefined;
  const opcode = opcodeNamed(name);
  if (!opcode.isKnown && !OPCODE_NAME.test(name)) return undefined;
  const instruction = new Instruction(opcode);
  instruction.deoptId = deoptId;
  const start = cursor.at;
  if (matchOperands(cursor, instruction, readRest)) {
    if (opcode.spec.textSuffix !== undefined) readSuffix(cursor, instruction, start);
  } else {
    cursor.at = start;
    if (!readUnknownOperands(cursor, instruction) || !readRest(cursor, instruction, 'anything'))
      return undefined;
  }
  // A program's own output, such as `Point(1, 2)`, must not pass for a new opcode.
  const hasIlSigns =
    isSurelyIl || deoptId !== undefined || instruction.inputs.length > 0 || cursor.line.startsWith('    ');
  return opcode.isKnown || hasIlSigns ? instruction : undefined;
}

function readSuffix(cursor: Cursor, instruction: Instruction, operandsStart: number): void {
  const name = instruction.opcode.spec.textSuffix!;
  cursor.at = operandsStart;
  cursor.enclosed('(', ')');
  readResultFacts(cursor, instruction);
  const text = cursor.match(BRACKETED)?.[1];
  const field = fieldOf(name);
  if (text !== undefined && field.extent !== 'syntax')
    setAttribute(instruction.attributes, name, field.parse(text, cursor.builder));
}

/** What follows one of these is part of a name, even if it looks like a value. */
const BEFORE_A_NAME = /(?:\. ?|[$#'"@])$/;

/** Keeps operands that no template fits as text, with the values in them as inputs. */
function readUnknownOperands(cursor: Cursor, instruction: Instruction): boolean {
  const start = cursor.at;
  const operands = cursor.enclosed('(', ')');
  // An ellipsis was put there by hand, and may hide inputs.
  if (operands === undefined || /\.\.\.|…/.test(operands)) return false;
  const end = cursor.at - 1;
  let text = '';
  for (cursor.at = start; cursor.at < end; ) {
    const at = cursor.at;
    const mayBeValue =
      /[vt(]/.test(cursor.line[at]!) && !BEFORE_A_NAME.test(cursor.line.slice(Math.max(start, at - 2), at));
    // After a word, `(v1, v2)` is its two operands and not a pair.
    const opensOperands = cursor.line[at] === '(' && isWordCharacter(cursor.line.charCodeAt(at - 1));
    const use = mayBeValue && !opensOperands ? cursor.use() : undefined;
    if (use !== undefined && cursor.at <= end) {
      text += `$${instruction.inputs.push(use) - 1}`;
      continue;
    }
    cursor.at = at;
    const piece = isWordCharacter(cursor.peek()) ? cursor.word() : cursor.line[cursor.at++]!;
    text += piece === '$' ? '$$' : piece;
  }
  cursor.at = end + 1;
  instruction.attributes.text = text;
  return true;
}
