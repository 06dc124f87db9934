/* Rewrites a function's name so that it can be looked up in another format, or in a precompiler trace. */
import { splitTargetName } from '../il/calls.js';
import { withoutPrivateKeys } from '../il/private-keys.js';
import { parseFunctionName } from './function-name.js';

/** The same for the text name `a.dart_C_get_x` and the canonical name `a.dart:C:get:x`. */
export function inAnyFormat(name: string): string {
  const { library, owner, path } = parseFunctionName(name);
  return library === '' ? path : `${library}_${owner}_${path}`;
}

/** A canonical name as a text dump spells it: `a.dart_C_get_x`. Undefined for any other name. */
export function textSpelling(name: string): string | undefined {
  const parts = splitTargetName(name);
  return (
    parts && `${parts.library}_${parts.className || '::'}_${parts.members.join('_').replaceAll(':', '_')}`
  );
}

/** Dart 2.17 compiles the body of an `async`, `async*` or `sync*` function as a closure inside it. */
export function ownerOfCoroutineBody(fullName: string): string | undefined {
  return /^(.+)_(?:_async_op|_sync_op_gen__sync_op)$/s.exec(fullName)?.[1];
}

/** A trace's name as a graph would have it. `new`, tags, positions and arities go, and a tear-off's name is doubled. */
export function graphSpelling(name: string): string {
  return name
    .replace(/:\[tear-off\] (.*)/, ':$1:$1')
    .replace(/:new |:\[[a-z-]+\] /, ':')
    .replace(/ @(?:\d+|no position)(?=>)|@<(?:\d+|no position)>/g, '')
    .replace(/\(\d[^(]*\)$/, '');
}

/** Whether a trace's name is that of a tear-off, the only kind of function that a constant can hold. */
export function isTracedTearOff(name: string): boolean {
  return name.includes(':[tear-off] ');
}

/** The same for one function whether a trace, a text dump or an S-expression spells it. */
export function spellingKey(name: string): string {
  // Dart 2 makes the body of an async function or a generator one closure or two.
  return withoutPrivateKeys(graphSpelling(name))
    .replace(/\{body(?: depth \d+)?\}|[_:](?:async_op|sync_op_gen|sync_op)/g, '{body}')
    .replace(/\{body\}[_:]?\{body\}/, '{body}')
    .replace(/[_:.]/g, '');
}
