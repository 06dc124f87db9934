/* Finds, for the instructions of a graph of any pass, the same instruction in the final graph of that compilation. */
import { groupBy } from '../../common/maps.js';
import { printDartValue } from '../../formats/vm-text/values.js';
import { instructionsOf } from '../../il/block.js';
import type { FlowGraph } from '../../il/graph.js';
import type { Instruction } from '../../il/instruction.js';

/** What it does, as far as the text says in every pass. A pass may give a value's name to its replacement. */
function labelOf({ opcode, comparison, attributes }: Instruction): string {
  const { function_name, qualified_name, slot, field, array_class } = attributes;
  const named = field ?? attributes.class;
  const name =
    function_name ?? qualified_name ?? slot?.name ?? array_class ?? (named && printDartValue(named));
  return `${opcode.name} ${comparison?.opcode.name} ${name} ${(comparison ?? { attributes }).attributes.test}`;
}

const namesOf = ({ inputs }: Instruction): string => inputs.map(({ value }) => value.name).join();

/** Ways to tell an instruction from all others with its label, the surest first. */
const IDENTITIES: readonly ((instruction: Instruction) => string | undefined)[] = [
  ({ position }) => position?.toString(),
  ({ result }) => (result?.kind === 'ssa' ? result.name : undefined),
  // A branch that is negated swaps its targets.
  (jump) =>
    jump.opcode.isControl ? `${namesOf(jump)} ${jump.successors.map(({ id }) => id).join()}` : undefined,
  ({ opcode, deoptId, inliningId = -1 }) =>
    opcode.classes.has('call') && deoptId !== undefined && inliningId >= 0
      ? `${inliningId} ${deoptId}`
      : undefined,
];

function keyed(
  instructions: readonly Instruction[],
  identify: (typeof IDENTITIES)[number],
): Map<string | undefined, Instruction[]> {
  const groups = groupBy(instructions, (each) => {
    const identity = identify(each);
    return identity && `${identity} ${labelOf(each)}`;
  });
  groups.delete(undefined);
  return groups;
}

/** Those that are not surely in the final graph are left out. */
export function counterpartsIn(
  graph: FlowGraph,
  finals: readonly Instruction[],
): Map<Instruction, Instruction> {
  const counterparts = new Map<Instruction, Instruction>();
  let left = graph.blocks.flatMap(instructionsOf).filter(mayGain);
  const wanted = finals.filter(mayGain);
  for (const identify of IDENTITIES) {
    if (left.length === 0) break;
    const known = keyed(wanted, identify);
    for (const [key, own] of keyed(left, identify)) {
      const others = known.get(key);
      if (own.length === 1 && others?.length === 1) counterparts.set(own[0]!, others[0]!);
    }
    left = left.filter((each) => !counterparts.has(each));
  }
  return counterparts;
}

function mayGain({ opcode, comparison }: Instruction): boolean {
  return (comparison?.opcode ?? opcode).spec.found !== undefined || opcode.successorCount === 'any';
}
