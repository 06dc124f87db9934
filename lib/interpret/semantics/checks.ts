/* Checks, casts and tests of types. No dump has the class hierarchy, so only the core types are decided for sure. */
import { spell } from '../../analysis/identity.js';
import { resolveConstant } from '../../il/dart-value.js';
import type { Instruction } from '../../il/instruction.js';
import { withoutPrivateKeys } from '../../il/private-keys.js';
import { bareTypeName, INT64, integersFrom, isInRange, kindOfName, LARGE_SMI, SMALL_SMI } from '../claims.js';
import { DartObject, type Datum, ERRORS, GARBAGE, halt, raise } from '../data.js';
import type { Machine, Semantics, SemanticsTable } from '../machine.js';
import { holds } from './arithmetic.js';
import { family } from './family.js';

const STRINGS = /^(?:String|_StringBase|_\w+ByteString)$/;
const CLASS_IDS = integersFrom(1n, 2n ** 20n);

function isSmi({ setting }: Machine, datum: Datum | undefined): boolean {
  if (typeof datum !== 'bigint') return false;
  if (setting.hasLargeSmis || !isInRange(LARGE_SMI, datum)) return isInRange(LARGE_SMI, datum);
  return isInRange(SMALL_SMI, datum) || halt('is stuck', 'the size of a Smi');
}

/** What all that has one class shares. */
function classOf(machine: Machine, datum: Datum): string {
  if (datum instanceof DartObject) return datum.isExact ? datum.className : machine.show(datum);
  if (typeof datum === 'bigint') return isSmi(machine, datum) ? '_Smi' : '_Mint';
  return datum === null ? 'Null' : typeof datum === 'number' ? '_Double' : 'bool';
}

/** Whether the datum has the type that prints so. Undefined when that takes more than the dump shows. */
function surelyIs(datum: Datum, type: string): boolean | undefined {
  const name = withoutPrivateKeys(bareTypeName(type));
  const kind = kindOfName(name);
  if (kind === 'unstated' || kind === 'any') return datum !== null && kind === 'any' ? true : undefined;
  if (datum === null) return type.endsWith('*') ? undefined : type.endsWith('?') || kind === 'null';
  if (datum instanceof DartObject) {
    if (datum.nature === 'stranger' || kind !== 'object') return false;
    return datum.className === type || (name === 'String' && STRINGS.test(datum.className))
      ? true
      : undefined;
  }
  if (name === '_Smi' || name === '_Mint') return undefined;
  const own = typeof datum === 'bigint' ? 'int' : typeof datum === 'number' ? 'double' : 'bool';
  return kind === own || (kind === 'num' && own !== 'bool');
}

/** `odds` are those of a no. The compiler knows more of the types than it prints, so any answer rests on that. */
export function isOfType(machine: Machine, datum: Datum, type: string, odds: number): boolean {
  const name = type.replace(/^#?(?:Type(?:Parameter)?: )?|; bound: .*/g, '');
  const known = surelyIs(datum, name);
  const isOpenObject = datum instanceof DartObject && datum.nature !== 'stranger';
  if (known === undefined)
    return !machine.guess("an object's class", `${machine.show(datum)} is no ${name}`, odds);
  if (isOpenObject && !known) machine.assume("an object's class");
  return known;
}

function typeNamedBy({ attributes }: Instruction): string {
  const type = resolveConstant(attributes.type);
  return type?.kind === 'printed' ? type.text : spell(type);
}

const boundsCheck =
  (fail: () => never): Semantics =>
  (_, { attributes }, [length, index]) => {
    if (attributes.is_phantom) return index!;
    if (typeof length !== 'bigint' || typeof index !== 'bigint')
      halt('faults', 'checks an index that is no integer');
    return index >= 0n && index < length ? index : fail();
  };

const speculation =
  (passes: (machine: Machine, instruction: Instruction, data: readonly Datum[]) => boolean): Semantics =>
  (machine, instruction, data) =>
    passes(machine, instruction, data) ? null : halt('deoptimizes', 'class');

export const CHECKS: SemanticsTable = {
  CheckNull: (_, { attributes }, [a]) =>
    a ?? raise(attributes.exception === 'CastError' ? ERRORS.type : ERRORS.null),
  // Garbage is passed on, since an exception would count as the graph's true behaviour.
  AssertBoolean: (_, __, [a]) => (typeof a === 'boolean' || a === GARBAGE ? a : raise(ERRORS.type)),
  GenericCheckBound: boundsCheck(() => raise(ERRORS.range)),
  CheckArrayBound: boundsCheck(() => halt('deoptimizes', 'bounds')),
  CheckWritable(machine, _, [list]) {
    const isVague =
      list instanceof DartObject &&
      list.nature !== 'made' &&
      (!list.isExact || /Unmodifiable|Immutable/.test(list.className));
    return isVague && machine.guess("an object's class", `${list.id} is unmodifiable`, 16)
      ? raise(ERRORS.unsupported)
      : list!;
  },
  AssertAssignable(machine, instruction, data) {
    const type = data.length === 4 ? machine.show(data[1]!) : typeNamedBy(instruction);
    return data[0] === GARBAGE || isOfType(machine, data[0]!, type, 10) ? data[0]! : raise(ERRORS.type);
  },
  InstanceOf: (machine, instruction, [a]) => isOfType(machine, a!, typeNamedBy(instruction), 2),
  LoadClassId(machine, _, [a]) {
    machine.assume('which class a number stands for');
    const { min, max } = machine.demand().claim;
    const claim = min === INT64.min || max === INT64.max ? CLASS_IDS : integersFrom(min, max);
    return machine.input.take(`the class id of ${classOf(machine, a!)}`, { claim });
  },

  CheckSmi: speculation((machine, _, [a]) => isSmi(machine, a)),
  CheckEitherNonSmi: speculation(
    (_, __, data) =>
      data.every((each) => typeof each === 'number' || typeof each === 'bigint') &&
      data.some((each) => typeof each === 'number'),
  ),
  CheckClass: speculation((machine, { attributes: { cids = [], is_null_check } }, [a = null]) => {
    if (a instanceof DartObject)
      return (
        a.nature !== 'stranger' &&
        !cids.every(({ className = '' }) => /^(?:_Smi|_Mint|_Double)/.test(className))
      );
    return is_null_check
      ? a !== null
      : cids.some(({ className = '' }) => className.replace(/@\d+$/, '') === classOf(machine, a));
  }),
  CheckCondition: speculation((machine, instruction, data) => holds(machine, instruction, data) === true),
  // An input on which one of these fails would show nothing.
  ...family('AssertSubtype CheckClassId GuardFieldClass GuardFieldLength GuardFieldType', () => null),
  ...family('Redefinition Constraint CheckFieldImmutability', (_, __, [a]) => a!),
};
