import { type Attributes, type AttributeName, setAttribute } from '../il/attributes.js';
import { callArguments, receiverOf, selectorOf, targetNameOf } from '../il/calls.js';
import { copyEnvironment } from '../il/clone.js';
import type { DartValue } from '../il/dart-value.js';
import { type FlowGraph, isUnoptimized } from '../il/graph.js';
import { Instruction, typeAtUse, Use } from '../il/instruction.js';
import { linkGraph } from '../il/link.js';
import { opcodeNamed } from '../il/opcodes/table.js';
import { selectorKeyOf } from './dispatch.js';
import { groupKeyOf } from './link.js';
import { canonicalMember, isSdkLibrary, visibleName } from './members.js';
import type { Entity } from './program.js';
import type { Reachability } from './reach.js';
import { type Reference, referenceOfCall } from './references.js';
import { isDynamicName } from './selectors.js';

const STATIC_CALL = opcodeNamed('StaticCall');
const CHECK_NULL = opcodeNamed('CheckNull');

/** Every object answers these, `null` too, often with code that has no graph. */
const OBJECT_MEMBERS = new Set(['toString', 'hashCode', '==', 'runtimeType', 'noSuchMethod']);

/** Binds calls to their only possible target. One in the input is not enough if the input may lack another. */
export class CallBinder {
  /** No live function calls one that has no graph, so the input is taken to be the whole program. */
  readonly #isClosed: boolean;
  readonly #libraries: ReadonlySet<string | undefined>;
  readonly #soleAnswers = new Map<Entity, Entity | undefined>();

  constructor(private readonly reachability: Reachability) {
    const certain = reachability.live.filter((entity) => !reachability.restsOnGuess(entity));
    this.#isClosed = certain.every((entity) => entity.missingCallees === undefined);
    this.#libraries = new Set(
      reachability.program.functions.map(({ name }) => canonicalMember(name)?.library),
    );
  }

  /** Changes the graph in place, and returns how many calls it bound. */
  bind(graph: FlowGraph): number {
    // Stack code has no name for the receiver that a null check could use.
    if (isUnoptimized(graph)) return 0;
    let bound = 0;
    for (const block of graph.blocks) {
      block.body = block.body.flatMap((call) => {
        const target = this.#onlyTarget(call);
        const replacement = target && bindTo(call, functionValue(target.name));
        if (replacement !== undefined) bound++;
        return replacement ?? [call];
      });
    }
    if (bound > 0) linkGraph(graph);
    return bound;
  }

  #onlyTarget(call: Instruction): Entity | undefined {
    const reference = call.isCut ? undefined : referenceOfCall(call);
    if (typeof reference?.name !== 'string' || call.attributes.function !== undefined) return undefined;
    const target = call.opcode.is['dynamic-call']
      ? this.#onlyAnswer(call, reference, reference.name)
      : this.#onlyCandidate(reference);
    return target !== undefined && this.reachability.isLive(target) ? target : undefined;
  }

  #onlyCandidate(reference: Reference): Entity | undefined {
    const edges = this.reachability.program.find('group', groupKeyOf(reference))?.edges;
    return this.#isClosed && edges?.length === 1 ? edges[0]!.to : undefined;
  }

  #onlyAnswer(call: Instruction, reference: Reference, name: string): Entity | undefined {
    // A `dyn:` call may meet any object, and must then throw.
    if (isDynamicName(name) || OBJECT_MEMBERS.has(visibleName(name))) return undefined;
    const declaredIn = canonicalMember(targetNameOf(call.attributes.interface_target) ?? '')?.library;
    const isOwnInterface =
      declaredIn !== undefined && !isSdkLibrary(declaredIn) && this.#libraries.has(declaredIn);
    const selector = this.reachability.program.find('selector', selectorKeyOf(reference));
    if (selector === undefined || !(this.#isClosed || isOwnInterface)) return undefined;
    if (!this.#soleAnswers.has(selector)) this.#soleAnswers.set(selector, this.#soleAnswer(selector));
    const target = this.#soleAnswers.get(selector);
    const seen = [...(call.attributes.ic_data?.checks ?? []), ...(call.attributes.targets ?? [])];
    const agrees = seen.every(
      (entry) => entry.target.kind === 'printed' || targetNameOf(entry.target) === target?.name,
    );
    return agrees ? target : undefined;
  }

  #soleAnswer(selector: Entity): Entity | undefined {
    const edges = this.reachability.edgesOf(selector);
    const target = edges[0]?.to;
    return edges.every(({ to, kind }) => to === target && kind === 'answer') ? target : undefined;
  }
}

function functionValue(name: string): DartValue {
  return canonicalMember(name) === undefined ? { kind: 'printed', text: name } : { kind: 'function', name };
}

function bindTo(call: Instruction, target: DartValue): Instruction[] | undefined {
  if (!call.opcode.is['dynamic-call']) {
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
  const isAllocated = receiver.value.definition?.opcode.is.allocation;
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
