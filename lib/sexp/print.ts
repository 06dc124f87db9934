import { flatMapText, flatText, READABLE_ESCAPES } from './flat.js';
import { prettyText } from './pretty.js';
import { type SExp, type SList, tagOf } from './tree.js';

/** `lines` is dartil's own, made for diffs; the others are the VM's. */
export const LAYOUTS = ['lines', 'pretty', 'compact'] as const;

/** `lines` puts one instruction on each line, `pretty` wraps as the VM did, and `compact` is a single line. */
export type Layout = (typeof LAYOUTS)[number];

/** One node's text, with no line break at its end. Keys keep their order. */
export function printSexp(node: SExp, layout: Layout = 'lines'): string {
  if (layout === 'compact') return flatText(node);
  return layout === 'pretty' ? prettyText(node) : linesText(node, 0);
}

/** The leading atoms and the map head the list, and each further element has a line of its own. */
function linesText(node: SExp, depth: number): string {
  if (node.kind !== 'list' || !isSpread(node, depth)) return flatText(node, READABLE_ESCAPES);
  const { elements, entries } = node;
  const firstList = elements.findIndex(({ kind }) => kind === 'list');
  const head = elements.slice(0, firstList).map((atom) => flatText(atom, READABLE_ESCAPES));
  if (entries.length > 0) head.push(flatMapText(entries, READABLE_ESCAPES));
  const lines = elements.slice(firstList).map((element) => linesText(element, depth + 1));
  return `(${[head.join(' '), ...lines].join(`\n${' '.repeat(depth + 1)}`)})`;
}

/** The two outer levels are spread, and below them a list that ends with a `(def …)`. */
function isSpread({ elements }: SList, depth: number): boolean {
  return depth < 2 ? elements.some(({ kind }) => kind === 'list') : tagOf(elements.at(-1)) === 'def';
}
