import { Item } from './level.js';

const SPACING = 2 ** 30;

/**
 * The items that cross one rank, from left to right, as a sweep goes down the ranks. It is a linked list, so that the
 * work for a rank depends only on the items that begin or end there, however many trunks pass by. `Item.position`
 * increases along the list, so that any two items compare in constant time.
 */
export class Row {
  readonly #head = new Item('entry');
  #tail = this.#head;

  /** Puts an item just to the right of another, or else last. */
  insert(item: Item, after: Item = this.#tail): void {
    const next = after.right;
    if (next !== undefined && next.position - after.position < 2) this.#spread();
    item.position =
      next === undefined ? after.position + SPACING : Math.floor((after.position + next.position) / 2);
    this.#join(after, item);
    this.#join(item, next);
  }

  remove(item: Item): void {
    this.#join(item.left!, item.right);
  }

  #join(left: Item, right: Item | undefined): void {
    left.right = right;
    if (right === undefined) this.#tail = left;
    else right.left = left;
  }

  #spread(): void {
    for (let item = this.#head; item.right !== undefined; item = item.right) {
      item.right.position = item.position + SPACING;
    }
  }
}
