/* Rewrites a graph's S-expressions into the forms that earlier VMs wrote, to exercise the reader's support for them. */
import { entryOf, listNode, type SExp, type SList, symbolNode, tagOf, valueAt } from '../../sexp/tree.js';
import type { Random } from '../../common/random.js';
import { mapLists } from './tree.js';

/** Gives a list as an earlier VM wrote it, or undefined when it has no such form. */
type Respelling = (list: SList) => SExp | undefined;

function without({ elements, entries }: SList, ...keys: string[]): SList {
  return listNode(
    elements,
    entries.filter(({ key }) => !keys.includes(key)),
  );
}

function retagged({ elements, entries }: SList, tag: string): SList {
  return listNode(elements.with(0, symbolNode(tag)), entries);
}

const renaming =
  (from: string, to: string): Respelling =>
  (list) =>
    tagOf(list) === from ? retagged(list, to) : undefined;

/** What is now under `key` was the element at `place`. */
const keyWasOperand =
  (key: string, place: number, tags?: readonly string[]): Respelling =>
  (list) => {
    const value = valueAt(list, key);
    if (value === undefined || tags?.includes(tagOf(list) ?? '') === false) return undefined;
    return listNode(list.elements.toSpliced(place, 0, value), without(list, key).entries);
  };

/** Gives a call its callee as its only operand, and other names for the arguments in its environment. */
function withPushes(
  call: SList,
  nameOf: (place: number) => string,
): { pushes: SExp[]; call: SList } | undefined {
  const callee = valueAt(call, 'function') ?? valueAt(call, 'interface_target');
  if (callee === undefined) return undefined;
  const [tag, ...passed] = call.elements;
  const entries = without(call, 'function', 'interface_target').entries.map(({ key, value }) => {
    if (key !== 'env' || value.kind !== 'list') return entryOf(key, value);
    const names = passed.map((_, place) => symbolNode(nameOf(place)));
    return entryOf(key, listNode([...value.elements.slice(0, -passed.length), ...names], value.entries));
  });
  return {
    pushes: passed.map((use) => listNode([symbolNode('PushArgument'), use])),
    call: listNode([tag!, callee], entries),
  };
}

const argumentsWerePushed =
  (nameOf: (place: number) => string): Respelling =>
  (block) => {
    if (tagOf(block) !== 'Block') return undefined;
    const elements = block.elements.flatMap((element) => {
      if (element.kind !== 'list') return element;
      const bare = tagOf(element) === 'def' ? element.elements[2] : element;
      const older = bare?.kind === 'list' ? withPushes(bare, nameOf) : undefined;
      if (older === undefined) return element;
      return [
        ...older.pushes,
        bare === element ? older.call : listNode(element.elements.with(2, older.call), element.entries),
      ];
    });
    return listNode(elements, block.entries);
  };

const entriesWereInTheRoot: Respelling = (list) => {
  if (tagOf(list) !== 'FlowGraph') return undefined;
  const elements = list.elements.flatMap((element) =>
    element.kind === 'list' && tagOf(element) === 'Entries'
      ? element.elements.flatMap((entry) =>
          entry.kind === 'list'
            ? retagged(listNode(entry.elements), `${tagOf(entry)?.toLowerCase()}-entry`)
            : [],
        )
      : element,
  );
  return retagged(listNode(elements, list.entries), 'function');
};

const EARLIEST_TAGS = [entriesWereInTheRoot, renaming('Constants', 'constants'), renaming('Block', 'block')];

const RESPELLINGS: readonly Respelling[] = [
  renaming('ImmutableList', 'Array'),
  keyWasOperand('cid', 1, ['CompileType']),
  keyWasOperand('name', 1, ['Type']),
  keyWasOperand('outer', Infinity),
  keyWasOperand('closure_function', 2),
  argumentsWerePushed((place) => `a${place}`),
  argumentsWerePushed((place) => `arg[${place}]`),
  (list) => (tagOf(list) === 'Function' ? list.elements[1] : undefined),
  (list) => without(list, 'block_type', 'try_index'),
  (list) => (tagOf(list) === 'Parameter' ? without(list, 'param_offset', 'representation') : undefined),
  (list) => {
    const kind = tagOf(list) === 'Slot' ? valueAt(list, 'kind') : undefined;
    if (kind?.kind !== 'symbol') return undefined;
    const older = symbolNode(kind.value === 'DartField' ? 'kDartField' : 'kNativeSlot');
    return listNode(list.elements, [...without(list, 'kind').entries, entryOf('kind', older)]);
  },
];

/** Takes a graph's tree back toward the dialects of 2019. The format changed a feature at a time, so any mix goes. */
export function inOlderDialect(random: Random, root: SExp): SExp {
  const chosen = [...RESPELLINGS.filter(() => random.oneIn(3)), ...(random.oneIn(2) ? EARLIEST_TAGS : [])];
  return mapLists(root, (list) =>
    chosen.reduce<SExp>((node, respell) => (node.kind === 'list' && respell(node)) || node, list),
  );
}
