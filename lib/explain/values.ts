/* The values of one graph in the program's own terms: where each comes from, what its type is, and what uses it. */
import { computeUses, type UseSite } from '../analysis/uses.js';
import { parameterNamesOf } from '../dart/parameters.js';
import { Block } from '../il/block.js';
import { calleeOf, classOfAllocation, receiverOf, selectorOf } from '../il/calls.js';
import { viewOfType } from '../il/compile-type.js';
import { resolveConstant } from '../il/dart-value.js';
import type { FlowGraph } from '../il/graph.js';
import { type Instruction, typeAtUse, type Use } from '../il/instruction.js';
import { chainOf } from '../il/origin.js';
import { placeOf } from '../il/places.js';
import { withoutPrivateKeys } from '../il/private-keys.js';
import type { Value } from '../il/value.js';
import type { SourceFinder } from '../query/describe-hits.js';
import { isSdkFunction } from '../vm/function-name.js';
import { visibleName } from '../vm/members.js';

/** More than the compiler puts between a value and its use. A broken graph may hold a cycle. */
const MOST_STEPS = 8;

/** What made a value, behind conversions and checks. */
export function producerOf(use: Use | undefined): Instruction | undefined {
  let definition = use?.value.definition;
  for (let step = 0; definition !== undefined && step < MOST_STEPS; step++) {
    const { opcode, inputs } = definition;
    const input = inputs[opcode.classes.has('conversion') ? 0 : (opcode.spec.redefines ?? -1)];
    if (input === undefined) break;
    definition = input.value.definition;
  }
  return definition;
}

export function integerOf(use: Use | undefined): bigint | undefined {
  const constant = resolveConstant(producerOf(use)?.attributes.value);
  return constant?.kind === 'int' ? constant.value : undefined;
}

/** The field, static or captured variable that a load or a store names. */
export function placeName(access: Instruction): string {
  const { slot, field } = access.attributes;
  const name =
    slot?.name ?? (field?.kind === 'field' ? field.name : undefined) ?? placeOf(access)?.group ?? '';
  return withoutPrivateKeys(name).replace(/^.*:/, '');
}

export function isLengthLoad(load: Instruction | undefined): boolean {
  return load?.opcode.name === 'LoadField' && /^[A-Z]\w*[._]length$/.test(placeName(load));
}

/** Whether a load or a store is of a variable that a closure captures. */
export function isCaptured(access: Instruction): boolean {
  const holder = access.opcode.name.endsWith('Field') ? producerOf(access.inputs[0]) : undefined;
  if (holder === undefined) return false;
  const isContext = holder.opcode.name.endsWith('Context') || viewOfType(holder.type).name === 'Context';
  return isContext || /^(?:Closure[._]context|Context[._]parent)$/.test(placeName(holder));
}

/** The member that a call asks for, as a user would write it. */
export function memberOf(call: Instruction): string {
  const name = visibleName(selectorOf(call) ?? calleeOf(call) ?? 'a function');
  return name.replace(/\.$/, '');
}

/** A type as a user would write it. Undefined for a type parameter, and where the compiler knows none. */
export function typeOf(use: Use | undefined): string | undefined {
  const types = [use && typeAtUse(use), use?.value.definition?.type, producerOf(use)?.type];
  const name = types
    .map((type) => viewOfType(type).plainName)
    .find((each) => each !== undefined && !/^(?:\*|[XY]\d|!null|__)/.test(each));
  return name
    ?.replace(/^_(?:Smi|Mint)$/, 'int')
    .replace(/^_Double$/, 'double')
    .replace(/^_(?:Growable|Immutable)?List\b/, 'List')
    .replace(/^_(?=(?:Uint|Int|Float)\d)/, '');
}

/** Turns "a new list" into "the list made at app.dart:7", where the line is known. */
function madeAt({ origin }: Instruction, made: string): string {
  const place = origin && chainOf(origin).find(({ frame }) => !isSdkFunction(frame.function));
  const file = place?.frame.file?.split(/[\\/]/).at(-1);
  return file === undefined || place?.line === undefined
    ? made
    : `${made.replace('a new', 'the')} made at ${file}:${place.line}`;
}

