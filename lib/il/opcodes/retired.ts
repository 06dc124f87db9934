/* Instructions that left the VM before Dart 2.17, and that old bug reports still quote. */
import { EVERY_EFFECT, FIXED, family, type RowSpec, type Rows } from './row.js';

/**
 * The SIMD instructions that SimdOp replaced in 2017. Each spelled its operands in a way of its own, with a word or
 * a mask that the text may leave out, so no two are merged.
 */
function simd(names: string, text: string): Rows {
  return family(names, { operands: 'inputs*', defines: true, text: [text], effects: { pinned: true } });
}

const allocation = (operands: string, text: string): RowSpec => ({
  operands,
  defines: true,
  text: [text],
  effects: EVERY_EFFECT,
  classes: ['allocation', 'calls-stub'],
});

const ROWS: Rows = {
  // Until late 2014 each representation had a box and an unbox of its own.
  ...family('BoxDouble BoxInteger BoxFloat32x4 BoxFloat64x2 BoxInt32x4 BoxUint32x4', {
    operands: 'value',
    defines: true,
    effects: { collects: true },
    classes: ['boxing', 'box', 'conversion'],
  }),
  ...family('UnboxDouble UnboxFloat32x4 UnboxFloat64x2 UnboxInt32x4 UnboxUint32x4', {
    operands: 'value',
    defines: true,
    effects: { deoptimizes: true },
    classes: ['boxing', 'conversion'],
  }),
  // It extends a narrow integer from native code. The text does not say from which width.
  UnboxedWidthExtender: { operands: 'value', defines: true, attributes: ['kind'], identity: ['kind'] },

  MathSqrt: { operands: 'value', defines: true },
  MergedMath: {
    operands: 'inputs*',
    defines: true,
    text: ["'$kind'%+"],
    effects: { deoptimizes: true },
    identity: ['kind'],
  },
  StringFromCharCode: { operands: 'code', defines: true, classes: ['unchecked-index'] },

  // It leaves its input on the stack under no name. As with DropTemps, `num_temps` is absent where the depth is unknown.
  PushTemp: { operands: 'value', defines: true, attributes: ['num_temps'], effects: FIXED },
  CurrentContext: { defines: true, effects: FIXED },
  ...family('StoreContext ChainContext', { operands: 'context', effects: { ...FIXED, writes: ['field'] } }),
  StoreVMField: {
    operands: 'value instance',
    defines: true,
    text: ['%1, $offset, %0'],
    effects: { ...FIXED, writes: ['field', 'length'] },
  },
  InitInstanceField: { operands: 'instance', effects: EVERY_EFFECT, classes: ['initializer'] },
  GuardField: {
    operands: 'value',
    text: ['$field $guard, %', '$field, %'],
    effects: { deoptimizes: true, kept: true },
    identity: ['field'],
    classes: ['jit-only'],
  },
  CreateClosure: allocation('arguments*', '$function%+'),
  AllocateObjectWithBoundsCheck: allocation('inputs*', '$class%+'),
  GrowRegExpStack: { operands: 'stack', defines: true, effects: EVERY_EFFECT, classes: ['calls-stub'] },
  ...family('ExtractConstructorTypeArguments ExtractConstructorInstantiator', {
    operands: 'instantiator',
    defines: true,
    text: ['$type, %'],
    effects: { pinned: true },
  }),

  ...simd('BinaryFloat32x4Op BinaryFloat64x2Op BinaryInt32x4Op BinaryUint32x4Op', '$operator%+'),
  ...simd(
    'Simd32x4Shuffle Simd32x4ShuffleMix Simd64x2Shuffle Float32x4Shuffle Float32x4MinMax Float32x4Sqrt ' +
      'Float32x4Scale Float32x4ZeroArg Float32x4With Float64x2ZeroArg',
    '$kind%+',
  ),
  ...family('Float32x4Zero Float64x2Zero', { defines: true }),
  ...simd('Float32x4Comparison', 'Float32x4 Comparison $kind%+'),
  ...simd('Float32x4Clamp', '$function_name%+'),
  ...simd(
    'Float32x4Constructor Float64x2Constructor Int32x4Constructor Int32x4BoolConstructor ' +
      'Uint32x4BoolConstructor Float64x2OneArg',
    '$function_name(%*)',
  ),
  ...simd(
    'Simd32x4GetSignMask Float32x4Splat Float64x2Splat Float32x4ToInt32x4 Float32x4ToUint32x4 ' +
      'Float32x4ToFloat64x2 Float64x2ToFloat32x4 Int32x4ToFloat32x4 Uint32x4ToFloat32x4 Int32x4GetFlag ' +
      'Int32x4SetFlag Int32x4Select Uint32x4GetFlag Uint32x4SetFlag Uint32x4Select',
    '$function_name %*',
  ),
};

export const RETIRED_ROWS: Rows = Object.fromEntries(
  Object.entries(ROWS).map(([name, row]) => [name, { ...row, classes: [...(row.classes ?? []), 'retired'] }]),
);
