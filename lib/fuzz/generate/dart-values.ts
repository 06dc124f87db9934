import type { CompileType } from '../../il/compile-type.js';
import type { DartValue, Literal } from '../../il/dart-value.js';
import type { Value } from '../../il/value.js';
import type { Random } from '../../common/random.js';
import {
  anyClassName,
  anyDouble,
  anyFunctionName,
  anyIdentifier,
  anyInt64,
  anyNatural,
  anyString,
} from './atoms.js';

/** Leaves out what is undefined, since the model has no key for what a dump does not state. */
export function present<const T extends object>(fields: T): T {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;
}

export function anyLiteral(random: Random): Literal {
  return random.pick<() => Literal>([
    () => ({ kind: 'int', value: anyInt64(random) }),
    () => ({ kind: 'string', value: anyString(random) }),
    () => ({ kind: 'double', value: anyDouble(random) }),
    () => ({ kind: 'bool', value: random.oneIn(2) }),
    () => ({ kind: random.oneIn(4) ? 'sentinel' : 'null' }),
  ])();
}

const MAX_DEPTH = 3;

/** Makes Dart objects and types in the forms that S-expression dumps have. */
export class StructuredValues {
  /** The pool entries that a value may name. Each names only earlier ones, so there is no cycle among them. */
  readonly #pool: { name: Value; value: DartValue }[] = [];
  /** The hashes of the enclosing recursive types. */
  readonly #openHashes: bigint[] = [];
  #nextHash = 1n;
  #depth = 0;

  constructor(
    private readonly random: Random,
    private readonly isExtended: boolean,
  ) {}

  addToPool(name: Value, value: DartValue): void {
    this.#pool.push({ name, value });
  }

  object(): DartValue {
    const { random } = this;
    if (this.#depth >= MAX_DEPTH || !random.oneIn(2)) return anyLiteral(random);
    return this.#nested(
      random.pick<() => DartValue>([
        () => this.class(),
        () => this.#classType(),
        () => this.typeArguments(),
        () => this.function(),
        () => this.field(),
        () => this.#list(),
        () => this.#instance(),
        () => this.#closure(),
        () => this.code(),
      ]),
    );
  }

  class(): DartValue {
    const { random } = this;
    const name = random.maybe(4, () => anyClassName(random));
    return present({ kind: 'class', cid: random.between(1, 2000), name });
  }

  type(): DartValue {
    const { random } = this;
    if (this.#openHashes.length > 0 && random.oneIn(2)) {
      return { kind: 'typeRef', hash: random.pick(this.#openHashes) };
    }
    if (random.oneIn(8)) return { kind: 'typeRef', target: this.#classType() };
    if (!random.oneIn(5)) return this.#reference('type') ?? this.#classType();
    const owner = random.pick([
      () => ({}),
      () => ({ ownerFunction: anyFunctionName(random) }),
      () => ({ ownerClass: random.oneIn(2) ? anyClassName(random) : random.between(1, 2000) }),
    ]);
    return { kind: 'typeParameter', name: anyIdentifier(random), ...owner() };
  }

  typeArguments(): DartValue {
    return { kind: 'typeArguments', types: [this.type(), ...this.random.some(1, () => this.type())] };
  }

  function(): DartValue {
    const { random } = this;
    return present({
      kind: 'function',
      name: anyFunctionName(random),
      recognized: random.maybe(8, () => 'ObjectEquals'),
      nativeName: random.maybe(8, () => anyIdentifier(random)),
      functionKind: random.maybe(4, () => random.pick(['GetterFunction', 'ClosureFunction', 'Constructor'])),
      typeParameters: this.#optional(8, () => this.typeArguments()),
    });
  }

  field(): DartValue {
    const name = `${anyClassName(this.random)}.${anyIdentifier(this.random)}`;
    return { kind: 'field', name, guardedType: this.compileType() };
  }

  code(): DartValue {
    const { random } = this;
    const [codeKind, owner] = random.pick<() => [string, string | DartValue]>([
      () => ['stub', 'CallClosureNoSuchMethod'],
      () => ['allocate', this.class()],
      () => ['function', this.function()],
    ])();
    return present({ kind: 'code', owner, codeKind: random.maybe(3, () => codeKind) });
  }

  compileType(): CompileType {
    const { random } = this;
    return present({
      kind: 'structured',
      nullable: random.oneIn(2),
      canBeSentinel: this.isExtended && random.oneIn(8),
      cid: random.maybe(2, () => random.between(1, 2000)),
      type: this.#optional(5, () => this.type()),
    });
  }

  #classType(): DartValue {
    const { random } = this;
    if (random.oneIn(10)) return { kind: 'type', name: anyString(random) };
    const hash = random.maybe(3, () => this.#nextHash++);
    if (hash !== undefined) this.#openHashes.push(hash);
    const type: DartValue = present({
      kind: 'type',
      class: this.#reference('class') ?? this.class(),
      hash,
      tokenPosition: random.maybe(6, () => anyNatural(random)),
      signature: this.#optional(10, () => this.function()),
      typeArguments: this.#optional(hash === undefined ? 4 : 1, () => this.typeArguments()),
    });
    if (hash !== undefined) this.#openHashes.pop();
    return type;
  }

  #list(): DartValue {
    const elements = this.random.some(3, () => this.#part());
    return present({ kind: 'list', elements, typeArguments: this.#optional(3, () => this.typeArguments()) });
  }

  #instance(): DartValue {
    const { random } = this;
    return present({
      kind: 'instance',
      cid: random.between(1, 2000),
      fields: new Map(random.some(3, () => [anyIdentifier(random), this.#part()])),
      typeArguments: this.#optional(4, () => this.typeArguments()),
      size: random.maybe(4, () => anyNatural(random)),
      class: random.maybe(4, () => this.class()),
    });
  }

  #closure(): DartValue {
    return present({
      kind: 'closure',
      function: this.function(),
      context: this.#optional(2, () => this.#context()),
      functionTypeArguments: this.#optional(5, () => this.typeArguments()),
      instantiatorTypeArguments: this.#optional(5, () => this.typeArguments()),
      delayedTypeArguments: this.#optional(5, () => this.typeArguments()),
    });
  }

  #context(): DartValue {
    const variables = this.random.some(2, () => this.#part());
    return present({ kind: 'context', variables, parent: this.#optional(3, () => this.#context()) });
  }

  #part(): DartValue {
    return this.#reference() ?? this.object();
  }

  #reference(kind?: DartValue['kind']): DartValue | undefined {
    if (!this.random.oneIn(2)) return undefined;
    const entry = this.random.pickOrNone(
      this.#pool.filter(({ value }) => (kind ?? value.kind) === value.kind),
    );
    return entry && { kind: 'reference', value: entry.name };
  }

  #optional(odds: number, make: () => DartValue): DartValue | undefined {
    return this.#depth < MAX_DEPTH ? this.random.maybe(odds, () => this.#nested(make)) : undefined;
  }

  #nested(make: () => DartValue): DartValue {
    this.#depth++;
    const value = make();
    this.#depth--;
    return value;
  }
}
