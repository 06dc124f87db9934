/* Builds a `Program` from graphs alone, by resolving the names that each function mentions to other functions. */
import type { ClassReference } from '../il/feedback.js';
import type { ClassNames } from '../il/ic-data.js';
import { withoutPrivateKeys } from '../il/private-keys.js';
import { connectMethods, internSend } from './dispatch.js';
import { type Declaration, FunctionIndex } from './function-index.js';
import { type ProgramEdgeKind, type Entity, Program } from './program.js';
import type { Reference } from './references.js';
import { isDynamicName, withoutDynamic } from './selectors.js';
import { canonicalMember, isSdkLibrary, type Member, readingsOf } from '../vm/function-name.js';

/** What the graphs of one name say. */
export interface FunctionFacts {
  readonly name: string;
  readonly functionKind: string | undefined;
  /** How often they mention each. */
  readonly references: Map<Reference, number>;
  graphCount: number;
  bytes: number | undefined;
}

/** Turns names into edges. Where a name has several candidates, or the dump has no name, all of them get one. */
export class Linker {
  readonly #program: Program;
  readonly #index = new FunctionIndex();
  readonly #facts = new Map<Entity, FunctionFacts>();
  readonly #namedClosures = new Set<Entity>();
  /** The input is known to lack functions, so even the only graph with a callee's name may be of another function. */
  readonly #isPartial: boolean;
  /** Work that needs every reference to have been seen. */
  readonly #deferred: (() => void)[] = [];

  constructor(
    functions: readonly FunctionFacts[],
    private readonly classNames: ClassNames,
    isJit: boolean,
  ) {
    this.#program = new Program('graphs', isJit);
    for (const facts of functions) {
      const entity = this.#program.intern('function', facts.name);
      entity.functionKind = facts.functionKind;
      entity.bytes = facts.bytes;
      this.#facts.set(entity, facts);
      this.#index.add(entity, readingsOf(facts.name, facts.functionKind));
    }
    // The VM compiles each constructor once on trial, and never compiles what only that code calls.
    const shipped = functions.filter(({ functionKind }) => !functionKind?.startsWith('Constructor'));
    this.#isPartial =
      isJit ||
      shipped.some(({ references }) =>
        [...references.keys()].some((reference) => this.#index.lacksCallee(reference)),
      );
  }

  link(): Program {
    const program = this.#program;
    for (const [caller, { references }] of this.#facts) {
      for (const [reference, mentions] of references) this.#connect(caller, reference, mentions);
    }
    for (const work of this.#deferred) work();
    for (const declaration of this.#index.declarations) {
      if (isMain(declaration)) program.roots.push(declaration.entity);
      if (isDynamicName(declaration.name)) this.#connectForwarder(declaration);
    }
    connectMethods(program, this.#index.declarations);
    return program;
  }

  #connect(caller: Entity, reference: Reference, mentions: number): void {
    const program = this.#program;
    const index = this.#index;
    const toAll = (
      kind: ProgramEdgeKind,
      name: string,
      accepts: (declaration: Declaration) => boolean,
    ): void => {
      const group = this.#group(reference, name, () => index.declarations.filter(accepts), true);
      program.connect(caller, kind, group);
    };
    switch (reference.kind) {
      case 'call':
        return this.#connectNamed(caller, 'call', reference, () => index.withMember(reference.name));
      case 'visible-call':
        return this.#connectNamed(caller, 'call', reference, () => index.withVisibleName(reference.name));
      case 'runtime-call':
        if (index.withMember(reference.name).length === 0) return undefined;
        return this.#connectNamed(caller, 'call', reference, () =>
          index.withMember(reference.name).filter(({ library }) => isSdkLibrary(library)),
        );
      case 'feedback':
        return this.#connectNamed(caller, 'feedback', reference, () =>
          index.withOwnerAndName(reference.name),
        );
      case 'closure':
        return this.#connectClosure(caller, reference, mentions);
      case 'constant-closure':
        return this.#connectNamed(caller, 'constant', reference, () =>
          index.closuresNamed(reference.name).filter(({ role }) => role === 'tear-off'),
        );
      case 'field':
        return this.#connectField(caller, reference.name);
      case 'allocation':
        return program.connect(caller, 'allocation', this.#class(reference.name));
      case 'send':
      case 'visible-send':
      case 'any-send':
        return program.connect(caller, 'send', internSend(program, reference));
      case 'any-allocation':
        return program.connect(caller, 'allocation', this.#class('a class that the dump does not name'));
      case 'any-call':
        return toAll('call', 'a callee that the dump does not show', () => true);
      case 'any-closure':
        return toAll('closure', 'a function that the dump does not name', mayBeClosure);
      case 'any-static-field':
        return toAll('field', 'the initializer of a field that the dump does not name', ({ name }) =>
          name.startsWith('init:'),
        );
      case 'opaque-constant':
        return toAll('constant', 'a part that the dump does not show', mayBeInConstant);
      case 'partial-constant':
        return toAll(
          'constant',
          'an inherited field, which the dump does not show',
          (declaration) => mayBeInConstant(declaration) && !this.#namedClosures.has(declaration.entity),
        );
    }
  }

  /** One entity for all candidates of a reference, so that N callers of M candidates take N + M edges and not N × M. */
  #group(reference: Reference, name: string, find: () => Declaration[], isUnnamed = false): Entity {
    const program = this.#program;
    const key = `${reference.kind} ${reference.name}`;
    const known = program.find('group', key);
    if (known !== undefined) return known;
    const group = program.intern('group', name, key);
    const fill = (): void => {
      const candidates = new Set(find().map(({ entity }) => entity));
      const isGuess = isUnnamed || candidates.size > 1;
      for (const candidate of candidates) program.connect(group, 'candidate', candidate, { isGuess });
    };
    if (isUnnamed) this.#deferred.push(fill);
    else fill();
    return group;
  }

