/* Gives a line to the instructions that the compiler adds around others, from their neighbours in the data flow. */
import { append } from '../common/maps.js';
import { eachInstruction, type FlowGraph } from '../il/graph.js';
import type { Instruction } from '../il/instruction.js';
import type { Origin } from '../il/origin.js';
import type { Value } from '../il/value.js';

/** A box, a change of width and an unboxing may follow one another, with a phi or a move between. */
const MOST_STEPS = 4;

const isConversion = ({ opcode }: Instruction): boolean => opcode.classes.has('conversion');
const isPhi = ({ opcode }: Instruction): boolean => opcode.classes.has('phi');

/** A conversion takes its producer's origin. Failing that, it and any other helper takes its first consumer's. */
export function inferOrigins(graph: FlowGraph): void {
  const users = new Map<Value, Instruction[]>();
  const unplaced: Instruction[] = [];
  eachInstruction(graph, (instruction) => {
    const { opcode, inputs, origin, result } = instruction;
    for (const { value } of inputs) append(users, value, instruction);
    const isHelper = result !== undefined && (inputs.length > 0 || opcode.classes.has('allocation'));
    if (isHelper && !isPhi(instruction) && origin?.line === undefined) unplaced.push(instruction);
  });

  const definitionsOf = ({ inputs }: Instruction): Instruction[] =>
    inputs.flatMap(({ value }) => value.definition ?? []);
  const producersOf = (each: Instruction): Instruction[] => (isConversion(each) ? definitionsOf(each) : []);
  const consumersOf = ({ result }: Instruction): Instruction[] => (result && users.get(result)) ?? [];
  const sourcesOfPhi = (each: Instruction): Instruction[] =>
    isConversion(each) || isPhi(each) ? definitionsOf(each) : [];

  const found = unplaced.map((instruction) => {
    // What is known to be in one frame takes no line of another.
    const frame = isConversion(instruction) ? undefined : instruction.origin?.frame;
    const isUsable = (origin: Origin): boolean =>
      origin.line !== undefined && (frame ?? origin.frame) === origin.frame;
    return [producersOf, consumersOf, sourcesOfPhi]
      .map((neighboursOf) => nearestOrigin(instruction, neighboursOf, isUsable))
      .find((origin) => origin !== undefined);
  });
  for (const [at, origin] of found.entries())
    if (origin !== undefined)
      unplaced[at]!.origin = {
        frame: origin.frame,
        line: origin.line,
        isInferred: true,
        refusal: unplaced[at]!.origin?.refusal,
      };
}

function nearestOrigin(
  start: Instruction,
  neighboursOf: (instruction: Instruction) => Instruction[],
  isUsable: (origin: Origin) => boolean,
): Origin | undefined {
  let reached = [start];
  for (let step = 0; step < MOST_STEPS && reached.length > 0; step++) {
    reached = [...new Set(reached.flatMap(neighboursOf))];
    const origin = reached.find((each) => each.origin !== undefined && isUsable(each.origin))?.origin;
    if (origin !== undefined) return origin;
  }
  return undefined;
}
