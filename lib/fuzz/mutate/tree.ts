/* Mutations of an S-expression tree. The result still scans, so they reach the deserializer and the verifier. */
import { ATTRIBUTES } from '../../il/attributes.js';
import { OPCODES } from '../../il/opcodes/table.js';
import {
  booleanNode,
  doubleNode,
  type Entry,
  entryOf,
  integerNode,
  listNode,
  type SExp,
  type SList,
  stringNode,
  symbolNode,
  tagOf,
} from '../../sexp/tree.js';
import { anyDouble, anyInt64, anyString } from '../generate/atoms.js';
import type { Random } from '../../common/random.js';
import { mutateList } from './text.js';

const SYMBOLS =
  'v0 v1 v999 v2000000000 t0 a0 a9 arg[0] _ B0 B1 B999 null sentinel Unknown x - __proto__'.split(' ');
const TAGS = [...OPCODES.map((opcode) => opcode.name), 'NoSuchOpcode'];
const KEYS = [...Object.keys(ATTRIBUTES), 'some_later_key', '__proto__'];

/** Every list in the tree, the root first. */
function listsOf(root: SExp): SList[] {
  const lists = root.kind === 'list' ? [root] : [];
  for (const { elements, entries } of lists) {
    for (const node of elements) if (node.kind === 'list') lists.push(node);
    for (const { value } of entries) if (value.kind === 'list') lists.push(value);
  }
  return lists;
}

/** Rebuilds a tree from the leaves up. `change` also gets the list as it was. */
export function mapLists(node: SExp, change: (list: SList, old: SList) => SExp): SExp {
  if (node.kind !== 'list') return node;
  const elements = node.elements.map((element) => mapLists(element, change));
  const entries = node.entries.map((entry) => entryOf(entry.key, mapLists(entry.value, change)));
  return change(listNode(elements, entries), node);
}

function anyAtom(random: Random): SExp {
  return random.pick<() => SExp>([
    () => symbolNode(random.pick(SYMBOLS)),
    () => integerNode(anyInt64(random)),
    () => stringNode(anyString(random)),
    () => doubleNode(anyDouble(random)),
    () => booleanNode(random.oneIn(2)),
    () => listNode([]),
  ])();
}

/** Drops, repeats, swaps or retags a node, or puts one of another kind in its place. New nodes may come from `donor`. */
export function mutateTree(random: Random, root: SExp, donor: SExp): SExp {
  const lists = listsOf(root);
  const target = random.pickOrNone(lists);
  if (target === undefined) return root;
  const spare = [...lists, ...listsOf(donor)];
  const anyNode = (): SExp => (random.oneIn(3) ? random.pick(spare) : anyAtom(random));
  const anyEntry = (): Entry => {
    const alike = spare.filter((list) => tagOf(list) === tagOf(target));
    const borrowed = random.pickOrNone(random.pick(random.oneIn(2) ? alike : spare).entries);
    return borrowed && !random.oneIn(3) ? borrowed : entryOf(borrowed?.key ?? random.pick(KEYS), anyNode());
  };
  const { elements, entries } = target;
  const withEntries = (changed: readonly Entry[]): SExp =>
    listNode(elements, [...new Map(changed.map((entry) => [entry.key, entry])).values()]);
  const mutant = random.pick<() => SExp>([
    () => listNode(mutateList(random, elements, anyNode), entries),
    () =>
      listNode(
        elements.toSpliced(random.between(1, Math.max(1, elements.length - 1)), 1, anyNode()),
        entries,
      ),
    () => withEntries(mutateList(random, entries, anyEntry)),
    () => withEntries([...entries, anyEntry()]),
    () => withEntries([...entries, entryOf(random.pickOrNone(entries)?.key ?? random.pick(KEYS), anyNode())]),
    () => {
      const tag = (random.oneIn(2) ? tagOf(random.pick(spare)) : undefined) ?? random.pick(TAGS);
      return listNode([symbolNode(tag), ...elements.slice(1)], entries);
    },
    () => random.pick([anyNode, () => listNode([target]), () => elements.at(-1) ?? target])(),
  ])();
  return mapLists(root, (list, old) => (old === target ? mutant : list));
}
