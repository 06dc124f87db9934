/*
 * pattern = form+
 * form    = "(" "not" form ")"
 *         | "(" ("FlowGraph" | "Block" | entry-kind) label? (form | map)* ")"
 *         | "(" ("Constants" | "Entries") (form | map)* ")"
 *         | list
 * term    = "_" | "..." | "?"name | atom | string | list
 * list    = "(" (term | map)* ")"
 * map     = "{" (key term ","?)* "}"
 *
 * Words, strings and comments are those of S-expressions. What a list means depends on its opcode, which
 * lib/query/pattern/faults.ts checks.
 */
import P from 'parsimmon';
import { LIMITS } from '../lib/diagnostics/limits.js';
import { type SAtom, type SExp, symbolNode } from '../lib/sexp/tree.js';
import { atom, blank, key, mark, string } from './sexp.js';

/** A stretch of a pattern's text. It may end in white space and comments. */
export interface Extent {
  readonly offset: number;
  readonly end: number;
}

export interface KeyTerm extends Extent {
  readonly key: string;
  readonly term: Term;
}

export interface ListTerm extends Extent {
  readonly kind: 'list';
  readonly elements: readonly Term[];
  readonly keys: readonly KeyTerm[];
}

/** `any` is `_`, and `rest` is `...`. A `name` is `?i`, or a `v7` or `B3` that was pasted. */
export type Term =
  | ListTerm
  | (Extent &
      (
        | { readonly kind: 'any' }
        | { readonly kind: 'rest' }
        | { readonly kind: 'name'; readonly name: string }
        | { readonly kind: 'atom'; readonly atom: SAtom }
      ));

/** A form that holds others: a block, or a section of the graph. */
export interface GroupForm extends Extent {
  readonly kind: 'group';
  readonly tag: string;
  readonly label: Term | undefined;
  readonly keys: readonly KeyTerm[];
  readonly forms: readonly Form[];
}

/** A list is an instruction. */
export type Form = ListTerm | GroupForm | (Extent & { readonly kind: 'not'; readonly form: Form });

export const LABELLED_GROUPS = 'FlowGraph Block Normal Unchecked OSR Catch Indirect Native'.split(' ');
const PLAIN_GROUPS = ['Constants', 'Entries'];

/** Far deeper than any instruction is printed, and far from the end of the stack. */
const DEEPEST = LIMITS.nestingDepth / 2;

const PASTED_NAME = /^[vB]\d+$/;

/** Where the program's own names and the CPU's stand, `v1` may be a field or a register, and `B1` a class. */
const TAGS_OF_WORDS = new Set(['Slot', 'Class', 'Field', 'LocalVariable', 'TypeParameter', 'ICData']);
const KEYS_OF_WORDS = new Set(['moves', 'cids', 'class_name', 'base_register']);

/** The word that a term is, if it is one. */
export function wordOf(term: Term | undefined): string | undefined {
  return term?.kind === 'atom' && term.atom.kind === 'symbol' ? term.atom.value : undefined;
}

/** The word that a list starts with. */
export function headOf(term: Term | undefined): string | undefined {
  return term?.kind === 'list' ? wordOf(term.elements[0]) : undefined;
}

function asWords(term: Term): Term {
  if (term.kind === 'list') return { ...term, elements: term.elements.map(asWords) };
  if (term.kind !== 'name' || !PASTED_NAME.test(term.name)) return term;
  return { kind: 'atom', atom: symbolNode(term.name), offset: term.offset, end: term.end };
}

function withWords(list: ListTerm): ListTerm {
  const head = headOf(list) ?? '';
  const holdsWord = (at: number): boolean => TAGS_OF_WORDS.has(head) || (head === 'at' && at === 2);
  return {
    ...list,
    elements: list.elements.map((each, at) => (holdsWord(at) ? asWords(each) : each)),
    keys: list.keys.map((each) =>
      head === 'Slot' && each.key === 'name' ? { ...each, term: asWords(each.term) } : each,
    ),
  };
}

// `P.index` would also work out the line and the column, and keep the text in a cache.
const here = P<number>((_, offset) => P.makeSuccess(offset, offset));

