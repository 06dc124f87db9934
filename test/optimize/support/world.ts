/*
 * The heap that a graph runs in. Whatever has not been stored is made up from the seed and the place alone, so two
 * runs agree however their loads are ordered. A call starts a new epoch, in which all that is mutable is made up anew.
 *
 * A dump can be read in several ways, and a pass must be right in all. So in every other world, each name that lacks an
 * owner stands for two places, and each access is dealt one of them. Likewise an index may count bytes or elements.
 */
import { eachInstruction, type FlowGraph } from '../../../lib/il/graph.js';
import type { Instruction } from '../../../lib/il/instruction.js';

export class DartObject {
  constructor(
    readonly id: string,
    readonly className: string,
  ) {}
}

export type Datum = bigint | number | boolean | null | DartObject;

/** The code did what the VM never checks for, such as a load from null. */
export class Fault extends Error {}

export const SENTINEL = new DartObject('sentinel', 'Sentinel');

/** The subclasses of the generated programs' `Figure`. Any other class has whatever fields are asked of it. */
export const FIGURES = new Map([
  ['Disc', { cid: 701n, field: 'diameter' }],
  ['Tile', { cid: 702n, field: 'width' }],
]);

/** The class of an object that no code expects. It has no fields, and fails every test of its type. */
export const STRANGER = 'Stranger';

/** The VM's own slots are printed with their owner. */
const OWNED_SLOT = /^:type_arguments$|\./;

const INTEGERS = [0n, 0n, 1n, 1n, 2n, 2n, 3n, 4n, 7n, -1n];

export function show(datum: Datum): string {
  if (datum instanceof DartObject) return datum.id;
  return typeof datum === 'number' ? `${Object.is(datum, -0) ? '-0' : datum}d` : `${datum}`;
}

export function slotOf({ attributes: { slot, field } }: Instruction): string {
  return slot?.name ?? (field?.kind === 'field' ? field.name : '');
}

export class World {
  #epoch = 0;
  readonly #stored = new Map<string, { datum: Datum; epoch: number }>();
  /** The first load of each place in the original graph, which gives the type of what is made up for it. */
  readonly #samples = new Map<string, Instruction>();

  constructor(
    private readonly seed: number,
    original: FlowGraph,
    private readonly hasNamesakes = false,
  ) {
    eachInstruction(original, (instruction) => {
      const kind = slotOf(instruction) || instruction.attributes.array_class;
      if (kind && instruction.opcode.name.startsWith('Load') && !this.#samples.has(kind))
        this.#samples.set(kind, instruction);
    });
  }

  choose(bound: number, key: string): number {
    let hash = Math.imul(this.seed + 1, 0x9e3779b1);
    for (let at = 0; at < key.length; at++)
      hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193) ^ (hash >>> 15);
    return (Math.imul(hash ^ (hash >>> 13), 0x85ebca6b) >>> 8) % bound;
  }

  /** A value that fits the instruction's type. There are two objects of each class, so names often share one. */
  invent({ type, representation }: Instruction, key: string): Datum {
    const name = type?.kind === 'printed' ? type.name.replace(/[<?].*/, '') : '*';
    if (type?.nullable && this.choose(3, `${key} null`) === 0) return null;
    if (representation === 'double' || /^(_Double|double)$/.test(name)) return this.choose(9, key) / 2 - 1;
    if (/int/.test(representation ?? '') || /^(_Smi|int)$/.test(name))
      return INTEGERS[this.choose(INTEGERS.length, key)]!;
    if (name === 'bool') return this.choose(2, key) === 0;
    if (type && /^(\*|Object|dynamic)$/.test(name) && this.choose(3, `${key} stranger`) === 0)
      return new DartObject(STRANGER, STRANGER);
    const className = name === 'Figure' ? [...FIGURES.keys()][this.choose(2, `${key} class`)]! : name;
    return new DartObject(`${className}#${this.choose(2, key)}`, className);
  }

  /** Anything that is not final may have changed. */
  runUnknownCode(): void {
    this.#epoch++;
  }

  store(place: string, datum: Datum): void {
    this.#stored.set(place, { datum, epoch: this.#epoch });
  }

