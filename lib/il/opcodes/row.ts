import type { AttributeName } from '../attributes.js';
import type { Representation } from '../vocabulary.js';

/** The parts of the heap that effects are tracked by. */
export type HeapPart = 'field' | 'static' | 'element' | 'length';

/** What an instruction may do besides computing its result, and so whether it can be merged, moved or removed. */
export interface Effects {
  readonly reads: readonly HeapPart[];
  readonly writes: readonly HeapPart[];
  readonly throws: boolean;
  /** In JIT code. */
  readonly deoptimizes: boolean;
  /** The garbage collector may run, and move objects. */
  readonly collects: boolean;
  /** Each execution counts, or its place does: never merge it with another or move it. */
  readonly pinned: boolean;
  /** It stays even when its result is unused. */
  readonly kept: boolean;
}

const OPCODE_CLASSES = [
  // The opcodes that are, or with the right operands are, the costs of these names. See lib/query/costs.ts.
  'allocation',
  'boxing',
  'call',
  'dynamic-call',
  'bounds-check',
  'null-check',
  'type-check',
  'initializer',
  'write-barrier',
  'writable-check',
  /** The kind of `boxing` that gives a tagged value. */
  'box',
  /** Its result may be an object that it has just made. */
  'may-allocate',
  /** It is no `call` in the IL, yet its code calls a stub or the runtime on its normal path. */
  'calls-stub',
  'tail-call',
  /** Gives the id of its input's class. */
  'class-id',
  /** Is built around a comparison, whose inputs it has. */
  'condition',
  'constant',
  'parameter',
  'phi',
  'materialization',
  'return',
  /** It ends its block today, but the VM has also put it in the middle of one, and its checker allows that. */
  'may-be-followed',
  /** May be what a Branch tests. */
  'comparison',
  /** A move between registers or stack slots, which normal form leaves out. */
  'move',
  /** Puts an argument in place for the next call. */
  'argument',
  /** An `argument` that grows the stack until its call pops it. */
  'push',
  /** A Dart call that names no Dart member: it runs a closure, or a native function of the VM's. */
  'anonymous-call',
  /** A call that Dart 3 AOT code may pass arguments to in registers. */
  'register-arguments',
  /** Only one of the two compilers makes it, so it tells which wrote a graph. */
  'jit-only',
  'aot-only',
  /** Today's SDKs do not have it. */
  'retired',
  /** A call whose environment ends with its arguments. */
  'arguments-in-environment',
  /** Changes the representation of its input and not its value. */
  'conversion',
  /** Whatever representation it works on, all its inputs have that one. */
  'uniform-inputs',
  /** Reads one place, which its inputs and attributes name. */
  'load',
  /** Writes its last input to one place, which the other inputs and its attributes name. */
  'store',
  /** A binary operation on integers, whose operator decides whether it can fail. */
  'integer-operation',
  /** Its result tells something of its inputs' classes, so a branch on it may guard their other uses. */
  'type-test',
  /** Works on any object, unless `non_smi` is set. */
  'any-object',
  /** Indexes memory, and trusts that the index is in range. */
  'unchecked-index',
  /** Its result has one of several representations, and older dumps do not say which. */
  'any-representation',
  /** Stands for lines that are missing from the dump. */
  'gap',
] as const;

export type OpcodeClass = (typeof OPCODE_CLASSES)[number];

