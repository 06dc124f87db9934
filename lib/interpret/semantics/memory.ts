/* Objects, fields, statics and the elements of lists. An access that the VM would not check, and that is wrong, is a fault. */
import { classOfAllocation } from '../../il/calls.js';
import type { Instruction } from '../../il/instruction.js';
import { isFinal, placeOf } from '../../il/places.js';
import { withoutPrivateKeys } from '../../il/private-keys.js';
import { bothOf, type Claim, claimOfRepresentation, INT64, integersFrom } from '../claims.js';
import { DartObject, type Datum, ERRORS, halt, Pointer, raise, SENTINEL } from '../data.js';
import { STATICS } from '../heap.js';
import type { Machine, Semantics, SemanticsTable } from '../machine.js';
import { originalOf } from '../setting.js';
import { wrap } from './arithmetic.js';
import { bytesOf, type Element, elementOf, fromBytes } from './elements.js';
import { family } from './family.js';

const LENGTH = { claim: integersFrom(0n, INT64.max), isLength: true };
const LONGEST_ALLOCATION = 2n ** 24n;
const VECTORS = /\dx\d/;
const IMMUTABLE = /String|^_ImmutableList$|^TypeArguments$|^_Record$/;

/** A constant list prints with its length. */
function lengthsOf({ id }: DartObject): Claim {
  const printed = /^#_\w+ len:(\d+)(?: \(\w+\))?$/.exec(id)?.[1];
  return printed === undefined ? LENGTH.claim : integersFrom(BigInt(printed), BigInt(printed));
}

function objectOf(
  machine: Machine,
  instruction: Instruction,
  datum: Datum | undefined,
  part: string,
): DartObject {
  if (!(datum instanceof DartObject) || datum.nature === 'stranger') {
    const verb = instruction.opcode.name.startsWith('Store') ? 'writes' : 'reads';
    halt('faults', `${verb} ${part} of ${machine.show(datum ?? null)}, which has none`);
  }
  if (datum.nature === 'opaque') machine.assume('the contents of a constant or a new list');
  return datum;
}

function placeName(machine: Machine): string {
  return machine.placeName ?? halt('is stuck', 'which field or static is meant');
}

/** A `late` field or a lazy static may not be set yet. Its initializer is a call. */
function initialize(machine: Machine, instruction: Instruction, owner: DartObject, place: string): void {
  const { calls_initializer, throws_on_initialization } = instruction.attributes;
  if (!calls_initializer && !throws_on_initialization) return;
  const stored = machine.heap.stored(owner, place, true);
  const name = machine.show(owner) + place;
  if (machine.initialized.has(name) || (stored !== undefined && stored !== SENTINEL)) return;
  const isKnown = stored === SENTINEL && machine.heap.isPrivate(owner);
  const isUnset = isKnown || machine.input.decide(`${name} is not set yet`, 6);
  // The compiler may know that it is set, and of a new object that it is not.
  if (!isKnown && (isUnset || owner.nature === 'made')) machine.assume('whether a variable is set');
  if (isUnset && throws_on_initialization) raise(ERRORS.late);
  machine.initialized.add(name);
  if (isUnset) machine.heap.write(owner, place, machine.call(instruction, `the initializer of ${name}`, []));
  else if (stored === SENTINEL) halt('cannot happen');
}

function isOfFinalField({ inputs: [instance] }: Instruction): boolean {
  const source = instance && originalOf(instance.value).definition;
  return source?.opcode.name === 'LoadField' && isFinal(source);
}

const loadField: Semantics = (machine, instruction, [instance]) => {
  const { heap } = machine;
  const { slot } = instruction.attributes;
  const object = objectOf(machine, instruction, instance, `\`${slot?.name ?? 'a field'}\``);
  const place = machine.placeName;
  if (place === undefined && object.nature !== 'made' && isFinal(instruction))
    return machine.uninterpreted(instruction, [object], instruction.result?.name);
  if (place === undefined) halt('is stuck', 'which field or static is meant');
  if (/^(?:PointerBase|TypedDataBase)\.data$/.test(slot?.name ?? ''))
    return heap.stored(object, place, true) ?? new Pointer(object, 0);
  initialize(machine, instruction, object, place);
  const isFixed = isFinal(instruction);
  const isStored = heap.stored(object, place, isFixed) !== undefined;
  // A constructor that was called may have set it, and the compiler knows whether one was.
  if (object.nature === 'made' && !isStored && !heap.isPrivate(object) && isFixed)
    machine.assume('what a constructor sets');
  // The JIT watches the length of the lists in a final field, and makes it a constant while it is always the same.
  if (place === '.length' && !machine.graph.facts.has('aot') && isOfFinalField(instruction))
    machine.assume('the length that the JIT has seen in a field');
  const demand = machine.demand();
  const datum = machine.load(
    object,
    place,
    isFixed,
    place === '.length'
      ? { ...demand, claim: bothOf(demand.claim, lengthsOf(object)), isLength: true }
      : demand,
  );
  if (!isStored && slot?.name === 'GrowableObjectArray.data' && datum instanceof DartObject) {
    // The backing store has room for all the elements, unless the run itself has made the list too long for it.
    const isOwnLength = heap.stored(object, '.length', false) !== undefined;
    const length = heap.read(object, '.length', false, LENGTH);
    if (typeof length === 'bigint' && !(isOwnLength && machine.input.asked.has(`${datum.id}.length`)))
      heap.read(datum, '.length', true, { ...LENGTH, claim: integersFrom(length, INT64.max) });
  }
  return datum;
};

