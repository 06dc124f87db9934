/*
 * Spells what a constant of the snapshot holds: `Color.red`, `Cfg(n: 1)`, `<int>[1, 2, 3]`. The text has no number that
 * another edit could shift, and two constants have the same only if they hold the same. One with any part that cannot
 * be read has none.
 */
import { getOrAdd } from '../../common/maps.js';
import { oncePer } from '../../common/memoize.js';
import { withoutPrivateKeys } from '../../il/private-keys.js';
import { doubleText } from '../../sexp/flat.js';
import { stableName } from '../../vm/stable.js';
import type { ProgramRecords } from '../records.js';
import { type Heap, type HeapObject, heapOf } from './heap.js';
import { type Layout, layoutOf } from './layout.js';
import { recordFieldNames } from './record-shapes.js';
import { type Snapshot, signed, snapshotOf, unsigned } from './snapshot.js';

const WORD = 8;
/** Longer text is cut, and ends in a digest of the whole. */
const LONGEST = 120;
const MOST_NESTING = 200;
const TEAR_OFF = '[tear-off] ';
/** The bits of a type's flags that hold its nullability. */
const NULLABILITY = 3n;
const BUILT_IN = new Map([
  ['<dynamic type>', 'dynamic'],
  ['<void type>', 'void'],
  ['<empty_array>', '[]'],
  ['[]', '<>'],
]);

/** Unwinds at the first part that cannot be read. It never leaves this file. */
class Unreadable extends Error {}
const UNREADABLE = new Unreadable();

function known<Part>(part: Part | undefined): Part {
  if (part === undefined) throw UNREADABLE;
  return part;
}

/** Two multiplicative hashes of 32 bits each. It only has to tell apart the edits that people make. */
function digestOf(text: string): string {
  const lanes = [0x01000193, 0x5bd1e995].map((factor) => {
    let hash = text.length;
    for (let at = 0; at < text.length; at++) {
      hash = Math.imul(hash ^ text.charCodeAt(at), factor);
      hash ^= hash >>> 15;
    }
    return (hash >>> 0).toString(16).padStart(8, '0');
  });
  return lanes.join('');
}

export function shortened(text: string): string {
  if (text.length <= LONGEST) return text;
  return `${text.slice(0, LONGEST).replace(/\p{Surrogate}$/u, '')}… #${digestOf(text)}`;
}

/** A string constant's contents, for one that the text does not show whole. */
export function spellString(text: string): string {
  return shortened(JSON.stringify(text));
}

/** An unboxed field does not say whether it is an integer or a double. */
function spellBits(bits: bigint): string {
  return Number.isSafeInteger(Number(bits)) ? String(bits) : `0x${BigInt.asUintN(64, bits).toString(16)}`;
}

/** A class, or a member of it, with its library unless that is `home` or `dart:core`. */
export function spellDeclared(
  heap: Heap,
  home: string,
  owner: HeapObject,
  member?: string,
): string | undefined {
  const library = heap.libraryOf(owner);
  if (library === undefined) return undefined;
  const name = [heap.nameOf(owner).replace('::', ''), member].filter(Boolean).join('.');
  const prefix = library === home || library === 'dart:core' ? '' : `${stableName(library)}:`;
  return prefix + withoutPrivateKeys(name);
}

class Speller {
  readonly #spelled = new Map<HeapObject, string>();
  #depth = 0;

  /** The names of `home`, a library, are spelled without it, so that they stay when its file is renamed. */
  constructor(
    private readonly heap: Heap,
    private readonly snapshot: Snapshot,
    private readonly layout: Layout | undefined,
    private readonly home: string,
  ) {}

  contentsOf(object: HeapObject): string | undefined {
    try {
      this.#depth = 0;
      return this.#spell(object);
    } catch (error) {
      if (error === UNREADABLE) return undefined;
      throw error;
    }
  }

  #spell(object: HeapObject | undefined): string {
    if (object === undefined || ++this.#depth > MOST_NESTING) throw UNREADABLE;
    const text = getOrAdd(this.#spelled, object, () => shortened(this.#spellInFull(object)));
    this.#depth--;
    return text;
  }

  #spellInFull(object: HeapObject): string {
    const { heap } = this;
    const [kind, name] = [heap.kindOf(object), heap.nameOf(object)];
    if (heap.isString(object)) return JSON.stringify(known(this.snapshot.strings.textOf(object)));
    if (kind === 'Null' || kind === 'bool' || kind === 'int') return name;
    if (heap.sizeOf(object) === 0 && kind !== 'Instance') return known(BUILT_IN.get(name));
    switch (kind) {
      case 'double':
        return this.#double(object);
      case 'Array':
        return `${this.#typeArgumentsOf(object, 'type_arguments_')}[${this.#elements(object).join(', ')}]`;
      case 'Map':
      case 'Set':
      case 'LinkedHashMap':
      case 'LinkedHashSet':
        return this.#table(object, kind.endsWith('Map'));
      case 'Record':
        return this.#record(object);
      case 'Instance':
        return this.#instance(object);
      case 'Closure':
        return this.#tearOff(object);
      case 'Type':
        return this.#type(object);
      case 'TypeArguments':
        return `<${this.#elements(object).join(', ')}>`;
      default:
        throw UNREADABLE;
    }
  }

  #elements(object: HeapObject): string[] {
    const elements = this.heap.elementsOf(object);
    return Array.from({ length: elements.size }, (_, index) => this.#spell(elements.get(index)));
  }