function placed<Part extends object>(parser: P.Parser<Part>): P.Parser<Part & Extent> {
  return P.seqMap(here, parser, here, (offset, part, end) => ({ ...part, offset, end }));
}

function termOf(node: SExp, extent: Extent): Term {
  const word = node.kind === 'symbol' ? node.value : '';
  if (word === '_') return { kind: 'any', ...extent };
  if (word === '...' || word === '…') return { kind: 'rest', ...extent };
  if (PASTED_NAME.test(word) || /^\?./.test(word)) return { kind: 'name', name: word, ...extent };
  return { kind: 'atom', atom: node as SAtom, ...extent };
}

const leaf = P.seqMap(here, P.alt(atom, string).desc('an operand'), here, (offset, node, end) =>
  termOf(node, { offset, end }),
);

const open = mark('(').desc('"("');
const close = mark(')').desc('")"');

function mapOf(term: P.Parser<Term>): P.Parser<KeyTerm[]> {
  const pair = P.seqMap(key.desc('a key'), term, (name, value) => ({
    key: name,
    term: KEYS_OF_WORDS.has(name) ? asWords(value) : value,
  }));
  return placed(pair)
    .skip(P.alt(mark(',').desc('","'), P.lookahead('}').desc('"}"')))
    .many()
    .wrap(mark('{').desc('"{"'), mark('}').desc('"}"'));
}

/** Items with maps anywhere among them. */
function withMaps<Item>(
  item: P.Parser<Item>,
  term: P.Parser<Term>,
): P.Parser<{ items: Item[]; keys: KeyTerm[] }> {
  return P.alt<Item | KeyTerm[]>(item, mapOf(term))
    .many()
    .map((parts) => ({
      items: parts.filter((part): part is Item => !Array.isArray(part)),
      keys: parts.filter((part): part is KeyTerm[] => Array.isArray(part)).flat(),
    }));
}

function listOf(levelsLeft: number): P.Parser<ListTerm> {
  if (levelsLeft === 0) return P.fail(`no more than ${DEEPEST} lists within one another`);
  const term = P.alt<Term>(
    leaf,
    P.lazy(() => listOf(levelsLeft - 1)),
  );
  return placed(
    withMaps(term, term)
      .wrap(open, close)
      .map(({ items, keys }) => ({ kind: 'list' as const, elements: items, keys })),
  ).map(withWords);
}

const list = listOf(DEEPEST);
const term = P.alt<Term>(leaf, list);

/** Takes nothing, and gives the word after a `(`. */
const nextHead = P<string>((text, offset) => {
  const head = /\(\s*([^\s(){},"]*)/y;
  head.lastIndex = offset;
  const word = head.exec(text)?.[1];
  return word === undefined ? P.makeFailure(offset, 'a form in parentheses') : P.makeSuccess(offset, word);
});

/** A graph holds sections, which hold entries, which hold a `not`, which holds an instruction. */
const DEEPEST_FORM = 6;

function formOf(levelsLeft: number): P.Parser<Form> {
  if (levelsLeft === 0) return P.fail('fewer forms within one another');
  const inner = formOf(levelsLeft - 1);
  const start = open.then(atom);
  const not = placed(inner.wrap(start, close).map((form) => ({ kind: 'not' as const, form })));
  const group = (tag: string, label: P.Parser<Term | undefined>): P.Parser<Form> =>
    placed(
      P.seqMap(start.then(label), withMaps(inner, term).skip(close), (name, { items, keys }) => ({
        kind: 'group' as const,
        tag,
        label: name,
        keys,
        forms: items,
      })),
    );
  return nextHead.chain((head): P.Parser<Form> => {
    if (head === 'not') return not;
    if (LABELLED_GROUPS.includes(head)) return group(head, leaf.fallback(undefined));
    return PLAIN_GROUPS.includes(head) ? group(head, P.of(undefined)) : list;
  });
}

export const patternForms: P.Parser<Form[]> = blank.then(formOf(DEEPEST_FORM).atLeast(1));
