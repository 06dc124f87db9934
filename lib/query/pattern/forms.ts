/* What the forms of a pattern are made of. */
import {
  type Extent,
  type Form,
  type GroupForm,
  headOf,
  type KeyTerm,
  type ListTerm,
  type Term,
  wordOf,
} from '../../../grammar/pattern.js';
import { oncePer } from '../../common/memoize.js';
import { shortened } from '../../common/shortened.js';
import { isDartValueTag } from '../../formats/sexp/dart-values.js';

/** Instructions in order, with names for what they share. `parsePattern` makes one. */
export interface Pattern {
  /** As it was written. */
  readonly text: string;
  readonly forms: readonly Form[];
}

/** A form that stands for one line of a listing. */
export type LineForm = ListTerm | GroupForm;

/** An instruction's form without its `def`. */
interface InstructionParts {
  readonly result: Term | undefined;
  readonly defKeys: readonly KeyTerm[];
  /** A name or a glob. */
  readonly opcode: string;
  /** Where the opcode is written, or what stands for it. */
  readonly head: Extent;
  readonly operands: readonly Term[];
  readonly keys: readonly KeyTerm[];
}

/** Whether the term spells a Dart value, such as `1`, `null` or `(Printed "…")`. */
export function isLiteral(term: Term): boolean {
  if (term.kind === 'list') return isDartValueTag(headOf(term));
  if (term.kind !== 'atom') return false;
  return term.atom.kind !== 'symbol' || term.atom.value === 'null' || term.atom.value === 'sentinel';
}

/** `(def ?c 1)` is how a constant is printed, and stands for a boxed or an unboxed one. */
export const partsOf = oncePer((form: ListTerm): InstructionParts => {
  const isDef = headOf(form) === 'def';
  const def = isDef ? { result: form.elements[1], defKeys: form.keys } : { result: undefined, defKeys: [] };
  const held = isDef ? (form.elements[2] ?? form) : form;
  if (isDef && isLiteral(held))
    return { ...def, opcode: '*Constant', head: held, operands: [held], keys: [] };
  if (held.kind !== 'list') return { ...def, opcode: '*', head: held, operands: [], keys: [] };
  const [head = held, ...operands] = held.elements;
  const opcode = head.kind === 'atom' ? String(head.atom.value) : '*';
  return { ...def, opcode, head, operands, keys: held.keys };
});

/** Whether the term is an operator or a kind, and not an input. */
export function isWordOperand(term: Term | undefined): boolean {
  if (term?.kind === 'any') return true;
  const word = wordOf(term);
  return word !== undefined && !isLiteral(term!) && !/^[ta]\d+$/.test(word);
}

/** Visits a term and all within it. */
function eachTerm(term: Term, withKeys: boolean, visit: (term: Term) => void): void {
  visit(term);
  if (term.kind !== 'list') return;
  for (const element of term.elements) eachTerm(element, withKeys, visit);
  if (withKeys) for (const key of term.keys) eachTerm(key.term, withKeys, visit);
}

function collectNames(form: LineForm, withKeys: boolean): string[] {
  const names = new Set<string>();
  const terms =
    form.kind === 'list'
      ? [form]
      : [form.label ?? [], withKeys ? form.keys.map(({ term }) => term) : []].flat();
  for (const term of terms) eachTerm(term, withKeys, (each) => each.kind === 'name' && names.add(each.name));
  return [...names];
}

/** The names in a form. Those of the forms that a group holds are not its own. */
export const namesIn = oncePer((form: LineForm) => collectNames(form, true));

/** The names that stand outside the form's maps. */
export const operandNamesIn = oncePer((form: LineForm) => collectNames(form, false));

export const LONGEST_QUOTE = 160;

/** Part of a pattern on one line, without its comments. */
export function quote({ text }: Pick<Pattern, 'text'>, { offset, end }: Extent): string {
  const words = text
    .slice(offset, end)
    .replace(/("(?:[^"\\]|\\.)*")|(?:\s|(?<![^\s(){},]);.*)+/g, (_, string?: string) => string ?? ' ');
  return shortened(words.trim(), LONGEST_QUOTE);
}

/** Like `quote`, but a group is shown without what it holds. */
export function quoteForm(pattern: Pattern, form: Form): string {
  const first = form.kind === 'group' ? form.forms[0] : undefined;
  return first === undefined ? quote(pattern, form) : `${quote(pattern, { ...form, end: first.offset })} …)`;
}
