const FIRST_SIZE = 32;
/** An id this far beyond the count of entries is an outlier, and must not cost an array of its size. */
const MOST_SPREAD = 16;
const LEAST_REACH = 2048;

/** A map from integers. Ids are nearly dense, so most are in an array, which is several times as fast as a Map. */
export class IdTable<T> {
  #dense = Array<T | undefined>(FIRST_SIZE);
  #outliers: Map<number, T> | undefined = undefined;
  #count = 0;

  get(id: number): T | undefined {
    return (id >= 0 && id < this.#dense.length ? this.#dense[id] : undefined) ?? this.#outliers?.get(id);
  }

  /** The id must have no entry yet. */
  add(id: number, entry: T): T {
    this.#count++;
    if (id >= 0 && id < this.#dense.length) this.#dense[id] = entry;
    else this.#addBeyond(id, entry);
    return entry;
  }

  #addBeyond(id: number, entry: T): void {
    if (id >= 0 && id < LEAST_REACH + MOST_SPREAD * this.#count) {
      const before = this.#dense;
      const dense = Array<T | undefined>(2 * id);
      for (let at = 0; at < before.length; at++) dense[at] = before[at];
      dense[id] = entry;
      this.#dense = dense;
    } else {
      (this.#outliers ??= new Map()).set(id, entry);
    }
  }
}
