/* Which place in the heap a load or a store names, as far as its dump tells. */
import type { Attributes, Slot } from './attributes.js';
import { type CompileType, viewOfType } from './compile-type.js';
import type { DartValue } from './dart-value.js';
import type { Instruction } from './instruction.js';
import type { HeapPart } from './opcodes/row.js';

export interface HeapPlace {
  readonly part: HeapPart;
  /** Two places of one part overlap only if their groups are equal. */
  readonly group: string;
  /** With equal inputs, equal keys are one place. Undefined when the dump does not tell one from its neighbours. */
  readonly key: string | undefined;
  /** A load gives back just what a store put there, with no truncation. */
  readonly keepsValue: boolean;
  /** What the dump leaves out, so that equal keys may yet be two places. */
  readonly hides?: 'field' | 'static' | 'index-scale' | undefined;
}

/** The kinds of array whose elements never overlap. Any typed data may be a view of any other. */
export const ELEMENT_GROUPS = ['objects', 'characters', 'typed data'] as const;

/** The VM gives one of these names to the slot at every index. */
const INDEXED_SLOTS = new Set([':record_field', ':array_element', ':argument']);
const OBJECT_ARRAYS = new Set(['_List', '_ImmutableList', '_Record', 'TypeArguments']);
/** For each of the VM's classes, the types whose every instance is of that class. No program can implement them. */
const TYPES_OF_OWNER = new Map([
  ['String', /^(?:String|_StringBase|_(?:One|Two)ByteString)$/],
  ['Array', /^_(?:Immutable)?List$/],
  ['GrowableObjectArray', /^_GrowableList$/],
  ['TypedDataBase', /^_?(?:(?:Int|Uint|Float)[\dx]+(?:Clamped)?(?:List|ArrayView)|ByteData(?:View)?)$/],
]);
const TYPED_DATA = /^_\w*(?:Int|Uint|Float)(\d+)\w*(?:List|Array|View)$/;
const NATIVE_SLOT = /^(?::type_arguments$|[A-Z]\w*\.\w+$)/;
const IMMUTABLE_LENGTH = /^(?:Array|String|TypedDataBase|TypeArguments)\.length$/;
/** Raw pointers, what the garbage collector clears or fills, and the index that any thread may give a constant map. */
const UNSTABLE_SLOT =
  /^(?:PointerBase|Weak[A-Z]\w*|FinalizerEntry)\.|^FinalizerBase\.entries_collected$|^ImmutableLinkedHashBase\.index$/;

/** Undefined when the dump does not say, so that it may be anywhere in the row's parts of the heap. */
export function placeOf({ opcode, attributes }: Instruction): HeapPlace | undefined {
  if (!opcode.classes.has('load') && !opcode.classes.has('store')) return undefined;
  if (attributes.slot !== undefined) return slotPlace(attributes.slot, attributes);
  if (attributes.field !== undefined) return staticPlace(attributes.field, attributes.declaration);
  const { array_class, index_scale } = attributes;
  return array_class === undefined ? undefined : elementPlace(array_class, index_scale);
}

/** S-expressions write `Array_length` for `Array.length`. */
function slotName(slot: Slot): string {
  return (
    slot.name ?? (slot.field?.kind === 'field' ? slot.field.name : slot.slotKind?.replace('_', '.')) ?? ''
  );
}

/** A slot of one of the VM's own classes, such as `Array.length`. */
export function isNativeSlot(slot: Slot): boolean {
  return slot.field === undefined && NATIVE_SLOT.test(slotName(slot));
}

export function isUnstableSlot(slot: Slot): boolean {
  return isNativeSlot(slot) && UNSTABLE_SLOT.test(slotName(slot));
}

/** Whether every object of the type has what the load reads. The dump names the owner only of the VM's own slots. */
export function alwaysHasPlace(type: CompileType | undefined, { attributes }: Instruction): boolean {
  const view = viewOfType(type);
  const name = view.name?.replace(/<.*/, '');
  if (name === undefined || !view.isNonNull) return false;
  const { slot, array_class } = attributes;
  if (slot === undefined)
    return array_class === name || (array_class === `_${name}` && TYPED_DATA.test(array_class));
  const owner = isNativeSlot(slot) ? slotName(slot).split('.')[0]! : '';
  return TYPES_OF_OWNER.get(owner)?.test(name) ?? false;
}

/** Whether the load's place is written only while its object is built. Only text dumps have the flag. */
export function isFinal({ attributes: { is_final, slot } }: Instruction): boolean {
  return (
    is_final === true || (slot !== undefined && isNativeSlot(slot) && IMMUTABLE_LENGTH.test(slotName(slot)))
  );
}

/**
 * Older text gives a load's `offset`, which settles what its name leaves open, and so do annotations. Neither changes
 * the group, since another access to the same place may lack them.
 */
function slotPlace(slot: Slot, attributes: Attributes): HeapPlace | undefined {
  const { offset, index, declaration, is_unshadowed } = attributes;
  const name = slotName(slot);
  const isNative = isNativeSlot(slot);
  const part = isNative && name.endsWith('.length') ? 'length' : 'field';
  const indexed = index === undefined ? undefined : `${name} ${index}`;
  if (INDEXED_SLOTS.has(name)) return { part: 'element', group: 'objects', key: indexed, keepsValue: true };
  if (slot.byteOffset !== undefined) {
    // Fields with names are told apart by them, since two classes may use one offset.
    const group = slot.field?.kind === 'field' || isNative ? name : `offset ${slot.byteOffset}`;
    return { part, group, key: `${name} at ${slot.byteOffset}`, keepsValue: true };
  }
  if (slot.name === undefined) return undefined;
  // Some of the VM's slots have two names.
  const group = isNative ? name.replace(/^Immutable/, '').replace(/^\w+\.(?=type_arguments$)/, ':') : name;
  if (offset !== undefined) return { part, group, key: `${name} at ${offset}`, keepsValue: true };
  const key =
    isNative || is_unshadowed === true ? name : (indexed ?? (declaration && `${name} of ${declaration}`));
  return { part, group, key: key ?? name, keepsValue: true, hides: key === undefined ? 'field' : undefined };
}

function staticPlace(field: DartValue, declaration: string | undefined): HeapPlace | undefined {
  if (field.kind !== 'field') return undefined;
  const { name } = field;
  // A canonical name starts with its library and a colon.
  const key = declaration ?? name;
  const hides = key.includes(':') ? undefined : 'static';
  return { part: 'static', group: name, key, keepsValue: true, hides };
}

function elementPlace(key: string, scale: number | undefined): HeapPlace | undefined {
  if (OBJECT_ARRAYS.has(key)) return { part: 'element', group: 'objects', key, keepsValue: true };
  if (key.endsWith('ByteString')) return { part: 'element', group: 'characters', key, keepsValue: false };
  const bits = TYPED_DATA.exec(key)?.[1];
  if (bits === undefined) return undefined;
  // The text leaves out the scale, and ByteData's accessors count in bytes.
  const place = { part: 'element', group: 'typed data', key, keepsValue: bits === '64' } as const;
  if (scale !== undefined) return { ...place, key: `${key} by ${scale}` };
  return { ...place, hides: bits === '8' ? undefined : 'index-scale' };
}

export function loadsLength(instruction: Instruction): boolean {
  return instruction.opcode.classes.has('load') && placeOf(instruction)?.part === 'length';
}
