/*
 * One input to a function: its arguments, the heap, and what each call does. Nothing is chosen until a run asks for it,
 * and each answer is kept under a key that names it, such as `list.length`. Two graphs that run on one input therefore
 * meet the same world, however their loads are ordered.
 */
import { getOrAdd } from '../common/maps.js';
import type { Random } from '../common/random.js';
import { type Claim, fits, INT64, isInRange, type Kind, SMALL_SMI } from './claims.js';
import { DartObject, type Datum, halt, SENTINEL } from './data.js';

/** What a run knows of a value that it asks for. */
export interface Demand {
  readonly claim: Claim;
  /** What the graph uses the value as, which decides where the claim does not. */
  readonly usedAs?: Kind | undefined;
  /** The graph tests its class. Without that, the compiler must know more of a vague value than it prints. */
  readonly isTested?: boolean | undefined;
  readonly isLength?: boolean | undefined;
  /** It is an object that aliases no other, and whose contents the compiler may know. */
  readonly isOpaque?: boolean | undefined;
}

/** What holds for all the inputs of one graph. */
export interface InputSpace {
  /** The graph's own constants. */
  readonly integers: readonly bigint[];
  readonly doubles: readonly number[];
  /** Otherwise no Smi is chosen that only a 64-bit machine has. */
  readonly hasLargeSmis: boolean;
}

/** Where the elements of typed data lie. */
interface Placement {
  /** The first array that was placed in the same memory. */
  readonly memory: DartObject;
  readonly start: number;
}

const SMALL_INTEGERS = [0n, 0n, 1n, 1n, 2n, 2n, 3n, 4n, 5n, -1n, -2n];
const LENGTHS = [0n, 1n, 2n, 3n, 4n, 4n, 5n, 6n, 8n, 9n, 17n];
const LONGEST_LIST = 2n ** 20n;
const EDGES = [7n, 8n, 15n, 16n, 30n, 31n, 32n, 53n, 62n, 63n, 64n].flatMap((bits) =>
  [2n ** bits - 1n, 2n ** bits, 2n ** bits + 1n, -(2n ** bits), -(2n ** bits) - 1n, bits].map((edge) =>
    BigInt.asIntN(64, edge),
  ),
);
const MIXED_BITS = [
  0x5an,
  0xb7n,
  0x9c31n,
  0x2d4f61e7n,
  0xdeadbeefn,
  0x1234_5678_9abc_def1n,
  -0x2b67_19c5_e3a1_40d3n,
  -0x6d3n,
];
const DOUBLES = [
  0,
  -0,
  1,
  -1,
  0.5,
  1.5,
  -2.5,
  0.1,
  3,
  1e300,
  2 ** 31,
  2 ** 63,
  Infinity,
  -Infinity,
  Number.NaN,
];
const SURPRISES: readonly (Kind | 'string' | 'stranger')[] = [
  'int',
  'int',
  'double',
  'string',
  'stranger',
  'object',
];
const INTERNAL_TYPED_DATA = /^_(?:Int|Uint|Float)\w+List$/;
const MOST_TRIES = 4;

export class Input {
  /** The keys that the present runs have asked for, in order. */
  readonly asked = new Set<string>();
  /** The key that was last asked for. */
  latest: string | undefined;
  /** How many times the usual length a run on it may have. */
  stamina = 1;
  readonly #objects = new Map<string, DartObject[]>();
  readonly #placements = new Map<DartObject, Placement>();
  readonly #ownedMemories = new Set<DartObject>();
  readonly #bytes = new Map<string, Map<number, number>>();
  #lastAccess: Placement | undefined;

  constructor(
    private readonly random: Random,
    /** It may change between runs, as the graph does. */
    public space: InputSpace,
    readonly answers = new Map<string, Datum>(),
  ) {}

  /** An input with these answers, which chooses the rest anew. */
  with(answers: Map<string, Datum>): Input {
    return Object.assign(new Input(this.random, this.space, answers), { stamina: this.stamina });
  }

