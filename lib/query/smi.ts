/*
 * A Smi is an integer small enough to be held in a tagged word. Boxing or unboxing one is a shift, and storing one
 * needs no write barrier, so what an instruction costs often depends on whether its value is known to be one.
 */
import { viewOfType } from '../il/compile-type.js';
import { resolveConstant } from '../il/dart-value.js';
import { type Instruction, typeAtUse, type Use } from '../il/instruction.js';
import type { RangeBound } from '../il/range.js';

/** A Smi has 31 bits on some targets and 63 on others, and a dump does not say which it is for. */
const NARROWEST_SMI_BITS = 31;

function fitsEverySmi(integer: bigint): boolean {
  return BigInt.asIntN(NARROWEST_SMI_BITS, integer) === integer;
}

function isSmiBound(bound: RangeBound): boolean {
  return bound.kind === 'constant' && fitsEverySmi(bound.value);
}

export function definesSmi({ opcode, attributes, type, range, representation }: Instruction): boolean {
  // An integer that is unboxed to a double keeps its type.
  if (representation === 'double' || representation === 'float') return false;
  const constant = opcode.classes.has('constant') ? resolveConstant(attributes.value) : undefined;
  if (viewOfType(type).plainName === '_Smi' || (constant?.kind === 'int' && fitsEverySmi(constant.value)))
    return true;
  return range !== undefined && isSmiBound(range.min) && isSmiBound(range.max);
}

export function usesSmi(use: Use | undefined): boolean {
  if (use === undefined) return false;
  const { definition } = use.value;
  return (
    viewOfType(typeAtUse(use)).plainName === '_Smi' || (definition !== undefined && definesSmi(definition))
  );
}
