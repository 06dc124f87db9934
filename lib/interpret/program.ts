/* A graph made ready to run on many inputs: what need not be worked out on each run is worked out when first reached. */
import { catchBlocksOf } from '../analysis/implicit-edges.js';
import { getOrAdd } from '../common/maps.js';
import { type Block, terminatorOf } from '../il/block.js';
import { isOpaque } from '../il/effects.js';
import { eachUse, type FlowGraph } from '../il/graph.js';
import { type Instruction, typeAtUse } from '../il/instruction.js';
import { placeOf } from '../il/places.js';
import type { Value } from '../il/value.js';
import { type Claim, claimOf, claimOfType, NO_CLAIM } from './claims.js';
import type { Datum } from './data.js';
import type { Demand } from './input.js';
import type { Semantics } from './machine.js';
import { ARITHMETIC } from './semantics/arithmetic.js';
import { elementOf } from './semantics/elements.js';
import { NO_OPERATIONS, SEMANTICS } from './semantics/table.js';
import type { Setting } from './setting.js';

export interface Operation {
  readonly instruction: Instruction;
  /** Absent for an opcode whose meaning is not known, and for one that the machine runs itself. */
  readonly semantics: Semantics | undefined;
  /** The slots of its inputs, and of its result or else -1. */
  readonly operands: readonly number[];
  readonly slot: number;
  readonly claim: Claim;
  /** The claim is about a value that the graph computes, and not one that it is given. */
  readonly isComputed: boolean;
  /** It decodes the bytes of typed data, so its range must hold whatever they are. */
  readonly isDecoded: boolean;
  readonly claimsAtUses: readonly { readonly at: number; readonly claim: Claim }[];
  readonly placeName: string | undefined;
  readonly isWatched: boolean;
  demand: Demand | undefined;
}

interface BlockCode {
  /** Its phis or its parameters. */
  readonly entering: readonly Operation[];
  readonly body: readonly Operation[];
}

interface ProgramOptions {
  /** It is the graph after a pass. A moved instruction keeps the types that its inputs had where it stood, so those are not trusted. */
  readonly isOnTrial?: boolean;
  /** A run tells which of these it reached. */
  readonly watched?: ReadonlySet<Instruction>;
}

function isComputed(instruction: Instruction): boolean {
  const { name } = (instruction.comparison ?? instruction).opcode;
  return name in ARITHMETIC || name === 'Phi';
}

function isDecoded({ opcode, attributes: { array_class = '' } }: Instruction): boolean {
  return opcode.name === 'LoadIndexed' && elementOf(array_class) !== undefined;
}

/**
 * The JIT hoists a bounds check by computing the extreme index ahead of the loop, under the deopt id of the jump into
 * it. That value has a range which holds only inside the loop, and a check that fails there merely deoptimizes.
 */
function isHoistedIndex({ opcode, deoptId, block }: Instruction): boolean {
  return opcode.name === 'BinarySmiOp' && deoptId !== undefined && deoptId === terminatorOf(block!)?.deoptId;
}

/** Whether a run can show what the compiler claims of the result to be false. Any other result is chosen to fit. */
export function canBelieClaim(instruction: Instruction): boolean {
  return isComputed(instruction) || isDecoded(instruction);
}

export class Program {
  readonly catches: ReadonlyMap<number | undefined, Block>;
  /** By slot. */
  readonly constants: (Datum | undefined)[] = [];
  readonly #slots = new Map<Value, number>();
  /** No input is chosen for a parameter that is not among these. */
  readonly #used = new Set<Value | undefined>();
  readonly #code: (BlockCode | undefined)[] = [];

  constructor(
    readonly graph: FlowGraph,
    readonly setting: Setting,
    private readonly options: ProgramOptions = {},
  ) {
    this.catches = catchBlocksOf(graph);
    eachUse(graph, ({ value }, _, inEnvironment) => {
      if (!inEnvironment || this.catches.size > 0) this.#used.add(value);
    });
  }

  /** Where a run keeps the value. */
  slotOf(value: Value): number {
    return getOrAdd(this.#slots, value, () => this.constants.push(this.setting.constantNamed(value)) - 1);
  }

  codeOf(block: Block): BlockCode {
    return (this.#code[block.index] ??= {
      entering: this.#prepareAll([
        ...block.initialDefinitions.filter(({ result }) => this.#used.has(result)),
        ...block.phis,
      ]),
      body: this.#prepareAll(block.body),
    });
  }

  #prepareAll(instructions: readonly Instruction[]): Operation[] {
    return instructions
      .filter(({ opcode }) => !NO_OPERATIONS.has(opcode.name) && !opcode.classes.has('constant'))
      .map((each) => this.#prepare(each));
  }

  #prepare(instruction: Instruction): Operation {
    const { namesClasses } = this.setting.target;
    const { inputs, result } = instruction;
    const { name } = (instruction.comparison ?? instruction).opcode;
    const place = placeOf(instruction);
    const trusted = this.options.isOnTrial === true ? [] : inputs;
    return {
      instruction,
      semantics:
        isOpaque(instruction.comparison ?? instruction) || instruction.isCut ? undefined : SEMANTICS[name],
      operands: inputs.map(({ value }) => this.slotOf(value)),
      slot: result === undefined ? -1 : this.slotOf(result),
      claim:
        result === undefined || isHoistedIndex(instruction) ? NO_CLAIM : claimOf(instruction, namesClasses),
      isComputed: isComputed(instruction),
      isDecoded: isDecoded(instruction),
      claimsAtUses: trusted
        .map((use, at) => ({ at, claim: claimOfType(typeAtUse(use), namesClasses) }))
        .filter(({ at, claim }) => claim !== NO_CLAIM && inputs[at]!.value.omission !== 'constant'),
      placeName: place && this.setting.nameOfPlace(place),
      isWatched: this.options.watched?.has(instruction) === true,
      demand: undefined,
    };
  }
}
