import { append } from '../common/maps.js';
import { withoutPrivateKeys } from '../il/private-keys.js';
import { isConstructorName, visibleName } from '../vm/members.js';
import type { Entity } from './program.js';
import { canonicalMember, isSdkLibrary, type Member } from '../vm/function-name.js';
import { textSpelling } from '../vm/spelling.js';
import type { Reference } from './references.js';

/** A function with one way to parse its name. A text dump's names are ambiguous, so a function may have several. */
export interface Declaration<Named = Entity> extends Member {
  readonly entity: Named;
}

/** Finds the functions that a name may stand for, in each of the spellings that dumps use. */
export class FunctionIndex<Named extends { readonly name: string } = Entity> {
  readonly declarations: Declaration<Named>[] = [];
  readonly #byFullName = new Map<string, Named>();
  readonly #byMember = new Map<string, Declaration<Named>[]>();
  readonly #byVisibleName = new Map<string, Declaration<Named>[]>();
  readonly #closures = new Map<string, Declaration<Named>[]>();
  readonly #byOwnerAndName = new Map<string, Declaration<Named>[]>();

  add(entity: Named, readings: readonly Member[]): void {
    this.#byFullName.set(entity.name, entity);
    for (const reading of readings) {
      // Spelled out, since a spread makes a larger object and there is one for each function of the program.
      const { library, owner, path, name, role, isCanonical } = reading;
      const declaration = { library, owner, path, name, role, isCanonical, entity };
      this.declarations.push(declaration);
      if (reading.role === 'closure' || reading.role === 'tear-off') {
        append(this.#closures, flatten(reading.name), declaration);
      } else {
        append(this.#byMember, withoutPrivateKeys(reading.name), declaration);
        const key = visibleKeyOf(reading);
        if (key !== undefined) append(this.#byVisibleName, key, declaration);
        append(this.#byOwnerAndName, `${reading.owner}.${flatten(reading.name)}`, declaration);
      }
    }
  }

  /** The function that a graph's own name or a canonical name stands for. An annotated text dump has both kinds. */
  withFullName(name: string): Named | undefined {
    return this.#byFullName.get(name) ?? this.#byFullName.get(textSpelling(name) ?? name);
  }

  /** By the member alone: `parse`, `get:length`, `_grow@0150898`. A private key tells libraries apart. */
  withMember(member: string): Declaration<Named>[] {
    const bare = withoutPrivateKeys(member);
    const found = this.#byMember.get(bare) ?? [];
    return member === bare ? found : found.filter(({ name }) => name === member || name === bare);
  }

  /** By the name that a user sees. Its class is no help for a member: `List.add` may be `_GrowableList`'s. */
  withVisibleName(name: string): Declaration<Named>[] {
    if (!name.startsWith('new ')) return this.#byVisibleName.get(name.slice(name.indexOf('.') + 1)) ?? [];
    const [className = '', constructorName = ''] = name.slice('new '.length).split('.');
    const disguised = (this.#byVisibleName.get(`.${constructorName}`) ?? []).filter(
      ({ owner }) => owner !== className && owner.toLowerCase().includes(className.toLowerCase()),
    );
    return [...this.withMember(`${className}.${constructorName}`), ...disguised];
  }

  /** Whether a static call names a function that is not here, so that the input is only part of a program. */
  lacksCallee({ kind, name }: Reference): boolean {
    if (kind === 'visible-call') return this.withVisibleName(name).length === 0;
    return kind === 'call' && this.withFullName(name) === undefined && this.withMember(name).length === 0;
  }

  /** By `Class.member`, the member spelled with `:` or, as in text feedback, with `_`. */
  withOwnerAndName(name: string): Declaration<Named>[] {
    return this.#byOwnerAndName.get(flatten(name)) ?? [];
  }

  /** The closures and tear-offs with this name of their own. */
  closuresNamed(name: string): Declaration<Named>[] {
    return this.#closures.get(flatten(name)) ?? [];
  }

  /** The functions that give a field its first value. A text dump names the field without its class. */
  initializersOf(field: string): Declaration<Named>[] {
    const dot = field.includes(':') ? field.lastIndexOf('.') : -1;
    if (dot < 0) return this.withMember(`init:${field}`);
    const name = `${field.slice(0, dot)}:init:${field.slice(dot + 1)}`;
    const [entity, member] = [this.withFullName(name), canonicalMember(name)];
    if (member === undefined) return [];
    if (entity !== undefined) return [{ ...member, entity }];
    // An annotation gives a static's name without its private keys.
    const spelled = textSpelling(name);
    return this.withMember(member.name).filter((each) => withoutPrivateKeys(each.entity.name) === spelled);
  }
}

/** The SDK's private classes may go by a public name, so their constructors are listed under `.name`. */
function visibleKeyOf({ library, owner, name }: Member): string | undefined {
  const visible = visibleName(name);
  if (!isConstructorName(visible)) return visible;
  return isSdkLibrary(library) && owner.startsWith('_') ? visible.slice(visible.indexOf('.')) : undefined;
}

function flatten(name: string): string {
  return withoutPrivateKeys(name).replaceAll(':', '_');
}
