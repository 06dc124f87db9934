/* What only the machine code tells of an instruction: its operation, its index's unit, its shape, its arguments' names. */
import type { Attributes } from '../../il/attributes.js';
import { hiddenPartsOf } from '../../il/hidden.js';
import type { Instruction } from '../../il/instruction.js';
import { placeOf } from '../../il/places.js';
import type { ProgramRecords } from '../records.js';
import type { Compiled } from './findings.js';
import { heapOf } from './heap.js';
import { type Listing, listingOf, type MachineReader } from './listing.js';
import { recordFieldNames } from './record-shapes.js';

/** A descriptor starts with four counts, the last of them that of the positional arguments, and ends with null. */
const FIRST_NAME = 4;
const SCALES = [1, 2, 4, 8, 16];

/** A callee with no optional or named parameter is given no descriptor. */
function argumentNames(
  listing: Listing,
  machine: MachineReader,
  program: ProgramRecords,
): string[] | undefined {
  const [load, other] = machine.poolLoads(listing).filter(({ isDescriptor }) => isDescriptor);
  if (load === undefined) return [];
  const heap = heapOf(program);
  const descriptor = heap?.pool.get(load.index);
  if (heap === undefined || descriptor === undefined || other !== undefined) return undefined;
  // The VM keeps some ready, all without names.
  if (heap.kindOf(descriptor) === 'ArgumentsDescriptor') return [];
  const parts = [...heap.elementsOf(descriptor).values()];
  if (parts.length % 2 === 0 || parts.length <= FIRST_NAME || heap.kindOf(parts.at(-1)!) !== 'Null')
    return undefined;
  const positional = Number(heap.nameOf(parts[FIRST_NAME - 1]!));
  const names: string[] = [];
  for (let at = FIRST_NAME; at < parts.length - 1; at += 2) {
    if (!heap.isString(parts[at]!)) return undefined;
    names[Number(heap.nameOf(parts[at + 1]!)) - positional] = heap.nameOf(parts[at]!);
  }
  const count = (parts.length - FIRST_NAME - 1) / 2;
  return names.length === count && names.filter(Boolean).length === count ? names : undefined;
}

function shapeOf(
  { opcode, inputs }: Instruction,
  listing: Listing,
  { machine, program }: Compiled,
): string[] | undefined {
  const isSmall = opcode.name === 'AllocateSmallRecord';
  // The stubs for small records without names are told nothing, so the call is all the code.
  const shape = isSmall && listing.length === 1 ? inputs.length : machine?.shape(listing);
  if (shape === undefined) return undefined;
  const names = recordFieldNames(shape, undefined) ?? recordFieldNames(shape, heapOf(program));
  return isSmall && names?.length !== inputs.length ? undefined : names;
}

function indexScale({ inputs }: Instruction, listing: Listing, machine: MachineReader): number | undefined {
  const [array, index] = inputs.map(({ value }) => value.definition);
  if (array === undefined || index === undefined) return undefined;
  const { value } = index.attributes;
  if (value === undefined) return machine.indexScale(listing, index.representation === undefined);
  const offset = machine.elementOffset(listing, array.representation === 'untagged');
  const scale = value.kind === 'int' && offset !== undefined ? offset / Number(value.value) : undefined;
  return SCALES.find((each) => each === scale);
}

function operationOf(instruction: Instruction, compiled: Compiled): Attributes | undefined {
  const { opcode } = instruction;
  const { machine, program, final } = compiled;
  const listing = listingOf(instruction);
  if (listing.length === 0) return undefined;
  if (opcode.spec.found?.includes('slot_names'))
    return { slot_names: shapeOf(instruction, listing, compiled) };
  if (machine === undefined) return undefined;
  if (opcode.name === 'MathMinMax') return { kind: machine.minOrMax(listing) };
  if (opcode.name === 'DoubleToInteger' || opcode.name === 'DoubleToDouble')
    return { kind: machine.rounding(listing) };
  if (
    opcode.spec.found?.includes('arg_names') &&
    hiddenPartsOf(instruction, final).includes('argument-names')
  )
    return { arg_names: argumentNames(listing, machine, program) };
  if (placeOf(instruction)?.hides === 'index-scale' && final.facts.has('representations_stated'))
    return { index_scale: indexScale(instruction, listing, machine) };
  return undefined;
}

export function* findOperations(compiled: Compiled): Generator<[Instruction, Attributes]> {
  for (const instruction of compiled.instructions) {
    const found = instruction.opcode.spec.found && operationOf(instruction, compiled);
    if (found !== undefined) yield [instruction, found];
  }
}
