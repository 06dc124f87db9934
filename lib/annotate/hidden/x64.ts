/* What the machine code of one instruction tells, on x64. */
import { EMPTY_LIST_INDEX, type Listing, type MachineReader, type PoolLoad } from './listing.js';

const POOL = /^\w+ (\w+),\[pp\+(0x[\da-f]+)\]\s*(.*)$/s;
const EMPTY_LIST = /\[thr\+\w+\]\s+(_\w*List len:0)$/;
/** The pool's entries follow a header of two words, and its register holds a tagged pointer. */
const FIRST_ENTRY = 15;
const HEAP_TAG = 1;
const OBJECT = '\\[(?!thr|pp|rbp|rsp)\\w+\\+(0x[\\da-f]+|\\d+)\\]';
const LOAD = new RegExp(`^mov(?:q|sd|ups) \\w+,${OBJECT}$`);
const STORE = new RegExp(`^mov(?:q|sd|ups) ${OBJECT},`);
/** A typed list's elements follow its tags, its data pointer and its length. */
const FIRST_ELEMENT = 24;
const SCALED = /\[(?!rbp|rsp)\w+\+\w+\*([1248])(?:\+\w+)?\]/;
/** `roundsd` prints its operands wrongly, so its mode is taken from its last byte. */
const ROUNDING = new Map([
  ['09', 'floor'],
  ['0a', 'ceil'],
  ['0b', 'truncate'],
]);

function sole<Item>(items: readonly Item[]): Item | undefined {
  return items.length === 1 ? items[0] : undefined;
}

function captures(listing: Listing, pattern: RegExp): string[] {
  return listing.flatMap(({ text }) => pattern.exec(text)?.[1] ?? []);
}

export const X64: MachineReader = {
  recognizes: (listing) => listing.some(({ text }) => /^(?:ret$|movq |push rbp$)/.test(text)),

  poolLoads: (listing) =>
    listing.flatMap(({ text }): PoolLoad[] => {
      const empty = EMPTY_LIST.exec(text)?.[1];
      if (empty !== undefined) return [{ index: EMPTY_LIST_INDEX, printed: empty, isDescriptor: false }];
      const [, register, offset, printed] = POOL.exec(text) ?? [];
      if (offset === undefined) return [];
      const index = (Number(offset) - FIRST_ENTRY) / 8;
      return [{ index, printed: printed || undefined, isDescriptor: register === 'r10' }];
    }),

  fieldOffset(listing, isStore) {
    const [offset] = captures(listing, isStore ? STORE : LOAD);
    return offset === undefined ? undefined : Number(offset) + HEAP_TAG;
  },

  indexScale(listing, isIndexTagged) {
    const factor = sole([...new Set(captures(listing, SCALED))]);
    if (factor === undefined) return undefined;
    // A tagged index is twice its value, unless the code halves it first. For 16 bytes, an untagged one is doubled.
    const isHalved = captures(listing, /^(sarq) /).length > 0;
    const isDoubled = captures(listing, /^(addq|shlq) /).length > 0;
    if (isIndexTagged) return isDoubled ? undefined : Number(factor) * (isHalved ? 1 : 2);
    return isHalved ? undefined : Number(factor) * (isDoubled ? 2 : 1);
  },

  elementOffset(listing, isUntagged) {
    const offset = sole(captures(listing, new RegExp(OBJECT)));
    return offset === undefined ? undefined : Number(offset) - (isUntagged ? 0 : FIRST_ELEMENT - HEAP_TAG);
  },

  shape(listing) {
    const tagged = sole(captures(listing, /^mov[lq] \w+,(0x[\da-f]+|\d+)$/));
    return tagged === undefined ? undefined : Number(tagged) / 2;
  },

  minOrMax(listing) {
    // The left operand is replaced unless it is already the answer.
    const test = sole(captures(listing, /^(cmovgeq|cmovlq|jc|ja) /));
    return test && (test === 'cmovgeq' || test === 'jc' ? 'min' : 'max');
  },

  rounding(listing) {
    const rounds = listing.filter(({ text }) => text.startsWith('roundsd '));
    if (rounds.length > 0) return ROUNDING.get(sole(rounds)?.bytes.slice(-2) ?? '');
    return captures(listing, /^(cvttsd2si)/).length === 1 ? 'truncate' : undefined;
  },
};
