/* The Dart objects and types that a generated graph mentions, in the form that its kind of dump would give them. */
import type { AttributeName, LocalVariable, Slot } from '../../il/attributes.js';
import { type CompileType, parsePrintedType } from '../../il/compile-type.js';
import type { DartValue } from '../../il/dart-value.js';
import type { ClassReference } from '../../il/feedback.js';
import type { Value } from '../../il/value.js';
import type { Random } from '../../common/random.js';
import { anyIdentifier, anyMemberName, anyNatural } from './atoms.js';
import { anyLiteral, present, StructuredValues } from './dart-values.js';

/**
 * - `vm`: only what the VM's own S-expressions could say.
 * - `extended`: the same forms, and what dartil has added to them.
 * - `printed`: types and objects by name, as text dumps have them.
 */
export type Style = 'vm' | 'extended' | 'printed';

/** Makes objects either in full, as S-expression dumps have them, or by name, as text dumps do. */
export interface Vocabulary {
  readonly style: Style;
  /** The value of a constant. Given its name in the pool, later values may refer to it. */
  constant(poolName?: Value): DartValue;
  /** An object of the sort that the attribute holds. */
  objectFor(attribute: AttributeName): DartValue;
  compileType(): CompileType;
  slot(): Slot;
  local(): LocalVariable;
  /** The same number always gives the same class, and another number another. */
  classNumbered(number: number): ClassReference;
}

export function structuredVocabulary(random: Random, style: Style): Vocabulary {
  const values = new StructuredValues(random, style === 'extended');
  return {
    style,
    constant(poolName) {
      const value = values.object();
      if (poolName !== undefined) values.addToPool(poolName, value);
      return value;
    },
    objectFor(attribute) {
      if (attribute.endsWith('class')) return values.class();
      if (attribute === 'field' || attribute === 'type' || attribute === 'code') return values[attribute]();
      return attribute === 'name' ? { kind: 'string', value: anyMemberName(random) } : values.function();
    },
    compileType: () => values.compileType(),
    slot() {
      const field = random.maybe(3, () => values.field());
      return present({
        byteOffset: anyNatural(random),
        slotKind: field ? 'DartField' : 'Array_length',
        field,
      });
    },
    local: () =>
      present({ name: random.maybe(2, () => anyIdentifier(random)), index: random.between(-3, 3) }),
    classNumbered: (number) => 50 + number,
  };
}

const PRINTED_OBJECTS = [
  '_ImmutableList len:5',
  "Instance of 'Point<int>'",
  'TypeArguments: (H1a) [Type: int]',
];
const PRINTED_TYPES = ['bool', '<:int', '<:*?~', '==_List<int>?', '<:(int, {int a}) => void', 'Null?'];

export function printedVocabulary(random: Random): Vocabulary {
  return {
    style: 'printed',
    constant: () =>
      random.oneIn(4) ? { kind: 'printed', text: random.pick(PRINTED_OBJECTS) } : anyLiteral(random),
    objectFor(attribute) {
      const name = anyIdentifier(random);
      if (attribute.endsWith('class')) return { kind: 'class', name };
      if (attribute === 'field') return { kind: 'field', name };
      return attribute === 'name' ? { kind: 'string', value: name } : { kind: 'printed', text: `_${name}` };
    },
    compileType: () => parsePrintedType(random.pick(PRINTED_TYPES)),
    slot: () => ({ name: anyIdentifier(random) }),
    local: () => ({ name: anyIdentifier(random), index: random.between(-3, 3) }),
    classNumbered: (number) => (number === 0 ? '_Smi' : `Class${number}`),
  };
}
