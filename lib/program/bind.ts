/*
 * Binds calls to their only possible target. Graphs alone never prove that: a dump may be filtered, the JIT prints
 * only what it compiles, and some functions have code but no graph. A precompiler trace does, for it lists every
 * function in the binary with the callees and selectors of its machine code.
 */
import { type Attributes, type AttributeName, setAttribute } from '../il/attributes.js';
import { callArguments, receiverOf, selectorOf } from '../il/calls.js';
import { copyEnvironment } from '../il/clone.js';
import type { DartValue } from '../il/dart-value.js';
import type { FlowGraph } from '../il/graph.js';
import { Instruction, typeAtUse, Use } from '../il/instruction.js';
import { linkGraph } from '../il/link.js';
import { opcodeNamed } from '../il/opcodes/table.js';
import { withoutPrivateKeys } from '../il/private-keys.js';
import { visibleName } from '../vm/members.js';
import type { Entity, ProgramEdge } from './program.js';
import { referenceOfCall } from './references.js';
import { isDynamicName, OBJECT_MEMBERS } from './selectors.js';
import { graphSpelling } from '../vm/spelling.js';
import { UNNAMED_SELECTOR } from './trace.js';
import type { TracedGraphs } from './traced-graphs.js';
import { canonicalMember } from '../vm/function-name.js';

const STATIC_CALL = opcodeNamed('StaticCall');
const CHECK_NULL = opcodeNamed('CheckNull');

/** Changes a graph that `isInBinary` in place, and returns how many calls it bound. */
export function bindCalls(graph: FlowGraph, traced: TracedGraphs): number {
  const uses = traced.functionsOf(graph).flatMap(({ edges }) => edges);
  let bound = 0;
  for (const block of graph.blocks) {
    block.body = block.body.flatMap((call) => {
      const [target, ...others] = new Set(possibleTargets(call, uses));
      const name = target !== undefined && others.length === 0 ? traced.graphNameOf(target) : undefined;
      const replacement = name === undefined ? undefined : bindTo(call, functionValue(name));
      if (replacement !== undefined) bound++;
      return replacement ?? [call];
    });
  }
  if (bound > 0) linkGraph(graph);
  return bound;
}

/** Every function that a call may run, given the trace's edges from the caller. Empty if that is not known. */
function possibleTargets(call: Instruction, uses: readonly ProgramEdge[]): Entity[] {
  const reference = call.isCut ? undefined : referenceOfCall(call);
  if (typeof reference?.name !== 'string' || call.attributes.function !== undefined) return [];
  if (call.opcode.classes.has('dynamic-call')) return possibleAnswers(call, reference.name, uses);
  // JSON gives the name that a user sees, which for the SDK's classes need not be the one in the trace.
  if (reference.kind !== 'call') return [];
  const member = withoutPrivateKeys(reference.name);
  return uses.map(({ to }) => to).filter((to) => to.kind === 'function' && isNamed(to, member));
}

function isNamed({ name }: Entity, member: string): boolean {
  const spelled = withoutPrivateKeys(graphSpelling(name));
  const own = canonicalMember(spelled)?.name;
  return own === undefined ? spelled.endsWith(`:${member}`) : own === member;
}

/**
 * The methods that may answer an instance call. Unreached classes count too, since other roots may be given any object.
 */
function possibleAnswers(call: Instruction, selector: string, uses: readonly ProgramEdge[]): Entity[] {
  const name = visibleName(selector);
  // A `dyn:` call may meet any object, and must then throw. Closures answer `call` with no method of that name.
  if (isDynamicName(selector) || OBJECT_MEMBERS.has(name) || name === 'call') return [];
  // A call that lists targets may go straight to them, and the trace then has them as callees.
  if ((call.attributes.targets?.length ?? 0) > 0) return [];
  const sent = uses.map(({ to }) => to).filter(({ kind }) => kind === 'selector');
  // A selector that nothing answers has no name in the trace, so it may be this call's.
  if (sent.some((each) => each.name.startsWith(UNNAMED_SELECTOR))) return [];
  const candidates = sent.filter((each) => visibleName(each.name) === name);
  const answers = candidates.flatMap(({ edges }) => edges);
  const isPlain =
    candidates.every(({ edges }) => edges.length > 0) && answers.every(({ kind }) => kind === 'answer');
  return isPlain ? answers.map(({ to }) => to) : [];
}

function functionValue(name: string): DartValue {
  return canonicalMember(name) === undefined ? { kind: 'printed', text: name } : { kind: 'function', name };
}

function bindTo(call: Instruction, target: DartValue): Instruction[] | undefined {
  if (!call.opcode.classes.has('dynamic-call')) {
    if (!call.opcode.attributes.includes('function')) return undefined;
    call.attributes.function = target;
    return [call];
  }
  const inputs = [...callArguments(call)!];
  const attributes: Attributes = { function: target };
  const copy = (name: AttributeName): void => setAttribute(attributes, name, call.attributes[name]);
  for (const name of ['type_args_len', 'args_len', 'arg_names', 'result_type', 'entry_kind'] as const)
    copy(name);
  if (target.kind === 'printed') attributes.function_name = selectorOf(call)!;
  const bound = Object.assign(new Instruction(STATIC_CALL), call, {
    opcode: STATIC_CALL,
    inputs,
    attributes,
  });

  // A call through the dispatch table has loaded its receiver's class id, behind any null check that it needs.
  if (call.opcode.inputsAfterArguments !== 0) return [bound];
  const receiver = receiverOf(call);
  if (receiver === undefined) return undefined;
  const type = typeAtUse(receiver) ?? receiver.value.definition?.type;
  const isAllocated = receiver.value.definition?.opcode.classes.has('allocation');
  return type?.nullable === false || isAllocated ? [bound] : [nullCheck(call, receiver), bound];
}

/** The instance call threw on a null receiver, and a static one would not. */
function nullCheck(call: Instruction, receiver: Use): Instruction {
  const check = new Instruction(CHECK_NULL, [new Use(receiver.value)]);
  check.attributes = { function_name: selectorOf(call)! };
  check.deoptId = call.deoptId;
  check.tokenPosition = call.tokenPosition;
  check.environment =
    call.environment && copyEnvironment(call.environment, (use) => Object.assign(new Use(use.value), use));
  return check;
}
