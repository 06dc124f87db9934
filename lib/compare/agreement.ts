/* How two items differ, given the partners found so far. The matcher guesses; what this file says is exact. */
import type { Distance } from '../vm/dialect.js';
import type { Item } from './item.js';

/** Where the VM cuts a line depends on the numbers in it. This much before the cut is not trusted. */
const CUT_MARGIN = 200;

function isCut(item: Item): boolean {
  const { header } = item;
  const endsCutHeader =
    item.role === 'listed' && header.members[item.index - header.index]?.role !== 'listed';
  return (item.instruction ?? item.block)?.isCut === true || (endsCutHeader && header.block!.isCut);
}

/** Whether the other graph may have this too, in what the VM cut off a header or off the move before a goto. */
export function mayBeCutFromOther({ role, header, instruction }: Item): boolean {
  const other = header.partner?.block;
  if (role === 'listed') return other?.isCut === true;
  const last = other?.body.at(-1);
  return instruction?.opcode.isControl === true && last?.isCut === true && !last.opcode.isControl;
}

function agreeUpToCut(left = '', right = ''): boolean {
  const trusted = Math.max(0, Math.min(left.length, right.length) - CUT_MARGIN);
  return left.length !== right.length && left.slice(0, trusted) === right.slice(0, trusted);
}

/** The names of the facets in which two items with one key differ. */
export function differingFacets(a: Item, b: Item, distance: Distance): string[] {
  const names: string[] = [];
  for (const [name, text] of a.facets.optional) {
    if (text !== (b.facets.optional.get(name) ?? text)) names.push(name);
  }
  if (a.label === b.label) return names;
  const wasCut = isCut(a) || isCut(b);
  for (const name of new Set([...a.facets.firm.keys(), ...b.facets.firm.keys()])) {
    const [left, right] = [a.facets.firm.get(name), b.facets.firm.get(name)];
    if (left === right || (wasCut && agreeUpToCut(left, right))) continue;
    if (distance === 'same' || (left !== undefined && right !== undefined)) names.push(name);
  }
  return [...new Set(names)];
}

/** Arranges what `b` has for each input to stand opposite `a`'s. A phi's go by the edge that they come in on. */
export function opposite<Thing>(a: Item, b: Item, things: readonly Thing[]): readonly (Thing | undefined)[] {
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
    opposite(a, b, b.notes).every((note, place) => note === a.notes[place])
  );
}

/** Whether the dump hides which constant this is. */
function isHiddenConstant({ role, value, instruction }: Item): boolean {
  if (role === 'loose') return value?.omission === 'constant';
  return instruction?.opcode.classes.has('constant') === true && instruction.attributes.value === undefined;
}

/** Whether one dump shows a constant where the other hides one. */
export function isHiddenOnOneSide(a: Item, b: Item): boolean {
  const [hidden, shown] = a.role === 'loose' ? [a, b] : [b, a];
  return (
    hidden.role === 'loose' &&
    isHiddenConstant(hidden) &&
    shown.instruction?.opcode.classes.has('constant') === true
  );
}

/**
 * Judges links under a finished matching. Where a removed value stood and an added one stands, the second
 * replaces the first, and its users have not changed. Likewise for names that neither graph defines.
 */
export class LinkJudge {
  readonly #replacements = new Map<Item, Item>();

  constructor(readonly distance: Distance) {}

  #correspond(a: Item, b: Item | undefined): boolean {
    if (b === undefined) return false;
    if (a.partner !== undefined || b.partner !== undefined) return a.partner === b;
    // Nothing else would report these.
    const isLoose = a.role === 'loose' || b.role === 'loose';
    if (isLoose && a.label !== b.label && !mayBeCutFromOther(a) && !mayBeCutFromOther(b)) return false;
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

  /** What differs between two partners: facets by name, `inputs`, `uses`, `successors` and `mentions`. */
  differences(a: Item, b: Item): string[] {
    const found = differingFacets(a, b, this.distance);
    const isFacetEqual = found.length === 0;
    const opposing = a.inputs.length === b.inputs.length ? opposite(a, b, b.inputs) : b.inputs;
    if (!this.#allCorrespond(a, b, a.inputs, opposing)) found.push('inputs');
    else if (!haveSameNotes(a, b)) found.push('uses');
    if (!this.#successorsCorrespond(a, b)) found.push('successors');
    const isStated = this.distance === 'same' || a.mentions.length === b.mentions.length;
    if (isFacetEqual && isStated && !this.#allCorrespond(a, b, a.mentions, b.mentions))
      found.push('mentions');
    return found;
  }
}
