import type { CompileType } from './compile-type.js';
import type { DartValue, WithUnknownKeys } from './dart-value.js';
import type { CallTarget, CidRange, CidResult, ICData } from './feedback.js';
import type { Range } from './range.js';
import type { Operator, Representation } from './vocabulary.js';

/** A place in an object. S-expression dumps give its offset and kind, the others its name. */
export interface Slot extends WithUnknownKeys {
  readonly byteOffset?: number;
  readonly slotKind?: string;
  readonly field?: DartValue;
  readonly name?: string;
}

export interface LocalVariable extends WithUnknownKeys {
  readonly name?: string;
  readonly index?: number;
}

/** One move of a ParallelMove, between locations such as `rax`, `fp[-3]` and `C`. */
export interface Move {
  readonly to: string;
  readonly from: string;
}

/** The type that each kind of attribute has in the model. All are immutable. */
export interface AttributeTypes {
  flag: boolean;
  integer: number;
  int64: bigint;
  /** A word of the VM's own, such as `+`, `int64` or `Unchecked`. */
  symbol: string;
  /** Any text, such as a name from the program. */
  string: string;
  strings: readonly string[];
  integers: readonly number[];
  dartValue: DartValue;
  compileType: CompileType;
  /** Text that is no range is kept as a string. */
  range: Range | string;
  slot: Slot;
  local: LocalVariable;
  icData: ICData;
  targets: readonly CallTarget[];
  cids: readonly CidRange[];
  cidResults: readonly CidResult[];
  moves: readonly Move[];
}

export type AttributeKind = keyof AttributeTypes;

export interface AttributeSpec {
  readonly kind: AttributeKind;
  /** The model never holds this value: an attribute that has it is absent. */
  readonly default?: boolean | number | string;
  /** All that the VM's own S-expressions may hold here. Later SDKs have more. */
  readonly vmSymbols?: readonly string[];
}

const words = (list: string): readonly string[] => list.split(' ');

const FLAG = { kind: 'flag', default: false } as const;
const INTEGER = { kind: 'integer' } as const;
const COUNT = { kind: 'integer', default: 0 } as const;
const INT64 = { kind: 'int64' } as const;
const SYMBOL = { kind: 'symbol' } as const;
const STRING = { kind: 'string' } as const;
const DART_VALUE = { kind: 'dartValue' } as const;
const TOKEN = {
  kind: 'symbol',
  vmSymbols: words('+ - * / ~/ % << >> & | ^ ~ == != === !== < > <= >= [] []= unary- is as get set'),
} as const;

