import { type Effects, family, type RowSpec, type Rows } from './row.js';

const THROWS: Partial<Effects> = { throws: true, kept: true };
const CALLS_RUNTIME: Partial<Effects> = { ...THROWS, collects: true };
const DEOPTIMIZES: Partial<Effects> = { deoptimizes: true, kept: true };
const TYPE_ARGUMENTS = 'instantiator_type_args(%), function_type_args(%)';

const BOUNDS_CHECK = {
  operands: 'length index',
  defines: true,
  redefines: 1,
  classes: ['bounds-check', 'uniform-inputs'],
} satisfies RowSpec;

function classCheck(operands: string): RowSpec {
  return { operands, effects: DEOPTIMIZES, classes: ['type-check'] };
}

/** Checks, guards, and operations on types. */
export const CHECK_ROWS: Rows = {
  CheckNull: {
    operands: 'value:tagged',
    defines: true,
    attributes: ['function_name'],
    text: ['%, $exception'],
    incidental: ['function_name', 'exception'],
    effects: THROWS,
    redefines: 0,
    classes: ['null-check'],
  },
  GenericCheckBound: { ...BOUNDS_CHECK, text: ['%, %{is_phantom|, phantom}'], effects: THROWS },
  CheckArrayBound: { ...BOUNDS_CHECK, operands: 'length:tagged index:tagged', effects: DEOPTIMIZES },
  CheckWritable: {
    operands: 'value:tagged',
    defines: true,
    effects: THROWS,
    redefines: 0,
    classes: ['writable-check'],
  },
  CheckClass: {
    ...classCheck('value:tagged'),
    text: ['% Cids[$cids]{is_null_check| nullcheck}', '% IC[$ic_data]{is_null_check| nullcheck}'],
    identity: ['cids'],
  },
  CheckClassId: {
    ...classCheck('class_id'),
    text: ['%, cid $first_cid-$last_cid $class_names', '%, $class'],
    identity: [['first_cid', 'class']],
  },
  CheckSmi: classCheck('value:tagged'),
  CheckEitherNonSmi: classCheck('left:tagged right:tagged'),
  ...family('GuardFieldClass GuardFieldLength GuardFieldType', {
    operands: 'value',
    text: ['$field $guard, %'],
    effects: DEOPTIMIZES,
    identity: ['field'],
    classes: ['jit-only'],
  }),
  CheckFieldImmutability: {
    operands: 'value',
    defines: true,
    text: ['$field {$guard}, %'],
    effects: { ...CALLS_RUNTIME, pinned: true },
    classes: ['calls-stub'],
  },

  AssertAssignable: {
    // Until spring 2020 the type was an attribute.
    operands: 'value:tagged type?:tagged instantiator_type_args:tagged function_type_args:tagged',
    defines: true,
    attributes: ['kind'],
    required: ['name'],
    kinds: ['ParameterCheck', 'InsertedByFrontend', 'FromSource', 'Unknown'],
    text: [`%, %, '$name', ${TYPE_ARGUMENTS}`, `%, $type, '$name', ${TYPE_ARGUMENTS}`],
    incidental: ['name', 'kind'],
    effects: CALLS_RUNTIME,
    redefines: 0,
    classes: ['type-check', 'calls-stub'],
  },
  AssertSubtype: {
    operands:
      'instantiator_type_args:tagged function_type_args:tagged sub_type?:tagged super_type?:tagged name?:tagged',
    text: ['%2, %3, %4, instantiator_type_args(%0), function_type_args(%1)'],
    effects: CALLS_RUNTIME,
    classes: ['type-check', 'calls-stub'],
  },
  AssertBoolean: {
    operands: 'value:tagged',
    defines: true,
    effects: THROWS,
    redefines: 0,
    classes: ['type-check'],
  },
  InstanceOf: {
    operands: 'value:tagged instantiator_type_args:tagged function_type_args:tagged',
    defines: true,
    text: [`% IS $type, ${TYPE_ARGUMENTS}`],
    effects: { collects: true },
    identity: ['type'],
    classes: ['type-check', 'type-test', 'calls-stub'],
  },
  InstantiateType: {
    operands: 'instantiator_type_args:tagged function_type_args:tagged',
    defines: true,
    text: [`$type, ${TYPE_ARGUMENTS}`],
    effects: { collects: true },
    identity: ['type'],
    classes: ['may-allocate', 'calls-stub'],
  },
  InstantiateTypeArguments: {
    operands: 'instantiator_type_args:tagged function_type_args:tagged type_args?:tagged',
    defines: true,
    text: [
      '%2, instantiator_type_args(%0), function_type_args(%1){, instantiator_class($instantiator_class)}',
    ],
    effects: { collects: true },
    classes: ['may-allocate', 'calls-stub'],
  },
};
