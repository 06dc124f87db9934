/* The name and pass of an S-expression or JSON graph, found without parsing it. */
import type { Heading } from '../piece.js';
import { repairNodeText } from '../paste/repair.js';

const STRING = String.raw`"(?:[^"\\]|\\.){0,20000}"`;
const SEXP_NAME = new RegExp(String.raw`^\(\s*\w+\s+(?:;[^\n]*\n\s*){0,100}(${STRING}|[^("{})]*)`);
const SEXP_PASS = new RegExp(String.raw`[{,]\s*pass\s+(${STRING}|[^\s,}]+)`);
const SEXP_KIND = new RegExp(String.raw`[{,]\s*function_kind\s+(${STRING}|[^\s,}]+)`);
const JSON_NAME = new RegExp(String.raw`[{,]\s*"f"\s*:\s*(${STRING})(?=\s*,\s*"(?:b|p|flags)"|\s*\}\s*$)`);
const JSON_PASS = new RegExp(String.raw`[{,]\s*"p"\s*:\s*(${STRING})`);

function wordOrString(pattern: RegExp, text: string): string | undefined {
  const token = pattern.exec(text)?.[1];
  if (token?.startsWith('"') !== true) return token?.replace(/(?:^|\s);[^\n]*/g, '').trim();
  try {
    return JSON.parse(token) as string;
  } catch {
    return token.slice(1, -1);
  }
}

/** Reads the name from the start of an S-expression, and the pass from its root's map. */
export function sexpHeading(start: string, rawMap: string): Heading {
  const rootMap = repairNodeText(rawMap);
  return {
    name: wordOrString(SEXP_NAME, repairNodeText(start)) ?? '',
    functionKind: wordOrString(SEXP_KIND, rootMap),
    pass: wordOrString(SEXP_PASS, rootMap),
  };
}

export function jsonHeading(text: string): Heading {
  return {
    name: wordOrString(JSON_NAME, text) ?? '',
    functionKind: undefined,
    pass: wordOrString(JSON_PASS, text),
  };
}
