import { type Effects, FIXED, family, type HeapPart, type RowSpec, type Rows } from './row.js';

const NOT_ALIASED = '{identity=NotAliased|, <not-aliased>}';
const NO_BARRIER = '{!emit_barrier|, NoStoreBarrier}';
const INITIALIZER =
  '{calls_initializer|, CallsInitializer}{throws_on_initialization|, ThrowExceptionOnInitialization}' +
  '{throws_access_error|, ThrowsAccessError}';
const COPY_FLAGS =
  '{, element_size=$element_size}{unboxed_inputs|, unboxed_inputs}{can_overlap|, can_overlap}';
const ARRAY_CLASS = '{[$array_class] }';

const WHICH_FIELD = ['declaration', 'is_unshadowed', 'index'] as const;

function allocation(operands: string, text = `%*${NOT_ALIASED}`, throws = false): RowSpec {
  return {
    operands,
    defines: true,
    text: [text],
    effects: { collects: true, pinned: true, throws },
    classes: ['allocation', 'calls-stub'],
  };
}

const CONTEXT: RowSpec = {
  ...allocation(''),
  text: [`num_variables=$num_variables${NOT_ALIASED}`, '$num_variables{identity=NotAliased| <not-aliased>}'],
};

function writes(...parts: HeapPart[]): Partial<Effects> {
  return { ...FIXED, writes: parts };
}

const STORE_FIELD: RowSpec = {
  operands: 'instance value',
  sexp: ['%', 'slot'],
  required: ['slot'],
  text: [
    `% . $slot = %{ <$slot_representation>}${NO_BARRIER}{inner_pointer|, MayStoreInnerPointer}{memory_order=Release|, Release}`,
  ],
  found: WHICH_FIELD,
  json: { slot: 'slot', is_initialization: 'is_init' },
  effects: writes('field'),
  classes: ['store', 'write-barrier'],
};

/** Allocations, loads and stores. */
export const MEMORY_ROWS: Rows = {
  AllocateObject: {
    ...allocation('type_args?:tagged'),
    sexp: ['class'],
    required: ['class'],
    attributes: ['size', 'closure_function', 'args_len'],
    found: ['declaration'],
    text: [`cls=$class%+${NOT_ALIASED}`, `$class%+{identity=NotAliased| <not-aliased>}`],
  },
  AllocateClosure: allocation('function:tagged context:tagged instantiator_type_args?:tagged'),
  AllocateContext: CONTEXT,
  AllocateUninitializedContext: { ...CONTEXT, classes: ['allocation'] },
  CloneContext: {
    ...allocation('context:tagged'),
    effects: { collects: true, pinned: true, reads: ['field'] },
  },
  AllocateRecord: { ...allocation('', '{identity=NotAliased|<not-aliased>}'), found: ['slot_names'] },
  AllocateSmallRecord: { ...allocation('first:tagged second:tagged third?:tagged'), found: ['slot_names'] },
  // A negative or huge length throws.
  CreateArray: allocation('type_args:tagged length:tagged', undefined, true),
  AllocateTypedData: allocation('length:tagged', undefined, true),

  LoadField: {
    operands: 'instance',
    defines: true,
    sexp: ['%', 'slot'],
    required: ['slot'],
    text: [
      `% . $slot{is_final| \\{final\\}}${INITIALIZER}{inner_pointer|, MayLoadInnerPointer}{memory_order=Acquire|, Acquire}`,
      '%, $offset \\{$slot\\}{ [$guard]}{is_final|, immutable=1}{, immutable=0}',
      '%, $offset{is_final|, immutable=1}{, immutable=0}',
    ],
    found: WHICH_FIELD,
    json: { slot: 'slot' },
    effects: { reads: ['field'] },
    identity: ['slot'],
    classes: ['load'],
  },
  StoreField: STORE_FIELD,
  StoreInstanceField: {
    ...STORE_FIELD,
    text: [...STORE_FIELD.text!, '$slot \\{$offset\\}, %, %', '\\{$offset\\}, %, %'],
    renamedTo: 'StoreField',
  },
  LoadStaticField: {
    // Until 2019 the field was a constant input.
    operands: 'field?',
    defines: true,
    text: [`$field${INITIALIZER}`],
    found: ['declaration'],
    effects: { reads: ['static'] },
    identity: ['field'],
    classes: ['load'],
  },
  StoreStaticField: {
    operands: 'value:tagged',
    defines: true,
    text: ['$field, %'],
    found: ['declaration'],
    effects: writes('static'),
    classes: ['store'],
  },
  LoadIndexed: {
    operands: 'array index',
    defines: true,
    attributes: ['aligned', 'scale', 'cid'],
    text: [`${ARRAY_CLASS}%, %`],
    found: ['index_scale'],
    effects: { reads: ['element'] },
    identity: [['array_class', 'cid']],
    classes: ['load', 'unchecked-index'],
  },
  StoreIndexed: {
    operands: 'array index value',
    attributes: ['aligned', 'scale', 'cid'],
    text: [`${ARRAY_CLASS}%, %, %${NO_BARRIER}`],
    found: ['index_scale'],
    effects: writes('element'),
    classes: ['store', 'write-barrier'],
  },
  // No dump says how many code units it loads.
  LoadCodeUnits: { operands: 'string index', defines: true, effects: { reads: ['element'], pinned: true } },
  LoadIndexedUnsafe: {
    operands: 'index',
    defines: true,
    text: ['$base_register[% + $offset]'],
    effects: { pinned: true },
  },
  StoreIndexedUnsafe: { operands: 'index value', text: ['$base_register[% + $offset], %'], effects: FIXED },
  LoadUntagged: { operands: 'object', defines: true, text: ['%, $offset'], effects: { pinned: true } },
  ...family('StoreUntagged RawStoreField', {
    operands: 'object value',
    effects: writes('field', 'length', 'element'),
  }),
  CalculateElementAddress: {
    operands: 'base:untagged index offset',
    defines: true,
    text: ['%, %, %, index_scale=$index_scale'],
    effects: { pinned: true },
  },
  MemoryCopy: {
    operands: 'source destination source_start destination_start length',
    text: [
      '%*, dest_cid=$dest_class ($dest_cid){dest_untagged| [untagged]}' +
        ', src_cid=$src_class ($src_cid){src_untagged| [untagged]}' +
        COPY_FLAGS,
      '%*{dest_untagged|, dest untagged}{, dest_cid=$dest_class ($dest_cid)}' +
        `{src_untagged|, src untagged}{, src_cid=$src_class ($src_cid)}${COPY_FLAGS}`,
    ],
    json: { element_size: 'element_size' },
    effects: { ...writes('element'), reads: ['element'] },
  },
  Utf8Scan: {
    operands: 'decoder:tagged bytes:tagged start:int64 end:int64 table:tagged',
    defines: true,
    effects: { ...writes('field'), reads: ['element', 'field'] },
    textSuffix: 'field',
  },
  LoadClassId: {
    operands: 'object:tagged',
    defines: true,
    text: ['{non_smi|<non-smi> }%'],
    classes: ['class-id', 'type-test', 'any-object', 'any-representation'],
  },
};
