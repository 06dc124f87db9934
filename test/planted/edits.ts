import { placeOf } from '../../lib/il/places.js';
import {
  computeUses,
  type DartValue,
  eachUse,
  effectsOf,
  type FlowGraph,
  Instruction,
  instructionsOf,
  opcodeNamed,
  resolveConstant,
  Use,
  Value,
} from '../../lib/index.js';

/** One place where a rewrite applies. */
export interface Site {
  readonly at: Instruction;
  /** What the rewrite does there, where the kind does not say it all. */
  readonly detail?: string;
  readonly apply: () => void;
}

/** Lists a rewrite's sites, in an order that is the same for every copy of the graph. */
export type Rewrite = (graph: FlowGraph) => Site[];

export const is = (instruction: Instruction, names: RegExp): boolean => names.test(instruction.opcode.name);

/** The instructions with these opcodes whose result, if they have one, is an input of something. */
export function usedInstructions(graph: FlowGraph, names: RegExp): Instruction[] {
  const uses = computeUses(graph);
  return instructionsNamed(graph, names).filter(
    ({ result }) => result === undefined || uses.get(result)?.some((site) => !site.inEnvironment),
  );
}

/** A Branch goes by the opcode of its comparison too. */
export function instructionsNamed(graph: FlowGraph, names: RegExp): Instruction[] {
  return graph.blocks.flatMap(instructionsOf).filter((at) => is(at, names) || is(at.comparison ?? at, names));
}

export function integerOf({ definition }: Value): bigint | undefined {
  const constant = definition?.opcode.classes.has('constant') && resolveConstant(definition.attributes.value);
  return constant && constant.kind === 'int' ? constant.value : undefined;
}

export function newInstruction(graph: FlowGraph, name: string, inputs: Value[]): Instruction {
  const made = new Instruction(
    opcodeNamed(name)!,
    inputs.map((value) => new Use(value)),
  );
  let highest = 0;
  for (const { result } of graph.blocks.flatMap(instructionsOf)) highest = Math.max(highest, result?.id ?? 0);
  made.result = new Value('ssa', highest + 100);
  return made;
}

/** Adds a constant in the representation of `like` to the pool. */
export function newConstant(graph: FlowGraph, like: Instruction, value: DartValue): Value {
  const made = newInstruction(graph, like.representation === undefined ? 'Constant' : 'UnboxedConstant', []);
  made.attributes = { value };
  made.representation = like.representation;
  graph.entry.initialDefinitions.push(made);
  return made.result!;
}

export function replaceUses(
  graph: FlowGraph,
  from: Value | undefined,
  to: Value,
  except?: Instruction,
): void {
  eachUse(graph, (use, user) => {
    if (use.value === from && user !== except) Object.assign(use, { value: to, type: undefined });
  });
}

export function remove(instruction: Instruction): void {
  const { body } = instruction.block!;
  body.splice(body.indexOf(instruction), 1);
}

export function insertBefore(anchor: Instruction, instruction: Instruction): void {
  const { body } = anchor.block!;
  body.splice(body.indexOf(anchor), 0, instruction);
}

export function moveBefore(anchor: Instruction, instruction: Instruction): void {
  remove(instruction);
  insertBefore(anchor, instruction);
}

export function laterInBlock(instruction: Instruction): Instruction[] {
  const { body } = instruction.block!;
  return body.slice(body.indexOf(instruction) + 1);
}

export function swapInputs({ inputs }: Instruction, first: number, second: number): void {
  [inputs[first], inputs[second]] = [inputs[second]!, inputs[first]!];
}

/** The value behind the checks and casts that pass it on. */
export function original(value: Value): Value {
  const { definition } = value;
  if (definition === undefined) return value;
  if (is(definition, /^(CheckNull|CheckWritable|Redefinition)$/))
    return original(definition.inputs[0]!.value);
  return is(definition, /^GenericCheckBound$/) ? original(definition.inputs[1]!.value) : value;
}

/** Whether both access one field, or the elements of lists that may overlap. */
export function mayOverlap(one: Instruction, other: Instruction): boolean {
  const [a, b] = [placeOf(one), placeOf(other)];
  return a !== undefined && b !== undefined && a.part === b.part && a.group === b.group;
}

export function mayWriteWhatIsRead(graph: FlowGraph, writer: Instruction, load: Instruction): boolean {
  if (writer.opcode.classes.has('store')) return mayOverlap(writer, load);
  return (
    writer.opcode.classes.has('call') && effectsOf(load, graph).reads.length > 0 && !load.attributes.is_final
  );
}
