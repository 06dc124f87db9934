/* Dart's rules for which selectors reach which instance members, shared by programs from graphs and from traces. */
import type { ProgramEdgeKind, Entity, Program } from './program.js';

const DYNAMIC = 'dyn:';
const GETTER = 'get:';

/** Every object answers these, `null` too, and the runtime sends them itself. */
export const OBJECT_MEMBERS: ReadonlySet<string> = new Set([
  'toString',
  'hashCode',
  '==',
  'runtimeType',
  'noSuchMethod',
]);

export function isDynamicName(name: string): boolean {
  return name.startsWith(DYNAMIC);
}

export function withoutDynamic(name: string): string {
  return isDynamicName(name) ? name.slice(DYNAMIC.length) : name;
}

export type SelectorRoute = readonly [selector: string, kind: ProgramEdgeKind];

/**
 * The selectors that run an instance member. `dyn:x` goes to the method itself when that needs no forwarder.
 * A method extractor is named like a getter, but `x` finds the method before it.
 */
export function selectorsRunning(member: string, isExtractor: boolean): SelectorRoute[] {
  const name = withoutDynamic(member);
  const routes: SelectorRoute[] = [[name, 'answer']];
  if (name.startsWith(GETTER) && !isExtractor)
    routes.push([name.slice(GETTER.length), 'call-through-getter']);
  const dynamic = routes.map(([selector, kind]): SelectorRoute => [DYNAMIC + selector, kind]);
  return isDynamicName(member) ? dynamic : [...routes, ...dynamic];
}

/** The selectors that make a closure of a method. */
export function selectorsTearingOff(method: string): SelectorRoute[] {
  return [
    [GETTER + method, 'tear-off'],
    [DYNAMIC + GETTER + method, 'tear-off'],
  ];
}

/** The entity for a selector that is sent. A dynamic send that nothing answers becomes `noSuchMethod`. */
export function internSelector(program: Program, name: string): Entity {
  const known = program.find('selector', name);
  if (known !== undefined) return known;
  const selector = program.intern('selector', name);
  if (isDynamicName(name)) program.connect(selector, 'send', program.intern('selector', 'noSuchMethod'));
  return selector;
}