  #connectNamed(
    caller: Entity,
    kind: ProgramEdgeKind,
    reference: Reference & { name: string },
    findCandidates: () => Declaration[],
  ): void {
    const { name } = reference;
    let target = this.#index.withFullName(name);
    let isGuess = false;
    if (target === undefined && canonicalMember(name) === undefined) {
      const group = this.#group(reference, `one of the functions named ${name}`, findCandidates);
      target = group.edges.length > 1 ? group : group.edges[0]?.to;
      isGuess = this.#isPartial && target !== group;
    }
    if (target === undefined) {
      (caller.missingCallees ??= []).push(name);
      return;
    }
    this.#program.connect(caller, kind, target, { isGuess });
    if (kind !== 'call') this.#namedClosures.add(target);
  }

  /**
   * A text dump gives a closure only its own name, which is mostly `<anonymous closure>`. The AOT compiler compiles
   * just the closures that are made, so unless a function makes more than it declares, they are its own.
   * Any beyond that came with inlined code, from anywhere.
   */
  #connectClosure(caller: Entity, reference: Reference & { name: string }, mentions: number): void {
    const own = this.#index.withFullName(`${caller.name}_${reference.name.replaceAll(':', '_')}`);
    if (own !== undefined) {
      this.#program.connect(caller, 'closure', own);
      if (!this.#program.isJit && mentions <= this.#facts.get(own)!.graphCount) return;
    }
    this.#connectNamed(caller, 'closure', reference, () => {
      const closures = this.#index.closuresNamed(reference.name);
      // An FFI trampoline is a top-level function that is used as a closure.
      return closures.length > 0 ? closures : this.#index.withMember(reference.name);
    });
  }

  #connectField(caller: Entity, name: string): void {
    const program = this.#program;
    let field = program.find('field', name);
    if (field === undefined) {
      field = program.intern('field', name);
      const initializers = new Set(this.#index.initializersOf(name).map(({ entity }) => entity));
      for (const initializer of initializers) {
        program.connect(field, 'initializer', initializer, { isGuess: initializers.size > 1 });
      }
    }
    if (field.edges.length > 0) program.connect(caller, 'field', field);
  }

  #connectForwarder({ entity, library, owner, name }: Declaration): void {
    for (const method of this.#index.withOwnerAndName(`${owner}.${withoutDynamic(name)}`)) {
      if (method.library === library) this.#program.connect(entity, 'forward', method.entity);
    }
  }

  #class(reference: ClassReference): Entity {
    const name =
      typeof reference === 'string' ? reference : (this.classNames.get(reference) ?? `class ${reference}`);
    return this.#program.intern('class', withoutPrivateKeys(name));
  }
}

function isMain({ owner, name, role }: Member): boolean {
  return owner === '' && name === 'main' && role !== 'closure';
}

function mayBeClosure({ role, library, name }: Member): boolean {
  return role === 'closure' || role === 'tear-off' || (library === 'dart:ffi' && /^_?Ffi/.test(name));
}

/**
 * The closures in constants are tear-offs. That of `main` is left out: only the embedder holds it, and it would keep
 * everything alive.
 */
function mayBeInConstant(member: Member): boolean {
  return member.role === 'tear-off' && !isMain(member);
}
