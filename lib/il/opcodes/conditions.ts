import { EVERY_EFFECT, family, type RowSpec, type Rows } from './row.js';

const PREFIX = '$relation, %, %{needs_check|, with number check}';
const INFIX = '% $equality %';
const RANGE = '% {operator=is|in}{operator=is!|not in} [$lower-$upper]';
const CIDS = '% $operator [$cid_results] else $otherwise ';
const DOUBLE_TEST = '$test %';

/** IfThenElse and CheckCondition print the operands of the condition inside them, but not its opcode. */
const ANY_CONDITION = [PREFIX, INFIX, RANGE, CIDS, DOUBLE_TEST, '%*'];

const COMPARISON = {
  operands: 'left right',
  defines: true,
  sexp: ['operator'],
  required: ['operator'],
  json: { kind: 'operator' },
  identity: ['operator'],
  classes: ['comparison', 'uniform-inputs'],
} satisfies RowSpec;

/** These may compare a class id or a record's shape with a number. */
const NUMBERED = { found: ['stands_for'] } satisfies RowSpec;

const TYPE_TEST = { ...COMPARISON, classes: [...COMPARISON.classes, 'type-test'] } satisfies RowSpec;

/** Comparisons, and the instructions that are built around one. */
export const CONDITION_ROWS: Rows = {
  StrictCompare: { ...TYPE_TEST, ...NUMBERED, operands: 'left:tagged right:tagged', text: [PREFIX] },
  // It may be null-aware, and no dump says so.
  EqualityCompare: { ...TYPE_TEST, ...NUMBERED, text: [INFIX] },
  RelationalOp: { ...COMPARISON, ...NUMBERED, text: ['$operator, %, %'] },
  TestSmi: { ...TYPE_TEST, found: ['operator'] },
  TestInt: { ...COMPARISON, found: ['operator'] },
  CheckedSmiComparison: { ...COMPARISON, text: ['$operator, %, %'], effects: EVERY_EFFECT },
  TestRange: {
    ...COMPARISON,
    ...NUMBERED,
    operands: 'value',
    text: [RANGE],
    identity: ['operator', 'lower', 'upper'],
  },
  // The VM's S-expressions spell `is!` as nothing.
  TestCids: {
    ...TYPE_TEST,
    operands: 'value',
    required: [],
    text: [CIDS],
    identity: ['operator', 'cid_results'],
    effects: { deoptimizes: true },
    classes: [...TYPE_TEST.classes, 'type-check'],
  },
  DoubleTestOp: {
    ...COMPARISON,
    operands: 'value:double',
    sexp: ['kind'],
    required: ['kind'],
    kinds: ['IsNaN', 'IsNotNaN', 'IsInfinite', 'IsNotInfinite'],
    text: [DOUBLE_TEST],
    found: ['operator'],
    identity: ['kind'],
  },
  FloatCompare: {
    operands: 'left:float right:float',
    defines: true,
    json: { op_kind: 'operator' },
    found: ['operator'],
    identity: ['operator'],
  },
  // FloatCompare for operands of any one representation.
  CompareAsMask: {
    operands: 'left right',
    defines: true,
    json: { op_kind: 'operator' },
    identity: ['operator'],
  },
  ...family('BooleanNegate BoolToInt IntToBool', { operands: 'value', defines: true }),
  IfThenElse: {
    ...NUMBERED,
    operands: 'left right?',
    defines: true,
    text: ANY_CONDITION.map((condition) => `${condition} ? $if_true : $if_false`),
    identity: ['operator', 'if_true', 'if_false'],
    classes: ['type-test', 'condition'],
  },
  CheckCondition: {
    operands: 'left right?',
    text: ANY_CONDITION,
    identity: ['operator'],
    effects: { deoptimizes: true, kept: true },
    classes: ['condition'],
  },
};
