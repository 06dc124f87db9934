/* Matching for two graphs of one compilation, in which a name means the same thing before and after a pass. */
import type { Item } from './item.js';
import type { Matcher, PairFilter } from './match.js';
import type { Outline } from './outline.js';

function nameOf({ block, value, instruction, key }: Item): string | undefined {
  if (block !== undefined) return key + block.name;
  if (value?.kind === 'ssa') return `${key} ${value.name}`;
  if (instruction?.deoptId === undefined) return undefined;
  return `${key}:${instruction.deoptId} ${instruction.inputs.map((use) => use.value.name).join()}`;
}

function byName({ items }: Outline): Map<string, Item | undefined> {
  const named = new Map<string, Item | undefined>();
  for (const item of items) {
    const name = nameOf(item);
    if (name !== undefined) named.set(name, named.has(name) ? undefined : item);
  }
  return named;
}

/** A definition under another name is another definition. */
export const keepsName: PairFilter = (a, b) =>
  a.value?.kind !== 'ssa' || b.value?.kind !== 'ssa' || a.value.id === b.value.id;

/** Pairs the items that have one name, or one deopt id and the same inputs. */
export function pairByName(matcher: Matcher): void {
  const later = byName(matcher.b);
  for (const [name, a] of byName(matcher.a)) {
    const b = later.get(name);
    if (a !== undefined && b !== undefined) matcher.pair(a, b);
  }
}
