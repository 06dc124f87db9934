// Function names, in the VM's two spellings. Text and JSON join library, class and member with `_`, which
// each may also contain: `package:a/a.dart_Circle_get_area`. S-expressions and precompiler traces use
// canonical names: `package:a/a.dart:Circle:get:area`.

import { withoutPrivateKeys } from '../il/private-keys.js';
import { isGlob, matchesGlob } from '../common/glob.js';

/** A name without its private `@123` suffixes. */
interface FunctionName {
  /** Empty when the name shows none. */
  readonly library: string;
  /** Empty at the top level. */
  readonly className: string;
  /** As text spells it, whatever the format: `area`, `get_area`, `Circle.`, `main_<anonymous closure>`. */
  readonly member: string;
}

const CANONICAL = /^((?:dart:\w+)|[^]*?\.dart):([^:]*):([^]+)$/;
const CANONICAL_ANY_LIBRARY = /^([^]*?)(?<!_):():([^]+)$/;
const TOP_LEVEL = /^([^]*?)_::_([^]*)$/;
// Library names are in lower case, and class names start with a capital or `_`, but for `int` and its kin.
const IN_CLASS =
  /^([^]*?\.dart|dart:(?:core|_?[a-z\d]+(?:_[a-z][a-z\d]*)*?(?=_[^a-z]))|dart:_?[a-z]+)_([^]*)$/;
const CLASS_AND_MEMBER = /^(_*[^_&]+(?:&_*[^_&]+){0,50})_([^]+)$/;
const PRIVATE_CLASS_AND_MEMBER = /^(_[^@]*)@\d+_([^]+)$/;
const ACCESSOR = /^(?:dyn_)?(?:[gs]et_)?/;

// The patterns above take quadratic time on a name built for it.
const LONGEST_PARSED = 4000;

/** The likeliest reading, for people. Reachability must miss none, so lib/program/members.ts lists them all. */
export function parseFunctionName(fullName: string): FunctionName {
  const name = withoutPrivateKeys(fullName);
  if (name.length > LONGEST_PARSED) return { library: '', className: '', member: name };
  const topLevel = TOP_LEVEL.exec(name);
  if (topLevel !== null) return { library: topLevel[1]!, className: '', member: topLevel[2]! };
  const canonical = CANONICAL.exec(name) ?? CANONICAL_ANY_LIBRARY.exec(name);
  if (canonical !== null) {
    return { library: canonical[1]!, className: canonical[2]!, member: canonical[3]!.replaceAll(':', '_') };
  }
  const [, library = '', rest = fullName] = IN_CLASS.exec(fullName) ?? [];
  const split = PRIVATE_CLASS_AND_MEMBER.exec(rest) ?? CLASS_AND_MEMBER.exec(rest);
  if (split === null || library === '') return { library, className: '', member: withoutPrivateKeys(rest) };
  return { library, className: withoutPrivateKeys(split[1]!), member: withoutPrivateKeys(split[2]!) };
}

/** Dart 2.17 compiles the body of an `async`, `async*` or `sync*` function as a closure inside it. */
export function ownerOfCoroutineBody(fullName: string): string | undefined {
  return /^(.+)_(?:_async_op|_sync_op_gen__sync_op)$/s.exec(fullName)?.[1];
}

/** A name for people, which `--function` takes too: `tourLoop`, `Circle.get_area`, `Circle.named`. */
export function shortFunctionName(fullName: string): string {
  const { className, member } = parseFunctionName(fullName);
  return className === '' || member.startsWith(`${className}.`) ? member : `${className}.${member}`;
}

/** Every short way to name a function. The kind, where a dump gives it, settles what the name leaves open. */
function shortNamesOf(fullName: string, kind: string | undefined): string[] {
  const name = parseFunctionName(fullName);
  const spellings = [withoutPrivateKeys(fullName)];
  for (const { className, member } of divisionsOf(name)) {
    const members = [member];
    if (className !== '' && member.startsWith(`${className}.`)) {
      members.push(member.slice(className.length + 1) || 'new');
      if (member === `${className}.`) spellings.push(className);
    } else if (kind !== 'RegularFunction' && kind !== 'MethodExtractor') {
      members.push(member.replace(/^dyn_/, ''), member.replace(ACCESSOR, ''));
    }
    // A local function goes by its own name too.
    if (kind === 'ClosureFunction') members.push(member.slice(member.lastIndexOf('_') + 1));
    for (const each of members) {
      spellings.push(each);
      if (className !== '') spellings.push(`${className}.${each}`, `${className}_${each}`);
    }
  }
  return spellings;
}

/** The ways to divide a name into class and member: `My_Class_run` has two, and an extension counts as a class. */
function divisionsOf(name: FunctionName): FunctionName[] {
  const readings = [name];
  const extension = /^([^|.]+)[|.](?:([gs]et)#)?([^]+)$/.exec(name.member);
  if (name.className === '' && extension !== null) {
    const [, className, accessor, member] = extension;
    readings.push({ ...name, className: className!, member: member! });
    if (accessor !== undefined)
      readings.push({ ...name, className: className!, member: `${accessor}_${member}` });
  }
  for (let { className, member } = name; className !== '' && readings.length < 8; ) {
    const longer = /^([A-Z\d][^_.]*)_([^]+)$/.exec(member);
    if (longer === null) break;
    className += `_${longer[1]}`;
    member = longer[2]!;
    readings.push({ ...name, className, member });
  }
  return readings;
}

/** Tells whether a function is among those named. `kind` is what a text dump puts after the name. */
export type FunctionMatcher = (fullName: string, kind?: string) => boolean;

/** Matches as `--function` does: by member, `Class.member`, full name, or a glob over any of them. */
export function functionMatcher(patterns: string | readonly string[]): FunctionMatcher {
  const wanted = [patterns].flat().flatMap((pattern) => {
    const plain = withoutPrivateKeys(pattern);
    return [...new Set([plain, plain.replace(/(?<![a-z])(get|set|dyn|init):/g, '$1_')])];
  });
  const globs = wanted.filter(isGlob);
  return (fullName, kind) =>
    shortNamesOf(fullName, kind).some(
      (spelling) => wanted.includes(spelling) || globs.some((glob) => matchesGlob(glob, spelling)),
    ) || globs.some((glob) => matchesGlob(glob, fullName));
}

/** A part that the VM's full name of every match contains, for its own filter. Empty when there is none. */
export function literalPartOf(pattern: string): string {
  const parts = withoutPrivateKeys(pattern).split(/[^A-Za-z\d$]+/);
  const telling = parts.filter((part) => !/^(?:new|get|set|dyn|init|package|dart|file)$/.test(part));
  return telling.reduce((longest, part) => (part.length >= longest.length ? part : longest), '');
}
