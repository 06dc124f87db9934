/*
 * Connects each selector that is sent to the methods that may answer it, in a program that is known only by its graphs.
 */
import { append, getOrAdd } from '../common/maps.js';
import { withoutPrivateKeys } from '../il/private-keys.js';
import type { Declaration } from './function-index.js';
import { isConstructorName, visibleName } from '../vm/members.js';
import type { Entity, Program } from './program.js';
import type { Reference } from './references.js';
import {
  internSelector,
  isDynamicName,
  type SelectorRoute,
  selectorsRunning,
  selectorsTearingOff,
} from './selectors.js';
import { classKeyOf, isSdkLibrary } from '../vm/function-name.js';

/**
 * With more classes than this that may inherit a method, one is assumed to be allocated. That keeps the edge count
 * linear.
 */
const MAX_LISTED_INHERITORS = 8;
const ANY_SELECTOR_KEY = 'any selector';

/** The selector that a send names. Private keys are dropped, since not every format has them. */
export function internSend(program: Program, { kind, name }: Reference): Entity {
  if (typeof name !== 'string')
    return program.intern('selector', 'a selector that the dump does not name', ANY_SELECTOR_KEY);
  return kind === 'send'
    ? internSelector(program, withoutPrivateKeys(name))
    : program.intern('selector', name, visibleKey(name));
}

function visibleKey(name: string): string {
  return `visible ${visibleName(name)}`;
}

/**
 * No dump has the class hierarchy. So each method gets a certain edge, which needs its own class to be allocated, and
 * guessed edges for the classes that may inherit it.
 */
export function connectMethods(program: Program, declarations: readonly Declaration[]): void {
  const methods = declarations.filter(isDispatchable);
  connectCallsThroughGetters(program, methods);
  const inheritors = new Inheritors(program, methods);
  for (const method of methods) {
    for (const [key, kind] of routesTo(method)) {
      const selector = program.find('selector', key);
      if (selector === undefined) continue;
      const owner = program.find('class', classKeyOf(method));
      const isUnnamed = key === ANY_SELECTOR_KEY;
      if (owner !== undefined)
        program.connect(selector, kind, method.entity, { needs: owner, isGuess: isUnnamed });
      for (const needs of inheritors.of(method))
        program.connect(selector, kind, method.entity, { needs, isGuess: true });
    }
  }
}

/** A static method cannot be told from an instance method by its name, so it counts too. */
function isDispatchable({ owner, name, role }: Declaration): boolean {
  return owner !== '' && role !== 'closure' && !isConstructorName(name) && !name.startsWith('init:');
}

function routesTo(method: Declaration): SelectorRoute[] {
  const name = withoutPrivateKeys(method.name);
  if (method.role === 'tear-off') return [...selectorsTearingOff(name), [ANY_SELECTOR_KEY, 'tear-off']];
  const routes = selectorsRunning(name, method.role === 'extractor');
  if (!isDynamicName(name)) routes.push([visibleKey(name), 'answer']);
  if (!name.includes(':')) routes.push(...selectorsTearingOff(name));
  return [...routes, [ANY_SELECTOR_KEY, 'answer']];
}

/** `o.f()` with a getter `f` goes on to send `call` to what the getter gives. */
function connectCallsThroughGetters(program: Program, methods: readonly Declaration[]): void {
  for (const method of methods) {
    for (const [key, kind] of routesTo(method)) {
      const selector = kind === 'call-through-getter' ? program.find('selector', key) : undefined;
      if (selector === undefined) continue;
      program.connect(selector, 'send', internSelector(program, 'dyn:call'), { needs: method.entity });
    }
  }
}

/** The allocated classes that might inherit a method: those that do not declare its name themselves. */
class Inheritors {
  readonly #candidates: Entity[];
  readonly #declarers = new Map<string, string[]>();
  readonly #byName = new Map<string, readonly (Entity | undefined)[]>();

  constructor(program: Program, methods: readonly Declaration[]) {
    // The SDK's classes inherit nothing from a program's.
    this.#candidates = program.entities.filter(({ kind, name }) => kind === 'class' && !isSdkLibrary(name));
    for (const method of methods) {
      if (method.role === 'member' || method.role === 'extractor')
        append(this.#declarers, method.name, classKeyOf(method));
    }
  }

  /** The classes of which any one, if allocated, may keep the method alive. `undefined` stands for no condition. */
  of(method: Declaration): readonly (Entity | undefined)[] {
    // Text hides the objects inside constants, and the runtime allocates the SDK's classes out of sight.
    if (!method.isCanonical || isSdkLibrary(method.library)) return [undefined];
    return getOrAdd(this.#byName, method.name, () => {
      const declarers = new Set(this.#declarers.get(method.name));
      return this.#candidates.length - declarers.size > MAX_LISTED_INHERITORS
        ? [undefined]
        : this.#candidates.filter(({ name }) => !declarers.has(name));
    });
  }
}