  #load(place: string, isFinal: boolean, invent: (key: string) => Datum): Datum {
    const stored = this.#stored.get(place);
    if (stored && (isFinal || stored.epoch === this.#epoch)) return stored.datum;
    return invent(isFinal ? place : `${place}@${this.#epoch}`);
  }

  lengthOf({ id }: DartObject): bigint {
    return this.#load(`${id}.length`, true, (key) => BigInt(3 + this.choose(4, key))) as bigint;
  }

  /** Whether the access means the second of two things that print alike. Its offset outlasts every pass. */
  #meansNamesake({ offset }: Instruction): boolean {
    return this.hasNamesakes && this.choose(2, `namesake at ${offset}`) === 0;
  }

  staticPlace(access: Instruction): string {
    return `static ${slotOf(access)}${this.#meansNamesake(access) ? "'" : ''}`;
  }

  fieldPlace(object: DartObject, access: Instruction): string {
    const slot = slotOf(access);
    const isFigureField = [...FIGURES.values()].some(({ field }) => field === slot);
    if (object.className === STRANGER || (isFigureField && FIGURES.get(object.className)?.field !== slot))
      throw new Fault(`${object.id} has no ${slot}`);
    if (!OWNED_SLOT.test(slot) && this.#meansNamesake(access)) return `${object.id}.${slot}'`;
    return `${object.id}.${slot.replace(/^(Array|String|TypedDataBase)\.(?=length)/, '')}`;
  }

  /** A late field or a lazy static is sometimes not initialized yet. */
  loadNamed(place: string, load: Instruction): Datum {
    return this.#load(place, load.attributes.is_final === true, (key) => {
      const sample = this.#samples.get(slotOf(load)) ?? load;
      const isLate = sample.attributes.calls_initializer || sample.type?.canBeSentinel;
      return isLate && this.choose(2, `${key} late`) === 0 ? SENTINEL : this.invent(sample, key);
    });
  }

  loadElement(array: DartObject, index: bigint, load: Instruction): Datum {
    const arrayClass = load.attributes.array_class ?? '';
    const layout = this.#layout(array, index, arrayClass, load);
    if (layout === undefined) {
      return this.#load(`${array.id}[${index}]`, false, (key) =>
        this.invent(this.#samples.get(arrayClass) ?? load, key),
      );
    }
    const view = new DataView(new ArrayBuffer(8));
    layout.forEach((place, at) =>
      view.setUint8(at, Number(this.#load(place, false, (key) => this.choose(3, key)))),
    );
    if (/Float/.test(arrayClass))
      return layout.length === 4 ? view.getFloat32(0, true) : view.getFloat64(0, true);
    const bits = view.getBigUint64(0, true);
    return /Uint(?!64)/.test(arrayClass) ? bits : BigInt.asIntN(8 * layout.length, bits);
  }

  storeElement(
    array: DartObject,
    index: bigint,
    arrayClass: string,
    datum: Datum,
    store?: Instruction,
  ): void {
    const layout = this.#layout(array, index, arrayClass, store);
    if (layout === undefined) return this.store(`${array.id}[${index}]`, datum);
    const view = new DataView(new ArrayBuffer(8));
    if (typeof datum === 'bigint') view.setBigInt64(0, datum, true);
    else if (typeof datum !== 'number') throw new Fault(`${show(datum)} is stored in typed data`);
    else if (layout.length === 4) view.setFloat32(0, datum, true);
    else view.setFloat64(0, datum, true);
    layout.forEach((place, at) => this.store(place, view.getUint8(at)));
  }

  /** The bytes of an element of typed data. All typed data are views of one buffer. */
  #layout(array: DartObject, index: bigint, arrayClass: string, access?: Instruction): string[] | undefined {
    if (array.className === STRANGER || index < 0n || index >= this.lengthOf(array))
      throw new Fault(`${array.id} has no element ${index}`);
    const bits = /(?:Int|Uint|Float)(\d+)(?![\dx])/.exec(arrayClass)?.[1];
    if (bits === undefined) return undefined;
    const size = Number(bits) / 8;
    const scale = access && this.#meansNamesake(access) ? 1 : size;
    return Array.from({ length: size }, (_, at) => `byte ${Number(index) * scale + at}`);
  }
}
