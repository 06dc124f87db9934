/* Hashes each item by what surrounds it (Weisfeiler-Leman colour refinement). Value and block numbers play no part. */
import type { Item } from './item.js';

function mix(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) + Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return Math.imul(mixed ^ (mixed >>> 16), 0x27d4eb2f) + 1;
}

function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

/** A colour for each item's `index`, from its label alone. */
export function labelColours(items: readonly Item[]): Int32Array {
  return Int32Array.from(items, (item) => hashText(item.label));
}

function inOrder(hash: number, items: readonly Item[], colours: Int32Array): number {
  let mixed = mix(hash, items.length);
  for (const item of items) mixed = mix(mixed, colours[item.index]!);
  return mixed;
}

function inAnyOrder(hash: number, items: readonly Item[], colours: Int32Array): number {
  let sum = 0;
  for (const item of items) sum = (sum + mix(1, colours[item.index]!)) | 0;
  return mix(hash, sum);
}

function withInputs(item: Item, colours: Int32Array): number {
  return (item.isWholePhi ? inAnyOrder : inOrder)(colours[item.index]!, item.inputs, colours);
}

/** One round in which each item takes in the colours of its inputs. */
export function refineByInputs(items: readonly Item[], colours: Int32Array): Int32Array {
  return Int32Array.from(items, (item) => withInputs(item, colours));
}

/** One round in which colours cross every link, both ways. */
export function refineByAllLinks(items: readonly Item[], colours: Int32Array): Int32Array {
  const received = new Int32Array(items.length);
  const send = (to: Item, colour: number): void => {
    received[to.index]! += colour;
  };
  const refined = Int32Array.from(items, (item) => {
    const own = colours[item.index]!;
    item.inputs.forEach((input, place) => {
      const edge = item.isWholePhi ? item.header.predecessors[place] : undefined;
      const use = mix(own, hashText(item.notes[place] ?? ''));
      send(input, mix(use, edge === undefined ? place : colours[edge.index]!));
      if (edge !== undefined)
        send(edge, mix(colours[input.index]!, mix(use, item.index - item.header.index)));
      else send(item, mix(use, place));
    });
    item.mentions.forEach((mention, place) => send(mention, mix(own, ~place)));
    item.successors.forEach((successor, place) =>
      send(successor, mix(own, item.hasUnorderedSuccessors ? 0 : place)),
    );
    let colour = inOrder(withInputs(item, colours), item.mentions, colours);
    colour = (item.hasUnorderedSuccessors ? inAnyOrder : inOrder)(colour, item.successors, colours);
    colour = (item.block?.kind === 'graph' ? inAnyOrder : inOrder)(colour, item.members, colours);
    return mix(colour, colours[item.header.index]!);
  });
  return refined.map((colour, index) => mix(colour, received[index]!));
}
