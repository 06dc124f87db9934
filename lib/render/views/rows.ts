/* IL as rows of styled text, in the VM's own syntax. */
import { DETAILS } from '../../compare/details.js';
import { printMoves } from '../../formats/vm-text/moves.js';
import {
  printBlockHeader,
  printInstruction,
  printLineEnd,
  type PrintOptions,
} from '../../formats/vm-text/print.js';
import { printDartValue } from '../../formats/vm-text/values.js';
import { type Block, instructionsOf } from '../../il/block.js';
import { eachEnvironmentUse, type Instruction, type Node } from '../../il/instruction.js';
import type { Value } from '../../il/value.js';
import type { Row, Span } from '../diagram.js';

/** What a picture may show or leave out. `constants` puts a constant's value beside each use. */
export const PICTURE_DETAILS = [...DETAILS, 'constants'] as const;

export type PictureDetail = (typeof PICTURE_DETAILS)[number];

export const DEFAULT_DETAILS: readonly PictureDetail[] = ['types', 'constants'];

const LONGEST_INLINE_CONSTANT = 18;
const TOKEN = /( T\{[^{}]{0,400}\})|( \[[-+\w|]{1,30}, [-+\w|]{1,30}\])|( env=\{)|\b([vt]\d+)\b|\b(B\d+)\b/g;
const BRANCH_TARGETS = / goto \((\d+), (\d+)\)/;

function printOptionsOf(details: readonly PictureDetail[]): PrintOptions {
  const has = (detail: PictureDetail): boolean => details.includes(detail);
  return {
    moves: has('moves'),
    types: has('types'),
    ranges: has('ranges'),
    environments: has('environments'),
    deoptIds: has('environments'),
  };
}

export function isShown(instruction: Instruction, details: readonly PictureDetail[]): boolean {
  return details.includes('moves') || !instruction.opcode.classes.has('move');
}

export function headerRow(block: Block, details: readonly PictureDetail[]): Row {
  const options = printOptionsOf(details);
  const name: Span = { text: block.name, style: 'strong' };
  if (!block.isDefined)
    return { subject: block, spans: [name, { text: ' is not in the input', style: 'faint' }] };
  const moves = options.moves && block.moves?.length ? ` ${printMoves(block.moves)}` : '';
  const rest =
    printBlockHeader(block, options).slice(block.name.length) + moves + printLineEnd(block, options);
  return { subject: block, spans: [name, ...spansOf(rest, valuesOf(block), () => true, false)] };
}

export function blockRows(block: Block, details: readonly PictureDetail[]): Row[] {
  return instructionsOf(block)
    .filter((instruction) => isShown(instruction, details))
    .map((instruction) => instructionRow(instruction, details));
}

export function instructionRow(instruction: Instruction, details: readonly PictureDetail[]): Row {
  const { result, successors, inputs, comparison } = instruction;
  let text = printInstruction(instruction, printOptionsOf(details));
  if (comparison !== undefined) text = text.replace(BRANCH_TARGETS, ' goto (B$1, B$2)');
  const values = valuesOf(instruction);
  for (const { value } of inputs) values.set(value.name, value);

  const spans: Span[] = [];
  if (result !== undefined && text.startsWith(result.name)) {
    spans.push({ text: result.name, style: 'definition' });
    text = text.slice(result.name.length);
  }
  // A constant's text is the program's own, and may look like anything.
  const literal = literalOf(instruction);
  const literalAt = literal === undefined ? -1 : text.indexOf(literal);
  if (literal !== undefined && literalAt >= 0) {
    spans.push({ text: text.slice(0, literalAt), style: 'plain' }, { text: literal, style: 'constant' });
    text = text.slice(literalAt + literal.length);
  }
  const isBlock = (name: string): boolean => successors.some((block) => block.name === name);
  const rest = spansOf(text, values, isBlock, details.includes('constants'));
  const cut: Span[] = instruction.isCut ? [{ text: ' (cut short)', style: 'faint' }] : [];
  return { subject: instruction, spans: spans.concat(rest, cut) };
}

/** The values in a node's environment, by name. */
function valuesOf(node: Node): Map<string, Value> {
  const values = new Map<string, Value>();
  eachEnvironmentUse(node, ({ value }) => values.set(value.name, value));
  return values;
}

/** A constant's value as the VM prints it, such as `#7`. */
function literalOf(instruction: Instruction | undefined): string | undefined {
  const value = instruction?.opcode.classes.has('constant') ? instruction.attributes.value : undefined;
  return value && `#${printDartValue(value)}`;
}

function shorten(text: string): string {
  if (text.length <= LONGEST_INLINE_CONSTANT) return text;
  return `${text.slice(0, LONGEST_INLINE_CONSTANT - 1).replace(/\p{Cs}$/u, '')}…`;
}

function spansOf(
  text: string,
  values: ReadonlyMap<string, Value>,
  isBlock: (name: string) => boolean,
  withConstants: boolean,
): Span[] {
  const spans: Span[] = [];
  let done = 0;
  let isInEnvironment = false;
  const addUpTo = (end: number): void => {
    if (end > done) spans.push({ text: text.slice(done, end), style: isInEnvironment ? 'faint' : 'plain' });
  };
  for (const match of text.matchAll(TOKEN)) {
    const [token, type, , environment, valueName, blockName] = match;
    const value = valueName === undefined ? undefined : values.get(valueName);
    if (valueName === undefined ? blockName !== undefined && !isBlock(blockName) : value === undefined)
      continue;
    addUpTo(match.index);
    done = match.index + token.length;
    isInEnvironment ||= environment !== undefined;
    // The constant says more than its type does.
    if (type !== undefined && spans.at(-1)?.style === 'constant') continue;
    spans.push({ text: token, style: value ? 'value' : blockName ? 'block' : 'faint' });
    const literal = withConstants && !isInEnvironment ? literalOf(value?.definition) : undefined;
    if (literal !== undefined) spans.push({ text: ` ${shorten(literal)}`, style: 'constant' });
  }
  addUpTo(text.length);
  return spans;
}
