/* Why a call has to look up its target. The compiler calls directly only where one target is possible. */
import { receiverOf, selectorOf } from '../../il/calls.js';
import { ADVICE } from '../advice.js';
import type { Cause } from '../remark.js';
import { memberOf, producerOf, typeOf } from '../values.js';
import { changesInLoop, type Site, unknownCause } from './site.js';

const TYPED_LIST = /^(?:Uint|Int|Float)\d+\w*List\b/;

function explainClosureCall({ instruction, values }: Site): Cause {
  const callee = instruction.inputs.at(-1);
  // The JIT takes the function out of the closure first.
  const closure = instruction.attributes.callee_kind === 'function' ? producerOf(callee)?.inputs[0] : callee;
  const producer = producerOf(closure);
  if (producer?.opcode.name === 'AllocateClosure' || producer?.opcode.classes.has('constant') === true) {
    const message = 'a local function or closure that is not inlined is called through its closure object';
    return { reason: 'local-function', message, advice: ADVICE.inlineLocal };
  }
  return {
    reason: 'function-value',
    message: `${values.describe(closure)} is a function value, so the compiler does not know which function is called`,
    advice: producer?.opcode.classes.has('parameter') === true ? ADVICE.directCall : undefined,
  };
}

export function explainDynamicCall(site: Site): Cause {
  const { instruction, values, costs } = site;
  if (instruction.opcode.name === 'ClosureCall') return explainClosureCall(site);
  const receiver = receiverOf(instruction);
  if (receiver === undefined) return unknownCause('a call looks up its target');
  const [member, subject] = [memberOf(instruction), values.describe(receiver)];
  const owner = /^([\w$]+)\./.exec(instruction.attributes.qualified_name ?? '')?.[1];
  const type = typeOf(receiver) ?? owner;
  const virtual = `so \`${member}\` is a virtual call`;
  if (
    selectorOf(instruction)?.startsWith('dyn:') === true ||
    (type === undefined && instruction.opcode.name === 'InstanceCall' && !costs.graph.facts.has('jit'))
  )
    return {
      reason: 'dynamic-receiver',
      message: `${subject} is \`dynamic\`, so \`${member}\` is looked up by name`,
      advice: ADVICE.staticType,
    };
  if (owner === 'num' || type?.replace('?', '') === 'num')
    return {
      reason: 'num-receiver',
      message: `${subject} is a \`num\`, which may be an int or a double, ${virtual}`,
      advice: ADVICE.intOrDouble,
    };
  const isAccess = ['[]', '[]=', 'length'].includes(member);
  const declared = receiver.value.definition?.type;
  if (isAccess && TYPED_LIST.test(type ?? '') && declared?.nullable === true) {
    const message = `${subject} has the nullable type \`${type!.replace('?', '')}?\`. The compiler reads a typed list directly only if its type cannot be null, even after a test, ${virtual}`;
    return { reason: 'nullable-typed-list', message, advice: ADVICE.nonNullableList };
  }
  if (type === undefined)
    return { reason: 'several-classes', message: `${subject} may have more than one class, ${virtual}` };
  const named = `${subject} has the type \`${type.replace(/\?$/, '').replace(/<X\d.*>/, '')}\``;
  if (isAccess && /^List\b/.test(type)) {
    const advice = /^List<(?:int|double|num)>/.test(type) ? ADVICE.typedList : undefined;
    return {
      reason: 'list-interface',
      message: `${named}, and more than one class of list can reach it, ${virtual}`,
      advice,
    };
  }
  if (owner === 'Iterator' || /^Iterator\b/.test(type)) {
    const source = producerOf(receiver);
    const over =
      source?.opcode.classes.has('call') === true ? values.describe(receiverOf(source)) : 'an iterable';
    const message = `the loop is over ${over}, whose iterator may have more than one class, so \`moveNext\` and \`current\` are virtual calls`;
    return { reason: 'iterator-interface', message };
  }
  const isFixed = site.loop !== undefined && !changesInLoop(site, producerOf(receiver));
  return {
    reason: 'several-classes',
    message: `${named}, and more than one class can reach it, ${virtual}`,
    advice: isFixed ? ADVICE.oneClass : undefined,
  };
}
