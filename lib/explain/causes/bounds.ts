/* Why a bounds check stays. To remove it, the compiler must prove both that 0 <= index and that index < length. */
import { type Instruction, type Use } from '../../il/instruction.js';
import type { RangeBound } from '../../il/range.js';
import { ADVICE } from '../advice.js';
import type { Cause } from '../remark.js';
import { integerOf, isLengthLoad, placeName, producerOf } from '../values.js';
import { changesInLoop, type Site, unknownCause } from './site.js';

/** Beyond this, a bound says only that the value is some length or some integer. */
const LARGEST_TELLING_BOUND = 2n ** 31n;
const MOST_OPERANDS = 32;

function constantOf(bound: RangeBound | undefined): bigint | undefined {
  return bound?.kind === 'constant' &&
    bound.value > -LARGEST_TELLING_BOUND &&
    bound.value < LARGEST_TELLING_BOUND
    ? bound.value
    : undefined;
}

function rangeOf(use: Use): { least: bigint | undefined; greatest: bigint | undefined } {
  const range = use.value.definition?.range ?? producerOf(use)?.range;
  return {
    least: integerOf(use) ?? constantOf(range?.min),
    greatest: integerOf(use) ?? constantOf(range?.max),
  };
}

/** The operands that an index is computed from, itself if it is not computed. */
function leavesOf(index: Use): Use[] {
  const [leaves, work]: [Use[], Use[]] = [[], [index]];
  for (let count = 0; work.length > 0 && count < MOST_OPERANDS; count++) {
    const use = work.shift()!;
    const producer = producerOf(use);
    if (producer?.opcode.classes.has('integer-operation') === true) work.push(...producer.inputs);
    else leaves.push(use);
  }
  return leaves;
}

/** What a loop's counter is tested to be below, in a test that ends the loop. */
function limitsOf(counter: Instruction, { costs, values }: Site): Use[] {
  const loop = costs.loops.loopOf(counter.block!);
  return values.consumersOf(counter).flatMap(({ comparison, successors }) => {
    const exit = successors.findIndex((next) => loop !== undefined && !costs.loops.contains(loop, next));
    if (comparison === undefined || exit < 0 || comparison.inputs.length !== 2) return [];
    const isLeft = producerOf(comparison.inputs[0]) === counter;
    // The loop goes on while `counter < limit`, however the test is turned.
    const isBelow =
      (comparison.attributes.operator?.startsWith(isLeft ? '<' : '>') === true) === (exit === 1);
    return isBelow && /^[<>]/.test(comparison.attributes.operator ?? '')
      ? comparison.inputs[isLeft ? 1 : 0]!
      : [];
  });
}

/** Whether a phi is a loop's counter that goes up by one. */
function countsUp(phi: Instruction, { costs }: Site): boolean {
  const steps = phi.inputs
    .map(producerOf)
    .filter((step) => step?.inputs.some((use) => producerOf(use) === phi));
  const addsOne = (step: Instruction | undefined): boolean =>
    step?.attributes.operator === '+' && step.inputs.some((use) => integerOf(use) === 1n);
  return costs.loops.isHeader(phi.block!) && steps.length === phi.inputs.length - 1 && steps.every(addsOne);
}

/** Whether two loads read one place of one object, though perhaps at different times. */
function isSamePlace(a: Instruction | undefined, b: Instruction | undefined, depth = 0): boolean {
  if (a === undefined || b === undefined || a === b || depth > 3) return a !== undefined && a === b;
  const isAlike = a.opcode === b.opcode && a.opcode.name.endsWith('Field') && placeName(a) === placeName(b);
  return (
    isAlike &&
    (a.inputs.length === 0 || isSamePlace(producerOf(a.inputs[0]), producerOf(b.inputs[0]), depth + 1))
  );
}

