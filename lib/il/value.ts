import type { Instruction } from './instruction.js';

/**
 * - `ssa`: `v7`, defined once.
 * - `temporary`: `t0`, a slot of the expression stack, assigned many times.
 * - `argument`: `a0`, an environment's entry for an argument that is already in place.
 * - `unnamed`: an input whose definition the dump does not name, as in unoptimized JSON.
 */
export type ValueKind = 'ssa' | 'temporary' | 'argument' | 'unnamed';

/**
 * Why the VM's printer left out the definition of a value that a correct graph uses.
 * - `constant`: it is used only as a register argument.
 * - `materialization`: its MaterializeObject was detached from the graph.
 * - `cut`: it stood in a block header that overflowed the printer's buffer.
 */
export type Omission = 'constant' | 'materialization' | 'cut';

/** A name in one graph. All mentions of the name share this object, so binding it patches every use. */
export class Value {
  /** Derived by `linkGraph`: the first instruction that defines an SSA value. Pending until then. */
  definition: Instruction | undefined = undefined;
  /** Held in `id` and `id + 1`, and written `(v7 v8)`. */
  isPair = false;
  omission: Omission | undefined = undefined;

  constructor(
    readonly kind: ValueKind,
    public id: number,
  ) {}

  /** `v7`, `t0`, `a1` or `_`. A pair goes by its first half. */
  get name(): string {
    return this.kind === 'unnamed' ? '_' : PREFIXES[this.kind] + this.id;
  }
}

const PREFIXES = { ssa: 'v', temporary: 't', argument: 'a' } as const;

/** The kind of value whose names begin with this letter. */
export function kindOfPrefix(letter: string | undefined): ValueKind | undefined {
  return letter === 'v' ? 'ssa' : letter === 't' ? 'temporary' : letter === 'a' ? 'argument' : undefined;
}
