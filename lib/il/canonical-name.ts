/** What a canonical name stands for. Its spelling alone does not always tell. */
export type NameKind = 'class' | 'field' | 'function';

/** One step of a name: `get:length`, `dyn:set:x`, `Point.origin`, `<anonymous closure>`. */
export interface MemberName {
  /** Any of `dyn`, `get`, `set` and `init`, outermost first. */
  readonly prefixes: readonly string[];
  readonly name: string;
}

/** The VM's name for a class, field or function, such as `dart:core:_StringBase:get:length`. */
export interface CanonicalName {
  /** A URL. Empty only for a class such as `:dynamic`. */
  readonly library: string;
  /** Empty for a top-level member. */
  readonly className: string;
  /** None for a class. A function's are the member, then each closure or tear-off inside it. */
  readonly members: readonly MemberName[];
}

/**
 * A URL may hold any number of colons, so it ends at `.dart` where it has that; else it is a bare word before
 * `::`, a scheme and a path, or a bare word.
 */
export const LIBRARY_URL = /(?:[^:].*?)?\.dart(?=:)|[^:]+(?=::)|[^:]+:[^:]+(?=:)|[^:]+(?=:)/s;
/** A function may itself be called `get`, so a prefix needs a name after it. */
export const MEMBER_PREFIX = /(?:dyn|get|set|init)(?=:(?!<anonymous ))/;
/** The VM's own functions begin with a colon: `:async_op`. */
export const MEMBER_NAME = /:?[^:]+/;

const LIBRARY_AT_START = new RegExp(`^(?:${LIBRARY_URL.source})`, 's');
const NEXT_PREFIX = new RegExp(MEMBER_PREFIX, 'y');
const NEXT_NAME = new RegExp(MEMBER_NAME, 'y');

/** Splits a name into its parts, or says what it lacks. grammar/canonical-name.ts defines the syntax. */
export function parseCanonicalName(
  text: string,
  kind: NameKind,
): CanonicalName | { readonly problem: string } {
  const library = LIBRARY_AT_START.exec(text)?.[0] ?? '';
  if (!text.includes(':')) return { problem: 'it has no colon' };
  if (library === '' && kind !== 'class') return { problem: 'its library is empty' };
  const rest = text.slice(library.length + 1);
  if (kind === 'class') {
    if (rest === '' && library === '') return { problem: 'nothing follows the colon' };
    return rest.includes(':')
      ? { problem: 'it names a function' }
      : { library, className: rest, members: [] };
  }
  const classEnd = rest.search(kind === 'field' ? /[:.]/ : /:/);
  if (classEnd < 0) return { problem: `it names no ${kind} after the class` };
  const className = rest.slice(0, classEnd);
  if (kind === 'function') {
    const members = parseMembers(rest, classEnd);
    return members === undefined ? { problem: 'nothing follows a colon' } : { library, className, members };
  }
  if (rest[classEnd] === ':') return { problem: 'it names a function' };
  const name = rest.slice(classEnd + 1);
  if (name === '') return { problem: 'nothing follows the period' };
  return { library, className, members: [{ prefixes: [], name }] };
}

function parseMembers(text: string, firstColon: number): MemberName[] | undefined {
  const members: MemberName[] = [];
  let prefixes: string[] = [];
  for (let at = firstColon + 1; at <= text.length; ) {
    NEXT_PREFIX.lastIndex = at;
    NEXT_NAME.lastIndex = at;
    const isPrefix = NEXT_PREFIX.test(text);
    const name = NEXT_NAME.exec(text)?.[0];
    if (name === undefined) return undefined;
    at += name.length + 1;
    if (isPrefix) prefixes.push(name);
    else {
      members.push({ prefixes, name });
      prefixes = [];
    }
  }
  return members;
}
