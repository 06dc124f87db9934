/* Why an object is really made. The compiler keeps one in registers unless some use needs it whole. */
import { Block } from '../../il/block.js';
import type { Instruction } from '../../il/instruction.js';
import { ADVICE } from '../advice.js';
import type { Cause } from '../remark.js';
import { integerOf, isCaptured, memberOf, placeName, producerOf } from '../values.js';
import { changeableTargetsOf, type Site, unknownCause } from './site.js';

/** The compiler dissolves no longer list than this. */
const LONGEST_DISSOLVED_LIST = 32n;

/** Whether a use lets the object out. To read or write its own fields does not. */
function letsOut(consumer: Instruction, allocation: Instruction): boolean {
  const { opcode, inputs } = consumer;
  if (opcode.classes.has('store')) return producerOf(inputs.at(-1)) === allocation;
  return !opcode.classes.has('load') && !opcode.classes.has('class-id');
}

function explainContext({ instruction, values }: Site): Cause {
  const stores = values
    .consumersOf(instruction)
    .filter((each) => each.opcode.classes.has('store') && isCaptured(each));
  const names = [...new Set(stores.map(placeName))]
    .filter((name) => !name.includes('.'))
    .map((name) => `\`${name}\``);
  const message = `a closure captures ${names.join(', ') || 'a variable'}, so a context is made on the heap to hold it`;
  return { reason: 'captured-variable', message, advice: ADVICE.uncaptured };
}

function explainEscape(site: Site, consumer: Instruction, made: string): Cause | undefined {
  const { values } = site;
  const { opcode, inputs } = consumer;
  if (opcode.classes.has('store')) {
    const place = opcode.name.endsWith('Indexed')
      ? values.describe(inputs[0])
      : values.describePlace(consumer);
    return { reason: 'stored', message: `${made} escapes, since it is stored in ${place}` };
  }
  if (opcode.name === 'ClosureCall')
    return { reason: 'passed-to-call', message: `${made} escapes into a call of a closure` };
  if (opcode.classes.has('call')) {
    const canInline = changeableTargetsOf(site, consumer)?.every(({ blocks }) =>
      blocks.every(({ kind }) => kind !== 'catch'),
    );
    const message = `${made} escapes, since it is passed to \`${memberOf(consumer)}\`, which is not inlined`;
    return {
      reason: 'passed-to-call',
      message,
      advice: canInline === true ? ADVICE.inlineCallee : undefined,
    };
  }
  if (opcode.classes.has('return') || opcode.name === 'Suspend')
    return { reason: 'returned', message: `${made} escapes, since it is returned, awaited or yielded` };
  if (opcode.name.endsWith('Throw')) return { reason: 'thrown', message: `${made} is thrown` };
  if (opcode.classes.has('allocation'))
    return { reason: 'stored', message: `${made} escapes into ${values.describeNew(consumer)}` };
  if (opcode.classes.has('phi')) {
    const message = `${made} goes into a variable that holds another object on another path or turn, and that variable is used whole`;
    const isCarried =
      site.instruction.opcode.name !== 'AllocateClosure' && consumer.block === site.loop?.header;
    return { reason: 'merged', message, advice: isCarried ? ADVICE.fieldsInLocals : undefined };
  }
  return consumer.comparison === undefined && !opcode.classes.has('type-check')
    ? undefined
    : { reason: 'identity', message: `${made} is compared or cast, which needs the object itself` };
}

export function explainAllocation(site: Site): Cause {
  const { instruction, values } = site;
  const { name } = instruction.opcode;
  if (name.endsWith('Context')) return explainContext(site);
  if (name === 'DoubleToInteger')
    return {
      reason: 'double-to-int',
      message: 'a double becomes an int, which allocates only if it does not fit a Smi',
    };
  if (name.startsWith('Instantiate'))
    return {
      reason: 'generic-type',
      message: 'a type is put together from type arguments, which is cached after the first time',
    };
  const made = values.describeNew(instruction);
  const escapes = values.consumersOf(instruction).filter((each) => letsOut(each, instruction));
  if (escapes.some((each) => each.opcode.classes.has('call') && memberOf(each) === '_interpolate'))
    return {
      reason: 'string-interpolation',
      message: 'a string is interpolated, which makes a list of its parts and then the string',
    };
  const escape = escapes.map((each) => explainEscape(site, each, made)).find((cause) => cause !== undefined);
  const isList = name === 'CreateArray' || name === 'AllocateTypedData';
  if (isList && !['stored', 'returned', 'thrown'].includes(escape?.reason ?? '')) {
    const isShort =
      (integerOf(instruction.inputs.at(-1)) ?? LONGEST_DISSOLVED_LIST + 1n) <= LONGEST_DISSOLVED_LIST;
    const isIndexedFreely = values
      .consumersOf(instruction)
      .some(({ opcode, inputs }) => opcode.name.endsWith('Indexed') && integerOf(inputs[1]) === undefined);
    if (isShort && !isIndexedFreely && escape === undefined) return unknownCause(`${made} is made`);
    const why = isShort ? 'it is indexed by a variable' : 'its length is not a small constant';
    const message = isShort && escape ? escape.message : `${made} must be made on the heap, since ${why}`;
    return {
      reason: 'new-list',
      message,
      advice: site.loop && escape === undefined ? ADVICE.reuseList : undefined,
    };
  }
  if (escape !== undefined) return escape;
  const isSeenByCatch = values
    .usesOf(instruction)
    .some(({ user }) => (user instanceof Block ? user : user.block!).tryIndex !== undefined);
  if (!isSeenByCatch) return unknownCause(`${made} is made`);
  return {
    reason: 'try',
    message: `${made} is made because it is alive in a \`try\`, whose \`catch\` may need it`,
    advice: ADVICE.tryApart,
  };
}
