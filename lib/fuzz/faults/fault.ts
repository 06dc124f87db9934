/* What the files of this folder share. Each lists, by verifier rule, ways to break that rule in a valid graph. */
import { type Block, instructionsOf, successorsOf } from '../../il/block.js';
import type { FlowGraph } from '../../il/graph.js';
import { Instruction, Use } from '../../il/instruction.js';
import { opcodeNamed } from '../../il/opcodes/table.js';
import type { Value } from '../../il/value.js';
import type { RuleName } from '../../diagnostics/rules.js';
import { freshValue } from '../generate/annotations.js';
import type { Random } from '../../common/random.js';
import { reachableAvoiding } from '../reachability.js';

/** A valid graph that is about to be given a fault, with ways to choose a place for it. */
export class FaultTarget {
  constructor(
    readonly random: Random,
    readonly graph: FlowGraph,
  ) {}

  block(fits: (block: Block) => unknown): Block | undefined {
    return this.random.pickOrNone(this.graph.blocks.filter(fits));
  }

  instruction(fits: (instruction: Instruction) => unknown): Instruction | undefined {
    return this.random.pickOrNone(this.graph.blocks.flatMap(instructionsOf).filter(fits));
  }

  /** A value that is available everywhere. */
  constant(): Value {
    return this.random.pick(this.graph.entry.initialDefinitions).result!;
  }

  /** A new instruction that defines a new value. It is in no block yet. */
  define(opcode: string, inputs: readonly Value[] = []): Instruction {
    const instruction = new Instruction(
      opcodeNamed(opcode),
      inputs.map((value) => new Use(value)),
    );
    instruction.result = freshValue(this.graph);
    return instruction;
  }

  /** Puts instructions just before the end of some block. */
  insert(...instructions: Instruction[]): Block {
    const block = this.block(({ body }) => body.length > 0)!;
    block.body.splice(-1, 0, ...instructions);
    return block;
  }

  /** A value that may not exist yet at place `index` of `block`, by the definition of dominance. */
  unavailableValue(block: Block, index: number): Value | undefined {
    const definition = this.instruction(
      ({ result, opcode, block: home }) =>
        result?.kind === 'ssa' &&
        home !== this.graph.entry &&
        !opcode.classes.has('materialization') &&
        result.definition?.block === home,
    );
    if (definition === undefined) return undefined;
    const isUnavailable =
      definition.block === block
        ? definition.index > index
        : reachableAvoiding(this.graph.entry, successorsOf, definition.block).has(block);
    return isUnavailable ? definition.result : undefined;
  }
}

/**
 * Breaks one invariant. It gives the value that the diagnostic must name, or `true` if there is none. If the
 * graph has no place for the fault, it changes nothing and gives undefined.
 */
export type Planter = (target: FaultTarget) => Value | true | undefined;

export type Planters = { readonly [Rule in RuleName]?: readonly Planter[] };

export function atBlock(
  fits: (block: Block) => unknown,
  plant: (block: Block, target: FaultTarget) => Value | void,
): Planter {
  return (target) => {
    const block = target.block(fits);
    return block && (plant(block, target) ?? true);
  };
}

export function atInstruction(
  fits: (instruction: Instruction, target: FaultTarget) => unknown,
  plant: (instruction: Instruction, target: FaultTarget) => Value | void,
): Planter {
  return (target) => {
    const instruction = target.instruction((each) => fits(each, target));
    return instruction && (plant(instruction, target) ?? true);
  };
}
