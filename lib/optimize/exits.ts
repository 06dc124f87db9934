/* Finds the environment and deopt id (here a frame) for an instruction that is hoisted and may throw or deoptimize. */
import { hidesTryRegions } from '../analysis/implicit-edges.js';
import type { Block } from '../il/block.js';
import { copyEnvironment } from '../il/clone.js';
import type { FlowGraph } from '../il/graph.js';
import { type Environment, type Instruction, Use } from '../il/instruction.js';
import type { Value } from '../il/value.js';

export type Frame = Pick<Instruction, 'environment' | 'deoptId'>;

/** Tells whether a throw in a block may reach a catch. JSON does not say which blocks a try covers. */
export function tryMembership(graph: FlowGraph): (block: Block) => boolean {
  const isUnstated = hidesTryRegions(graph);
  return (block) => isUnstated || block.tryIndex !== undefined;
}

/** Copies an environment with other values in it. Undefined if `replace` has none for some entry. */
function mapEnvironment(
  environment: Environment,
  replace: (value: Value) => Value | undefined,
): Environment | undefined {
  let isWhole = true;
  const copy = copyEnvironment(environment, ({ value }) => {
    const other = replace(value);
    isWhole &&= other !== undefined;
    return new Use(other ?? value);
  });
  return isWhole ? copy : undefined;
}

/** The frame of the jump into the loop: unoptimized code resumes there, and runs the loop from its start. */
export function frameOfJump(preheader: Block): Frame {
  const { environment, deoptId } = preheader.body.at(-1)!;
  return { environment: environment && mapEnvironment(environment, (value) => value), deoptId };
}

/**
 * The frame with which an instruction can run in the preheader, or undefined if none is valid there. The instruction
 * must be in the loop's header, with no side effect before it. `isAvailable` says which values exist before the loop.
 */
export function frameBeforeLoop(
  instruction: Instruction,
  preheader: Block,
  isAvailable: (value: Value) => boolean,
  isCaught: boolean,
): Frame | undefined {
  const header = instruction.block!;
  if (header.tryIndex !== preheader.tryIndex) return undefined;
  const { environment, deoptId } = instruction;
  // A catch block reads the locals as they are at the throw, so only the instruction's own frame will do.
  if (!isCaught) {
    const jump = frameOfJump(preheader);
    if (jump.environment !== undefined) return jump;
    if (environment === undefined) return { environment, deoptId };
  }
  const entry = header.predecessors.indexOf(preheader);
  const inFirstIteration = (value: Value): Value | undefined => {
    const { definition } = value;
    if (definition?.block === header && definition.opcode.classes.has('phi'))
      return definition.inputs[entry]?.value;
    return isAvailable(value) ? value : undefined;
  };
  const own = environment && mapEnvironment(environment, inFirstIteration);
  return own && { environment: own, deoptId };
}
