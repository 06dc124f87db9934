import { parseCanonicalName } from './canonical-name.js';
import { viewOfType } from './compile-type.js';
import { type DartValue, resolveConstant } from './dart-value.js';
import type { ClassReference } from './feedback.js';
import type { Instruction, Use } from './instruction.js';
import type { Opcode } from './opcodes/row.js';

/** The inputs that a call passes, its type-argument vector first. Undefined unless it is a Dart call. */
export function callArguments(call: Instruction): readonly Use[] | undefined {
  const after = call.opcode.inputsAfterArguments;
  return after === undefined ? undefined : call.inputs.slice(0, Math.max(0, call.inputs.length - after));
}

/** Attributes come in so many shapes that to ask this is quicker than to look among them. */
export function mayHaveInlineCache(opcode: Opcode): boolean {
  return opcode.classes.has('call') || !opcode.isKnown;
}

/** The first argument after any type-argument vector. */
export function receiverOf({ inputs, attributes }: Instruction): Use | undefined {
  return inputs[attributes.type_args_len ? 1 : 0];
}

/** How many arguments a call says that it passes, its type-argument vector included. */
export function declaredArgumentCount({ attributes }: Instruction): number {
  return (attributes.args_len ?? 0) + ((attributes.type_args_len ?? 0) > 0 ? 1 : 0);
}

/** A function's name as its dump spells it: canonical in S-expressions, `Class.member` in text feedback. */
export function targetNameOf(target: DartValue | undefined): string | undefined {
  const value = resolveConstant(target);
  return value?.kind === 'function' ? value.name : value?.kind === 'printed' ? value.text : undefined;
}

/** The parts of a function's canonical name, each member with its prefixes. Undefined for any other spelling. */
export function splitTargetName(
  name: string,
): { library: string; className: string; members: string[] } | undefined {
  // Text and JSON put `_::_` before a top-level member.
  const parsed = name.includes('_::_') ? undefined : parseCanonicalName(name, 'function');
  if (parsed === undefined || 'problem' in parsed) return undefined;
  return { ...parsed, members: parsed.members.map((member) => [...member.prefixes, member.name].join(':')) };
}

/**
 * The fullest name that the dump gives a static call's callee: `dart:core:int:parse` in S-expressions,
 * `int.parse` in JSON, `parse` in text. Undefined for a dynamic call, and in the JSON of Dart 2.
 */
export function calleeOf({ opcode, attributes }: Instruction): string | undefined {
  if (!opcode.classes.has('call') || opcode.classes.has('dynamic-call')) return undefined;
  return targetNameOf(attributes.function) ?? attributes.qualified_name ?? attributes.function_name;
}

/**
 * The member that a call asks for, without its class: `parse`, `get:length`, `dyn:speak`. Where the dump has
 * only the name that a user sees, as for a DispatchTableCall in text, a getter is `length` and a setter `length=`.
 */
export function selectorOf({ opcode, attributes }: Instruction): string | undefined {
  if (!opcode.classes.has('call')) return undefined;
  const stated = attributes.function_name ?? attributes.ic_data?.targetName;
  if (stated !== undefined) return stated;
  if (attributes.qualified_name !== undefined) return memberOfVisibleName(attributes.qualified_name);
  const target =
    targetNameOf(attributes.function) ??
    targetNameOf(attributes.interface_target) ??
    targetNameOf(attributes.tearoff_interface_target);
  return target === undefined ? undefined : (splitTargetName(target)?.members.at(-1) ?? target);
}

/** `int.parse` is `parse`. A constructor keeps its class, as in the VM: `new Point` is `Point.`. */
function memberOfVisibleName(name: string): string {
  if (!name.startsWith('new ')) return name.slice(name.indexOf('.') + 1);
  return name.slice('new '.length) + (name.includes('.') ? '' : '.');
}

/** The class that an AllocateObject or a MaterializeObject makes: its name where the dump has it, else its id. */
export function classOfAllocation({ opcode, attributes, type }: Instruction): ClassReference | undefined {
  if (!opcode.classes.has('allocation') && !opcode.classes.has('materialization')) return undefined;
  const stated = resolveConstant(attributes.class);
  if (stated?.kind === 'class') return stated.name ?? stated.cid;
  const { isFromText, exactClass, cid } = viewOfType(type);
  return isFromText ? undefined : (exactClass ?? cid);
}
