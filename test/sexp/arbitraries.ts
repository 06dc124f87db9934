import fc from 'fast-check';
import { scanSexps } from '../../lib/sexp/scan.js';
import {
  booleanNode,
  doubleNode,
  entryOf,
  integerNode,
  listNode,
  type SExp,
  stringNode,
  symbolNode,
} from '../../lib/sexp/tree.js';
import { isSymbolText } from '../../lib/sexp/words.js';

export const SEEDED = { seed: 20, numRuns: 400 };

const anyUnit = fc.oneof(
  fc.constantFrom(...Array.from('"\\/\0\n\r\t\b\f\x7f\u2028\ufeffé😀; a')),
  fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code)),
);

const symbol = fc
  .oneof(
    fc.constantFrom('def', '-', 'e1', 'a:<anonymous closure>', '__proto__', '[]='),
    fc.string({ minLength: 1 }),
  )
  .filter(isSymbolText);

export const anyTree = fc.letrec<{ node: SExp; list: SExp }>((tie) => ({
  node: fc.oneof(
    { depthSize: 'small' },
    symbol.map((text) => symbolNode(text)),
    fc.boolean().map((value) => booleanNode(value)),
    fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }).map((value) => integerNode(value)),
    fc.double().map((value) => doubleNode(value)),
    fc.string({ unit: anyUnit }).map((text) => stringNode(text)),
    { weight: 3, arbitrary: tie('list') },
  ),
  list: fc
    .tuple(
      fc.array(tie('node'), { maxLength: 5 }),
      fc.uniqueArray(fc.tuple(symbol, tie('node')), { maxLength: 3, selector: ([key]) => key }),
    )
    .map(([elements, pairs]) =>
      listNode(
        elements,
        pairs.map(([key, value]) => entryOf(key, value)),
      ),
    ),
})).list;

/** The one node of a sound text. */
export function parse(text: string): SExp {
  const { nodes, error } = scanSexps(text);
  if (error !== undefined || nodes.length !== 1)
    throw new Error(error?.message ?? `${nodes.length} nodes in ${text}`);
  return nodes[0]!;
}
