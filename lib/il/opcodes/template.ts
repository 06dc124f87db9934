/*
 * The `text` column: what stands between an instruction's parentheses in a text dump. One template drives
 * both the reader and the writer.
 *
 *   %             the next input            %2    input 2, where the text's order is not the VM's
 *   %*            inputs, joined by ", "    %+    inputs, each after ", "
 *   %^            an input that the VM puts after all the others
 *   $name         an attribute, or one of the FIELDS below
 *   {…}           optional: written when the attributes and inputs inside are there
 *   {name|…}      the text is there when the flag is set
 *   {!name|…}     the text is there when the flag is false; without it, the flag is true
 *   {name=X|…}    the text is there when the attribute is the symbol X
 *   \c            the character c
 */
import { ATTRIBUTES, type AttributeName } from '../attributes.js';

/** Fields with a syntax of their own, and the attributes that each one fills. */
const FIELDS = {
  /** `==` or `!=`, which stand between their operands. */
  equality: ['operator'],
  /** Any operator but those. */
  relation: ['operator'],
  /** `, slot: input` for each input. */
  materialized: ['slot_names'],
  /** `, input (@location)` for each argument of a native call. */
  native_arguments: ['native_locations', 'compound_sizes'],
} as const satisfies Record<string, readonly AttributeName[]>;

export type SpecialField = keyof typeof FIELDS;

export type TemplatePart =
  | { readonly kind: 'literal'; readonly text: string }
  | { readonly kind: 'input'; readonly place: number | 'next' | 'last' }
  | { readonly kind: 'inputs'; readonly leadingComma: boolean }
  | { readonly kind: 'attribute'; readonly name: AttributeName }
  | { readonly kind: 'special'; readonly field: SpecialField }
  | {
      readonly kind: 'optional';
      readonly parts: Template;
      /** The attribute that the text's presence stands for, with its value then and otherwise. */
      readonly marks?: {
        readonly name: AttributeName;
        readonly present: boolean | string;
        readonly absent?: true;
      };
    };

export type Template = readonly TemplatePart[];

const TOKEN = /%[\d*+^]?|\$[a-z_]+|\{(?:(!?)([a-z_]+)(?:=([\w!]+))?\|)?|\}|(?:\\.|[^%${}\\])+/g;

export function parseTemplate(template: string): Template {
  const open: TemplatePart[][] = [[]];
  for (const [token, negated, flag, symbol] of template.matchAll(TOKEN)) {
    const parts = open.at(-1)!;
    if (token === '}') {
      open.pop();
    } else if (token.startsWith('{')) {
      const inner: TemplatePart[] = [];
      open.push(inner);
      if (flag === undefined) parts.push({ kind: 'optional', parts: inner });
      else {
        const name = attributeNamed(flag);
        const marks = negated
          ? { name, present: false, absent: true as const }
          : { name, present: symbol ?? true };
        parts.push({ kind: 'optional', parts: inner, marks });
      }
    } else {
      parts.push(parseLeaf(token));
    }
  }
  return open[0]!;
}

function parseLeaf(token: string): TemplatePart {
  const rest = token.slice(1);
  if (token.startsWith('$')) {
    return rest in FIELDS
      ? { kind: 'special', field: rest as SpecialField }
      : { kind: 'attribute', name: attributeNamed(rest) };
  }
  if (!token.startsWith('%')) return { kind: 'literal', text: token.replace(/\\(.)/g, '$1') };
  if (rest === '*' || rest === '+') return { kind: 'inputs', leadingComma: rest === '+' };
  return { kind: 'input', place: rest === '' ? 'next' : rest === '^' ? 'last' : Number(rest) };
}

function attributeNamed(name: string): AttributeName {
  if (!(name in ATTRIBUTES)) throw new Error(`a text template names the unknown attribute ${name}`);
  return name as AttributeName;
}

export function attributesOfTemplate(template: Template): AttributeName[] {
  return template.flatMap((part): readonly AttributeName[] => {
    if (part.kind === 'attribute') return [part.name];
    if (part.kind === 'special') return FIELDS[part.field];
    if (part.kind !== 'optional') return [];
    return [...(part.marks ? [part.marks.name] : []), ...attributesOfTemplate(part.parts)];
  });
}