  #typeArgumentsOf(object: HeapObject, field: string): string {
    const text = this.#spell(this.heap.get(object, field));
    return text === 'null' || text === '<>' ? '' : text;
  }

  #double(object: HeapObject): string {
    const [digits, surplus] = known(this.snapshot.numbersOf(object)).own;
    if (surplus !== undefined) throw UNREADABLE;
    const bits = signed(known(digits));
    const value = new Float64Array(BigInt64Array.of(bits).buffer)[0]!;
    return Number.isNaN(value) ? `NaN ${spellBits(bits)}` : doubleText(value);
  }

  #table(object: HeapObject, isMap: boolean): string {
    const used = Number(this.#spell(this.heap.get(object, 'used_data_')));
    const data = this.#elements(known(this.heap.get(object, 'data_'))).slice(0, used);
    const entries = isMap ? data.flatMap((key, at) => (at % 2 === 0 ? `${key}: ${data[at + 1]}` : [])) : data;
    return `${this.#typeArgumentsOf(object, 'type_arguments_')}{${entries.join(', ') || (isMap ? ':' : '')}}`;
  }

  #record(object: HeapObject): string {
    const { shared, own } = known(this.snapshot.numbersOf(object));
    const shape = unsigned(known(shared.length === 0 ? own[0] : undefined));
    const [names, values] = [known(recordFieldNames(Number(shape), this.heap)), this.#elements(object)];
    if (names.length !== values.length) throw UNREADABLE;
    return `(${values.map((value, at) => `${names[at]}: ${value}`).join(', ')})`;
  }

  #declared(owner: HeapObject, member?: string): string {
    return known(spellDeclared(this.heap, this.home, owner, member));
  }

  #instance(object: HeapObject): string {
    const owner = known(this.heap.get(object, '<class>'));
    const lineage = known(this.heap.lineageOf(owner));
    const references = this.heap.elementsOf(object);
    const fields = lineage
      .flatMap((name) => known(this.layout?.classesByName.get(name)))
      .flatMap((laidOut) => laidOut.fields);
    const enumName = fields.find(({ owner, name }) => owner.name === '_Enum' && name === '_name');
    // Its name says which it is, and its index shifts when the enum gains a value.
    if (enumName !== undefined)
      return this.#declared(owner, this.heap.nameOf(known(references.get(known(enumName.offset)))));

    const { shared, own } = known(this.snapshot.numbersOf(object));
    const unboxed = unsigned(known(shared.length === 1 ? shared[0] : undefined));
    let typeArguments = '';
    const parts: string[] = [];
    for (let at = 0, word = 1; at < own.length; word++) {
      const offset = word * WORD;
      const reference = references.get(offset);
      let value: string;
      if (((unboxed >> BigInt(word)) & 1n) === 0n) [value, at] = [this.#spell(reference), at + 1];
      else {
        if (reference !== undefined) throw UNREADABLE;
        const [low, high] = [signed(known(own[at++])), signed(known(own[at++]))];
        value = spellBits(BigInt.asIntN(64, (high << 32n) | BigInt.asUintN(32, low)));
      }
      const [name, namesake] = new Set(fields.flatMap((each) => (each.offset === offset ? each.name : [])));
      if (namesake !== undefined) throw UNREADABLE;
      if (reference !== undefined && this.heap.kindOf(reference) === 'TypeArguments') typeArguments = value;
      else parts.push(name === undefined ? value : `${name}: ${value}`);
    }
    // A private symbol's name has its library's key, which changes with the path of the checkout.
    if (lineage[0] === 'Symbol' && /@\d/.test(parts.join())) throw UNREADABLE;
    return `${this.#declared(owner)}${typeArguments}(${parts.join(', ')})`;
  }

  #tearOff(closure: HeapObject): string {
    const { heap } = this;
    const torn = known(heap.get(closure, 'function_'));
    const holder = known(heap.get(torn, 'owner_'));
    const owner = heap.kindOf(holder) === 'Class' ? holder : known(heap.get(holder, 'wrapped_class_'));
    if (!heap.nameOf(torn).startsWith(TEAR_OFF) || this.#spell(heap.get(closure, 'context_')) !== 'null')
      throw UNREADABLE;
    const name = this.#declared(owner, heap.nameOf(torn).slice(TEAR_OFF.length));
    return name + this.#typeArgumentsOf(closure, 'delayed_type_arguments_');
  }

  #type(type: HeapObject): string {
    const { heap } = this;
    const nullabilityOf = (each: HeapObject | undefined): bigint =>
      unsigned(known(this.snapshot.numbersOf(known(each))?.own.at(-1))) & NULLABILITY;
    // Two types that the VM always has show how this SDK writes it.
    const nullable = nullabilityOf(heap.root('nullable_object_type_'));
    const strict = nullabilityOf(heap.root('non_nullable_object_type_') ?? heap.root('object_type_'));
    const own = nullabilityOf(type);
    if (nullable === strict || (own !== nullable && own !== strict)) throw UNREADABLE;
    const name = this.#declared(known(heap.get(type, '<type_class>')));
    return `${name}${this.#typeArgumentsOf(type, 'arguments_')}${own === nullable ? '?' : ''}`;
  }
}

const spellersOf = oncePer<ProgramRecords, Map<string, Speller>>(() => new Map());

/** `home` is the library of the function that uses the constant. */
export function contentsOf(object: HeapObject, home: string, program: ProgramRecords): string | undefined {
  const [heap, snapshot] = [heapOf(program), snapshotOf(program)];
  if (heap === undefined || snapshot === undefined) return undefined;
  const speller = getOrAdd(
    spellersOf(program),
    home,
    () => new Speller(heap, snapshot, layoutOf(program), home),
  );
  return speller.contentsOf(object);
}
