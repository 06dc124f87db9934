import type { TextBuilder } from '../common/text-builder.js';
import { addFlat, addFlatMap, flatText, printed, READABLE_ESCAPES } from './flat.js';
import { prettyText } from './pretty.js';
import { type SExp, type SList, tagOf } from './tree.js';

/** `lines` is dartil's own, made for diffs; the others are the VM's. */
export const LAYOUTS = ['lines', 'pretty', 'compact'] as const;

/** `lines` puts one instruction on each line, `pretty` wraps as the VM did, and `compact` is a single line. */
export type Layout = (typeof LAYOUTS)[number];

/** One node's text, with no line break at its end. Keys keep their order. */
export function printSexp(node: SExp, layout: Layout = 'lines'): string {
  if (layout === 'compact') return flatText(node);
  return layout === 'pretty' ? prettyText(node) : printed((out) => addLines(out, node, 0));
}

/** The leading atoms and the map head the list, and each further element has a line of its own. */
function addLines(out: TextBuilder, node: SExp, depth: number): void {
  if (node.kind !== 'list' || !isSpread(node, depth)) return addFlat(out, node, READABLE_ESCAPES);
  const { elements, entries } = node;
  out.add('(');
  let index = 0;
  for (; elements[index]!.kind !== 'list'; index++) {
    if (index > 0) out.add(' ');
    addFlat(out, elements[index]!, READABLE_ESCAPES);
  }
  if (entries.length > 0) {
    if (index > 0) out.add(' ');
    addFlatMap(out, entries, READABLE_ESCAPES);
  }
  const newLine = `\n${' '.repeat(depth + 1)}`;
  for (; index < elements.length; index++) {
    out.add(newLine);
    addLines(out, elements[index]!, depth + 1);
  }
  out.add(')');
}

/** The two outer levels are spread, and below them a list that ends with a `(def …)`. */
function isSpread({ elements }: SList, depth: number): boolean {
  return depth < 2 ? elements.some(({ kind }) => kind === 'list') : tagOf(elements.at(-1)) === 'def';
}
