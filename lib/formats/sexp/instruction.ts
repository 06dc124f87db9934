import { type Attributes, setAttribute } from '../../il/attributes.js';
import type { Block } from '../../il/block.js';
import { Instruction, type Use } from '../../il/instruction.js';
import type { Opcode } from '../../il/opcodes/row.js';
import { opcodeNamed } from '../../il/opcodes/table.js';
import type { Representation } from '../../il/vocabulary.js';
import {
  type Entry,
  entryOf,
  type SExp,
  type SList,
  stringNode,
  symbolNode,
  tagOf,
  valueAt,
} from '../../sexp/tree.js';
import { layoutOf, type Positional, STRAY_ATTRIBUTES, strayAttributesOf } from './attributes.js';
import { type Codec, INTEGER, NAME, Operands } from './codec.js';
import { type Reader, reject, unexpected, type Writer } from './context.js';
import { COMPILE_TYPE, DART_VALUE, isDartValueTag } from './dart-values.js';
import { extensionKey, KeyTable, keepUnknown, key, writeUnknown } from './keys.js';
import { BLOCK, isBlockName, VALUE } from './names.js';
import { NODE_KEYS } from './node-keys.js';
import { lacksPushedArguments, readOlderOperands } from './older.js';
import { RANGE } from './range.js';
import { isUseTag, looksLikeUse, USE } from './uses.js';
import {
  statesBarrier,
  statesRepresentation,
  VM_REPRESENTATION,
  VM_REPRESENTATIONS,
  vmFault,
} from './vm-dialect.js';

const DEF = symbolNode('def');
const NO_RESULT = symbolNode('_');
/** Holds the place of an operand that is not known. */
const ABSENT = symbolNode('?');
const AN_INSTRUCTION = 'an instruction such as (Return v1)';
const CONSTANT = opcodeNamed('Constant');

const TYPE_AND_RANGE = { type: key('type', COMPILE_TYPE), range: key('range', RANGE) };
const VM_DEF_KEYS = new KeyTable<Instruction>(TYPE_AND_RANGE);
const DEF_KEYS = new KeyTable<Instruction>({
  representation: extensionKey('representation', NAME as Codec<Representation>),
  ...TYPE_AND_RANGE,
});
const REPRESENTATION_KEY = new KeyTable<Instruction>({
  representation: key('representation', VM_REPRESENTATION as Codec<Representation>),
});
const POOL_KEYS = new KeyTable<Attributes>({ llvm_index: key('llvm_index', INTEGER) });

interface StrayKey {
  strays?: Attributes;
}

const STRAY_KEY = new KeyTable<StrayKey>({ strays: extensionKey('stray_attributes', STRAY_ATTRIBUTES) });

type Part = Pick<Codec<Instruction>, 'expected' | 'read'>;

function isWord(node: SExp | undefined, word: string): boolean {
  return node?.kind === 'symbol' && node.value === word;
}

/** An instruction, bare or in a `def`. */
export function readInstruction(node: SExp, reader: Reader): Instruction {
  return node.kind === 'list' && tagOf(node) === 'def' ? readDef(node, BARE, reader) : readBare(node, reader);
}

/** An entry of `Constants`: a `def` of a bare Dart value or, with a version, any instruction. */
export function readPoolEntry(node: SExp, reader: Reader): Instruction {
  if (node.kind !== 'list' || tagOf(node) !== 'def') {
    return reader.isVersioned ? readBare(node, reader) : unexpected(node, 'a constant such as (def v0 null)');
  }
  const held = node.elements[2];
  if (reader.isVersioned && held?.kind === 'list' && !isDartValueTag(tagOf(held)))
    return readDef(node, BARE, reader);
  return readDef(node, POOL_VALUE, reader);
}

const BARE: Part = { expected: AN_INSTRUCTION, read: readBare };

const POOL_VALUE: Part = {
  expected: DART_VALUE.expected,
  read(node, reader) {
    const constant = new Instruction(CONSTANT);
    constant.attributes.value = DART_VALUE.read(node, reader);
    return constant;
  },
};

function readDef(node: SList, held: Part, reader: Reader): Instruction {
  const operands = new Operands(node, reader);
  let result: Instruction['result'];
  if (isWord(operands.peek(), '_')) operands.skip();
  else result = operands.take(VALUE);
  if (result?.kind === 'argument' && !reader.isVersioned) unexpected(node.elements[1]!, VALUE.expected);
  const instruction = operands.take(held);
  operands.end();
  instruction.result = result;
  instruction.offset = result === undefined ? node.offset : node.elements[1]!.offset;
  let others = DEF_KEYS.read(node.entries, instruction, reader);
  if (held === POOL_VALUE) others = POOL_KEYS.read(others, instruction.attributes, reader);
  instruction.unknownKeys = keepUnknown(others, instruction.unknownKeys, 'def');
  return instruction;
}