const loadStatic: Semantics = (machine, instruction) => {
  const place = placeName(machine);
  initialize(machine, instruction, STATICS, place);
  // A final static keeps its value across calls, and the JIT knows the value.
  const isJit = !machine.graph.facts.has('aot');
  if ((machine.heap.epoch > 0 || isJit) && !machine.setting.isEverStored(placeOf(instruction)!))
    machine.assume('whether a static is final');
  return machine.load(STATICS, place, false, machine.demand());
};

function lengthOf({ heap }: Machine, array: DartObject): bigint {
  const length = heap.read(array, '.length', true, { ...LENGTH, claim: lengthsOf(array) });
  return typeof length === 'bigint' ? length : halt('is stuck', 'the length of a list');
}

function checkedIndex(machine: Machine, array: DartObject, index: Datum | undefined, verb: string): bigint {
  const length = lengthOf(machine, array);
  if (typeof index === 'bigint' && index >= 0n && index < length) return index;
  return halt(
    'faults',
    `${verb} element ${machine.show(index ?? null)} of ${machine.show(array)}, which has ${length}`,
  );
}

/** Which bytes of which memory an access to typed data means. */
function locate(
  machine: Machine,
  instruction: Instruction,
  element: Element,
  [base, index]: readonly Datum[],
): { array: DartObject; memory: DartObject; start: number; offset: number } {
  const inner = base instanceof DartObject ? machine.heap.stored(base, '.data', true) : base;
  const pointer =
    inner instanceof Pointer ? inner : new Pointer(objectOf(machine, instruction, base, 'an element'), 0);
  const array = objectOf(machine, instruction, pointer.array, 'an element');
  const own =
    elementOf(array.className) ??
    (/ByteData|ByteBuffer/.test(array.className) ? elementOf('_Uint8List') : undefined);
  const unit = (own ?? element).size;
  // The text leaves out the unit of an index. It is a byte where the list is read as if it had other elements.
  const { index_scale, scale = unit === element.size ? unit : 1 } = instruction.attributes;
  const offset = typeof index === 'bigint' ? pointer.offset + Number(index) * (index_scale ?? scale) : -1;
  const length = lengthOf(machine, array);
  // With no class to tell the size of its elements, a list may be as long as the widest would make it.
  if (
    offset < 0 ||
    offset + element.size >
      Number(length) * (own === undefined && element.size === 1 && pointer.offset > 0 ? 16 : unit)
  ) {
    const verb = instruction.opcode.name.startsWith('Store') ? 'writes' : 'reads';
    halt(
      'faults',
      `${verb} element ${machine.show(index ?? null)} of ${machine.show(array)}, which has ${length}`,
    );
  }
  if (array.nature !== 'given') return { array, memory: array, start: offset, offset };
  const { memory, start } = machine.input.place(array, offset, element.size);
  return { array, memory, start: start + offset, offset };
}

function arrayClassOf({ attributes }: Instruction): string {
  return attributes.array_class ?? '';
}

/** Dart 2 does not print the class of the array, so it is that of the object. */
function elementAccessed(
  machine: Machine,
  instruction: Instruction,
  [base, index]: readonly Datum[],
): Element | undefined {
  const array = base instanceof Pointer ? base.array : base;
  const className = arrayClassOf(instruction) || (array instanceof DartObject ? array.className : '');
  const element = elementOf(className);
  // A vector is kept whole, as an object would be, so no view of its bytes sees it.
  if (VECTORS.test(className) && base instanceof DartObject && VECTORS.test(base.className)) {
    machine.assume('an operation that is not modelled');
    return undefined;
  }
  if (
    element === undefined &&
    (base instanceof Pointer || /^$|Typed|ByteData|\dx\d/.test(className)) &&
    array instanceof DartObject &&
    array.nature !== 'stranger'
  ) {
    // Whatever the unit of the index, an empty list has no element.
    if (base === array && lengthOf(machine, array) === 0n) checkedIndex(machine, array, index, 'accesses');
    halt('is stuck', 'the kind of an element');
  }
  return element;
}

