import type { DartValue } from '../../il/dart-value.js';
import {
  type CallTarget,
  type CidRange,
  type CidResult,
  EMPTY_IC_DATA,
  type ICCheck,
  type ICData,
} from '../../il/feedback.js';
import { ATTRIBUTES } from '../../il/attributes.js';
import {
  CLASS_ID,
  type Codec,
  demanding,
  FLAG,
  INTEGER,
  listOf,
  NAME,
  pairOf,
  STRING,
  tuple,
  vmSymbol,
} from './codec.js';
import { A_FUNCTION, A_TYPE, DART_VALUE } from './dart-values.js';
import { extensionKey, form, key } from './keys.js';
import { classIdOr, FUNCTION_NAME, isValueName } from './names.js';

const CLASS = classIdOr(demanding(NAME, () => 'a class id'));
const EXACTNESS = extensionKey('exactness', NAME);

/** That of a static call tests no argument, and so has no class ids. */
const CHECK = form<ICCheck>({
  expected: 'a check such as (53 { target … })',
  keys: {
    count: key('count', INTEGER, { default: 0 }),
    target: key('target', A_FUNCTION),
    exactness: EXACTNESS,
  },
  requiredKeys: ['target'],
  read: (operands) => ({ classes: operands.takeRest(CLASS), count: 0 }),
  write: ({ classes }, writer) => classes.map((tested) => CLASS.write(tested, writer)),
});

const REASON_LIST = listOf(NAME, 'a list of deopt reasons');

const DEOPT_REASONS: Codec<ReadonlySet<string>> = {
  expected: REASON_LIST.expected,
  read: (node, reader) => new Set(REASON_LIST.read(node, reader)),
  write: (reasons, writer) => REASON_LIST.write([...reasons].sort(), writer),
};

const IC_DATA_FORM = form<ICData>({
  tag: 'ICData',
  keys: {
    receiversStaticType: key('receivers_static_type', A_TYPE),
    isMegamorphic: key('is_megamorphic', FLAG, { default: false }),
    rebindRule: key('rebind_rule', vmSymbol(ATTRIBUTES.rebind_rule.vmSymbols)),
    targetName: key('target_name', STRING),
    owner: key('owner', A_FUNCTION),
    testedArgumentCount: key('num_args_tested', INTEGER),
    argumentsDescriptor: key('arguments_descriptor', DART_VALUE),
    isClosureCall: extensionKey('is_closure_call', FLAG, { default: false }),
    deoptReasons: extensionKey('deopt_reasons', DEOPT_REASONS, { default: EMPTY_IC_DATA.deoptReasons }),
  },
  read: (operands) => ({ ...EMPTY_IC_DATA, checks: operands.takeRest(CHECK) }),
  write: ({ checks }, writer) => checks.map((check) => CHECK.write(check, writer)),
});

export const IC_DATA: Codec<ICData> = {
  ...IC_DATA_FORM,
  // Defaults are told by identity.
  write: (data, writer) =>
    IC_DATA_FORM.write(
      data.deoptReasons.size > 0 ? data : { ...data, deoptReasons: EMPTY_IC_DATA.deoptReasons },
      writer,
    ),
};

const CID_PAIR = pairOf('a class id, or (first last)', CLASS_ID, CLASS_ID);

/** `53` or `(53 55)`. */
const CID_SPAN: Codec<CidRange> = {
  expected: CID_PAIR.expected,
  read(node, reader) {
    const only = node.kind === 'integer' ? CLASS_ID.read(node, reader) : undefined;
    const [firstCid, lastCid] = only === undefined ? CID_PAIR.read(node, reader) : [only, only];
    return { firstCid, lastCid };
  },
  write: ({ firstCid, lastCid }, writer) =>
    firstCid === lastCid ? CLASS_ID.write(firstCid, writer) : CID_PAIR.write([firstCid, lastCid], writer),
};

export const CID_RANGE = form<CidRange>({
  expected: 'a class such as (53 _Smi)',
  keys: {},
  read: (operands) => ({ ...operands.take(CID_SPAN), className: operands.takeIfAny(NAME) }),
  write: (range, writer) => [
    CID_SPAN.write(range, writer),
    ...(range.className === undefined ? [] : [NAME.write(range.className, writer)]),
  ],
});

/** A function; the earliest dialect gives only its name. */
export const CALLEE: Codec<DartValue> = {
  ...A_FUNCTION,
  read(node, reader) {
    if (reader.isVersioned || node.kind !== 'symbol' || node.value === 'null' || isValueName(node.value)) {
      return A_FUNCTION.read(node, reader);
    }
    reader.leavesLate2020 = true;
    return { kind: 'function', name: FUNCTION_NAME.read(node, reader) };
  },
};

export const CALL_TARGET = form<CallTarget>({
  expected: 'a target such as (53 (Function …))',
  keys: {
    className: extensionKey('class_name', NAME),
    count: extensionKey('count', INTEGER),
    exactness: EXACTNESS,
  },
  read: (operands) => ({ ...operands.take(CID_SPAN), target: operands.take(CALLEE) }),
  write: (target, writer) => [CID_SPAN.write(target, writer), CALLEE.write(target.target, writer)],
});

export const CID_RESULT = tuple<CidResult>(
  'a class id with its answer, such as (53 true)',
  (operands) => ({ cid: operands.take(INTEGER), result: operands.take(FLAG) }),
  ({ cid, result }, writer) => [INTEGER.write(cid, writer), FLAG.write(result, writer)],
);
