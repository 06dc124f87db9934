/* Tells which field a load or a store means. The text gives a name, which several classes and variables may have. */
import { getOrAdd } from '../../common/maps.js';
import { oncePer } from '../../common/memoize.js';
import type { Attributes } from '../../il/attributes.js';
import { viewOfType } from '../../il/compile-type.js';
import { type Instruction, typeAtUse } from '../../il/instruction.js';
import { isNativeSlot } from '../../il/places.js';
import { withoutPrivateKeys } from '../../il/private-keys.js';
import type { Value } from '../../il/value.js';
import type { ProgramRecords } from '../records.js';
import type { Compiled } from './findings.js';
import { heapOf } from './heap.js';
import { type LaidOutField, layoutOf } from './layout.js';
import { listingOf } from './listing.js';

/** On a 64-bit CPU, which is all that dartil reads the code of. */
const [WORD, FIRST_RECORD_FIELD, FIRST_VARIABLE] = [8, 16, 24];
const MAKES_CONTEXT = /^(?:Allocate(?:Uninitialized)?|Clone)Context$/;

/** Whether the value may be a context, whose captured variables print just like fields. */
function mayBeContext(value: Value): boolean {
  const values = new Set([value]);
  for (const { definition } of values) {
    if (definition === undefined) return true;
    const { opcode, attributes, inputs, block, type } = definition;
    const { exactClass } = viewOfType(type);
    if (exactClass === 'Context' || MAKES_CONTEXT.test(opcode.name)) return true;
    if (exactClass !== undefined) continue;
    if (opcode.classes.has('phi')) for (const use of inputs) values.add(use.value);
    else if (opcode.spec.redefines !== undefined && inputs[opcode.spec.redefines] !== undefined)
      values.add(inputs[opcode.spec.redefines]!.value);
    // The VM's own slots and variables hold contexts, and so does a frame that is entered again.
    else if (attributes.slot !== undefined) {
      if (isNativeSlot(attributes.slot) || /^:(?!record_field)/.test(attributes.slot.name ?? ':'))
        return true;
    } else if (!opcode.isKnown || opcode.name === 'SpecialParameter') return true;
    else if (opcode.name === 'Parameter' && block?.kind !== 'normal' && block?.kind !== 'unchecked')
      return true;
  }
  return false;
}

/** The names of a class and its superclasses, for each class of this name. Undefined unless all are known. */
function lineagesOf(className: string, program: ProgramRecords): string[][] | undefined {
  const heap = heapOf(program);
  const lineages = heap?.classesNamed(className).map((each) => heap.lineageOf(each));
  const isWhole = lineages?.length === layoutOf(program)?.classesByName.get(className)?.length;
  return isWhole && lineages?.every((lineage) => lineage !== undefined) ? lineages : undefined;
}

/** Whether an object that has the field `later` may have inherited `earlier` too. */
function mayShadow(later: LaidOutField, earlier: LaidOutField, program: ProgramRecords): boolean {
  const offsetsOf = ({ owner }: LaidOutField): number[] => owner.fields.flatMap(({ offset }) => offset ?? []);
  if (later === earlier) return false;
  // Two libraries' private names are one name here.
  if (later.owner === earlier.owner) return true;
  if (Math.min(...offsetsOf(later)) <= Math.max(...offsetsOf(earlier))) return false;
  return lineagesOf(later.owner.name, program)?.some((names) => names.includes(earlier.owner.name)) ?? true;
}

interface Namesakes {
  readonly fields: readonly LaidOutField[];
  /** No object has two of them. */
  readonly areApart: boolean;
}

const namesakeTables = oncePer<ProgramRecords, Map<string, Namesakes>>(() => new Map());

function namesakesOf(name: string, program: ProgramRecords): Namesakes {
  return getOrAdd(namesakeTables(program), name, () => {
    const fields = (layoutOf(program)?.fieldsByName.get(name) ?? []).filter(
      ({ offset }) => offset !== undefined,
    );
    return { fields, areApart: !fields.some((a) => fields.some((b) => mayShadow(a, b, program))) };
  });
}

/** The name of the Dart field or captured variable that the instruction loads or stores. */
function fieldNameOf({ opcode, attributes: { slot } }: Instruction): string | undefined {
  const isNamed = opcode.spec.found?.includes('is_unshadowed') && slot !== undefined && !isNativeSlot(slot);
  return isNamed && slot.name !== undefined ? withoutPrivateKeys(slot.name) : undefined;
}

/** What the name proves, in a graph of any pass. `offset` is that of the machine code, if there is any. */
export function describeField(access: Instruction, program: ProgramRecords, offset?: number): Attributes {
  const name = fieldNameOf(access);
  const object = access.inputs[0];
  if (name === undefined || object === undefined || layoutOf(program) === undefined) return {};
  const indexFrom = (first: number): Attributes =>
    offset !== undefined && offset >= first && offset % WORD === 0 ? { index: (offset - first) / WORD } : {};
  if (name === ':record_field') return indexFrom(FIRST_RECORD_FIELD);
  const { fields, areApart } = namesakesOf(name, program);
  const { definition } = object.value;
  const exactClass = viewOfType(typeAtUse(object)).exactClass ?? viewOfType(definition?.type).exactClass;
  if (exactClass === 'Context' || MAKES_CONTEXT.test(definition?.opcode.name ?? ''))
    return indexFrom(FIRST_VARIABLE);
  if (exactClass === undefined && mayBeContext(object.value))
    return fields.length === 0 && !name.startsWith(':') ? indexFrom(FIRST_VARIABLE) : {};

  let candidates = fields.filter((field) => offset === undefined || field.offset === offset);
  if (candidates.length === 0) return {};
  if (candidates.length > 1 && exactClass !== undefined) {
    const owners = lineagesOf(withoutPrivateKeys(exactClass), program)?.flat();
    candidates = candidates.filter(({ owner }) => owners?.includes(owner.name) ?? true);
  }
  const declaration = candidates.length === 1 ? `${candidates[0]!.owner.name}.${name}` : undefined;
  return { declaration, is_unshadowed: areApart };
}

export function* findFields({
  instructions,
  machine,
  program,
}: Compiled): Generator<[Instruction, Attributes]> {
  for (const access of instructions) {
    if (fieldNameOf(access) === undefined) continue;
    const offset = machine?.fieldOffset(listingOf(access), access.opcode.classes.has('store'));
    yield [access, describeField(access, program, offset)];
  }
}
