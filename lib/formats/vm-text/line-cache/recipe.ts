/* How to make the instruction of any line of one shape, learned from what one such line gave. */
import type { Attributes } from '../../../il/attributes.js';
import { Instruction, Use } from '../../../il/instruction.js';
import type { Range, RangeBound } from '../../../il/range.js';
import { Value, type ValueKind } from '../../../il/value.js';
import { GOTO } from '../opcodes.js';
import type { LineShape } from './shape.js';

export interface ValueRecipe extends Pick<Use, 'type' | 'location'> {
  readonly kind: ValueKind;
  readonly blank: number;
}

/** The fields that a line can set. Those that differ between lines of one shape are given by their blanks. */
export interface Recipe extends Pick<Instruction, 'opcode' | 'type' | 'representation'> {
  /** Counted from the start of the shape. */
  readonly offset: number;
  /** Absent when there are none, as on most lines. */
  readonly attributes: Attributes | undefined;
  readonly result: ValueRecipe | undefined;
  readonly inputs: readonly ValueRecipe[];
  readonly comparison: Recipe | undefined;
  /** Innermost first. */
  readonly frames: readonly (readonly ValueRecipe[])[];
  range: Range | undefined;
  deoptIdBlank: number | undefined;
  /** For the range's least and greatest bound, if either names a value. */
  boundBlanks: readonly [number, number] | undefined;
  successorBlanks: readonly number[];
  /** Whatever else the line set, such as `trailer`. A field that is added to the model lands here by itself. */
  readonly otherFields: Partial<Instruction> | undefined;
}

const NONE: readonly never[] = [];

/** The fields that a recipe has a place for, and `position`, which stands before the shape. */
const PLACED_FIELDS = new Set<string>([
  ...([
    'opcode',
    'offset',
    'result',
    'inputs',
    'comparison',
    'environment',
    'deoptId',
    'successors',
  ] as const),
  ...(['attributes', 'type', 'range', 'representation', 'position'] as const),
] satisfies (keyof Instruction)[]);

/** Every other field of an instruction, with the value that it starts with. */
const OTHER_FIELDS = Object.entries(new Instruction(GOTO)).filter(([field]) => !PLACED_FIELDS.has(field)) as [
  keyof Instruction,
  unknown,
][];

/** Undefined unless each blank became one number of the instruction, and each such number came from a blank. */
export function recipeFor(instruction: Instruction, shape: LineShape): Recipe | undefined {
  return new Learner(instruction, shape).recipe();
}

/** Finds the blank that each of an instruction's numbers was read from. */
class Learner {
  readonly #unclaimed: number[] = [];
  #fits = true;

  constructor(
    private readonly instruction: Instruction,
    private readonly shape: LineShape,
  ) {
    for (let blank = 0; blank < shape.blankCount; blank++) this.#unclaimed.push(blank);
  }

  recipe(): Recipe | undefined {
    const { instruction } = this;
    const recipe = this.#recipeOf(instruction);
    // The other blanks come in this order: the deopt id, the range's bounds, the successors.
    const { deoptId, range } = instruction.comparison ?? instruction;
    const operation = recipe.comparison ?? recipe;
    if (deoptId !== undefined) operation.deoptIdBlank = this.#claimNext(deoptId);
    if (range?.min.kind === 'symbol' || range?.max.kind === 'symbol') {
      operation.boundBlanks = [this.#claimBound(range.min), this.#claimBound(range.max)];
      operation.range = { min: withoutGraph(range.min), max: withoutGraph(range.max) };
    }
    if (instruction.successors.length > 0)
      recipe.successorBlanks = instruction.successors.map(({ id }) => this.#claimNext(id));
    return this.#fits && this.#unclaimed.length === 0 ? recipe : undefined;
  }

  #recipeOf(instruction: Instruction): Recipe {
    const { opcode, result, offset, comparison, range, attributes } = instruction;
    // Whether an unknown opcode is IL depends on what stands before it.
    if (!opcode.isKnown) this.#fits = false;
    // A constraint may hold values of this graph.
    if (attributes.constraint !== undefined) this.#fits = false;
    const frames: ValueRecipe[][] = [];
    for (let frame = instruction.environment; frame !== undefined; frame = frame.outer)
      frames.push(frame.entries.map((use) => this.#claimValue(use)));
    return {
      opcode,
      offset: offset - this.instruction.offset,
      result: result && this.#claimValue(new Use(result, offset)),
      inputs: comparison === undefined ? instruction.inputs.map((use) => this.#claimValue(use)) : NONE,
      comparison: comparison && this.#recipeOf(comparison),
      frames: frames.length === 0 ? NONE : frames,
      deoptIdBlank: undefined,
      boundBlanks: undefined,
      successorBlanks: NONE,
      attributes: Object.keys(attributes).length > 0 ? { ...attributes } : undefined,
      type: instruction.type,
      range,
      representation: instruction.representation,
      otherFields: otherFieldsOf(instruction),
    };
  }

  #claimValue({ value, offset, type, location }: Use): ValueRecipe {
    const place = this.#unclaimed.findIndex((blank) => this.shape.offsets[blank] === offset + 1);
    if (place < 0) this.#fits = false;
    const blank = place < 0 ? 0 : this.#unclaimed.splice(place, 1)[0]!;
    return { kind: value.kind, blank, type, location };
  }

  #claimBound(bound: RangeBound): number {
    return bound.kind === 'symbol' ? this.#claimNext(bound.value.id) : 0;
  }

  /** For a number whose place the instruction does not tell. If it also stands outside the blanks, it may be from there. */
  #claimNext(number: number): number {
    const blank = this.#unclaimed.shift();
    if (blank === undefined || this.shape.numbers[blank] !== number || this.shape.keeps(number))
      this.#fits = false;
    return blank ?? 0;
  }
}

function otherFieldsOf(instruction: Instruction): Partial<Instruction> | undefined {
  const changed = OTHER_FIELDS.filter(([field, initial]) => instruction[field] !== initial);
  return changed.length === 0
    ? undefined
    : Object.fromEntries(changed.map(([field]) => [field, instruction[field]]));
}

/** A recipe must keep no graph alive. */
function withoutGraph(bound: RangeBound): RangeBound {
  return bound.kind === 'symbol' ? { ...bound, value: new Value('ssa', 0) } : bound;
}