const loadIndexed: Semantics = (machine, instruction, data) => {
  const element = elementAccessed(machine, instruction, data);
  const demand = machine.demand();
  if (element === undefined) {
    const array = objectOf(machine, instruction, data[0], 'an element');
    const className = arrayClassOf(instruction) || array.className;
    const unit = className.includes('OneByte')
      ? 'uint8'
      : className.includes('String')
        ? 'uint16'
        : undefined;
    const place = `[${checkedIndex(machine, array, data[1], 'reads')}]`;
    const isFixed = IMMUTABLE.test(className) || IMMUTABLE.test(array.className) || array.nature === 'opaque';
    return machine.heap.read(array, place, isFixed, {
      ...demand,
      claim: bothOf(demand.claim, claimOfRepresentation(unit)),
    });
  }
  const { array, memory, start, offset } = locate(machine, instruction, element, data);
  const bytes = new Uint8Array(element.size);
  machine.heap.readBytes(memory, start, bytes, (epoch) => {
    const key = `${machine.show(array)}[${offset / element.size}]${epoch}`;
    return bytesOf(
      element,
      machine.input.take(key, { claim: claimOfRepresentation(element.representation) }),
    );
  });
  const datum = fromBytes(element, bytes);
  return typeof datum === 'bigint' ? wrap(datum, instruction.representation) : datum;
};

const storeIndexed: Semantics = (machine, instruction, data) => {
  const element = elementAccessed(machine, instruction, data);
  if (element === undefined) {
    const array = objectOf(machine, instruction, data[0], 'an element');
    machine.heap.write(array, `[${checkedIndex(machine, array, data[1], 'writes')}]`, data[2]!);
    return null;
  }
  const { memory, start } = locate(machine, instruction, element, data);
  for (const [at, byte] of bytesOf(element, data[2]!).entries()) machine.heap.write(memory, start + at, byte);
  return null;
};

/** `places` are those that the inputs initialize. */
const allocation =
  (className: string | undefined, ...places: string[]): Semantics =>
  (machine, instruction, data) => {
    const stated = className ?? classOfAllocation(instruction) ?? machine.demand().claim.className;
    const name = withoutPrivateKeys(String(stated));
    const object = new DartObject(
      `the ${name || 'object'} of ${instruction.result?.name}`,
      'made',
      name,
      name !== '',
    );
    for (const [at, datum] of data.entries()) {
      // The VM moves and drops allocations as if none could fail, so none is given a length for which it would.
      if (places[at] === '.length' && (typeof datum !== 'bigint' || datum < 0n || datum > LONGEST_ALLOCATION))
        halt('cannot happen');
      machine.heap.write(object, places[at] ?? `[${at}]`, datum);
    }
    return object;
  };

export const MEMORY: SemanticsTable = {
  LoadField: loadField,
  ...family('StoreField StoreInstanceField', (machine, instruction, [instance, datum]) => {
    const object = objectOf(
      machine,
      instruction,
      instance,
      `\`${instruction.attributes.slot?.name ?? 'a field'}\``,
    );
    // The compiler drops a store of null that it knows to be the first, and the text does not mark those.
    const isUnderConstruction =
      object.nature === 'made'
        ? !machine.heap.isPrivate(object)
        : machine.graph.functionKind === 'Constructor';
    if (datum === null && isUnderConstruction) machine.assume('whether a store initializes its field');
    machine.heap.write(object, placeName(machine), datum!);
    return null;
  }),
  LoadStaticField: loadStatic,
  StoreStaticField(machine, _, [datum]) {
    machine.heap.write(STATICS, placeName(machine), datum!);
    return datum!;
  },
  LoadIndexed: loadIndexed,
  StoreIndexed: storeIndexed,
  LoadUntagged: (machine, instruction, [a]) =>
    a instanceof DartObject && a.nature !== 'opaque'
      ? new Pointer(a, 0)
      : machine.uninterpreted(instruction, [a!]),
  CalculateElementAddress(machine, instruction, [base, index, offset]) {
    const { index_scale } = instruction.attributes;
    if (
      !(base instanceof Pointer) ||
      typeof index !== 'bigint' ||
      typeof offset !== 'bigint' ||
      index_scale === undefined
    )
      return machine.uninterpreted(instruction, [base!, index!, offset!]);
    return new Pointer(base.array, base.offset + Number(index) * index_scale + Number(offset));
  },
  LoadIndexedUnsafe: (machine, instruction, [index]) =>
    machine.input.take(
      `the argument at ${machine.show(index!)} + ${instruction.attributes.offset}`,
      machine.demand(),
    ),

  AllocateObject: allocation(undefined, '.:type_arguments'),
  AllocateClosure: allocation('_Closure', '.function', '.context', '.instantiator_type_arguments'),
  ...family('AllocateContext AllocateUninitializedContext', allocation('Context')),
  ...family('AllocateRecord AllocateSmallRecord', allocation('_Record')),
  CreateArray: allocation('_List', '.:type_arguments', '.length'),
  AllocateTypedData: allocation(undefined, '.length'),
  CloneContext(machine, instruction, [context]) {
    const copy = allocation('Context')(machine, instruction, []) as DartObject;
    machine.heap.copy(objectOf(machine, instruction, context, 'the variables'), copy);
    return copy;
  },
};
