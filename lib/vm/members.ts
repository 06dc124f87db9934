import { splitTargetName } from '../il/calls.js';
import { withoutPrivateKeys } from '../il/private-keys.js';

type MemberRole = 'member' | 'extractor' | 'closure' | 'tear-off';

/** One way to read a function's name. */
export interface Member {
  readonly library: string;
  /** Without its private key. Empty at the top level. */
  readonly owner: string;
  /** As a call would spell it: `area`, `get:area`, `dyn:set:x`, `Point.`. For a closure, its own name. */
  readonly name: string;
  readonly role: MemberRole;
  readonly isCanonical: boolean;
}

/** A text name gets a reading for each `_`, up to this many, which no class has in its name. */
const MAX_SPLITS = 32;

/** What must begin the member in a text name, for each kind of function that has a prefix. */
const PREFIXES = new Map([
  ['GetterFunction', /^get_/],
  ['ImplicitGetter', /^get_/],
  ['ImplicitStaticGetter', /^get_/],
  ['MethodExtractor', /^get_/],
  ['SetterFunction', /^set_/],
  ['ImplicitSetter', /^set_/],
  ['FieldInitializer', /^init_/],
  ['DynamicInvocationForwarder', /^dyn_/],
]);
const PLAIN_KINDS = new Set(['RegularFunction', 'Constructor']);

/** The member as a user sees it: `x` for `get:x`, `dyn:x` and the extension's `E|get#x`; `x=` for `set:x`. */
export function visibleName(member: string): string {
  const [prefix = ''] = /^(?:[\w$]+\|(?=.))?(?:dyn:)?(?:(?:get|set)[:#])?/.exec(member) ?? [];
  return withoutPrivateKeys(member.slice(prefix.length)) + (/set[:#]$/.test(prefix) ? '=' : '');
}

/** Also true of the canonical name of a class or member in such a library. */
export function isSdkLibrary(library: string): boolean {
  return library.startsWith('dart:');
}

export function isConstructorName(member: string): boolean {
  return member.includes('.');
}

/** The canonical name of the class, if `name` is the canonical name of a constructor. */
export function classOfConstructor(name: string): string | undefined {
  const member = canonicalMember(name);
  return member?.role === 'member' && isConstructorName(member.name) ? classKeyOf(member) : undefined;
}

/** The member's class as an allocation in the same dump names it. */
export function classKeyOf({ library, owner, isCanonical }: Member): string {
  return isCanonical ? `${library}:${owner}` : owner;
}

export function canonicalMember(name: string): Member | undefined {
  const parsed = splitTargetName(name);
  const last = parsed?.members.at(-1);
  if (parsed === undefined || last === undefined) return undefined;
  const outer = parsed.members.at(-2);
  const role =
    outer === undefined ? 'member' : outer === last && !last.startsWith('<') ? 'tear-off' : 'closure';
  return { library: parsed.library, owner: parsed.className, name: last, role, isCanonical: true };
}

/**
 * Every member that a graph's name may stand for. A canonical name has one reading. A text name joins its parts
 * with `_`, which they may also hold, so `A_b_c` is `b_c` of `A` or `c` of `A_b`; its kind rules some out.
 */
export function readingsOf(name: string, functionKind: string | undefined): Member[] {
  const canonical = canonicalMember(name);
  if (canonical !== undefined) return [canonical];
  const kind = functionKind?.split(',')[0];
  const library = libraryOf(name);
  const readings: Member[] = [];
  for (const [owner, spelled] of splitsOf(name.slice(library.length + 1))) {
    const add = (role: MemberRole, member: string): void => {
      readings.push({ library, owner: withoutPrivateKeys(owner), name: member, role, isCanonical: false });
    };
    const half = spelled.slice(0, (spelled.length - 1) / 2);
    const isRepeated = spelled === `${half}_${half}` && !half.startsWith('<');
    if (kind === 'ImplicitClosureFunction' || (kind === undefined && isRepeated)) {
      if (isRepeated) add('tear-off', half);
      else for (const [, own] of splitsAtEach(spelled)) add('tear-off', own);
    } else if (kind === 'ClosureFunction' || kind === undefined) {
      for (const [, own] of splitsAtEach(spelled)) add('closure', own);
    }
    if (kind?.endsWith('ClosureFunction')) continue;
    for (const member of spellingsOf(spelled, kind))
      add(kind === 'MethodExtractor' ? 'extractor' : 'member', member);
  }
  return readings;
}

function libraryOf(name: string): string {
  const topLevel = name.indexOf('_::_');
  if (topLevel >= 0) return name.slice(0, topLevel);
  const file = name.lastIndexOf('.dart_');
  if (file >= 0) return name.slice(0, file + '.dart'.length);
  return /^dart:(?:typed_data|_compact_hash|vmservice_io|_?[^_]*)|^[^_]*/.exec(name)![0];
}

/** The ways to part a class from its member. A private class ends with its key. */
function splitsOf(rest: string): [owner: string, member: string][] {
  if (rest.startsWith('::_')) return [['', rest.slice('::_'.length)]];
  const keyed = /^(_[^@]*@\d+)_/.exec(rest);
  return keyed === null ? splitsAtEach(rest) : [[keyed[1]!, rest.slice(keyed[0].length)]];
}

function splitsAtEach(text: string): [string, string][] {
  const splits: [string, string][] = [];
  for (let at = text.indexOf('_', 1); at > 0 && splits.length < MAX_SPLITS; at = text.indexOf('_', at + 1)) {
    if (at + 1 < text.length) splits.push([text.slice(0, at), text.slice(at + 1)]);
  }
  return splits;
}

/** Puts back the colons that a text name turned into `_`. */
function spellingsOf(spelled: string, kind: string | undefined): string[] {
  if (kind !== undefined && PLAIN_KINDS.has(kind)) return [spelled];
  const required = kind === undefined ? undefined : PREFIXES.get(kind);
  if (required?.test(spelled) === false) return [];
  const once = spelled.replace(/^(dyn|get|set|init)_/, '$1:');
  const twice = once.replace(/^dyn:(get|set)_/, 'dyn:$1:');
  return [...new Set(required === undefined ? [spelled, once, twice] : [once, twice])];
}
