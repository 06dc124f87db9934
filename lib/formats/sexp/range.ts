import type { Range, RangeBound } from '../../il/range.js';
import { flatText } from '../../sexp/flat.js';
import { stringNode } from '../../sexp/tree.js';
import { type Codec, choice, demanding, INT64 } from './codec.js';
import { unexpected } from './context.js';
import { form, key } from './keys.js';
import { VALUE } from './names.js';

type SymbolicBound = Extract<RangeBound, { kind: 'symbol' }>;

const SYMBOLIC_FORM = form<SymbolicBound>({
  expected: 'a bound such as (v1 { offset 1, })',
  keys: { addend: key('offset', INT64, { default: 0n }) },
  read: (operands) => ({ kind: 'symbol', value: operands.take(VALUE), addend: 0n }),
  write: ({ value }, writer) => [VALUE.write(value, writer)],
});

/** The VM demands that a Smi plus the offset fits in 64 bits. */
const LARGEST_OFFSET = 2n ** 62n;

// A bound in a text dump may go stale; the VM's deserializer refuses one.
const SYMBOLIC_BOUND = demanding(SYMBOLIC_FORM, ({ value, addend }) => {
  const { expected } = SYMBOLIC_FORM;
  if (value.definition === undefined) return { expected, because: `${value.name} is never defined` };
  if (addend <= LARGEST_OFFSET && addend >= -LARGEST_OFFSET) return undefined;
  return { expected, because: 'its offset is out of bounds' };
});

const NAMED_BOUNDS = [
  ['Unknown', 'unknown'],
  ['NegativeInfinity', 'negativeInfinity'],
  ['PositiveInfinity', 'positiveInfinity'],
] as const;

const NAMED_BOUND = choice(NAMED_BOUNDS);

const BOUND: Codec<RangeBound> = {
  expected:
    'a bound: an integer, a value in a list such as (v1), Unknown, NegativeInfinity or PositiveInfinity',
  read(node, reader) {
    if (node.kind === 'integer') return { kind: 'constant', value: BigInt(node.value) };
    if (node.kind === 'list') return SYMBOLIC_BOUND.read(node, reader);
    if (node.kind === 'string' && reader.isVersioned) return { kind: 'unknown', printed: node.value };
    if (!NAMED_BOUNDS.some(([word]) => word === node.value)) unexpected(node, BOUND.expected);
    return { kind: NAMED_BOUND.read(node, reader) };
  },
  write(bound, writer) {
    if (bound.kind === 'constant') return INT64.write(bound.value, writer);
    if (bound.kind === 'unknown' && bound.printed !== undefined)
      return writer.extension(stringNode(bound.printed));
    return bound.kind === 'symbol'
      ? SYMBOLIC_BOUND.write(bound, writer)
      : NAMED_BOUND.write(bound.kind, writer);
  },
};

export const RANGE = form<Range>({
  tag: 'Range',
  keys: {},
  read(operands) {
    const min = operands.take(BOUND);
    return { min, max: operands.takeIfAny(BOUND) ?? min };
  },
  write(range, writer) {
    const min = BOUND.write(range.min, writer);
    const max = BOUND.write(range.max, writer);
    return flatText(min) === flatText(max) ? [min] : [min, max];
  },
});
