/* Delta debugging over a list of anything, which the reducers of graphs and of text both use. */

/** Whether a candidate still shows what is being looked for. */
export type ReductionTest<T> = (candidate: T) => boolean | Promise<boolean>;

/** Up to this many items, short runs are tried at every offset, since some items can only be removed together. */
const FEW_ITEMS = 200;

/**
 * Offers runs of items for removal, long ones first. `count` gives the number of items, which
 * falls with each removal. The answer is whether any was removed.
 */
export async function removeChunks(
  count: () => number,
  tryRemoving: (from: number, to: number) => Promise<boolean>,
): Promise<boolean> {
  let hasRemoved = false;
  for (let size = count(); size > 0; size = size > 4 ? Math.ceil(size / 2) : size - 1) {
    // Backwards, since later things depend on earlier ones.
    for (let to = count(); to > 0; ) {
      const from = Math.max(0, to - size);
      const isRemoved = await tryRemoving(from, to);
      hasRemoved ||= isRemoved;
      const slides = !isRemoved && size <= 4 && from > 0 && count() <= FEW_ITEMS;
      to = Math.min(count(), slides ? to - 1 : from);
    }
  }
  return hasRemoved;
}

/** A sublist that still passes the test. */
export async function shrinkList<T>(
  items: readonly T[],
  test: ReductionTest<readonly T[]>,
): Promise<readonly T[]> {
  let best = items;
  await removeChunks(
    () => best.length,
    async (from, to) => {
      const candidate = best.toSpliced(from, to - from);
      if (!(await test(candidate))) return false;
      best = candidate;
      return true;
    },
  );
  return best;
}