/** Every attribute. Its name is also its key in S-expressions and JSON; a row lists those it may have. */
export const ATTRIBUTES = {
  // Constants, parameters and locals.
  value: DART_VALUE,
  /** What a constant holds, where `value` shows less: `Color.red`, `<int>[1, 2]`. Equal text means equal contents. */
  contents: STRING,
  /**
   * What a number that shifts with the program means here: the classes of a test (`Shape and subclasses`), the fields
   * of a record's shape, or the unnamed extension of a callee.
   */
  stands_for: STRING,
  llvm_index: INTEGER,
  /** Of a parameter or an output; on a load or a store, of the field in a record or the variable in a context. */
  index: INTEGER,
  param_offset: INTEGER,
  location: STRING,
  /** `stack(word)`, `reg(cpu)`: all that JSON says of a location. */
  location_kind: STRING,
  local: { kind: 'local' },
  num_temps: INTEGER,
  is_dead: FLAG,
  moves: { kind: 'moves' },

  // Arithmetic and conditions.
  operator: TOKEN,
  /** Which of the opcode's variants this is; the row may list them. */
  kind: SYMBOL,
  is_truncating: FLAG,
  cannot_overflow: FLAG,
  needs_check: FLAG,
  /** What a DoubleTestOp tests. Unlike `kind`, it does not say whether the answer is negated. */
  test: SYMBOL,
  lower: INT64,
  upper: INT64,
  if_true: INT64,
  if_false: INT64,
  cid_results: { kind: 'cidResults' },
  otherwise: SYMBOL,
  mask: INTEGER,
  lane: INTEGER,
  is_smi: FLAG,

  // Representations.
  from: SYMBOL,
  to: SYMBOL,
  non_speculative: FLAG,
  guards_inputs: FLAG,
  checks_type: FLAG,

  // Calls.
  type_args_len: COUNT,
  args_len: INTEGER,
  arg_names: { kind: 'strings' },
  function: DART_VALUE,
  /** A member's name or a selector, without its class: `parse`, `get:length`. */
  function_name: STRING,
  /** The name that a user sees, with its class: `int.parse`, `List.length`. */
  qualified_name: STRING,
  interface_target: DART_VALUE,
  tearoff_interface_target: DART_VALUE,
  ic_data: { kind: 'icData' },
  targets: { kind: 'targets' },
  is_complete: FLAG,
  token_kind: TOKEN,
  result_type: { kind: 'compileType' },
  entry_kind: {
    kind: 'symbol',
    default: 'Normal',
    vmSymbols: words('Normal Unchecked Monomorphic MonomorphicUnchecked'),
  },
  checked_arg_count: COUNT,
  call_count: COUNT,
  rebind_rule: {
    kind: 'symbol',
    default: 'Static',
    vmSymbols: words('Instance NoRebind NSMDispatch Optimized Static Super'),
  },
  recognized_kind: SYMBOL,
  /** What a ClosureCall's last input is: `closure` in AOT code, `function` in JIT code. */
  callee_kind: SYMBOL,
  name: DART_VALUE,
  link_lazily: FLAG,
  code: DART_VALUE,
  yield_index: INTEGER,
  native_locations: { kind: 'strings' },
  /** For each argument of an FfiCall: how many inputs a struct takes, or -1 for a scalar. */
  compound_sizes: { kind: 'integers' },
  returns_compound: FLAG,
  stack_location: STRING,

  // Objects and memory.
  class: DART_VALUE,
  size: INTEGER,
  closure_function: DART_VALUE,
  identity: {
    kind: 'symbol',
    default: 'Unknown',
    vmSymbols: words('Unknown NotAliased Aliased AllocationSinkingCandidate'),
  },
  num_variables: INTEGER,
  slot_names: { kind: 'strings' },
  slot: { kind: 'slot' },
  slot_representation: SYMBOL,
  field: DART_VALUE,
  /** Which static (`dart:io:Platform._os`), field (`Point.x`) or class (`dart:core:Error`) a bare name stands for. */
  declaration: STRING,
  /** No object of the program has two fields of this name, so the name says which. */
  is_unshadowed: FLAG,
  is_final: FLAG,
  is_init: FLAG,
  /** No default: JSON does not say, and that must not read as "no barrier". */
  emit_barrier: { kind: 'flag' },
  calls_initializer: FLAG,
  throws_on_initialization: FLAG,
  /** The field may not be read from this isolate, so the load can throw. */
  throws_access_error: FLAG,
  inner_pointer: FLAG,
  /** `Acquire` or `Release`. Other accesses must not move across one. */
  memory_order: SYMBOL,
  aligned: FLAG,
  scale: { kind: 'integer', default: 1 },
  cid: INTEGER,
  array_class: STRING,
  offset: INTEGER,
  base_register: SYMBOL,
  index_scale: INTEGER,
  dest_class: STRING,
  dest_cid: INTEGER,
  dest_untagged: FLAG,
  src_class: STRING,
  src_cid: INTEGER,
  src_untagged: FLAG,
  element_size: { kind: 'integer', default: 1 },
  unboxed_inputs: FLAG,
  can_overlap: FLAG,
  non_smi: FLAG,

  // Checks and types.
  type: DART_VALUE,
  instantiator_class: DART_VALUE,
  constrained_type: { kind: 'compileType' },
  /** The range that a Constraint imposes. */
  constraint: { kind: 'range' },
  exception: SYMBOL,
  cids: { kind: 'cids' },
  first_cid: INTEGER,
  last_cid: INTEGER,
  class_names: STRING,
  is_null_check: FLAG,
  is_phantom: FLAG,
  /** A field's guarded state, as printed: `<not-nullable _Smi>`. */
  guard: STRING,
  stack_depth: COUNT,
  loop_depth: COUNT,
  stub_kind: {
    kind: 'symbol',
    default: 'AnyKind',
    vmSymbols: words('Deopt IcCall UnoptStaticCall RuntimeCall OsrEntry Rewind BSSRelocation Other AnyKind'),
  },

  /**
   * Any opcode may have this: operands that were not understood, with `$0`, `$1` for the inputs and `$$`
   * for a dollar sign. On a Gap it is the line that stood there.
   */
  text: STRING,
} as const satisfies Record<string, AttributeSpec>;

export type AttributeName = keyof typeof ATTRIBUTES;

export type AttributeValue = AttributeTypes[AttributeKind];

/** The symbols whose words are known. */
interface SymbolTypes {
  operator: Operator;
  token_kind: Operator;
  from: Representation;
  to: Representation;
  slot_representation: Representation;
}

/** What a dump states about an instruction. An absent attribute has its default, or is not known. */
export type Attributes = {
  -readonly [Name in AttributeName]?: Name extends keyof SymbolTypes
    ? SymbolTypes[Name]
    : AttributeTypes[(typeof ATTRIBUTES)[Name]['kind']];
};

// Asked for each attribute that is read or verified. A map, and specs of one shape, make that several times as fast.
const SPECS = new Map(
  Object.entries<AttributeSpec>(ATTRIBUTES).map(([name, spec]): [string, AttributeSpec] => [
    name,
    { kind: spec.kind, default: spec.default, vmSymbols: spec.vmSymbols },
  ]),
);

export function attributeSpec(name: AttributeName): AttributeSpec {
  return SPECS.get(name)!;
}

/** Sets an attribute chosen at run time; the caller answers for its kind. A default removes it. */
export function setAttribute(
  attributes: Attributes,
  name: AttributeName,
  value: AttributeValue | undefined,
): void {
  const untyped: Partial<Record<AttributeName, AttributeValue>> = attributes;
  if (value !== undefined && value !== attributeSpec(name).default) untyped[name] = value;
  else if (untyped[name] !== undefined) delete untyped[name];
}
