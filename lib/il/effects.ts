/* The effects of one instruction: its row's, refined by its attributes, its constant inputs and its graph. */
import { type DartValue, resolveConstant } from './dart-value.js';
import type { FlowGraph } from './graph.js';
import type { Instruction } from './instruction.js';
import { type Effects, EVERY_EFFECT } from './opcodes/row.js';
import { isNativeSlot, isUnstableSlot } from './places.js';
import type { Value } from './value.js';
import type { Operator } from './vocabulary.js';

const DIVISIONS = new Set<Operator>(['~/', '%']);
const SHIFTS = new Set<Operator>(['<<', '>>', '>>>']);
const NEVER_OVERFLOW = new Set<Operator>(['&', '|', '^', '>>']);

/** A second one does nothing, so unlike a call it is not pinned. */
const INITIALIZES: Effects = { ...EVERY_EFFECT, pinned: false };

/** What one instruction may do: its opcode's effects, refined by its attributes, its inputs and its graph. */
export function effectsOf(instruction: Instruction, graph: FlowGraph): Effects {
  const { opcode, attributes } = instruction;
  if (isOpaque(instruction) || attributes.memory_order !== undefined) return EVERY_EFFECT;
  let { effects } = opcode;
  if (opcode.classes.has('load')) effects = loadEffects(instruction, graph);
  else if (opcode.classes.has('integer-operation')) effects = integerEffects(instruction);
  else if (opcode.classes.has('conversion') && effects.deoptimizes) {
    // A speculative conversion is also a check, of its input's class or size.
    const speculates =
      !attributes.non_speculative &&
      !graph.facts.has('aot') &&
      (instruction.deoptId !== undefined || graph.facts.has('no_deopt_ids')) &&
      constantBehind(instruction.inputs[0]?.value) === undefined;
    effects = { ...effects, deoptimizes: speculates, kept: speculates };
  }
  if (effects.deoptimizes && graph.facts.has('aot')) effects = { ...effects, deoptimizes: false };
  // The garbage collector does not update a raw pointer, so its lifetime must not grow.
  return effects.pinned || !handlesRawPointer(instruction) ? effects : { ...effects, pinned: true };
}

/** Whether the dump holds something about the instruction that dartil does not understand. */
export function isOpaque({ opcode, attributes, unknownKeys }: Instruction): boolean {
  return !opcode.isKnown || attributes.text !== undefined || unknownKeys !== undefined;
}

/** Whether a load may run a late or static field's initializer, or throw for want of one. */
export function mayInitialize(load: Instruction, graph: FlowGraph): boolean {
  const { attributes } = load;
  if (attributes.calls_initializer || attributes.throws_on_initialization) return true;
  if (load.opcode.effects.reads.includes('static')) return attributes.field === undefined;
  return graph.facts.has('no_flags') && attributes.slot !== undefined && !isNativeSlot(attributes.slot);
}

function loadEffects(load: Instruction, graph: FlowGraph): Effects {
  if (mayInitialize(load, graph)) return INITIALIZES;
  const { slot, throws_access_error } = load.attributes;
  const { effects } = load.opcode;
  if (throws_access_error) return { ...effects, throws: true };
  return slot !== undefined && isUnstableSlot(slot) ? { ...effects, pinned: true } : effects;
}

function integerEffects({ opcode, attributes, inputs }: Instruction): Effects {
  const { effects } = opcode;
  const { operator } = attributes;
  if (effects.pinned) return effects;
  if (operator === undefined) return { ...effects, throws: true };
  const right = integerBehind(inputs[1]?.value);
  const throws = DIVISIONS.has(operator)
    ? right === undefined || right === 0n
    : SHIFTS.has(operator) && (right === undefined || right < 0n);
  const mayOverflow =
    !attributes.is_truncating && !attributes.cannot_overflow && !NEVER_OVERFLOW.has(operator);
  return {
    ...effects,
    throws,
    deoptimizes: effects.deoptimizes && (throws || mayOverflow || DIVISIONS.has(operator)),
  };
}

function handlesRawPointer({ representation, attributes, inputs }: Instruction): boolean {
  return (
    representation === 'untagged' ||
    attributes.inner_pointer === true ||
    inputs.some(({ value }) => value.definition?.representation === 'untagged')
  );
}

/** The constant that a value is, or is the unboxed form of. */
export function constantBehind(value: Value | undefined): DartValue | undefined {
  let definition = value?.definition;
  if (definition?.opcode.classes.has('conversion')) definition = definition.inputs[0]?.value.definition;
  return definition?.opcode.classes.has('constant')
    ? resolveConstant(definition.attributes.value)
    : undefined;
}

/** Only an integer that no conversion can have truncated. */
function integerBehind(value: Value | undefined): bigint | undefined {
  const constant = constantBehind(value);
  if (constant?.kind !== 'int') return undefined;
  const isDirect = value?.definition?.opcode.classes.has('constant');
  return isDirect || BigInt.asIntN(32, constant.value) === constant.value ? constant.value : undefined;
}

/** Whether it is right on inputs of any class, and so needs no guard. A dump with no flags may hide `non_smi`. */
export function takesAnyObject({ opcode, attributes }: Instruction, graph: FlowGraph): boolean {
  return opcode.classes.has('any-object') && !attributes.non_smi && !graph.facts.has('no_flags');
}

/**
 * Whether a flag that the dump leaves out may switch off the instruction's check. A phantom bounds check tests
 * nothing, and a truncating operation wraps around where another would deoptimize.
 */
export function mayOmitItsCheck({ opcode }: Instruction, { facts }: FlowGraph): boolean {
  if (!facts.has('no_flags')) return false;
  const mayDeoptimize = opcode.effects.deoptimizes && !facts.has('aot');
  return opcode.attributes.includes(mayDeoptimize ? 'is_truncating' : 'is_phantom');
}

/** A check: it lets control pass only when its inputs are as later code assumes. */
export function isCheck(effects: Effects): boolean {
  return effects.kept && effects.writes.length === 0 && !effects.pinned;
}

/** Whether the result tells something of its inputs' classes. Until it is specialized, `is` is a call. */
export function testsType({ opcode, attributes }: Instruction): boolean {
  const callee = attributes.function_name ?? attributes.qualified_name ?? '';
  return opcode.classes.has('type-test') || /_(?:simpleI|i)nstanceOf/.test(callee);
}
