/* The model of a whole program: entities, and the edges by which one makes another live. */

/** A `group` stands for the candidates of a reference that does not name one function. */
export type EntityKind = 'function' | 'class' | 'field' | 'selector' | 'group';

/** Why one entity makes another live. */
export type ProgramEdgeKind =
  | 'call'
  /** An inline cache or a polymorphic call lists the target. */
  | 'feedback'
  | 'closure'
  | 'constant'
  /** The trace does not tell a call from a closure or a constant. */
  | 'reference'
  | 'field'
  | 'initializer'
  | 'allocation'
  | 'superclass'
  | 'send'
  /** From a selector to a member of that name. */
  | 'answer'
  /** From the selector `x` to the getter `get:x`, whose result is called. */
  | 'call-through-getter'
  /** From the selector `get:x` to the method `x`. */
  | 'tear-off'
  | 'forward'
  /** From a group to one of its members. */
  | 'candidate';

/** `to` is live when `from` is, and `needs` too if there is one. */
export interface ProgramEdge {
  readonly from: Entity;
  readonly to: Entity;
  readonly kind: ProgramEdgeKind;
  readonly needs: Entity | undefined;
  /** The input does not say that the edge exists, and does not rule it out. */
  readonly isGuess: boolean;
}

/** A function, class, field or selector of a program, with the edges to what it can make live. */
export class Entity {
  readonly edges: ProgramEdge[] = [];
  /** The edges that have this entity as their `needs`. */
  readonly neededBy: ProgramEdge[] = [];
  /** What a text dump puts after a function's name: `GetterFunction`. */
  functionKind: string | undefined = undefined;
  /** The size of a function's machine code, where it is known. */
  bytes: number | undefined = undefined;
  /** For a function: the callees that the input names and does not hold. */
  missingCallees: string[] | undefined = undefined;

  constructor(
    readonly id: number,
    readonly kind: EntityKind,
    readonly name: string,
  ) {}
}

/** What refers to what in a whole program, whether flow graphs or a precompiler trace said so. */
export class Program {
  readonly entities: Entity[] = [];
  /** Where the fixed point starts unless it is given other roots. */
  readonly roots: Entity[] = [];
  /** Classes that the runtime allocates itself, whatever the roots. */
  readonly runtimeClasses: Entity[] = [];
  readonly #named = new Map<EntityKind, Map<string, Entity>>();

  constructor(
    readonly source: 'graphs' | 'trace',
    /** The graphs are the JIT's, so they are only those of the functions that one run compiled. */
    readonly isJit = false,
  ) {}

  get functions(): Entity[] {
    return this.entities.filter((entity) => entity.kind === 'function');
  }

  /** A new entity, even if another has its name. `find` does not know it. */
  add(kind: EntityKind, name: string): Entity {
    const entity = new Entity(this.entities.length, kind, name);
    this.entities.push(entity);
    return entity;
  }

  /** The one entity of this kind under `key`, which is added the first time. */
  intern(kind: EntityKind, name: string, key = name): Entity {
    const named = this.#named.get(kind) ?? new Map<string, Entity>();
    const entity = named.get(key) ?? this.add(kind, name);
    this.#named.set(kind, named.set(key, entity));
    return entity;
  }

  find(kind: EntityKind, key: string): Entity | undefined {
    return this.#named.get(kind)?.get(key);
  }

  connect(
    from: Entity,
    kind: ProgramEdgeKind,
    to: Entity,
    { needs, isGuess = false }: Partial<Pick<ProgramEdge, 'needs' | 'isGuess'>> = {},
  ): void {
    const edge = { from, to, kind, needs, isGuess };
    from.edges.push(edge);
    needs?.neededBy.push(edge);
  }
}
