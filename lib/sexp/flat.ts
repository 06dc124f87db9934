import type { Entry, SAtom, SExp } from './tree.js';
import { escapeCharacter } from './words.js';

/** The characters that a string escapes. */
type Escapes = RegExp;

/** The VM's, and lone surrogates, which UTF-8 cannot hold. */
const VM_ESCAPES: Escapes = /["\\/\p{Cs}]|[^ -\u{10FFFF}]/gu;
/** Leaves `/` alone, and shows what an editor or a terminal would hide or obey. */
export const READABLE_ESCAPES: Escapes = /["\\\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\uFEFF]/gu;

/** Far cheaper than either of those, and most strings have none. */
const MAY_NEED_ESCAPE = /["\\/]|[^ -~]/;

function doubleText(value: number): string {
  if (Object.is(value, -0)) return '-0.0';
  const text = String(value);
  return Number.isInteger(value) && !text.includes('e') ? `${text}.0` : text;
}

function escaped(text: string, escapes: Escapes): string {
  return MAY_NEED_ESCAPE.test(text) ? text.replace(escapes, escapeCharacter) : text;
}

function atomText(atom: SAtom, escapes: Escapes): string {
  if (atom.kind === 'symbol') return atom.value;
  if (atom.kind === 'string') return `"${escaped(atom.value, escapes)}"`;
  return atom.kind === 'double' ? doubleText(atom.value) : String(atom.value);
}

/** A node on one line: the VM's compact layout. */
export function flatText(node: SExp, escapes = VM_ESCAPES): string {
  if (node.kind !== 'list') return atomText(node, escapes);
  const { elements, entries } = node;
  let text = '(';
  for (let at = 0; at < elements.length; at++) text += (at > 0 ? ' ' : '') + flatText(elements[at]!, escapes);
  return entries.length > 0 ? `${text} ${flatMapText(entries, escapes)})` : `${text})`;
}

export function flatMapText(entries: readonly Entry[], escapes = VM_ESCAPES): string {
  let text = '{';
  for (const { key, value } of entries) text += ` ${key} ${flatText(value, escapes)},`;
  return `${text} }`;
}
