/* How two paired items differ. The matcher only guesses at pairs, but these answers are exact for any pairing. */
import type { Distance } from '../vm/dialect.js';
import type { Item } from './item.js';

/**
 * The VM cuts a long line at a fixed length, so renumbering moves the cut. This many characters before it are ignored.
 */
const CUT_MARGIN = 200;

function isCut(item: Item): boolean {
  const { header } = item;
  const endsCutHeader = item.role === 'head' && header.members[item.index - header.index]?.role !== 'head';
  return (item.instruction ?? item.block)?.isCut === true || (endsCutHeader && header.block!.isCut);
}

/**
 * Whether the other graph may have this item too, lost where the VM cut a header, or a move that shares a goto's line.
 */
export function mayBeCutFromOther({ role, header, instruction }: Item): boolean {
  const other = header.partner?.block;
  if (role === 'head') return other?.isCut === true;
  const last = other?.body.at(-1);
  return instruction?.opcode.isControl === true && last?.isCut === true && !last.opcode.isControl;
}

function agreeUpToCut(left = '', right = ''): boolean {
  const trusted = Math.max(0, Math.min(left.length, right.length) - CUT_MARGIN);
  return left.length !== right.length && left.slice(0, trusted) === right.slice(0, trusted);
}

/** The names of the properties in which two items with one key differ. */
export function differingProperties(a: Item, b: Item, distance: Distance): string[] {
  const names: string[] = [];
  for (const [name, text] of a.properties.optional) {
    if (text !== (b.properties.optional.get(name) ?? text)) names.push(name);
  }
  if (a.label === b.label) return names;
  const wasCut = isCut(a) || isCut(b);
  for (const name of new Set([...a.properties.required.keys(), ...b.properties.required.keys()])) {
    const [left, right] = [a.properties.required.get(name), b.properties.required.get(name)];
    if (left === right || (wasCut && agreeUpToCut(left, right))) continue;
    if (distance === 'same' || (left !== undefined && right !== undefined)) names.push(name);
  }
  return [...new Set(names)];
}

/**
 * Reorders `things`, one for each input of `b`, to line up with the inputs of `a`. Phi inputs line up by their edges.
 */
export function alignInputs<Thing>(
  a: Item,
  b: Item,
  things: readonly Thing[],
): readonly (Thing | undefined)[] {
  if (!a.isWholePhi || !b.isWholePhi || things.length === 0) return things;
  const [from, to] = [a.header.predecessors, b.header.predecessors];
  if (from.every((edge, place) => edge.partner === undefined || edge.partner === to[place])) return things;
  const unclaimed = new Map(to.map((edge, place) => [edge, things[place]!]));
  const claimed = from.map(({ partner }) => {
    const thing = partner && unclaimed.get(partner);
    if (partner !== undefined) unclaimed.delete(partner);
    return thing;
  });
  const rest = unclaimed.values();
  return claimed.map((thing) => thing ?? rest.next().value);
}

function haveSameNotes(a: Item, b: Item): boolean {
  if (a.inputs.length !== b.inputs.length) return true;
  return (
    a.notes.length === b.notes.length &&
    alignInputs(a, b, b.notes).every((note, place) => note === a.notes[place])
  );
}

/** Whether two partners test for numbers whose meaning is not known on both sides. */
export function haveBareNumbers(a: Item, b: Item): boolean {
  const isBare = ({ properties }: Item): boolean => !properties.optional.has('stands_for');
  return a.numbers !== undefined && b.numbers !== undefined && (isBare(a) || isBare(b));
}

/** Whether the dump hides which constant this is. */
function isHiddenConstant({ role, value, instruction }: Item): boolean {
  if (role === 'dangling') return value?.omission === 'constant';
  return instruction?.opcode.classes.has('constant') === true && instruction.attributes.value === undefined;
}

/** Whether one dump shows a constant where the other hides one. */
export function isHiddenOnOneSide(a: Item, b: Item): boolean {
  const [hidden, shown] = a.role === 'dangling' ? [a, b] : [b, a];
  return (
    hidden.role === 'dangling' &&
    isHiddenConstant(hidden) &&
    shown.instruction?.opcode.classes.has('constant') === true
  );
}

/**
 * Compares paired items once the matching is finished. Where a removed value was used and an added one now is, the
 * second is taken to replace the first, and its users have not changed. So are names that neither graph defines.
 */
export class PairChecker {
  readonly #replacements = new Map<Item, Item>();
  readonly #numbers = { forward: new Map<string, string>(), backward: new Map<string, string>() };

  /** `isOtherClass` knows from other functions that two numbers do not stand for the same. */
  constructor(
    readonly distance: Distance,
    private readonly isOtherClass?: (before: string, after: string) => boolean,
  ) {}

  /** A build gives each class one number, so two tests that had one must still have, and two that had not must not. */
  #numbersCorrespond(before: string, after: string): boolean {
    const { forward, backward } = this.#numbers;
    if (this.isOtherClass?.(before, after)) return false;
    if (!forward.has(before) && !backward.has(after)) {
      forward.set(before, after);
      backward.set(after, before);
    }
    return forward.get(before) === after;
  }

  #correspond(a: Item, b: Item | undefined): boolean {
    if (b === undefined) return false;
    if (a.partner !== undefined || b.partner !== undefined) return a.partner === b;
    // A dangling item is never listed as added or removed, so a difference between two must show in their user.
    const isDangling = a.role === 'dangling' || b.role === 'dangling';
    if (isDangling && a.label !== b.label && !mayBeCutFromOther(a) && !mayBeCutFromOther(b)) return false;
    if (!this.#replacements.has(a) && !this.#replacements.has(b)) this.#replacements.set(a, b).set(b, a);
    return this.#replacements.get(a) === b;
  }

  #allCorrespond(a: Item, b: Item, left: readonly Item[], right: readonly (Item | undefined)[]): boolean {
    let count = left.length;
    if (count !== right.length) {
      if (!isCut(count < right.length ? a : b)) return false;
      count = Math.min(count, right.length) - 1;
    }
    return left.every((item, place) => place >= count || this.#correspond(item, right[place]));
  }

  #successorsCorrespond(a: Item, b: Item): boolean {
    if (!a.hasUnorderedSuccessors) return this.#allCorrespond(a, b, a.successors, b.successors);
    // The text of a partial graph does not list a jump table's targets.
    if (this.distance !== 'same' && (a.successors.length === 0 || b.successors.length === 0)) return true;
    const targets = new Set(b.successors);
    return (
      a.successors.length === b.successors.length &&
      a.successors.every((target) => target.partner !== undefined && targets.has(target.partner))
    );
  }

  /** What differs between two partners: properties by name, `inputs`, `uses`, `number`, `successors`, `mentions`. */
  differences(a: Item, b: Item): string[] {
    const found = differingProperties(a, b, this.distance);
    const hasEqualProperties = found.length === 0;
    const aligned = a.inputs.length === b.inputs.length ? alignInputs(a, b, b.inputs) : b.inputs;
    if (!this.#allCorrespond(a, b, a.inputs, aligned)) found.push('inputs');
    else if (!haveSameNotes(a, b)) found.push('uses');
    if (haveBareNumbers(a, b) && !this.#numbersCorrespond(a.numbers!, b.numbers!)) found.push('number');
    if (!this.#successorsCorrespond(a, b)) found.push('successors');
    const isStated = this.distance === 'same' || a.mentions.length === b.mentions.length;
    if (hasEqualProperties && isStated && !this.#allCorrespond(a, b, a.mentions, b.mentions))
      found.push('mentions');
    return found;
  }
}
