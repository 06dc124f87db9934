/* What the VM's own deserializer of late 2020 could not read back: the counterpart of its `AllUnhandledInstructions`. */
import { increment } from '../../common/maps.js';
import { type Block, type BlockKind, eachInstructionOf } from '../../il/block.js';
import { resolveConstant } from '../../il/dart-value.js';
import type { FlowGraph } from '../../il/graph.js';
import type { Instruction } from '../../il/instruction.js';

/** The VM has one kind for the normal and the unchecked entry. */
const HANDLED_BLOCKS: ReadonlySet<BlockKind> = new Set(['graph', 'normal', 'unchecked', 'join', 'target']);

const HANDLED_OPCODES: ReadonlySet<string> = new Set(
  [
    'Constant Parameter SpecialParameter',
    'Goto Branch Return Throw',
    'StaticCall InstanceCall NativeCall',
    'AllocateObject LoadField StoreInstanceField LoadClassId',
    'StrictCompare BooleanNegate',
    'AssertAssignable AssertBoolean CheckNull CheckStackOverflow DebugStepCheck',
  ].flatMap((names) => names.split(' ')),
);

/** A block or an instruction that the VM's deserializer does not take. */
export interface Unhandled {
  /** For a Branch, its comparison. */
  readonly node: Block | Instruction;
  /** The opcode's name, or the block's kind as in `catch block`. */
  readonly name: string;
}

/**
 * The blocks and instructions that the Dart VM's own S-expression deserializer would refuse, in the graph's order. It
 * took 21 instructions and 4 kinds of block. As in the VM, an empty list does not promise that it would take the graph.
 */
export function allUnhandledInstructions(graph: FlowGraph): Unhandled[] {
  const unhandled: Unhandled[] = [];
  for (const block of graph.blocks) {
    if (!HANDLED_BLOCKS.has(block.kind)) unhandled.push({ node: block, name: `${block.kind} block` });
    eachInstructionOf(block, (instruction) => {
      const node = instruction.comparison ?? instruction;
      if (!isHandled(node)) unhandled.push({ node, name: node.opcode.name });
    });
  }
  return unhandled;
}

/** How often each name of `allUnhandledInstructions` occurs. */
export function countUnhandled(graph: FlowGraph): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { name } of allUnhandledInstructions(graph)) increment(counts, name);
  return counts;
}

function isHandled({ opcode, attributes }: Instruction): boolean {
  // Phis are read with their block.
  if (opcode.classes.has('phi')) return true;
  return HANDLED_OPCODES.has(opcode.name) && !isUnhandledConstant(attributes.value);
}

/** The VM's test is shallow too. It refuses code, contexts and arrays that can change; text prints the last as `_List`. */
function isUnhandledConstant(stated: Instruction['attributes']['value']): boolean {
  const value = resolveConstant(stated);
  if (value?.kind === 'printed')
    return /^(?:_List len:\d+|Code\(.*\)|Context num_variables: \d+)$/.test(value.text);
  return value?.kind === 'code' || value?.kind === 'context';
}
