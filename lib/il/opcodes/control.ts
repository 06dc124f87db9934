import { FIXED, type RowSpec, type Rows } from './row.js';

const RETURN: RowSpec = {
  operands: 'value',
  successors: 0,
  text: ['%{, yield_index = $yield_index}'],
  effects: FIXED,
  classes: ['return'],
};

const CONSTANT: RowSpec = {
  defines: true,
  sexp: ['value'],
  required: ['value'],
  attributes: ['llvm_index'],
  found: ['contents'],
  text: ['#$value'],
  json: { value: 'value' },
  identity: ['value'],
  classes: ['constant'],
};

/** Control flow, and the instructions that only name or place values. */
export const CONTROL_ROWS: Rows = {
  Goto: { successors: 1, attributes: ['moves'], effects: FIXED },
  Branch: { operands: 'compared*', successors: 2, effects: FIXED },
  IndirectGoto: { operands: 'offset', successors: 'any', effects: FIXED },
  DartReturn: RETURN,
  Return: { ...RETURN, classes: ['return', 'retired'], renamedTo: 'DartReturn' },
  NativeReturn: {
    operands: 'value offset?',
    successors: 0,
    // Two inputs first: when their ids are consecutive, they look like a pair.
    text: ['(%, %) (@$location)', '% (@$location)'],
    effects: FIXED,
    classes: ['return'],
  },
  // Until 2020 the exception and the stack trace were pushed, and the text gave no inputs.
  Throw: {
    operands: 'exception?:tagged',
    successors: 0,
    effects: { ...FIXED, throws: true, collects: true },
    classes: ['calls-stub'],
  },
  ReThrow: {
    operands: 'exception?:tagged stack_trace?:tagged',
    successors: 0,
    effects: { ...FIXED, throws: true, collects: true },
    classes: ['calls-stub'],
  },
  TailCall: {
    operands: 'arguments_descriptor:tagged',
    successors: 0,
    sexp: ['code'],
    text: ['$code(%)'],
    effects: FIXED,
    classes: ['tail-call', 'calls-stub'],
  },
  Stop: { successors: 0, effects: FIXED, classes: ['may-be-followed'] },
  Deoptimize: { effects: { ...FIXED, deoptimizes: true } },

  Phi: {
    operands: 'inputs*',
    defines: true,
    attributes: ['is_dead'],
    effects: { pinned: true },
    classes: ['phi'],
  },
  Constant: CONSTANT,
  UnboxedConstant: { ...CONSTANT, classes: ['constant', 'any-representation'] },
  Parameter: {
    defines: true,
    sexp: ['index'],
    required: ['index'],
    attributes: ['param_offset'],
    text: ['$index{ @$location}'],
    json: { index: 'index', location: 'location_kind' },
    effects: FIXED,
    classes: ['parameter'],
  },
  SpecialParameter: {
    defines: true,
    sexp: ['kind'],
    required: ['kind'],
    kinds: ['Context', 'TypeArgs', 'ArgDescriptor', 'Exception', 'StackTrace'],
    text: ['$kind'],
    effects: FIXED,
    classes: ['parameter', 'retired'],
    mergedInto: 'Parameter',
  },
  NativeParameter: { defines: true, text: ['$location at $stack_location'], effects: FIXED },
  Redefinition: {
    operands: 'value',
    defines: true,
    text: ['%{ ^ $constrained_type}'],
    effects: FIXED,
    redefines: 0,
  },
  Constraint: { operands: 'value', defines: true, text: ['% ^ $constraint'], effects: FIXED, redefines: 0 },
  MaterializeObject: {
    operands: 'values*',
    defines: true,
    text: ['$class$materialized'],
    effects: { pinned: true },
    classes: ['materialization'],
  },
  MakePair: { operands: 'first:tagged second:tagged', defines: true },
  ExtractNthOutput: {
    operands: 'pair',
    defines: true,
    text: ['Extract $index from %'],
    json: { index: 'index' },
    identity: ['index'],
  },

  ParallelMove: { attributes: ['moves'], effects: FIXED, classes: ['move'] },
  PushArgument: {
    operands: 'value',
    defines: true,
    effects: FIXED,
    classes: ['argument', 'push', 'retired'],
    renamedTo: 'MoveArgument',
  },
  MoveArgument: {
    operands: 'value',
    defines: true,
    text: ['$location <- %', '%, $location'],
    effects: FIXED,
    classes: ['argument'],
  },

  LoadLocal: { defines: true, sexp: ['local'], required: ['local'], text: ['$local'], effects: FIXED },
  // The VM's S-expressions do not write the stored value.
  StoreLocal: {
    operands: 'value?',
    defines: true,
    sexp: ['local'],
    required: ['local'],
    text: ['$local{, %}'],
    effects: FIXED,
  },
  DropTemps: { operands: 'value?', defines: true, text: ['$num_temps{, %}'], effects: FIXED },
  MakeTemp: { defines: true, effects: FIXED },

  ReachabilityFence: { operands: 'value', effects: FIXED },
  RecordCoverage: { effects: FIXED, classes: ['jit-only'] },
  DebugStepCheck: { attributes: ['stub_kind'], effects: FIXED, classes: ['jit-only'] },
  CheckStackOverflow: {
    attributes: ['kind'],
    kinds: ['OsrOnly'],
    text: ['stack=$stack_depth, loop=$loop_depth', 'depth $loop_depth'],
    effects: { ...FIXED, collects: true },
  },

  Gap: { effects: FIXED, classes: ['gap'] },
};