function readBare(node: SExp, reader: Reader): Instruction {
  const tag = node.kind === 'list' ? node.elements[0] : undefined;
  if (node.kind !== 'list' || tag === undefined || isWord(tag, 'def')) unexpected(node, AN_INSTRUCTION);
  if (tag.kind !== 'symbol' && !(tag.kind === 'string' && reader.isVersioned))
    unexpected(node, AN_INSTRUCTION);
  const opcode = opcodeNamed(tag.value);
  if (!reader.isVersioned && opcode.name !== tag.value) reader.leavesLate2020 = true;
  const operands = new Operands(node, reader);
  const first = operands.peek();
  let comparison: Instruction | undefined;
  if (opcode.successorCount === 2 && first?.kind === 'list' && !looksLikeUse(first)) {
    comparison = readInstruction(first, reader);
    operands.skip();
  }
  const instruction = new Instruction(opcode, [], comparison);
  instruction.offset = node.offset;
  for (const positional of layoutOf(opcode).positionals) readPositional(positional, instruction, operands);
  if (!reader.isVersioned) readOlderOperands(instruction, operands);
  if (comparison === undefined) {
    const takesBlocks = opcode.isControl || reader.isVersioned;
    for (let next = operands.peek(); next !== undefined; next = operands.peek()) {
      if (opcode.successorCount === 1 && !looksLikeUse(next)) break;
      if (takesBlocks && next.kind === 'symbol' && next.value[0] === 'B') break;
      instruction.inputs.push(operands.take(USE));
    }
  }
  if (operands.peek() !== undefined) instruction.successors = operands.takeRest(BLOCK);
  if (node.entries.length > 0) readKeys(node.entries, instruction, reader);
  if (!reader.isVersioned) holdToVmDialect(node, instruction, reader);
  return instruction;
}

function readPositional(positional: Positional, instruction: Instruction, operands: Operands): void {
  const next = operands.peek();
  if (next === undefined) return;
  if (isWord(next, ABSENT.value) && operands.reader.isVersioned) operands.skip();
  else if (positional === '%') instruction.inputs.push(operands.take(USE));
  else if (!positional.isWord || !(looksLikeUse(next) || isBlockName(next))) {
    setAttribute(instruction.attributes, positional.name, operands.take(positional.codec));
  }
}

function readKeys(entries: readonly Entry[], instruction: Instruction, reader: Reader): void {
  const { opcode, attributes } = instruction;
  let others = layoutOf(opcode).keys.read(NODE_KEYS.read(entries, instruction, reader), attributes, reader);
  if (statesRepresentation(opcode)) others = REPRESENTATION_KEY.read(others, instruction, reader);
  const keys: StrayKey = {};
  instruction.unknownKeys = keepUnknown(STRAY_KEY.read(others, keys, reader));
  Object.assign(attributes, keys.strays);
}

function holdToVmDialect(node: SList, instruction: Instruction, reader: Reader): void {
  const { opcode, attributes } = instruction;
  if (statesBarrier(opcode) && !reader.hasNoBlockTypes) attributes.emit_barrier ??= false;
  if (statesRepresentation(opcode)) {
    const missing = ['param_offset', 'representation'].filter((name) => valueAt(node, name) === undefined);
    if (missing.length === 1) reject(node, `${opcode.name} lacks its ${missing[0]} key`);
    if (missing.length === 2) reader.leavesLate2020 = true;
  }
  reader.demand(() => {
    const fault = vmFault(instruction);
    if (fault !== undefined && !lacksPushedArguments(instruction, reader))
      reject(node, `${opcode.name} ${fault}`);
  });
}

/** `successors` lets the caller leave out those that are implied. */
export function writeInstruction(
  instruction: Instruction,
  writer: Writer,
  successors = instruction.successors,
): SExp {
  return writeDef(instruction, writeBare(instruction, successors, writer), [], writer);
}

export function writePoolEntry(instruction: Instruction, writer: Writer): SExp {
  const bare = writeBare(instruction, instruction.successors, writer);
  const isPlain =
    instruction.opcode === CONSTANT &&
    instruction.result !== undefined &&
    instruction.attributes.value !== undefined &&
    bare.elements.length === 2 &&
    bare.entries.every(({ key }) => key === 'llvm_index');
  if (isPlain) return writeDef(instruction, bare.elements[1]!, bare.entries, writer);
  return writer.extension(writeDef(instruction, bare, [], writer));
}