function explainCounter(site: Site, counter: Instruction, list: string): Cause {
  const { instruction, values } = site;
  const [length, index] = instruction.inputs as [Use, Use];
  const lengthLoad = producerOf(length);
  const limits = limitsOf(counter, site);
  const isStartKnown =
    (rangeOf(index).least ?? -1n) >= 0n || counter.inputs.some((use) => (integerOf(use) ?? -1n) >= 0n);
  const isOwn = (limit: Use): boolean =>
    producerOf(limit) === lengthLoad ||
    (integerOf(limit) ?? LARGEST_TELLING_BOUND) <= (integerOf(length) ?? -1n);
  if (limits.some(isOwn)) {
    if (isStartKnown)
      return unknownCause(`the index into ${list} is checked, though the loop tests its length`);
    const message = `the loop keeps the index below the length of ${list}, but it starts at a variable, which the compiler takes to be possibly negative`;
    const isTyped = lengthLoad !== undefined && placeName(lengthLoad).startsWith('TypedData');
    return { reason: 'start-may-be-negative', message, advice: isTyped ? ADVICE.viewFromStart : undefined };
  }
  if (limits.some((limit) => isSamePlace(producerOf(limit), lengthLoad))) {
    const isReassigned = limits.every(
      (limit) => producerOf(producerOf(limit)?.inputs[0]) !== producerOf(lengthLoad!.inputs[0]),
    );
    const change = isReassigned ? 'may have put another list there' : 'may have changed its length';
    return {
      reason: 'length-reloaded',
      message: `the length of ${list} is read again after the loop's test, since a call or a store between them ${change}`,
      advice: isReassigned ? ADVICE.listInLocal : ADVICE.fixedLength,
    };
  }
  const [limit] = limits;
  const advice = isStartKnown && !changesInLoop(site, lengthLoad) ? ADVICE.testOwnLength : undefined;
  if (limit === undefined)
    return {
      reason: 'no-upper-limit',
      message: `the index into ${list} counts up, and the loop sets it no limit`,
      advice,
    };
  const message = `the loop tests the index against ${values.describe(limit)}, and nothing shows that ${list} is that long`;
  return { reason: isLengthLoad(producerOf(limit)) ? 'other-length' : 'unrelated-limit', message, advice };
}

export function explainBoundsCheck(site: Site): Cause {
  const { instruction, values } = site;
  if (instruction.comparison !== undefined)
    return {
      reason: 'explicit-range-test',
      message: 'the code tests a range, and throws a RangeError when it is wrong',
    };
  const [length, index] = instruction.inputs;
  const [lengthLoad, producer] = [producerOf(length), producerOf(index)];
  if (index === undefined || producer === undefined) return unknownCause('an index is checked');
  const size = integerOf(length);
  const list = isLengthLoad(lengthLoad)
    ? values.describe(lengthLoad?.inputs[0])
    : `a list${size === undefined ? '' : ` of ${size}`}`;
  const { least, greatest } = rangeOf(index);
  if (producer.opcode.classes.has('phi') && countsUp(producer, site))
    return explainCounter(site, producer, list);

  const isNonNegative = least !== undefined && least >= 0n;
  if (isNonNegative && greatest !== undefined && size === undefined && greatest < 2n ** 16n) {
    const known = least === greatest ? `is ${greatest}` : `is at most ${greatest}`;
    const message = `the index ${known}, but nothing shows that ${list} has ${greatest + 1n} elements`;
    return {
      reason: 'length-unknown',
      message,
      advice: changesInLoop(site, lengthLoad) ? undefined : ADVICE.readHighest,
    };
  }
  const missing = isNonNegative
    ? `that it is below the length of ${list}`
    : `that it is 0 or more, or below the length of ${list}`;
  const advice = size !== undefined && size > 0n && (size & (size - 1n)) === 0n ? ADVICE.mask : undefined;
  const leaves = leavesOf(index);
  const verb = leaves[0] === index ? 'is' : 'is computed from';
  const from = (reason: string, leaf: Use): Cause => ({
    reason,
    message: `the index ${verb} ${values.describe(leaf)}, and nothing shows ${missing}`,
    advice,
  });
  const leafOf = (test: (leaf: Instruction) => boolean): Use | undefined =>
    leaves.find((leaf) => producerOf(leaf) !== undefined && test(producerOf(leaf)!));
  const loaded = leafOf((leaf) => leaf.opcode.classes.has('load') && !isLengthLoad(leaf));
  const returned = leafOf(({ opcode }) => opcode.classes.has('call'));
  if (loaded !== undefined) return from('index-from-memory', loaded);
  if (returned !== undefined) return from('index-from-call', returned);
  if (producer.opcode.classes.has('phi')) {
    const message = `the index is a variable that does not simply count up by one, so nothing shows ${missing}`;
    return { reason: 'index-not-a-counter', message, advice };
  }
  if (leaves[0] !== index)
    return {
      reason: 'index-computed',
      message: `the index is computed, and nothing shows ${missing}`,
      advice,
    };
  const isGiven = producer.opcode.classes.has('parameter') || producer.opcode.name === 'LoadIndexedUnsafe';
  return isGiven ? from('index-from-caller', index) : from('index-computed', index);
}
