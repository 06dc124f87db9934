import { withoutPrivateKeys } from '../il/private-keys.js';

/** A trace's name as a graph would have it: without `new`, tags, positions and arities, a tear-off's repeated. */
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
