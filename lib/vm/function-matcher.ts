/* Finds the functions that a person means by a short name, a glob, or a declaration in Dart source. */
import { decodeUtf8 } from '../common/bytes.js';
import { isGlob, matchesGlob } from '../common/glob.js';
import { withoutPrivateKeys } from '../il/private-keys.js';
import { divisionsOf, type FunctionName } from './function-name.js';

/** Tells whether a function is among those named. `kind` is what a text dump puts after the name. */
export type FunctionMatcher = (fullName: string, kind?: string) => boolean;

/** Matches as `--function` does: by member, `Class.member`, full name, or a glob over any of them. */
export function functionMatcher(patterns: string | readonly string[]): FunctionMatcher {
  const wanted = [patterns].flat().flatMap((pattern) => {
    const plain = withoutPrivateKeys(pattern).normalize();
    return [...new Set([plain, plain.replace(/(?<![a-z])(get|set|dyn|init):/g, '$1_')])];
  });
  const globs = wanted.filter(isGlob);
  const matches: FunctionMatcher = (fullName, kind) =>
    shortNamesOf(fullName, kind).some(
      (spelling) => wanted.includes(spelling) || globs.some((glob) => matchesGlob(glob, spelling)),
    ) || globs.some((glob) => matchesGlob(glob, fullName));
  return (fullName, kind) =>
    matches(fullName, kind) || (fullName.includes('%') && matches(percentDecoded(fullName), kind));
}

/** A library's URI spells a space as `%20`. macOS also parts a letter from its accent, which nobody types so. */
function percentDecoded(fullName: string): string {
  const decodeRun = (run: string): string =>
    decodeUtf8(Uint8Array.from(run.slice(1).split('%'), (digits) => Number.parseInt(digits, 16)));
  return fullName.replace(/(?:%[\dA-F]{2})+/gi, decodeRun).normalize();
}

/** Every short way to name a function. The kind, where a dump gives it, settles what the name leaves open. */
function shortNamesOf(fullName: string, kind: string | undefined): string[] {
  const spellings = [withoutPrivateKeys(fullName)];
  for (const { owner, path } of plausibleDivisionsOf(fullName)) {
    const member = withoutPrivateKeys(path);
    const members = [member];
    if (owner !== '' && member.startsWith(`${owner}.`)) {
      members.push(member.slice(owner.length + 1) || 'new');
      if (member === `${owner}.`) spellings.push(owner);
    } else if (kind !== 'RegularFunction' && kind !== 'MethodExtractor') {
      members.push(member.replace(/^dyn_/, ''), member.replace(/^(?:dyn_)?(?:[gs]et_)?/, ''));
    }
    // A local function goes by its own name too.
    if (kind === 'ClosureFunction') members.push(member.slice(member.lastIndexOf('_') + 1));
    for (const each of members) {
      spellings.push(each);
      if (owner !== '') spellings.push(`${owner}.${each}`, `${owner}_${each}`);
    }
  }
  return spellings;
}

/** `My_Class_run` may be `run` of `My_Class`, but nobody means `Circle_do_run` by `run`. */
function plausibleDivisionsOf(fullName: string): FunctionName[] {
  const divisions = divisionsOf(fullName);
  const likeliest = divisions[0]!;
  if (likeliest.owner === '') return [likeliest, ...asExtensionMember(likeliest)];
  return divisions.filter(
    ({ owner }) =>
      owner.startsWith(likeliest.owner) && /^(?:_[A-Z\d][^_.]*)*$/.test(owner.slice(likeliest.owner.length)),
  );
}

/** The VM makes an extension's members top-level functions: `Sum|get#total` is read as `total` or `get_total` of `Sum`. */
function asExtensionMember({ library, path }: FunctionName): FunctionName[] {
  const [, extension, accessor, member] = /^([^|.]+)[|.](?:([gs]et)#)?(.+)$/s.exec(path) ?? [];
  if (extension === undefined || member === undefined) return [];
  const paths = accessor === undefined ? [member] : [member, `${accessor}_${member}`];
  return paths.map((each) => ({ library, owner: withoutPrivateKeys(extension), path: each }));
}

/** Whether this is the function that source code declares as `member` of `owner`, in a library that is accepted. */
export function isDeclaredAs(
  fullName: string,
  { owner, member }: { readonly owner: string; readonly member: string },
  acceptsLibrary: (uri: string) => boolean,
): boolean {
  // The compiler numbers the extensions that have no name.
  return divisionsOf(fullName.replace(/_extension#\d+/, '_extension')).some((division) => {
    const candidates =
      division.owner === '' ? [division, ...asExtensionMember(division).slice(-1)] : [division];
    return candidates.some((each) => {
      if (withoutPrivateKeys(each.path) !== member) return false;
      // A mixin's members are compiled in each class that applies it, in whatever library.
      return each.owner === owner ? acceptsLibrary(each.library) : each.owner.endsWith(`&${owner}`);
    });
  });
}

/** A part that the VM's full name of every match contains, for its own filter. Empty when there is none. */
export function literalPartOf(pattern: string): string {
  const parts = withoutPrivateKeys(pattern)
    .normalize()
    .split(/[^A-Za-z\d$]+/);
  const telling = parts.filter((part) => !/^(?:new|get|set|dyn|init|package|dart|file)$/.test(part));
  const longest = telling.reduce((best, part) => (part.length >= best.length ? part : best), '');
  // Even `file:*` spares the compiler the printing of the SDK.
  return longest || (/^(?:file|package):/.exec(pattern)?.[0] ?? '');
}
