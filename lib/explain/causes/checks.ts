/* Why the lesser checks stay: of initialization, null, type and writability, and the write barrier. */

import { resolveConstant } from '../../il/dart-value.js';
import type { Instruction } from '../../il/instruction.js';
import { ADVICE } from '../advice.js';
import type { Cause } from '../remark.js';
import { producerOf } from '../values.js';
import { changesInLoop, type Site, unknownCause } from './site.js';

/** Whether a load reads the same place on every turn, so that it could stand before the loop. */
function isInvariantLoad(site: Site, load: Instruction | undefined): boolean {
  const isOfPlace = load?.opcode.name.endsWith('Field') === true;
  return (
    isOfPlace && site.loop !== undefined && !load.inputs.some((use) => changesInLoop(site, producerOf(use)))
  );
}

export function explainInitializer(site: Site): Cause {
  const { instruction, values } = site;
  const isStatic = instruction.opcode.name.includes('Static');
  const place = values.describePlace(instruction);
  const advice = isInvariantLoad(site, instruction)
    ? isStatic
      ? ADVICE.staticInLocal
      : ADVICE.lateInLocal
    : undefined;
  const why = isStatic ? 'is initialized on first use' : 'is `late`';
  return {
    reason: isStatic ? 'lazy-static' : 'late-field',
    message: `${place} ${why}, so each read first tests whether it is set`,
    advice,
  };
}

export function explainNullCheck(site: Site): Cause {
  const [value] = site.instruction.inputs;
  const subject = site.values.describe(value);
  const advice = isInvariantLoad(site, producerOf(value)) ? ADVICE.checkOnce : undefined;
  return site.instruction.attributes.exception === 'CastError'
    ? {
        reason: 'null-assertion',
        message: `\`!\` checks ${subject}, which the compiler cannot show to be non-null here`,
        advice,
      }
    : { reason: 'nullable-receiver', message: `${subject} may be null where it is used`, advice };
}

export function explainTypeCheck({ instruction, values }: Site): Cause {
  const { opcode, inputs, attributes } = instruction.comparison ?? instruction;
  const subject = values.describe(inputs[0]);
  if (opcode.name === 'InstanceOf')
    return {
      reason: 'generic-type-test',
      message: `\`is\` tests ${subject} against a type that its class alone does not decide`,
    };
  if (opcode.name === 'AssertAssignable') {
    const name = resolveConstant(attributes.name);
    if (name?.kind === 'string' && /^[\w$]/.test(name.value)) {
      const message = `the argument \`${name.value}\` has a generic or covariant type, and the receiver's own type argument is not known, so it is checked at run time`;
      return { reason: 'covariance', message };
    }
    const advice = producerOf(inputs[0])?.opcode.name === 'LoadIndexed' ? ADVICE.typedElements : undefined;
    return {
      reason: 'cast',
      message: `${subject} is cast, and its static type does not show that the cast holds`,
      advice,
    };
  }
  if (opcode.name === 'AssertSubtype')
    return { reason: 'type-bound', message: 'a type argument is checked against its bound' };
  if (opcode.name.startsWith('Check'))
    return {
      reason: 'speculation',
      message: `the JIT checks that ${subject} still has a class that it has seen here`,
    };
  let tested = inputs.map(producerOf).find((each) => each?.opcode.classes.has('constant') === false);
  while (tested?.opcode.classes.has('integer-operation') === true) tested = producerOf(tested.inputs[0]);
  if (tested?.opcode.classes.has('class-id') !== true) return unknownCause('a type is checked');
  const message = `the class of ${values.describe(tested.inputs[0])} is tested, for an \`is\`, a pattern, or a call with several inlined targets`;
  return { reason: 'class-test', message };
}

export function explainWritableCheck({ instruction, values }: Site): Cause {
  const message = `${values.describe(instruction.inputs[0])} may have more than one class, and one may be an unmodifiable view`;
  return { reason: 'may-be-unmodifiable', message };
}

export function explainWriteBarrier({ instruction, values }: Site): Cause {
  const { opcode, inputs } = instruction;
  const place = opcode.name.endsWith('Indexed')
    ? values.describe(inputs[0])
    : values.describePlace(instruction);
  const isBoxed = inputs.at(-1)?.value.definition?.opcode.classes.has('box') === true;
  const message = `${isBoxed ? 'a boxed number' : 'a reference'} is stored in ${place}, whose owner may be an old object, so the garbage collector must be told`;
  return { reason: isBoxed ? 'boxed-number-store' : 'reference-store', message };
}
