import {
  type AttributeKind,
  type AttributeName,
  type AttributeTypes,
  type AttributeValue,
  attributeSpec,
  type LocalVariable,
  type Slot,
} from '../../il/attributes.js';
import type { GraphBuilder } from '../../il/builder.js';
import { type DartValue, resolveConstant } from '../../il/dart-value.js';
import type { Cursor } from './cursor.js';
import {
  printCidResults,
  printCids,
  printICData,
  printTargets,
  readCidResults,
  readCids,
  readICData,
  readTargets,
} from './feedback.js';
import { parseConstraint, parseInt64, printConstraint } from './range.js';
import { firstLineOf, printDartValue, printType } from './values.js';

/** What the writer puts for an attribute that the graph does not have. */
export const UNKNOWN = '<unknown>';

/** How one attribute is spelled among an instruction's operands. */
export type Field<Type = AttributeValue> = { print(value: Type): string } & (
  | {
      /** It has a syntax of its own, which tells where it ends. */
      readonly extent: 'syntax';
      read(cursor: Cursor): Type | undefined;
    }
  | {
      /**
       * It is text from the program, and ends where the rest of the line fits. A name has no comma outside
       * parentheses, a phrase may; a constant may hold anything, unbalanced parentheses included.
       */
      readonly extent: 'name' | 'phrase' | 'constant';
      parse(text: string, builder: GraphBuilder): Type | undefined;
    }
);

const SYMBOL = /unary-|is!|[A-Za-z_]\w*|[-+*/%~&|^<>=!]+/y;
const DIGITS = /-?\d+/y;
const LOCAL = /^(.*?)(?: @(-?\d{1,15}))?$/s;

function dartValueField(
  extent: 'name' | 'phrase' | 'constant',
  parse: (text: string) => DartValue,
): Field<DartValue> {
  return { extent, parse, print: (value) => printDartValue(resolveConstant(value) ?? value) };
}

const printed = (text: string): DartValue => ({ kind: 'printed', text });
const PHRASE: Field<string> = { extent: 'phrase', parse: (text) => text, print: firstLineOf };

function parseLocal(text: string): LocalVariable {
  const [, name = '', index] = LOCAL.exec(text) ?? [];
  return { ...(name !== '' && { name }), ...(index !== undefined && { index: Number(index) + 0 }) };
}

function printSlot({ name, field, slotKind, byteOffset }: Slot): string {
  if (name !== undefined) return firstLineOf(name);
  if (field !== undefined) return printDartValue(resolveConstant(field) ?? field);
  return firstLineOf(`${slotKind ?? 'slot'}${byteOffset === undefined ? '' : `@${byteOffset}`}`);
}

const FIELDS_BY_KIND: { readonly [Kind in AttributeKind]?: Field<AttributeTypes[Kind]> } = {
  integer: { extent: 'syntax', read: (cursor) => cursor.integer(), print: String },
  int64: { extent: 'syntax', read: (cursor) => parseInt64(cursor.match(DIGITS)?.[0] ?? ''), print: String },
  symbol: { extent: 'syntax', read: (cursor) => cursor.match(SYMBOL)?.[0], print: firstLineOf },
  string: { ...PHRASE, extent: 'name' },
  dartValue: dartValueField('phrase', printed),
  compileType: { extent: 'syntax', read: (cursor) => cursor.type('T{'), print: printType },
  range: { extent: 'phrase', parse: parseConstraint, print: (range) => firstLineOf(printConstraint(range)) },
  slot: { extent: 'name', parse: (name) => ({ name }), print: printSlot },
  local: {
    extent: 'name',
    parse: parseLocal,
    print: ({ name = '', index }) => firstLineOf(name) + (index === undefined ? '' : ` @${index}`),
  },
  icData: { extent: 'syntax', read: readICData, print: printICData },
  targets: { extent: 'syntax', read: readTargets, print: printTargets },
  cids: { extent: 'syntax', read: readCids, print: printCids },
  cidResults: { extent: 'syntax', read: readCidResults, print: printCidResults },
};

const FIELDS_BY_NAME: { readonly [Name in AttributeName]?: Field } = {
  value: dartValueField('constant', printed),
  class: dartValueField('name', (name) => ({ kind: 'class', name })),
  field: dartValueField('name', (name) => ({ kind: 'field', name })),
  name: dartValueField('name', (value) => ({ kind: 'string', value })),
  code: dartValueField('name', (owner) => ({ kind: 'code', owner })),
  kind: { extent: 'syntax', read: (cursor) => cursor.match(KIND)?.[0], print: firstLineOf },
  guard: PHRASE,
};

const KIND = /[A-Za-z_][\w-]*/y;

export function fieldOf(name: AttributeName): Field {
  const field = FIELDS_BY_NAME[name] ?? FIELDS_BY_KIND[attributeSpec(name).kind];
  if (field === undefined) throw new Error(`the attribute ${name} has no spelling in text`);
  return field;
}

export function isEquality(operator: string): boolean {
  return operator === '==' || operator === '!=';
}
