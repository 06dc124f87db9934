/*
 * The heap of one run. What has not been stored comes from the input. A call starts a new epoch, in which all that other
 * code can reach, and that is not final, is chosen anew.
 */
import { getOrAdd } from '../common/maps.js';
import { DartObject, type Datum, show } from './data.js';
import type { Demand, Input } from './input.js';

/** `.x` or `[3]`, or the number of a byte of typed data. */
type Place = string | number;

interface Cell {
  readonly datum: Datum;
  readonly epoch: number;
}

interface State {
  readonly cells: Map<Place, Cell>;
  /** What the input gave for each place, unless a store came after. */
  readonly lastRead: Map<Place, Datum>;
  /** What other code knows it as. An object that the graph made has no name until it escapes. */
  name: string | undefined;
  /** For a copy: the object and the epoch from which the places without a cell come. */
  original?: { readonly name: string; readonly epoch: number };
}

/** The owner of the static fields. */
export const STATICS = new DartObject('', 'given');

/** What other code can see at a call, or when the function ends. */
interface Observation {
  readonly shown: readonly string[];
  /** Each place that has changed since the last observation, as `p.x = 1`. */
  readonly changes: readonly string[];
}

const sinceCall = (epoch: number): string => (epoch === 0 ? '' : ` after call ${epoch}`);

export class Heap {
  /** How many calls have been made. */
  epoch = 0;
  readonly #states = new Map<DartObject, State>();
  readonly #written = new Set<DartObject>();
  #escapeCount = 0;

  constructor(private readonly input: Input) {}

  /** Whether no other code can have seen the object. */
  isPrivate(object: DartObject): boolean {
    return object.nature === 'made' && this.#stateOf(object).name === undefined;
  }

  /** What this run has put at the place, if no call can have changed it since. */
  stored(object: DartObject, place: Place, isFinal: boolean): Datum | undefined {
    const state = this.#states.get(object);
    const cell = state?.cells.get(place);
    return cell !== undefined && (isFinal || cell.epoch === this.epoch || state!.name === undefined)
      ? cell.datum
      : undefined;
  }

  read(object: DartObject, place: string, isFinal: boolean, demand: Demand): Datum {
    const stored = this.stored(object, place, isFinal);
    if (stored !== undefined) return stored;
    const { name, original, cells, lastRead } = this.#stateOf(object);
    if (name !== undefined) {
      // Most calls leave most places alone, and much code gets no further if one does not.
      const last = lastRead.has(place) ? lastRead.get(place) : cells.get(place)?.datum;
      const isInput = !(last instanceof DartObject) || last.nature !== 'made';
      const key = name + place + sinceCall(isFinal ? 0 : this.epoch);
      const datum = this.input.take(key, demand, isInput ? last : undefined);
      lastRead.set(place, datum);
      return datum;
    }
    return original === undefined
      ? null
      : this.input.take(original.name + place + sinceCall(isFinal ? 0 : original.epoch), demand);
  }

  /** `choose` gives the bytes of the whole element, and is told how the epoch is spelled in a key. */
  readBytes(
    memory: DartObject,
    start: number,
    into: Uint8Array,
    choose: (epoch: string) => Uint8Array,
  ): void {
    const { name } = this.#stateOf(memory);
    const initial = name === undefined ? undefined : this.input.bytesOf(name + sinceCall(this.epoch));
    for (let at = 0; at < into.length; at++) {
      const stored = this.stored(memory, start + at, false) as number | undefined;
      if (stored === undefined && initial?.has(start + at) === false) {
        for (const [offset, byte] of choose(sinceCall(this.epoch)).entries())
          if (!initial.has(start + offset)) initial.set(start + offset, byte);
      }
      into[at] = stored ?? initial?.get(start + at) ?? 0;
    }
  }

  write(object: DartObject, place: Place, datum: Datum): void {
    const { cells, name, lastRead } = this.#stateOf(object);
    lastRead.delete(place);
    // A new object is full of nulls and zero bytes, so the compiler may drop a store of one.
    if (
      name === undefined &&
      datum === (typeof place === 'number' ? 0 : null) &&
      !this.#stateOf(object).original
    )
      cells.delete(place);
    else cells.set(place, { datum, epoch: this.epoch });
    if (name !== undefined) this.#written.add(object);
  }

  copy(from: DartObject, to: DartObject): void {
    const { cells, name, original } = this.#stateOf(from);
    const current = [...cells].filter(([place]) => this.stored(from, place, false) !== undefined);
    const source = name === undefined ? original : { name, epoch: this.epoch };
    this.#states.set(to, {
      cells: new Map(current),
      lastRead: new Map(),
      name: undefined,
      ...(source && { original: source }),
    });
  }

  /** Names an object without letting it escape. */
  readonly nameOf = (object: DartObject): string =>
    object.nature === 'made' ? (this.#stateOf(object).name ?? object.id) : object.id;

  /**
   * Hands data to other code, with all that they and the changed objects lead to. Objects are named in the order in which
   * they escape, so it does not matter where, or in which order, a graph allocates them.
   */
  observe(data: readonly Datum[]): Observation {
    const work = [...this.#written].sort((a, b) => (this.nameOf(a) < this.nameOf(b) ? -1 : 1));
    const seenBefore = this.#written.size;
    this.#written.clear();
    const reveal = (object: DartObject): string => {
      if (!this.isPrivate(object)) return this.nameOf(object);
      work.push(object);
      const name = `new ${object.className || 'object'} #${++this.#escapeCount}`;
      this.#stateOf(object).name = name;
      return name;
    };
    const shown = data.map((datum) => show(datum, reveal));
    const changes: string[] = [];
    for (let at = 0; at < work.length; at++) {
      const { cells, name } = this.#stateOf(work[at]!);
      for (const place of [...cells.keys()].sort((a, b) => (`${a}` < `${b}` ? -1 : 1))) {
        const { datum, epoch } = cells.get(place)!;
        if (at < seenBefore && (epoch !== this.epoch || this.#wasAlready(name!, place, datum))) continue;
        changes.push(
          typeof place === 'number'
            ? `byte ${place} of ${name} = ${datum as number}`
            : `${name}${place} = ${show(datum, reveal)}`,
        );
      }
    }
    return { shown, changes };
  }

  /** To store what a place already held is no change. */
  #wasAlready(name: string, place: Place, datum: Datum): boolean {
    const epoch = sinceCall(this.epoch);
    if (typeof place === 'number') return this.input.bytesOf(name + epoch).get(place) === datum;
    const key = name + place + epoch;
    return this.input.asked.has(key) && Object.is(this.input.answers.get(key), datum);
  }

  #stateOf(object: DartObject): State {
    return getOrAdd(this.#states, object, () => ({
      cells: new Map(),
      lastRead: new Map(),
      name: object.nature === 'made' ? undefined : object.id,
    }));
  }
}
