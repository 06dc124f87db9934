import type { Entry, SAtom, SExp } from './tree.js';
import { escapeCharacter } from './words.js';

/** The characters that a string escapes: the VM's, and lone surrogates, which UTF-8 cannot hold. */
const VM_ESCAPES = /["\\/\p{Cs}]|[^ -\u{10FFFF}]/gu;
/** Leaves `/` alone, and shows what an editor or a terminal would hide or obey. */
export const READABLE_ESCAPES = /["\\\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\uFEFF]/gu;

/** A double as Dart prints it. */
export function doubleText(value: number): string {
  if (Object.is(value, -0)) return '-0.0';
  const text = String(value);
  return Number.isInteger(value) && !text.includes('e') ? `${text}.0` : text;
}

function atomText(atom: SAtom, escapes: RegExp): string {
  if (atom.kind === 'symbol') return atom.value;
  if (atom.kind === 'string') return `"${atom.value.replace(escapes, escapeCharacter)}"`;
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
