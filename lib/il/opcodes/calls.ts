import type { AttributeName } from '../attributes.js';
import { EVERY_EFFECT, FIXED, type Rows, type RowSpec } from './row.js';

const CALL_KEYS: readonly AttributeName[] = ['type_args_len', 'args_len', 'arg_names'];
const INSTANCE_CALL_KEYS: readonly AttributeName[] = [
  ...CALL_KEYS,
  'interface_target',
  'tearoff_interface_target',
  'ic_data',
  'function_name',
  'token_kind',
  'result_type',
  'entry_kind',
];

const CALLEE = ' $function_name{<$type_args_len>}';
const CALL_OF_2014 = '$function_name%+{ IC[$ic_data]}';
const RESULT_TYPE = '{, result_type = $result_type}';
const UNCHECKED = '{entry_kind=Unchecked| using unchecked entrypoint}';

const CALL = {
  operands: 'arguments*',
  defines: true,
  effects: EVERY_EFFECT,
  classes: ['call'],
} satisfies RowSpec;
const DART_CALL = { ...CALL, attributes: CALL_KEYS, inputsAfterArguments: 0 } satisfies RowSpec;

const LEAF_CALL: RowSpec = {
  ...CALL,
  operands: 'arguments* target_address',
  text: ['target_address=%^%+', ' target_address=%^%+', ' target_address=%^$native_arguments'],
  effects: { ...EVERY_EFFECT, throws: false, deoptimizes: false, collects: false },
};

/** Calls to Dart code, stubs and native code. */
export const CALL_ROWS: Rows = {
  StaticCall: {
    ...DART_CALL,
    attributes: [...CALL_KEYS, 'function', 'ic_data', 'call_count', 'rebind_rule'],
    required: ['function'],
    found: ['function', 'arg_names', 'stands_for'],
    text: [
      ' $function_name<$type_args_len> %*{entry_kind=Unchecked|, using unchecked entrypoint}' +
        `{, recognized_kind = $recognized_kind}${RESULT_TYPE}`,
      ' $function_name %*',
      '$function_name %*',
    ],
    json: { function: 'qualified_name' },
    classes: ['call', 'arguments-in-environment', 'register-arguments'],
  },
  CachableIdempotentCall: { ...DART_CALL, text: [' $function_name<$type_args_len> %*'] },
  InstanceCall: {
    ...DART_CALL,
    attributes: [...INSTANCE_CALL_KEYS, 'checked_arg_count'],
    required: ['interface_target'],
    text: [`${CALLEE}%+{ IC[$ic_data]}${RESULT_TYPE}${UNCHECKED}`, CALL_OF_2014],
    classes: ['call', 'dynamic-call', 'arguments-in-environment'],
  },
  PolymorphicInstanceCall: {
    ...DART_CALL,
    attributes: INSTANCE_CALL_KEYS,
    text: [
      `${CALLEE}%+{ Targets[$targets]}{ IC[$ic_data]}{is_complete| COMPLETE}${UNCHECKED}`,
      `${CALLEE}%+ IC[$ic_data]{needs_check| WITH-CHECKS}{is_complete| COMPLETE}`,
      CALL_OF_2014,
    ],
    classes: ['call', 'dynamic-call', 'arguments-in-environment'],
  },
  DispatchTableCall: {
    ...DART_CALL,
    operands: 'arguments* class_id',
    inputsAfterArguments: 1,
    text: [' cid=%^ $qualified_name<$type_args_len>%+'],
    found: ['arg_names', 'stands_for'],
    json: { selector_name: 'function_name' },
    classes: ['call', 'dynamic-call', 'register-arguments', 'aot-only'],
  },
  ClosureCall: {
    ...DART_CALL,
    operands: 'arguments* callee',
    inputsAfterArguments: 1,
    text: [` $callee_kind=%^<$type_args_len>%+${UNCHECKED}`, ' $callee_kind=%^%+'],
    found: ['arg_names'],
    classes: ['call', 'dynamic-call', 'anonymous-call', 'arguments-in-environment'],
  },
  // The text gives it no inputs.
  NativeCall: {
    ...DART_CALL,
    attributes: [...CALL_KEYS, 'function', 'name', 'link_lazily'],
    required: ['function', 'name'],
    text: ['$name'],
    hidesInputs: true,
    classes: ['call', 'anonymous-call'],
  },
  FfiCall: {
    ...CALL,
    operands: 'arguments* pointer',
    text: [
      ' pointer=%^{returns_compound|, compound_return_typed_data=%^}$native_arguments',
      ' pointer=%^{returns_compound|, typed_data=%^}$native_arguments',
    ],
  },
  LeafRuntimeCall: LEAF_CALL,
  CCall: { ...LEAF_CALL, renamedTo: 'LeafRuntimeCall' },
  Call1ArgStub: { ...CALL, operands: 'operand:tagged', text: ['$kind(%)'] },
  Suspend: { ...CALL, operands: 'operand:tagged type_args?:tagged', text: ['$kind(%*)'] },
  StringInterpolate: {
    ...CALL,
    operands: 'parts',
    runtimeCall: { member: '_interpolate', sends: 'toString' },
  },
  InitStaticField: {
    operands: 'field?',
    attributes: ['field'],
    effects: EVERY_EFFECT,
    classes: ['initializer'],
  },

  EnterHandleScope: {
    defines: true,
    text: ['{kind=Enter|<enter handle scope>}{kind=GetTop|<get top api scope>}'],
    effects: FIXED,
    classes: ['calls-stub'],
  },
  ExitHandleScope: { effects: FIXED, classes: ['calls-stub'] },
  AllocateHandle: { operands: 'scope', defines: true, effects: FIXED, classes: ['calls-stub'] },
  LoadThread: { defines: true, effects: { pinned: true } },
  TsanFuncEntryExit: { text: ['$kind'], effects: FIXED },
  SanReadWrite: {
    operands: 'instance',
    defines: true,
    text: ['% . $slot, $kind'],
    aliases: ['TsanReadWrite'],
    effects: FIXED,
  },
  SanReadWriteIndexed: {
    operands: 'array index',
    defines: true,
    text: ['{[$array_class] }%, %, $kind'],
    aliases: ['TsanReadWriteIndexed'],
    effects: FIXED,
  },
};
