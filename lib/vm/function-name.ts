/*
 * The one parser of function names. S-expressions and precompiler traces use canonical names, which have one
 * reading: `package:a/a.dart:Circle:get:area`. Text and JSON join library, class and member with `_`, which each
 * of the three may also contain, so `package:a/a.dart_Circle_get_area` has several. People are shown the
 * likeliest, and an analysis that must miss no callee takes them all.
 */
import { splitTargetName } from '../il/calls.js';
import { withoutPrivateKeys } from '../il/private-keys.js';
import { isConstructorName, memberSpellings } from './members.js';

/** One way to divide a full name. */
export interface FunctionName {
  /** Empty when the name shows none. */
  readonly library: string;
  /** The class, without its private key. Empty at the top level. */
  readonly owner: string;
  /** As text spells it, whatever the format: `get_area`, `Circle.`, `_grow@015`, `main_<anonymous closure>`. */
  readonly path: string;
}

/** A division of a name, and what the function is if that division is right. */
export interface Member extends FunctionName {
  /** As a call would spell it: `area`, `get:area`, `dyn:set:x`, `Point.`. For a closure, its own name. */
  readonly name: string;
  readonly role: 'member' | 'extractor' | 'closure' | 'tear-off';
  readonly isCanonical: boolean;
}

/** No class has this many `_` in its name, so a hostile name need not be tried at every one. */
const MAX_SPLITS = 32;
const TOP_LEVEL = '_::_';
// The SDK's libraries are named in lower case, and its classes start with a capital or `_`, except in `dart:core`.
const SDK_LIBRARY = /^dart:(?:core|_?[a-z\d]+(?:_[a-z][a-z\d]*)*?(?=_[^a-z])|_?[a-z]+)(?=_)/;

/** Every way to divide a name into library, class and member, the likeliest first. There is at least one. */
export function divisionsOf(name: string): FunctionName[] {
  const canonical = canonicalMember(name);
  return canonical === undefined ? textDivisionsOf(name) : [canonical];
}

/** The likeliest division. */
export function parseFunctionName(name: string): FunctionName {
  return divisionsOf(name)[0]!;
}

/** A name for people, which `--function` takes too: `tourLoop`, `Circle.get_area`, `Circle.named`. */
export function shortFunctionName(fullName: string): string {
  const { owner, path } = parseFunctionName(fullName);
  return qualified(owner, withoutPrivateKeys(path));
}

/** `Class.member`. A constructor has its class in its name already. */
export function qualified(owner: string, member: string): string {
  return owner === '' || member.startsWith(`${owner}.`) ? member : `${owner}.${member}`;
}

/** The one reading of a canonical name. Undefined for any other spelling. */
export function canonicalMember(name: string): Member | undefined {
  const parsed = splitTargetName(name);
  if (parsed === undefined) return undefined;
  const { library, className, members } = parsed;
  const [last = '', outer] = members.toReversed();
  const role = outer === undefined ? 'member' : isTearOff(outer, last) ? 'tear-off' : 'closure';
  const path = members.join('_').replaceAll(':', '_');
  return { library, owner: withoutPrivateKeys(className), path, name: last, role, isCanonical: true };
}

/** Every member that a name may stand for, the likeliest first. The kind that text prints after it rules some out. */
export function readingsOf(name: string, functionKind: string | undefined): Member[] {
  const canonical = canonicalMember(name);
  if (canonical !== undefined) return [canonical];
  const kind = functionKind?.split(',')[0];
  return textDivisionsOf(name).flatMap((division) => {
    const { path } = division;
    const as = (role: Member['role'], names: string[]): Member[] =>
      names.map((own) => ({ ...division, name: own, role, isCanonical: false }));
    const endings = splitsAtEach(path).map(([, ending]) => ending);
    const half = path.slice(0, (path.length - 1) / 2);
    const isRepeated = path[half.length] === '_' && isTearOff(half, path.slice(half.length + 1));
    if (kind === 'ImplicitClosureFunction') return as('tear-off', isRepeated ? [half] : endings);
    if (kind === 'ClosureFunction') return as('closure', endings);
    const members = as(kind === 'MethodExtractor' ? 'extractor' : 'member', memberSpellings(path, kind));
    if (kind !== undefined) return members;
    return isRepeated ? [...as('tear-off', [half]), ...members] : [...members, ...as('closure', endings)];
  });
}

/** The VM names a tear-off as a closure inside the torn function, with the same name. */
function isTearOff(outer: string, inner: string): boolean {
  return outer === inner && !inner.startsWith('<');
}

function textDivisionsOf(name: string): FunctionName[] {
  const topLevel = name.indexOf(TOP_LEVEL);
  if (topLevel >= 0)
    return [{ library: name.slice(0, topLevel), owner: '', path: name.slice(topLevel + TOP_LEVEL.length) }];
  // The last one counts, since a folder may be called `.dart_tool`.
  const file = name.lastIndexOf('.dart_');
  const library = file >= 0 ? name.slice(0, file + '.dart'.length) : SDK_LIBRARY.exec(name)?.[0];
  if (library === undefined) {
    // Nothing shows where a library ends, or that there is one.
    return [{ library: '', owner: '', path: name }, ...divisionsAfter(name.split('_', 1)[0]!, name)];
  }
  const divisions = divisionsAfter(library, name);
  return divisions.length > 0 ? divisions : [{ library, owner: '', path: name.slice(library.length + 1) }];
}

/** The ways to part a class from its member. A private class ends with its key, and few end with `_` or `&`. */
function divisionsAfter(library: string, name: string): FunctionName[] {
  const rest = name.slice(library.length + 1);
  const keyed = /^(_[^@]*@\d+)_(.+)/s.exec(rest);
  const splits = keyed === null ? splitsAtEach(rest) : [[keyed[1]!, keyed[2]!] as const];
  const oddness = ({ owner }: FunctionName): number => Number(owner.endsWith('_') || owner.endsWith('&'));
  return splits
    .map(([owner, path]) => ({ library, owner: withoutPrivateKeys(owner), path }))
    .sort((a, b) => oddness(a) - oddness(b));
}

function splitsAtEach(text: string): [string, string][] {
  const splits: [string, string][] = [];
  for (let at = text.indexOf('_', 1); at > 0 && splits.length < MAX_SPLITS; at = text.indexOf('_', at + 1)) {
    if (at + 1 < text.length) splits.push([text.slice(0, at), text.slice(at + 1)]);
  }
  return splits;
}

/** Also true of the canonical name of a class or member in such a library. */
export function isSdkLibrary(library: string): boolean {
  return library.startsWith('dart:');
}

/** Whether a function's source is the SDK's. The compiler gathers the mixins of all libraries in a `dart:` one. */
export function isSdkFunction(name: string): boolean {
  return isSdkLibrary(name) && !name.startsWith('dart:mixin_deduplication');
}

/** The member's class as an allocation in the same dump names it. */
export function classKeyOf({ library, owner, isCanonical }: Member): string {
  return isCanonical ? `${library}:${owner}` : owner;
}

/** The canonical name of the class, if `name` is the canonical name of a constructor. */
export function classOfConstructor(name: string): string | undefined {
  const member = canonicalMember(name);
  return member?.role === 'member' && isConstructorName(member.name) ? classKeyOf(member) : undefined;
}
