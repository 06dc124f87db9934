import type { Representation } from '../vocabulary.js';
import { EVERY_EFFECT, type Effects, family, type RowSpec, type Rows } from './row.js';

const SPECULATIVE: Partial<Effects> = { deoptimizes: true };

const OPERATION = {
  defines: true,
  sexp: ['operator'],
  json: { op_kind: 'operator' },
  identity: ['operator'],
} satisfies RowSpec;

function binaryInteger(operands: string, effects: Partial<Effects> = {}): RowSpec {
  const text = ['$operator{is_truncating| [tr]}{cannot_overflow| [-o]}, %, %'];
  return { ...OPERATION, operands, required: ['operator'], text, effects, classes: ['integer-operation'] };
}

function unary(representation: Representation, effects: Partial<Effects> = {}): RowSpec {
  return { ...OPERATION, operands: `value:${representation}`, text: ['$operator, %'], effects };
}

/** An operation that its opcode says all about. */
function plain(operands: string, effects: Partial<Effects> = {}): RowSpec {
  return { operands, defines: true, effects };
}

function box(operands: string, collects = true): RowSpec {
  return { ...plain(operands, { collects }), classes: ['boxing', 'box', 'conversion'] };
}

const UNBOX: RowSpec = {
  ...plain('value:tagged', SPECULATIVE),
  text: [
    '{is_truncating|[tr], }{non_speculative|[non-speculative], }{guards_inputs|[guard-inputs], }{checks_type|[check-type], }%',
  ],
  classes: ['boxing', 'conversion'],
};

/** Arithmetic, and conversions between numbers and their representations. */
export const ARITHMETIC_ROWS: Rows = {
  BinarySmiOp: binaryInteger('left:tagged right:tagged', SPECULATIVE),
  BinaryInt32Op: binaryInteger('left:int32 right:int32', SPECULATIVE),
  BinaryUint32Op: binaryInteger('left:uint32 right'),
  BinaryInt64Op: { ...binaryInteger('left:int64 right:int64'), aliases: ['BinaryMintOp'] },
  ShiftInt64Op: { ...binaryInteger('left:int64 right:int64', { throws: true }), aliases: ['ShiftMintOp'] },
  ShiftUint32Op: binaryInteger('left:uint32 right', { throws: true }),
  SpeculativeShiftInt64Op: binaryInteger('left:int64 right:tagged', SPECULATIVE),
  SpeculativeShiftUint32Op: binaryInteger('left:uint32 right:tagged', SPECULATIVE),
  CheckedSmiOp: {
    ...binaryInteger('left:tagged right:tagged', EVERY_EFFECT),
    classes: ['integer-operation', 'may-allocate'],
  },
  TruncDivMod: plain('left:tagged right:tagged', { ...SPECULATIVE, throws: true }),
  UnarySmiOp: unary('tagged', SPECULATIVE),
  UnaryInt32Op: unary('int32', SPECULATIVE),
  UnaryUint32Op: unary('uint32'),
  UnaryInt64Op: { ...unary('int64'), aliases: ['UnaryMintOp'] },
  HashIntegerOp: { ...plain('value'), text: ['{is_smi|smi }%'] },

  // These work on `float` as well as on `double`.
  BinaryDoubleOp: {
    ...OPERATION,
    operands: 'left right',
    classes: ['uniform-inputs'],
    text: ['$operator, %, %'],
  },
  UnaryDoubleOp: { ...OPERATION, operands: 'value', classes: ['uniform-inputs'], text: ['$operator, %'] },
  HashDoubleOp: plain('value:double'),
  MathUnary: { ...plain('value:double'), text: ["'$kind', %"], identity: ['kind'] },
  // Only the machine code says whether it is min or max, and which rounding the two after it do.
  MathMinMax: {
    ...plain('left right'),
    classes: ['uniform-inputs'],
    found: ['kind'],
    identity: ['kind'],
  },
  DoubleToDouble: { ...plain('value:double'), found: ['kind'], identity: ['kind'] },
  DoubleToInteger: {
    ...plain('value', { throws: true, collects: true }),
    classes: ['may-allocate'],
    found: ['kind'],
    identity: ['kind'],
  },
  InvokeMathCFunction: { ...plain('arguments*'), text: ['$kind%+'], identity: ['kind'], classes: ['call'] },
  SimdOp: {
    ...plain('inputs*'),
    sexp: ['kind'],
    required: ['kind'],
    text: ['$kind{, mask = $mask}%+'],
    identity: ['kind'],
  },

  SmiToDouble: plain('value:tagged'),
  Int32ToDouble: plain('value:int32'),
  Int64ToDouble: { ...plain('value:int64'), aliases: ['MintToDouble'] },
  DoubleToSmi: plain('value:double', { ...SPECULATIVE, kept: true }),
  DoubleToFloat: plain('value:double'),
  FloatToDouble: plain('value:float'),
  IntConverter: {
    ...plain('value', SPECULATIVE),
    text: ['$from->$to{is_truncating|[tr]}, %'],
    aliases: ['UnboxedIntConverter'],
    json: { from: 'from', to: 'to' },
    identity: ['from', 'to'],
    classes: ['conversion'],
  },
  BitCast: { ...plain('value'), text: ['% ($from -> $to)'], identity: ['from', 'to'] },

  Box: box('value'),
  BoxInt64: box('value:int64'),
  BoxInt32: box('value:int32'),
  BoxUint32: box('value:uint32'),
  ...family('BoxUint8 BoxSmallInt', box('value', false)),
  BoxLanes: { ...plain('lanes*', { collects: true }), classes: ['boxing', 'box'] },
  Unbox: { ...UNBOX, classes: ['boxing', 'conversion', 'any-representation'] },
  ...family('UnboxInt64 UnboxInt32 UnboxUint32 UnboxInteger', UNBOX),
  UnboxLane: { ...plain('value:tagged'), text: ['%, lane $lane'], identity: ['lane'], classes: ['boxing'] },

  StringToCharCode: plain('string', { reads: ['element'] }),
  OneByteStringFromCharCode: { ...plain('code'), classes: ['unchecked-index'] },
  CaseInsensitiveCompare: {
    ...plain('string left_index right_index length', { reads: ['element'] }),
    classes: ['unchecked-index', 'calls-stub'],
    aliases: ['CaseInsensitiveCompareUC16'],
    attributes: ['kind'],
    identity: ['kind'],
  },
};
