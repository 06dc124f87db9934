interface Link<T> {
  readonly word: string;
  readonly value: T;
  readonly next: Link<T> | undefined;
}

/** A fixed map from words. A Map would call into the runtime to hash each word that was just cut from a text. */
export class WordTable<T> {
  readonly #buckets: (Link<T> | undefined)[];

  /** Of two entries with one word, the later counts. */
  constructor(entries: readonly (readonly [string, T])[]) {
    const size = 2 ** Math.ceil(Math.log2(4 * entries.length + 1));
    this.#buckets = Array.from({ length: size }, () => undefined);
    for (const [word, value] of entries) {
      const bucket = this.#bucketOf(word);
      this.#buckets[bucket] = { word, value, next: this.#buckets[bucket] };
    }
  }

  get(word: string): T | undefined {
    let link = this.#buckets[this.#bucketOf(word)];
    while (link !== undefined && link.word !== word) link = link.next;
    return link?.value;
  }

  #bucketOf(word: string): number {
    const { length } = word;
    if (length === 0) return 0;
    return (
      (length * 67 + word.charCodeAt(0) * 13 + word.charCodeAt(length >> 1)) & (this.#buckets.length - 1)
    );
  }
}
