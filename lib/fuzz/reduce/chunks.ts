/* Delta debugging over a list of anything, which the reducers of graphs and of text both use. */

/** Whether a candidate still shows what is being looked for. */
export type ReductionTest<T> = (candidate: T) => boolean | Promise<boolean>;

/** Up to this many items, short runs are tried at every offset, since some items can only be removed together. */
const FEW_ITEMS = 200;

/** Something seen as a list of items that can be removed. */
export interface Items<T> {
  readonly count: number;
  without(from: number, to: number): T;
}

/** Removes runs of items, long ones first, wherever the rest still passes the test. */
export async function removeChunks<T>(
  whole: T,
  itemsOf: (whole: T) => Items<T>,
  test: ReductionTest<T>,
): Promise<T> {
  let best = whole;
  let items = itemsOf(best);
  for (let size = items.count; size > 0; size = size > 4 ? Math.ceil(size / 2) : size - 1) {
    // Backwards, since later things depend on earlier ones.
    for (let to = items.count; to > 0; ) {
      const from = Math.max(0, to - size);
      const candidate = items.without(from, to);
      const passes = await test(candidate);
      if (passes) [best, items] = [candidate, itemsOf(candidate)];
      const slides = !passes && size <= 4 && from > 0 && items.count <= FEW_ITEMS;
      to = Math.min(items.count, slides ? to - 1 : from);
    }
  }
  return best;
}

/** A sublist that still passes the test. */
export function shrinkList<T>(items: readonly T[], test: ReductionTest<readonly T[]>): Promise<readonly T[]> {
  return removeChunks(
    items,
    (list) => ({ count: list.length, without: (from, to) => list.toSpliced(from, to - from) }),
    test,
  );
}
