/* Tells a word that is misspelt from one that only another SDK has, by looking for it in the graph. */
import { matchesGlob } from '../../common/glob.js';
import { append } from '../../common/maps.js';
import { nearNames } from '../../common/suggest.js';
import type { Finding } from '../../diagnostics/diagnostic.js';
import { Instruction } from '../../il/instruction.js';
import { type SExp, tagOf } from '../../sexp/tree.js';
import type { Stranger } from './faults.js';
import type { Listings } from './listing.js';

/** The keys and the words of the graph's lists, by tag. */
function vocabularyOf({ printed, normal }: Listings): Map<string, { keys: Set<string>; words: Set<string> }> {
  const trees = new Map<string, SExp[]>();
  const visit = (node: SExp): void => {
    if (node.kind !== 'list') return;
    const [head] = node.elements;
    append(trees, head?.kind === 'string' ? head.value : (tagOf(node) ?? '('), node);
    node.elements.forEach(visit);
    for (const { value } of node.entries) visit(value);
  };
  for (const { lines } of [printed, normal]) visit(lines[0]!.tree);
  const vocabulary = new Map<string, { keys: Set<string>; words: Set<string> }>();
  for (const [tag, lists] of trees) {
    const [keys, words] = [new Set<string>(), new Set<string>()];
    for (const list of lists.filter((each) => each.kind === 'list')) {
      for (const { key } of list.entries) keys.add(key);
      for (const part of [...list.elements.slice(1), ...list.entries.map(({ value }) => value)])
        if (part.kind === 'symbol' || part.kind === 'string') words.add(part.value);
    }
    vocabulary.set(tag, { keys, words });
  }
  return vocabulary;
}

const MOST_LISTED = 16;

/** The first of the words that the graph does not have either, with what may have been meant. */
export function firstMisspelt(
  strangers: readonly Stranger[],
  listings: Listings,
): { stranger: Stranger; finding: Omit<Finding, 'severity'> } | undefined {
  if (strangers.length === 0) return undefined;
  const vocabulary = [...vocabularyOf(listings)];
  const opcodes = new Set(
    listings.printed.lines.flatMap(({ node }) =>
      node instanceof Instruction ? [node.opcode.name, node.comparison?.opcode.name ?? []].flat() : [],
    ),
  );
  const cleared = new Set<string>();
  for (const stranger of strangers) {
    const { word, owner, message, known, hint, role } = stranger;
    if (cleared.has(`${role} ${owner} ${word}`)) continue;
    const lists = vocabulary.filter(([tag]) => matchesGlob(owner, tag)).map(([, each]) => each);
    const isSeen =
      role === 'opcode'
        ? [...opcodes].some((name) => matchesGlob(word, name))
        : role !== 'tag' && lists.some((each) => each[role === 'key' ? 'keys' : 'words'].has(word));
    if (isSeen) {
      cleared.add(`${role} ${owner} ${word}`);
      continue;
    }
    const options = [
      ...new Set([...known, ...(role === 'key' ? lists.flatMap(({ keys }) => [...keys]) : [])]),
    ];
    const near = nearNames(word.replace(/[*?]/g, ''), options, 3);
    const all =
      role !== 'opcode' && options.length > 0 ? `it takes ${options.slice(0, MOST_LISTED).join(' ')}` : [];
    const notes = [hint ?? (near.length > 0 ? `did you mean ${near.join(', ')}?` : all)].flat();
    return { stranger, finding: { rule: 'unknown-name', message, notes } };
  }
  return undefined;
}