  /** Begins another comparison, in which an answer that no longer meets its demand may be chosen anew. */
  rewind(): void {
    for (const state of [this.asked, this.#placements, this.#ownedMemories, this.#bytes]) state.clear();
    this.#lastAccess = undefined;
  }

  /** Ends the run if an answer that is already in use does not meet the demand. `likely` is chosen more often than not. */
  take(key: string, demand: Demand, likely?: Datum): Datum {
    this.latest = key;
    const known = this.answers.get(key);
    if (this.asked.has(key)) return fits(demand.claim, known!) ? known! : halt('cannot happen');
    this.asked.add(key);
    if (known !== undefined && this.#admits(demand, known)) return known;
    this.answers.delete(key);
    const isLikely = likely !== undefined && this.#admits(demand, likely) && !this.random.oneIn(3);
    const chosen = isLikely ? likely : this.#choose(key, demand);
    this.answers.set(key, chosen);
    return chosen;
  }

  /** True one time in `odds`. */
  decide(key: string, odds: number): boolean {
    this.asked.add((this.latest = key));
    return getOrAdd(this.answers, key, () => this.random.oneIn(odds)) === true;
  }

  /**
   * A view may lie anywhere in another array's memory. Only an overlap shows anything, so half of the time the first byte
   * that is accessed through it is the one that was accessed last.
   */
  place(array: DartObject, offset: number, size: number): Placement {
    const placement = getOrAdd(this.#placements, array, () => {
      const last = this.#lastAccess;
      const ownsMemory = array.isExact && INTERNAL_TYPED_DATA.test(array.className);
      const overlaps =
        last !== undefined &&
        !(ownsMemory && this.#ownedMemories.has(last.memory)) &&
        this.decide(`${array.id} overlaps ${last.memory.id}`, 2);
      const memory = overlaps ? last.memory : array;
      if (ownsMemory) this.#ownedMemories.add(memory);
      return { memory, start: overlaps ? Math.floor(last.start / size) * size - offset : 0 };
    });
    this.#lastAccess = { memory: placement.memory, start: placement.start + offset };
    return placement;
  }

  /** The bytes that have been chosen so far for one state of some memory. */
  bytesOf(key: string): Map<number, number> {
    return getOrAdd(this.#bytes, key, () => new Map<number, number>());
  }

  /** Stricter than `fits`: a datum is not chosen merely because the dump cannot rule it out. */
  #admits(demand: Demand, datum: Datum): boolean {
    const { claim } = demand;
    if (datum === null) return mayChooseNull(demand);
    if (datum === SENTINEL) return mayChooseSentinel(claim);
    if (!fits(claim, datum)) return false;
    if (typeof datum === 'bigint' && !isInRange(this.#rangeOf(demand), datum)) return false;
    if (datum instanceof DartObject && datum.nature !== 'opaque' && demand.isOpaque === true) return false;
    if (datum instanceof DartObject && datum.nature !== 'opaque' && claim.kind === 'object')
      return datum.className === claim.className && datum.isExact === claim.isExact;
    if (maySurprise(demand) || (claim.kind !== 'any' && claim.kind !== 'unstated')) return true;
    const kinds: Partial<Record<string, Kind>> = { bigint: 'int', number: 'double', boolean: 'bool' };
    const isStranger = datum instanceof DartObject && datum.nature === 'stranger';
    return !isStranger && (kinds[typeof datum] ?? 'object') === (demand.usedAs ?? 'object');
  }

  #choose(key: string, demand: Demand): Datum {
    const { random } = this;
    const { claim, usedAs = 'object' } = demand;
    if (claim.kind === 'null' || (mayChooseNull(demand) && random.oneIn(4))) return null;
    if (mayChooseSentinel(claim) && random.oneIn(4)) return SENTINEL;
    const isVague = claim.kind === 'any' || claim.kind === 'unstated';
    const kind =
      maySurprise(demand) && random.oneIn(2) ? random.pick(SURPRISES) : isVague ? usedAs : claim.kind;
    if (kind === 'int' || (kind === 'num' && random.oneIn(2))) return this.#chooseInteger(demand);
    if (kind === 'double' || kind === 'num')
      return (random.oneIn(4) ? random.pickOrNone(this.space.doubles) : undefined) ?? random.pick(DOUBLES);
    if (kind === 'bool') return random.oneIn(2);
    if (kind === 'stranger') return new DartObject(this.#newId(key), 'stranger');
    if (kind === 'string') return new DartObject(this.#newId(key), 'given', '_OneByteString', true);
    if (isVague) return new DartObject(this.#newId(key), demand.isOpaque === true ? 'opaque' : 'given');
    if (demand.isOpaque === true)
      return new DartObject(this.#newId(key), 'opaque', claim.className, claim.isExact);
    // Only values of one type are made the same object, since the compiler may know that two types have none in common.
    const alike = getOrAdd(this.#objects, `${claim.isExact} ${claim.className}`, () => []);
    if (alike.length > 0 && random.oneIn(3)) return random.pick(alike);
    alike.push(new DartObject(this.#newId(key), 'given', claim.className, claim.isExact));
    return alike.at(-1)!;
  }

  /** An object that was chosen under this key before may still be the answer to another. */
  #newId(key: string): string {
    for (const datum of this.answers.values())
      if (datum instanceof DartObject && datum.id === key) return this.#newId(`${key}'`);
    return key;
  }

  #rangeOf({ claim, isLength }: Demand): Pick<Claim, 'min' | 'max'> {
    const isSmall = claim.className === '_Smi' && !this.space.hasLargeSmis;
    const limits = isLength === true ? { min: 0n, max: LONGEST_LIST } : isSmall ? SMALL_SMI : INT64;
    return {
      min: claim.min > limits.min ? claim.min : limits.min,
      max: claim.max < limits.max ? claim.max : limits.max,
    };
  }

  #chooseInteger(demand: Demand): bigint {
    const { random } = this;
    const range = this.#rangeOf(demand);
    if (range.min > range.max || demand.claim.className === '_Mint') halt('cannot happen');
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const way = random.below(10);
      const constant = way < 2 ? random.pickOrNone(this.space.integers) : undefined;
      const others =
        way === 2 ? [range.min, range.max] : way === 3 ? EDGES : way === 4 ? MIXED_BITS : SMALL_INTEGERS;
      const chosen =
        constant !== undefined
          ? constant + BigInt(random.between(-1, 1))
          : demand.isLength === true
            ? range.min + random.pick(LENGTHS)
            : random.pick(others);
      if (isInRange(range, chosen)) return chosen;
    }
    return random.pick([range.min, range.max]);
  }
}

function maySurprise({ claim, isTested }: Demand): boolean {
  return claim.kind === 'any' && isTested === true;
}

function mayChooseNull(demand: Demand): boolean {
  return demand.claim.nullable === 'yes' && (demand.claim.kind !== 'any' || maySurprise(demand));
}

/** The compiler says this of anything whose type it has not worked out. */
function mayChooseSentinel({ kind, mayBeSentinel }: Claim): boolean {
  return mayBeSentinel && kind !== 'any' && kind !== 'unstated';
}
