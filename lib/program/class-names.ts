import { calleeOf, classOfAllocation, receiverOf } from '../il/calls.js';
import { viewOfType } from '../il/compile-type.js';
import { resolveConstant } from '../il/dart-value.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import { classOfConstructor } from '../vm/function-name.js';

/** Every target keeps an integer of this size in a Smi. */
const SMI_LIMIT = 2n ** 30n;

/** No dump holds the class table. This adds to `names` each class id whose name the graph gives away. */
export function learnClassNames(graph: FlowGraph, names: Map<number, string>): void {
  eachInstruction(graph, (instruction) => {
    const { attributes, type, inputs } = instruction;
    const allocated = resolveConstant(attributes.class);
    if (allocated?.kind === 'class' && allocated.cid !== undefined && allocated.name !== undefined) {
      names.set(allocated.cid, allocated.name);
    }
    const { cid } = viewOfType(type);
    if (cid !== undefined) {
      const name = classOfLiteral(instruction);
      if (name !== undefined) names.set(cid, name);
    }
    // Type arguments may come before the receiver.
    for (const { value } of inputs.slice(0, 2)) {
      if (value.definition !== undefined) learnFromConstructor(value.definition, instruction, names);
    }
  });
}

function classOfLiteral({ attributes: { value } }: Instruction): string | undefined {
  if (value?.kind === 'int' && -SMI_LIMIT <= value.value && value.value < SMI_LIMIT) return 'dart:core:_Smi';
  if (value?.kind === 'double') return 'dart:core:_Double';
  if (value?.kind === 'bool') return 'dart:core:bool';
  return value?.kind === 'null' ? 'dart:core:Null' : undefined;
}

/** A constructor that is called from another place belongs to a superclass: the class's own was inlined. */
function learnFromConstructor(allocation: Instruction, call: Instruction, names: Map<number, string>): void {
  const cid = classOfAllocation(allocation);
  if (typeof cid !== 'number' || names.has(cid)) return;
  if (allocation.tokenPosition !== call.tokenPosition || allocation.inliningId !== call.inliningId) return;
  const isReceiver = receiverOf(call)?.value === allocation.result;
  const callee = isReceiver ? calleeOf(call) : undefined;
  const name = callee === undefined ? undefined : classOfConstructor(callee);
  if (name !== undefined) names.set(cid, name);
}
