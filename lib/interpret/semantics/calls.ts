/* A call is an event, which may change the heap or throw. Those of the operators of numbers are computed instead. */
import { callArguments, selectorOf } from '../../il/calls.js';
import type { Instruction } from '../../il/instruction.js';
import { visibleName } from '../../vm/members.js';
import { type Datum, ERRORS, Pointer, raise } from '../data.js';
import type { Machine, Semantics, SemanticsTable } from '../machine.js';
import { doubleResult, integerResult, orderResult, truncated, wrap } from './arithmetic.js';
import { isOfType } from './checks.js';
import { family } from './family.js';

const MEMBERS_OF_NULL = new Set(['==', 'toString', 'hashCode', 'runtimeType', 'noSuchMethod']);

/** Undefined for a member that is not known here. */
function callOnNumber(name: string, a: bigint | number, b: Datum | undefined): Datum | undefined {
  if (b === undefined) {
    if (name === 'unary-') return typeof a === 'number' ? -a : wrap(-a, 'int64');
    if (name === 'toDouble') return Number(a);
    if (name === 'toInt') return typeof a === 'number' ? truncated(a) : a;
    return name === '~' && typeof a === 'bigint' ? ~a : undefined;
  }
  if (typeof b !== 'bigint' && typeof b !== 'number') return undefined;
  if (typeof a === 'bigint' && typeof b === 'bigint' && name !== '/') {
    const exact = integerResult(name, a, b);
    return exact === undefined ? (name === '==' ? a === b : orderResult(name, a, b)) : wrap(exact, 'int64');
  }
  const [x, y] = [Number(a), Number(b)];
  return name === '==' ? x === y : (doubleResult(name, x, y) ?? orderResult(name, x, y));
}

function callMember(machine: Machine, instruction: Instruction, name: string, data: readonly Datum[]): Datum {
  const { opcode, attributes } = instruction;
  const [receiver = null, argument] = attributes.type_args_len ? data.slice(1) : data;
  if (/^_(?:simpleI|i)nstanceOf$/.test(name))
    return isOfType(machine, receiver, machine.show(data.at(-1)!), 2);
  const isDynamic = opcode.classes.has('dynamic-call');
  if (isDynamic && receiver === null && !MEMBERS_OF_NULL.has(name) && !name.startsWith('_'))
    raise(ERRORS.null);
  // A top-level function may have the name of a method, and only an operator cannot.
  const isMethod = isDynamic || attributes.recognized_kind !== undefined || !/^\w+$/.test(name);
  const isOnNumber =
    isMethod && (typeof receiver === 'bigint' || typeof receiver === 'number') && data.length <= 2;
  return (
    (isOnNumber ? callOnNumber(name, receiver, argument) : undefined) ?? machine.call(instruction, name, data)
  );
}

const dartCall: Semantics = (machine, instruction, data) => {
  const name = selectorOf(instruction);
  if (name === undefined) return machine.call(instruction, 'a closure', data);
  return callMember(
    machine,
    instruction,
    visibleName(name),
    data.slice(0, callArguments(instruction)?.length),
  );
};

const operatorCall: Semantics = (machine, instruction, data) =>
  callMember(machine, instruction, instruction.attributes.operator ?? '', data);

/** What these do is not modelled, but each must still be done, in its turn and with the same inputs. */
const stubCall: Semantics = (machine, instruction, data) => {
  const { opcode, attributes } = instruction;
  return machine.call(
    instruction,
    `${opcode.name}${attributes.kind === undefined ? '' : ` ${attributes.kind}`}`,
    // A pass may hand a stub the address of a list's elements in place of the list.
    data.map((datum) => (datum instanceof Pointer && datum.offset === 0 ? datum.array : datum)),
  );
};

export const CALLS: SemanticsTable = {
  ...family(
    'StaticCall InstanceCall PolymorphicInstanceCall DispatchTableCall ClosureCall CachableIdempotentCall',
    dartCall,
  ),
  ...family('CheckedSmiOp CheckedSmiComparison', operatorCall),
  ...family(
    'NativeCall FfiCall LeafRuntimeCall CCall Call1ArgStub Suspend StringInterpolate InitStaticField MemoryCopy Utf8Scan ' +
      'StoreIndexedUnsafe StoreUntagged RawStoreField EnterHandleScope ExitHandleScope AllocateHandle',
    stubCall,
  ),
};
