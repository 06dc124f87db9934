import type { GraphBuilder } from '../../il/builder.js';
import type { Range, RangeBound } from '../../il/range.js';
import type { Cursor } from './cursor.js';

const RANGE = /^\[([^,]+), ([^,]+)\]$/;
const SYMBOL = /^v(\d{1,15})([+-]\d{1,19})?$/;
const NAMELESS_SYMBOL = /^v-\d(?:[+-]\d{1,19})?$/;
const LONGEST_RANGE = 80;

const NAMED_BOUNDS = { unknown: '_|_', negativeInfinity: '-inf', positiveInfinity: '+inf' } as const;

/** A decimal integer that fits 64 bits, spelled as the VM spells it. */
export function parseInt64(text: string): bigint | undefined {
  if (!/^(?:0|-?[1-9]\d{0,18})$/.test(text)) return undefined;
  const value = BigInt(text);
  return BigInt.asIntN(64, value) === value ? value : undefined;
}

function parseFixedBound(text: string): RangeBound | undefined {
  const value = parseInt64(text);
  if (value !== undefined) return { kind: 'constant', value };
  for (const kind of ['unknown', 'negativeInfinity', 'positiveInfinity'] as const) {
    if (text === NAMED_BOUNDS[kind]) return { kind };
  }
  return undefined;
}

function parseRange(text: string, builder: GraphBuilder): Range | undefined {
  const [, minText = '', maxText = ''] = RANGE.exec(text) ?? [];
  const min = parseFixedBound(minText) ?? parseSymbol(builder, minText);
  const max = parseFixedBound(maxText) ?? parseSymbol(builder, maxText);
  return min && max ? { min, max } : undefined;
}

/** The range of a Constraint. Text that would not be printed back as it is stays text. */
export function parseConstraint(text: string, builder: GraphBuilder): Range | string {
  const range = parseRange(text, builder);
  return range !== undefined && printRange(range) === text ? range : text;
}

export function printConstraint(constraint: Range | string): string {
  return typeof constraint === 'string' ? constraint : printRange(constraint);
}

/** Reads ` [0, v19-1]`. */
export function readRange(cursor: Cursor): Range | undefined {
  if (!cursor.sees(' [')) return undefined;
  const end = cursor.line.indexOf(']', cursor.at) + 1;
  if (end === 0 || end - cursor.at > LONGEST_RANGE) return undefined;
  const range = parseRange(cursor.line.slice(cursor.at + 1, end), cursor.builder);
  if (range === undefined) return undefined;
  cursor.at = end;
  return range;
}

function parseSymbol(builder: GraphBuilder, text: string): RangeBound | undefined {
  if (NAMELESS_SYMBOL.test(text)) return { kind: 'unknown', printed: text };
  const [, id, offset = '0'] = SYMBOL.exec(text) ?? [];
  const addend = parseInt64(offset.replace('+', ''));
  if (id === undefined || addend === undefined) return undefined;
  return { kind: 'symbol', value: builder.value(Number(id)), addend };
}

export function printBound(bound: RangeBound): string {
  if (bound.kind === 'constant') return String(bound.value);
  if (bound.kind === 'unknown' && bound.printed !== undefined) return bound.printed;
  if (bound.kind !== 'symbol') return NAMED_BOUNDS[bound.kind];
  return bound.value.name + (bound.addend > 0n ? '+' : '') + (bound.addend === 0n ? '' : bound.addend);
}

/** `[0, v19-1]`. */
export function printRange(range: Range): string {
  return `[${printBound(range.min)}, ${printBound(range.max)}]`;
}
