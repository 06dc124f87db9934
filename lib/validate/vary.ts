/* Changes an input so that one instruction of its run is likely to come out another way. */
import type { Random } from '../common/random.js';
import type { Instruction } from '../il/instruction.js';
import { placeOf } from '../il/places.js';
import type { Value } from '../il/value.js';
import { DartObject, type Datum } from '../interpret/data.js';
import type { Run } from '../interpret/machine.js';
import type { Setting } from '../interpret/setting.js';

const MOST_SOURCES = 24;
/** A list that is too short by one is mostly too short again on the next turn of its loop. */
const SPARE_ELEMENTS = [1n, 4n, 300n, 300n];
const NEAR_MISSES = [0n, 0n, 1n, -1n];

export class Variation {
  constructor(
    /** A key that is deleted from these is chosen anew. */
    readonly answers: Map<string, Datum>,
    private readonly run: Run,
    private readonly setting: Setting,
    private readonly random: Random,
  ) {}

  aimAt(aim: Instruction | undefined): void {
    if (aim !== undefined && !this.random.oneIn(4) && this.#steer(aim)) return;
    const sources = aim === undefined ? [] : this.#keysBehind(aim);
    const keys = sources.length > 0 ? sources : [...this.answers.keys()];
    do this.answers.delete(this.random.pick(keys));
    while (this.random.oneIn(3));
  }

  /** Returns whether it found an answer to change. */
  #steer(aim: Instruction): boolean {
    const { random, run } = this;
    const { opcode, attributes } = aim.comparison ?? aim;
    const values = aim.inputs.map(({ value }) => value);
    const place = placeOf(aim);
    const lengthKey = run.ending === 'faults' && run.last === aim ? run.keys.get(aim) : undefined;
    const length = lengthKey?.endsWith('.length') === true ? this.answers.get(lengthKey) : undefined;
    if (typeof length === 'bigint') {
      this.answers.set(lengthKey!, length + random.pick(SPARE_ELEMENTS));
      return true;
    }
    if (place !== undefined && place.part !== 'static' && random.oneIn(2)) {
      // Only two accesses to one place show their order.
      const others = this.setting
        .accessesLike(place)
        .filter(({ instruction }) => instruction !== aim && run.blocks.has(instruction.block!));
      const other = random.pickOrNone(others)?.instruction.inputs ?? [];
      const address = other.slice(0, place.part === 'element' ? Math.min(2, values.length) : 1);
      return address.map(({ value }, at) => this.#bringTogether([values[at]!, value], 0n)).includes(true);
    }
    if (opcode.classes.has('bounds-check')) {
      const [limit, index] = values.map(run.datumOf);
      const isTooShort = typeof index === 'bigint' && typeof limit === 'bigint' && index >= limit;
      if (isTooShort && index < 2n ** 16n && this.#move(values[0]!, index + random.pick(SPARE_ELEMENTS)))
        return true;
      return run.thrower === aim ? this.#move(values[1]!, 0n) : this.#bringTogether(values, 0n);
    }
    const offset = random.pick(NEAR_MISSES);
    if (attributes.lower !== undefined && attributes.upper !== undefined)
      return this.#move(values[0]!, random.pick([attributes.lower, attributes.upper]) + offset);
    return (
      (aim.comparison !== undefined || opcode.classes.has('comparison')) &&
      values.length === 2 &&
      this.#bringTogether(values, offset)
    );
  }

  #bringTogether(pair: readonly Value[], offset: bigint): boolean {
    const [a, b] = this.random.shuffled(pair) as [Value, Value];
    const near = (value: Value): Datum | undefined => {
      const datum = this.run.datumOf(value);
      return typeof datum === 'bigint' ? datum + offset : datum;
    };
    return this.#move(a, near(b)) || this.#move(b, near(a));
  }

  #move(value: Value, to: Datum | undefined): boolean {
    const { random, answers } = this;
    const from = this.run.datumOf(value);
    if (from === undefined || to === undefined || from === to) return false;
    if (to instanceof DartObject && to.nature === 'made') return false;
    const keys = value.definition === undefined ? [] : this.#keysBehind(value.definition);
    const holder = random.pickOrNone(keys.filter((key) => answers.get(key) === from));
    if (holder !== undefined) answers.set(holder, to);
    if (holder !== undefined || typeof from !== 'bigint' || typeof to !== 'bigint')
      return holder !== undefined;
    // Where no answer is the operand itself, the operand may be one plus a constant, or a constant minus one.
    const key = random.pickOrNone(keys.filter((each) => typeof answers.get(each) === 'bigint'));
    const step = random.oneIn(3) ? from - to : to - from;
    if (key !== undefined) answers.set(key, BigInt.asIntN(64, (answers.get(key) as bigint) + step));
    return key !== undefined;
  }

  /** The parts of the input that the instruction's result was computed from. */
  #keysBehind(start: Instruction): string[] {
    const keys: string[] = [];
    const sources = new Set([start]);
    for (const source of sources) {
      const key = this.run.keys.get(source);
      if (key !== undefined) keys.push(key);
      if (sources.size > MOST_SOURCES || (key !== undefined && source.result !== undefined)) continue;
      const passedOn = source === start ? undefined : source.inputs[source.opcode.spec.redefines ?? -1];
      for (const { value } of passedOn === undefined ? source.inputs : [passedOn])
        if (value.definition !== undefined) sources.add(value.definition);
    }
    return keys;
  }
}
