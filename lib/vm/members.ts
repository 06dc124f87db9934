/* The last part of a function's name, which is all that a call spells: `area`, `dyn:set:x`, `Sum|get#total`. */
import { withoutPrivateKeys } from '../il/private-keys.js';

const PREFIX = /^([\w$]+\|(?=.))?(?:dyn:)?(?:(get|set)[:#])?/;

/** What must begin the member in a text name, for each kind of function that has a prefix. */
const PREFIX_OF_KIND = new Map([
  ['GetterFunction', 'get_'],
  ['ImplicitGetter', 'get_'],
  ['ImplicitStaticGetter', 'get_'],
  ['MethodExtractor', 'get_'],
  ['SetterFunction', 'set_'],
  ['ImplicitSetter', 'set_'],
  ['FieldInitializer', 'init_'],
  ['DynamicInvocationForwarder', 'dyn_'],
]);

/** `extension` is `Sum|`, or empty. `name` has no prefix, no private key, and no `=` of a setter. */
function parseMember(member: string): { extension: string; isSetter: boolean; name: string } {
  const [prefix, extension = '', accessor] = PREFIX.exec(member)!;
  const rest = withoutPrivateKeys(member.slice(prefix.length));
  const name = rest.replace(/(?<=[\w$])=$/, '');
  return { extension, isSetter: accessor === 'set' || name !== rest, name };
}

/** The member as a user sees it: `x` for `get:x`, `dyn:x` and the extension's `E|get#x`; `x=` for `set:x`. */
export function visibleName(member: string): string {
  const { name, isSetter } = parseMember(member);
  return isSetter ? `${name}=` : name;
}

/** `length` for each of `get:length`, `dyn:set:length` and `length=`. */
export function bareMember(member: string): string {
  const { extension, name } = parseMember(member);
  return extension + name;
}

/** What all formats agree on: `length` for `get:length`, `List.length` and `dart:core:List:get:length`. */
export function lastWordOf(name: string): string {
  const member = bareMember(name.slice(name.lastIndexOf(':') + 1));
  // An unnamed constructor ends with its dot.
  return member.split(/[.|#]/).at(-1) || 'new';
}

export function isConstructorName(member: string): boolean {
  return member.includes('.');
}

/** The members that text spells this way. It turns each colon into `_`, so `get_x` is `get_x` or `get:x`. */
export function memberSpellings(spelled: string, kind: string | undefined): string[] {
  if (kind === 'RegularFunction' || kind === 'Constructor') return [spelled];
  const required = PREFIX_OF_KIND.get(kind ?? '');
  if (required !== undefined && !spelled.startsWith(required)) return [];
  const once = spelled.replace(/^(dyn|get|set|init)_/, '$1:');
  const twice = once.replace(/^dyn:(get|set)_/, 'dyn:$1:');
  return [...new Set(required === undefined ? [twice, once, spelled] : [twice, once])];
}