/** A row as it is written in the table. */
export interface RowSpec {
  /**
   * The inputs in the VM's order: `array index`. `name?` is optional and `name*` repeats. `name:int64` gives
   * the representation that the input must have; without one, the row does not say.
   */
  readonly operands?: string;
  /** Whether it can define a value. */
  readonly defines?: boolean;
  /** Only a control instruction has this. */
  readonly successors?: number | 'any';
  /** Attributes beyond those that `sexp`, `text` and `json` name. */
  readonly attributes?: readonly AttributeName[];
  /** Attributes that the text hides, and that dartil fills in where it can when it runs the compiler. */
  readonly found?: readonly AttributeName[];
  /** What stands after the tag in an S-expression, in order; `%` is one input. The other inputs follow. */
  readonly sexp?: readonly (AttributeName | '%')[];
  /** Attributes that the VM's own S-expressions always have. */
  readonly required?: readonly AttributeName[];
  /** All that `kind` may be in the VM's own S-expressions. */
  readonly kinds?: readonly string[];
  /** The operands' syntax in a text dump, today's first; see `template.ts`. Plain inputs are always taken too. */
  readonly text?: readonly string[];
  /** An attribute that the text gives in brackets, after the type. */
  readonly textSuffix?: AttributeName;
  /** Other names that text and JSON dumps have given it. */
  readonly aliases?: readonly string[];
  /** Dart 3's name for the same instruction, which Dart 2 does not use. */
  readonly renamedTo?: string;
  /** The opcode that does its job in Dart 3, and that Dart 2 has too. */
  readonly mergedInto?: string;
  /** The member of the SDK that its code calls, and the selector that this sends to the program's objects. */
  readonly runtimeCall?: { readonly member: string; readonly sends: string };
  /** The attribute for each name in a JSON dump's `desc`. */
  readonly json?: Readonly<Record<string, AttributeName>>;
  /** Absent for a pure instruction. */
  readonly effects?: Partial<Effects>;
  /** Attributes that must be known to tell what it computes. An inner list offers alternatives. */
  readonly identity?: readonly (AttributeName | readonly AttributeName[])[];
  /** Attributes that only word its error, so two checks that differ in them pass or fail together. */
  readonly incidental?: readonly AttributeName[];
  readonly classes?: readonly OpcodeClass[];
  /** A text dump gives it no inputs, though it has some. */
  readonly hidesInputs?: boolean;
  /** The input that the result is another name for. */
  readonly redefines?: number;
  /** For a call: how many inputs follow the arguments, such as the closure or the class id. */
  readonly inputsAfterArguments?: number;
}

export interface Operand {
  readonly name: string;
  readonly arity: 'one' | 'optional' | 'many';
  readonly representation: Representation | undefined;
}

/** All that dartil knows about one kind of instruction. */
export interface Opcode {
  /** The VM's name, as in its JSON dump. */
  readonly name: string;
  /** False for an opcode with no row, which takes any inputs and is assumed to have every effect. */
  readonly isKnown: boolean;
  readonly operands: readonly Operand[];
  readonly minInputs: number;
  readonly maxInputs: number;
  readonly defines: boolean;
  readonly isControl: boolean;
  readonly successorCount: number | 'any';
  /** Every attribute that it may have, in the order that writers use. */
  readonly attributes: readonly AttributeName[];
  readonly effects: Effects;
  readonly classes: ReadonlySet<OpcodeClass>;
  /** Only a Dart call has this. */
  readonly inputsAfterArguments: number | undefined;
  /** The row as written, for the columns that only one format or pass reads. */
  readonly spec: RowSpec;
}

export type Rows = Readonly<Record<string, RowSpec>>;

const WHOLE_HEAP: readonly HeapPart[] = ['field', 'static', 'element', 'length'];

export const NO_EFFECTS: Effects = {
  reads: [],
  writes: [],
  throws: false,
  deoptimizes: false,
  collects: false,
  pinned: false,
  kept: false,
};

export const EVERY_EFFECT: Effects = {
  reads: WHOLE_HEAP,
  writes: WHOLE_HEAP,
  throws: true,
  deoptimizes: true,
  collects: true,
  pinned: true,
  kept: true,
};

/** Stays exactly where it is, and touches no Dart object. */
export const FIXED: Partial<Effects> = { pinned: true, kept: true };

/** The same row under several names. */
export function family(names: string, spec: RowSpec): Rows {
  return Object.fromEntries(names.split(' ').map((name) => [name, spec]));
}
