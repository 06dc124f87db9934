import { TextBuilder } from '../common/text-builder.js';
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

const SPACE = 0x20;
const QUOTE = 0x22;
const OPEN_LIST = 0x28;
const CLOSE_LIST = 0x29;
const COMMA = 0x2c;
const OPEN_MAP = 0x7b;
const CLOSE_MAP = 0x7d;

export function addFlat(out: TextBuilder, node: SExp, escapes: Escapes): void {
  if (node.kind === 'symbol') out.add(node.value);
  else if (node.kind === 'integer') out.addInteger(node.value);
  else if (node.kind === 'string') {
    out.addCode(QUOTE);
    out.add(escaped(node.value, escapes));
    out.addCode(QUOTE);
  } else if (node.kind !== 'list') out.add(atomText(node, escapes));
  else {
    const { elements, entries } = node;
    out.addCode(OPEN_LIST);
    for (let at = 0; at < elements.length; at++) {
      if (at > 0) out.addCode(SPACE);
      addFlat(out, elements[at]!, escapes);
    }
    if (entries.length > 0) {
      out.addCode(SPACE);
      addFlatMap(out, entries, escapes);
    }
    out.addCode(CLOSE_LIST);
  }
}

export function addFlatMap(out: TextBuilder, entries: readonly Entry[], escapes: Escapes): void {
  out.addCode(OPEN_MAP);
  for (const { key, value } of entries) {
    out.addCode(SPACE);
    out.add(key);
    out.addCode(SPACE);
    addFlat(out, value, escapes);
    out.addCode(COMMA);
  }
  out.addCode(SPACE);
  out.addCode(CLOSE_MAP);
}

const builder = new TextBuilder();

/** The text that `print` adds. Calls must not nest, since they share one builder. */
export function printed(print: (out: TextBuilder) => void): string {
  builder.clear();
  print(builder);
  return builder.take();
}

/** A node on one line: the VM's compact layout. */
export function flatText(node: SExp, escapes = VM_ESCAPES): string {
  return node.kind === 'list' ? printed((out) => addFlat(out, node, escapes)) : atomText(node, escapes);
}

export function flatMapText(entries: readonly Entry[]): string {
  return printed((out) => addFlatMap(out, entries, VM_ESCAPES));
}