export class Values {
  #uses: Map<Value, UseSite[]> | undefined;
  #parameters: string[] | undefined;

  constructor(
    private readonly graph: FlowGraph,
    private readonly sourceOf: SourceFinder | undefined,
  ) {}

  usesOf({ result }: Instruction): readonly UseSite[] {
    return (result && (this.#uses ??= computeUses(this.graph)).get(result)) ?? [];
  }

  /** The instructions that take a value, beyond its conversions, its checks and the moves that pass it to a call. */
  consumersOf(producer: Instruction, depth = 0): Instruction[] {
    return this.usesOf(producer).flatMap(({ user, inEnvironment, use }) => {
      if (inEnvironment || user instanceof Block || user.opcode.classes.has('argument')) return [];
      const { classes, spec } = user.opcode;
      const passesOn = classes.has('conversion') || user.inputs[spec.redefines ?? -1] === use;
      return passesOn && user.result !== undefined && depth < MOST_STEPS
        ? this.consumersOf(user, depth + 1)
        : user;
    });
  }

  /** A noun phrase: "the field `data`", "an element of the parameter `rows`". */
  describe(use: Use | undefined, depth = 0): string {
    const producer = producerOf(use);
    if (producer === undefined || depth > 2) return 'a value';
    const { opcode, inputs } = producer;
    const inner = (each = inputs[0]): string => this.describe(each, depth + 1);
    if (opcode.classes.has('constant')) return integerOf(use)?.toString() ?? 'a constant';
    if (opcode.classes.has('parameter')) return this.#describeParameter(producer);
    if (opcode.name === 'LoadIndexedUnsafe') return 'an optional parameter';
    if (opcode.classes.has('phi')) return 'a local variable';
    if (opcode.name === 'LoadIndexed') return `an element of ${inner()}`;
    if (isLengthLoad(producer)) return `the length of ${inner()}`;
    if (opcode.name === 'LoadUntagged' || /^[A-Z]\w*[._]data$/.test(placeName(producer)))
      return this.describe(inputs[0], depth);
    if (placeName(producer) === '_current' && isSdkFunction(producer.origin?.frame.function ?? ''))
      return "the loop's element";
    if (opcode.classes.has('load')) return this.describePlace(producer);
    if (opcode.classes.has('allocation')) return madeAt(producer, this.describeNew(producer));
    if (!opcode.classes.has('call')) return 'a computed value';
    if (opcode.name === 'ClosureCall') return "a closure's result";
    if (/^_(?:Growable)?List\b/.test(memberOf(producer))) return madeAt(producer, 'a new list');
    return memberOf(producer) === '[]'
      ? `an element of ${inner(receiverOf(producer))}`
      : `the result of \`${memberOf(producer)}\``;
  }

  describePlace(access: Instruction): string {
    const kind = isCaptured(access)
      ? 'captured variable'
      : access.opcode.name.includes('Static')
        ? 'static'
        : 'field';
    return `the ${kind} \`${placeName(access)}\``;
  }

  describeNew(allocation: Instruction): string {
    const { name } = allocation.opcode;
    if (name.includes('Record')) return 'a new record';
    if (name === 'AllocateClosure' || name === 'CreateArray')
      return name === 'CreateArray' ? 'a new list' : 'a new closure';
    const made = classOfAllocation(allocation) ?? viewOfType(allocation.type).plainName;
    if (typeof made === 'string' && made.startsWith('_GrowableList')) return 'a new list';
    return typeof made === 'string'
      ? `a new \`${withoutPrivateKeys(made).replace(/^_(?=(?:Uint|Int|Float)\d)/, '')}\``
      : 'a new object';
  }

  #describeParameter({ attributes, block }: Instruction): string {
    if (block?.kind === 'catch' || block?.kind === 'osr') return 'a local variable';
    const name = (this.#parameters ??= parameterNamesOf(this.graph, this.sourceOf))[attributes.index ?? -1];
    return !name ? 'a parameter' : name === 'this' ? '`this`' : `the parameter \`${name}\``;
  }
}
