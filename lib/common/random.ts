/**
 * A source of choices. Everything random in the fuzzer goes through `below`, and 0 is always the simplest
 * choice, so a case can be shrunk by shrinking the list of choices that made it (MacIver and Donaldson,
 * "Test-Case Reduction via Test-Case Generation", ECOOP 2020).
 */
export class Random {
  readonly choices: number[] = [];

  private constructor(private readonly draw: (bound: number, place: number) => number) {}

  /** The same seed and stream give the same choices on every platform. */
  static seeded(seed: number, stream = 0): Random {
    // Doty-Humphrey's sfc32.
    let [a, b, c, counter] = [stream | 0, seed | 0, (seed / 2 ** 32) ^ ((stream / 2 ** 32) << 21), 1];
    const next = (): number => {
      const sum = (a + b + counter++) | 0;
      a = b ^ (b >>> 9);
      b = (c + (c << 3)) | 0;
      c = (((c << 21) | (c >>> 11)) + sum) | 0;
      return sum >>> 0;
    };
    for (let round = 0; round < 15; round++) next();
    return new Random((bound) => next() % bound);
  }

  /** Makes the given choices, and the simplest ones once they run out. */
  static replaying(choices: readonly number[]): Random {
    return new Random((bound, place) => (choices[place] ?? 0) % bound);
  }

  /** An integer from 0 to `bound - 1`. */
  below(bound: number): number {
    const choice = bound > 1 ? this.draw(bound, this.choices.length) : 0;
    this.choices.push(choice);
    return choice;
  }

  /** Both ends are included. */
  between(least: number, most: number): number {
    return least + this.below(most - least + 1);
  }

  oneIn(odds: number): boolean {
    return this.below(odds) === odds - 1;
  }

  /** `items` must not be empty. */
  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)]!;
  }

  pickOrNone<T>(items: readonly T[]): T | undefined {
    return items[this.below(items.length)];
  }

  /** One time in `odds`, what `make` gives. */
  maybe<T>(odds: number, make: () => T): T | undefined {
    return this.oneIn(odds) ? make() : undefined;
  }

  /** Up to `most` of what `make` gives. Each has its own choice, so that shrinking can drop it. */
  some<T>(most: number, make: (index: number) => T): T[] {
    const items: T[] = [];
    while (this.below(most + 1 - items.length) > 0) items.push(make(items.length));
    return items;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let index = 0; index < result.length - 1; index++) {
      const other = this.between(index, result.length - 1);
      [result[index], result[other]] = [result[other]!, result[index]!];
    }
    return result;
  }
}

export function repeat<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
