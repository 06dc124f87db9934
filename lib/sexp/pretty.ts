import { encodeUtf8 } from '../common/bytes.js';
import { flatMapText, flatText } from './flat.js';
import type { Entry, SExp, SList } from './tree.js';

const WIDTH = 80;

/** The VM's pretty layout, byte for byte: elements are packed greedily into 80 columns. */
export function prettyText(node: SExp): string {
  if (node.kind !== 'list') return flatText(node);
  const parts: string[] = [];
  printList(node, 0, parts);
  return parts.join('');
}

function newLine(indent: number): string {
  return `\n${' '.repeat(indent)}`;
}

function printList(list: SList, indent: number, parts: string[]): void {
  parts.push('(');
  let room = WIDTH - indent - 1;
  list.elements.forEach((element, index) => {
    room = place(element, indent + 1, index === 0 ? '' : ' ', room, parts);
  });
  if (list.entries.length > 0) printMap(list.entries, indent, room, parts);
  parts.push(')');
}

function printMap(entries: readonly Entry[], indent: number, room: number, parts: string[]): void {
  const width = mapWidth(entries, WIDTH);
  if (width < room - 1) parts.push(' ', flatMapText(entries));
  else if (width < WIDTH - indent - 3) parts.push(newLine(indent + 1), flatMapText(entries));
  else {
    parts.push(newLine(indent + 1), '{');
    for (const { key, value } of entries) {
      parts.push(newLine(indent + 3), key);
      place(value, indent + 3, ' ', WIDTH - indent - 5 - byteWidth(key), parts);
      parts.push(',');
    }
    parts.push(newLine(indent + 1), '}');
  }
}

/** Prints a node on this line if it fits and else on the next. Returns the room that is left. */
function place(node: SExp, indent: number, gap: string, room: number, parts: string[]): number {
  const width = flatWidth(node, WIDTH);
  if (gap.length + width < room) {
    parts.push(gap, flatText(node));
    return room - gap.length - width;
  }
  parts.push(newLine(indent));
  const freshRoom = WIDTH - indent - 2;
  if (width < freshRoom || node.kind !== 'list') {
    parts.push(flatText(node));
    return freshRoom - width;
  }
  printList(node, indent, parts);
  return 0;
}

// These stop counting past `enough`, so that deep nesting does not make printing quadratic.

function flatWidth(node: SExp, enough: number): number {
  if (node.kind !== 'list') {
    const isLong = typeof node.value === 'string' && node.value.length > WIDTH;
    return isLong ? WIDTH : byteWidth(flatText(node));
  }
  let width = Math.max(2, node.elements.length + 1);
  for (const element of node.elements) {
    if (width > enough) return width;
    width += flatWidth(element, enough - width);
  }
  return node.entries.length === 0 ? width : width + 1 + mapWidth(node.entries, enough - width);
}

function mapWidth(entries: readonly Entry[], enough: number): number {
  let width = '{ }'.length;
  for (const { key, value } of entries) {
    if (width > enough) return width;
    width += '  ,'.length + byteWidth(key) + flatWidth(value, enough - width);
  }
  return width;
}

function byteWidth(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : encodeUtf8(text).length;
}