function writeDef(instruction: Instruction, held: SExp, poolKeys: readonly Entry[], writer: Writer): SExp {
  const entries: Entry[] = [];
  (hasVmRepresentation(instruction, writer) ? VM_DEF_KEYS : DEF_KEYS).write(instruction, entries, writer);
  for (const entry of poolKeys) entries.push(entry);
  writeUnknown(instruction.unknownKeys, entries, 'def');
  const { result } = instruction;
  if (result === undefined && entries.length === 0) return held;
  return writer.list([DEF, result === undefined ? NO_RESULT : VALUE.write(result, writer), held], entries);
}

function hasVmRepresentation({ attributes, representation }: Instruction, writer: Writer): boolean {
  if (writer.isVersioned || attributes.param_offset === undefined) return false;
  return [...VM_REPRESENTATIONS.values()].includes(representation);
}

/** An unknown opcode is quoted when its name would start some other form. */
function writeTag({ name, isKnown }: Opcode, writer: Writer): SExp {
  if (isKnown) return symbolNode(name);
  const isTaken = name === 'def' || name === 'Initial' || isUseTag(name) || isDartValueTag(name);
  const tag = NAME.write(name, writer);
  return isTaken || tag.kind !== 'symbol' ? writer.extension(stringNode(name)) : tag;
}

function namesNoCallee({ opcode, attributes }: Instruction): boolean {
  return opcode.attributes.includes('interface_target') && !attributes.interface_target;
}

function writeBare(instruction: Instruction, successors: readonly Block[], writer: Writer): SList {
  const { opcode, comparison, inputs } = instruction;
  if (!writer.isVersioned && vmFault(instruction) !== undefined) writer.usesExtension = true;
  // In a graph with pushes, a lone input would be read as an older dialect's callee.
  if (!writer.isVersioned && inputs.length <= 1 && namesNoCallee(instruction)) writer.usesExtension = true;
  const layout = layoutOf(opcode);
  const elements: SExp[] = [writeTag(opcode, writer)];
  let nextInput = 0;
  for (const positional of layout.positionals) {
    const node =
      positional === '%'
        ? writeInput(inputs[nextInput++], writer)
        : writePositional(positional, instruction, writer);
    if (node !== undefined) elements.push(node);
  }
  if (comparison !== undefined) elements.push(writeInstruction(comparison, writer));
  else for (; nextInput < inputs.length; nextInput++) elements.push(USE.write(inputs[nextInput]!, writer));
  for (const successor of successors) elements.push(BLOCK.write(successor, writer));
  while (elements.at(-1) === ABSENT) elements.pop();
  const entries: Entry[] = [];
  if (writer.isVersioned) {
    layout.keys.write(instruction.attributes, entries, writer);
    NODE_KEYS.write(instruction, entries, writer);
  } else {
    if (elements.includes(ABSENT)) writer.usesExtension = true;
    writeVmKeys(instruction, entries, writer);
  }
  const strays = strayAttributesOf(instruction);
  if (strays !== undefined) STRAY_KEY.write({ strays }, entries, writer);
  writeUnknown(instruction.unknownKeys, entries);
  return writer.list(elements, entries);
}

function writeInput(use: Use | undefined, writer: Writer): SExp {
  return use === undefined ? ABSENT : USE.write(use, writer);
}

function writePositional(
  { name, codec, isWord: isSymbolic }: Exclude<Positional, '%'>,
  { attributes }: Instruction,
  writer: Writer,
): SExp | undefined {
  const value = attributes[name];
  // A word cannot be taken for an input, so its absence needs no mark.
  if (value === undefined) return isSymbolic ? undefined : ABSENT;
  const node = codec.write(value, writer);
  if (!isSymbolic || node.kind !== 'symbol') return node;
  const isAmbiguous = looksLikeUse(node) || isBlockName(node) || node.value === ABSENT.value;
  return isAmbiguous ? writer.extension(stringNode(node.value)) : node;
}

function writeVmKeys(instruction: Instruction, entries: Entry[], writer: Writer): void {
  let { attributes } = instruction;
  if (statesBarrier(instruction.opcode) && !attributes.emit_barrier) {
    if (attributes.emit_barrier === undefined) writer.usesExtension = true;
    attributes = { ...attributes, emit_barrier: undefined };
  }
  NODE_KEYS.write(instruction, entries, writer);
  layoutOf(instruction.opcode).keys.write(attributes, entries, writer);
  if (hasVmRepresentation(instruction, writer)) {
    entries.push(entryOf('representation', VM_REPRESENTATION.write(instruction.representation, writer)));
  }
}
