import { LIMITS } from '../../diagnostics/limits.js';

export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  readonly [key: string]: Json | undefined;
}

const STRING_OR_LONG_INTEGER = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+-])-?\d{16,40}(?![\d.eE])/gs;
/** No dump has this key: the VM's keys are identifiers. */
const LONG_INTEGER = '#int';

export function isObject(json: Json | undefined): json is JsonObject {
  return typeof json === 'object' && json !== null && !Array.isArray(json);
}

/** The offset of the first bracket that is nested deeper than the limit, or -1. `JSON.parse` has no limit of its own. */
export function findTooDeep(text: string): number {
  let depth = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === '\\' ? 1 : 0;
    else if (character === '}' || character === ']') depth--;
    else if ((character === '{' || character === '[') && ++depth > LIMITS.nestingDepth) return at;
  }
  return -1;
}

/** `JSON.parse` rounds integers past 2^53, so they go through it as strings; `exactInteger` gets them back. */
export function parseJson(text: string): Json {
  // First as it is, so that a syntax error has its true place.
  const json = JSON.parse(text) as Json;
  if (!/\d{16}/.test(text)) return json;
  const quoted = text.replace(STRING_OR_LONG_INTEGER, (token) =>
    token[0] === '"' ? token : `{"${LONG_INTEGER}":"${token}"}`,
  );
  return JSON.parse(quoted) as Json;
}

export function exactInteger(json: Json | undefined): bigint | undefined {
  if (typeof json === 'number') return Number.isSafeInteger(json) ? BigInt(json) : undefined;
  const digits = isObject(json) ? json[LONG_INTEGER] : undefined;
  return typeof digits === 'string' && /^-?\d{1,40}$/.test(digits) ? BigInt(digits) : undefined;
}
