/*
 * The spellings of the late-2020 dialect that mean the same, as docs/sexp-format.md lists them. This works on
 * trees alone, and shares nothing with the serializer that it is there to check.
 */
import { ATTRIBUTES, type AttributeSpec } from '../il/attributes.js';
import { treeDifference } from '../sexp/difference.js';
import { type Entry, listNode, type SExp, type SList, tagOf, valueAt } from '../sexp/tree.js';

type Default = boolean | number | string | undefined;

const DEFAULTS = new Map<string, Default>([
  ...Object.entries<AttributeSpec>(ATTRIBUTES).map(([name, spec]) => [name, spec.default] as const),
  ...Object.entries({
    deopt_id: -1,
    token_pos: -1,
    try_index: -1,
    fixed_param_count: 0,
    block_type: 'Target',
    nullable: true,
    cid: 0,
    count: 0,
    offset: 0,
    is_megamorphic: false,
    emit_barrier: false,
    kind: 'RegularFunction',
  }),
]);

function isDefault({ key, value }: Entry): boolean {
  return value.kind !== 'list' && value.value === DEFAULTS.get(key);
}

function isBare(node: SExp, tag: string): boolean {
  return node.kind === 'list' && tagOf(node) === tag && node.elements.length + node.entries.length === 1;
}

/** `(Range 1 1)` is `(Range 1)`, and in `targets` the classes `(53 53)` are `53`. */
function isDoubled(first: SExp | undefined, second: SExp | undefined): boolean {
  return second !== undefined && treeDifference(first, second) === undefined;
}

function plainTarget(target: SExp): SExp {
  if (target.kind !== 'list') return target;
  const [span, ...rest] = target.elements;
  if (span?.kind !== 'list' || !isDoubled(span.elements[0], span.elements[1])) return target;
  return listNode([span.elements[0]!, ...rest], target.entries, target.offset);
}

function plainEntry({ key, value, offset }: Entry): Entry {
  let plain = plainNode(value);
  if (key === 'targets' && plain.kind === 'list')
    plain = { ...plain, elements: plain.elements.map(plainTarget) };
  if (key === 'function_name' && plain.kind === 'symbol') plain = { ...plain, kind: 'string', value: '' };
  return { key, value: plain, offset };
}

function plainNode(node: SExp): SExp {
  if (node.kind !== 'list') return node;
  const tag = tagOf(node);
  const elements = node.elements.map(plainNode).filter((element) => !isBare(element, 'Fields'));
  // The keys of Fields are the program's names, and have no defaults.
  const entries = node.entries
    .filter(
      (entry) => tag === 'Fields' || !(isDefault(entry) || (tag === 'value' && entry.key === 'inherit_type')),
    )
    .map(plainEntry)
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  const [, first, second] = elements;
  if (tag === 'Range' && isDoubled(first, second)) elements.pop();
  if (entries.length === 0) {
    if (tag === 'def' && first?.kind === 'symbol' && first.value === '_' && second?.kind === 'list')
      return second;
    const inherits = valueAt(node, 'inherit_type');
    if (tag === 'value' && first !== undefined && inherits?.kind === 'boolean' && !inherits.value)
      return first;
  }
  return { ...node, elements, entries };
}

function idOf(form: SList): unknown {
  const id = form.elements[1];
  return id?.kind === 'symbol' ? id.value : undefined;
}

/** An entry's keys count once, whether they stand under `Entries`, on its Block, or on both. */
function withEntryKeys(block: SList, entry: SList | undefined): SList {
  if (entry === undefined) return block;
  const kind: Entry = { key: 'block_type', value: entry.elements[0]!, offset: entry.offset };
  const keys = new Map([kind, ...entry.entries, ...block.entries].map((pair) => [pair.key, pair]));
  return { ...block, entries: [...keys.values()] };
}

/** The one spelling, among those that mean the same, of a graph that the deserializer accepts. */
export function plainGraphTree(root: SList): SExp {
  const lists = root.elements.filter((element) => element.kind === 'list');
  const pool = lists.filter((list) => tagOf(list) === 'Constants' && !isBare(list, 'Constants'));
  const section = lists.find((list) => tagOf(list) === 'Entries');
  const entries = section?.elements.filter((element) => element.kind === 'list') ?? [];
  const unmatched = new Map(entries.map((entry) => [idOf(entry), entry]));
  const blocks = lists
    .filter((list) => tagOf(list) !== 'Constants' && list !== section)
    .map((block) => {
      const entry = unmatched.get(idOf(block));
      unmatched.delete(idOf(block));
      return withEntryKeys(block, entry);
    });
  // An indirect entry is not among B0's successors, so its place in the list says nothing.
  const isIndirect = (entry: SList): boolean => tagOf(entry) === 'Indirect';
  const listed = [
    ...entries.filter((entry) => !isIndirect(entry)),
    ...entries
      .filter((entry) => isIndirect(entry) && entry.elements.length > 2)
      .sort((a, b) => String(idOf(a)).localeCompare(String(idOf(b)))),
  ].map((entry) => ({ ...entry, entries: [] }));
  const sections = section === undefined ? [] : [{ ...section, elements: [section.elements[0]!, ...listed] }];
  return plainNode({ ...root, elements: [...root.elements.slice(0, 2), ...pool, ...sections, ...blocks] });
}
