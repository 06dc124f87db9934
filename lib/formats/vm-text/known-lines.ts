/*
 * A dump's lines have few shapes, and to fill the blanks of a known one is several times as fast as to read a line.
 * A shape is learned from what `readInstruction` makes of it, and only if each blank became one number of that.
 */
import { ByteCache } from '../../common/byte-cache.js';
import { detached } from '../../common/memoize.js';
import type { GraphBuilder } from '../../il/builder.js';
import { Environment, Instruction, Use } from '../../il/instruction.js';
import type { Range, RangeBound } from '../../il/range.js';
import { Value, type ValueKind } from '../../il/value.js';
import type { Cursor } from './cursor.js';
import { LineShape } from './line-shape.js';
import { readInstruction } from './read-instruction.js';

interface ValueRecipe extends Pick<Use, 'type' | 'location'> {
  readonly kind: ValueKind;
  readonly blank: number;
}

/** The fields that a line can set. Those that differ between lines of one shape are given by their blanks. */
interface Recipe
  extends Pick<Instruction, 'opcode' | 'attributes' | 'type' | 'representation' | 'inliningId' | 'trailer'> {
  /** Counted from the start of the shape. */
  readonly offset: number;
  readonly result: ValueRecipe | undefined;
  readonly inputs: readonly ValueRecipe[];
  readonly comparison: Recipe | undefined;
  /** Innermost first. */
  readonly frames: readonly (readonly ValueRecipe[])[];
  deoptId: number | undefined;
  range: Range | undefined;
  /** Those of the range's least and greatest bound, if either names a value. */
  bounds: readonly [number, number] | undefined;
  successors: readonly number[];
}

/** Its target is no blank, so a number elsewhere on the line could be taken for it. */
const GOTO_OF_2014 = /goto(?::-?\d*)? \d/;
const NONE: readonly never[] = [];

const shape = new LineShape();
const recipes = new ByteCache<Recipe>(15);

/** Gives what `readInstruction` gives, but may leave the cursor anywhere. */
export function recallInstruction(
  cursor: Cursor,
  position: number | undefined,
  isReadOnly = false,
): Instruction | undefined {
  if (cursor.isCut || !shape.scan(cursor)) return readInstruction(cursor, position);
  const recipe = recipes.get(shape.codes, 0, shape.length);
  if (recipe === undefined) return learnInstruction(cursor, position);
  const instruction = instructionOf(recipe, cursor.builder, cursor.lineOffset + cursor.at, isReadOnly);
  instruction.position = position;
  return instruction;
}

function instructionOf(
  recipe: Recipe,
  builder: GraphBuilder,
  start: number,
  isReadOnly: boolean,
): Instruction {
  const { opcode, result, comparison, deoptId, range, bounds, successors, frames } = recipe;
  const { numbers } = shape;
  const instruction = new Instruction(
    opcode,
    usesOf(recipe.inputs, builder),
    comparison && instructionOf(comparison, builder, start, isReadOnly),
  );
  if (result !== undefined) instruction.result = builder.value(numbers[result.blank]!, result.kind);
  if (deoptId !== undefined) instruction.deoptId = numbers[deoptId]!;
  if (successors.length > 0)
    instruction.successors = successors.map((blank) => builder.block(numbers[blank]!));
  for (let depth = frames.length - 1; depth >= 0; depth--) {
    const frame = new Environment(usesOf(frames[depth]!, builder));
    frame.outer = instruction.environment;
    instruction.environment = frame;
  }
  if (isReadOnly) instruction.attributes = recipe.attributes;
  else Object.assign(instruction.attributes, recipe.attributes);
  instruction.offset = start + recipe.offset;
  instruction.type = recipe.type;
  instruction.range = bounds && range ? rangeOf(range, bounds, builder) : range;
  instruction.representation = recipe.representation;
  instruction.inliningId = recipe.inliningId;
  instruction.trailer = recipe.trailer;
  return instruction;
}

function rangeOf({ min, max }: Range, blanks: readonly [number, number], builder: GraphBuilder): Range {
  const fill = (bound: RangeBound, blank: number): RangeBound =>
    bound.kind === 'symbol' ? { ...bound, value: builder.value(shape.numbers[blank]!) } : bound;
  return { min: fill(min, blanks[0]), max: fill(max, blanks[1]) };
}

function usesOf(values: readonly ValueRecipe[], builder: GraphBuilder): Use[] {
  const uses = Array<Use>(values.length);
  for (let at = 0; at < values.length; at++) {
    const { kind, blank, type, location } = values[at]!;
    const use = new Use(builder.value(shape.numbers[blank]!, kind), shape.offsets[blank]! - 1);
    use.type = type;
    use.location = location;
    uses[at] = use;
  }
  return uses;
}

function learnInstruction(cursor: Cursor, position: number | undefined): Instruction | undefined {
  const { pairCount } = cursor;
  cursor.line = detached(cursor.line);
  const instruction = readInstruction(cursor, position);
  // Reading a pair marks its value for the whole graph.
  if (instruction === undefined || cursor.pairCount !== pairCount) return instruction;
  if (instruction.successors.length === 1 && GOTO_OF_2014.test(cursor.line)) return instruction;
  const recipe = new Learner(instruction).recipe();
  if (recipe !== undefined) recipes.set(shape.codes, 0, shape.length, recipe);
  return instruction;
}

/** Finds the blank that each of an instruction's numbers was read from. */
class Learner {
  readonly #unclaimed: number[] = [];
  #fits = true;

  constructor(private readonly instruction: Instruction) {
    for (let blank = 0; blank < shape.blankCount; blank++) this.#unclaimed.push(blank);
  }

  /** Undefined if a blank is part of a name, say, or a number stands in no blank. */
  recipe(): Recipe | undefined {
    const { instruction } = this;
    const recipe = this.#recipeOf(instruction);
    // The other blanks come in this order: the deopt id, the range's bounds, the successors.
    const { deoptId, range } = instruction.comparison ?? instruction;
    const operation = recipe.comparison ?? recipe;
    if (deoptId !== undefined) operation.deoptId = this.#claimNext(deoptId);
    if (range?.min.kind === 'symbol' || range?.max.kind === 'symbol') {
      operation.bounds = [this.#claimBound(range.min), this.#claimBound(range.max)];
      operation.range = { min: withoutGraph(range.min), max: withoutGraph(range.max) };
    }
    if (instruction.successors.length > 0)
      recipe.successors = instruction.successors.map(({ id }) => this.#claimNext(id));
    return this.#fits && this.#unclaimed.length === 0 ? recipe : undefined;
  }

  #recipeOf(instruction: Instruction): Recipe {
    const { opcode, result, offset, comparison, range } = instruction;
    // Whether an unknown opcode is IL depends on what stands before it.
    if (!opcode.isKnown) this.#fits = false;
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
      deoptId: undefined,
      bounds: undefined,
      successors: NONE,
      attributes: { ...instruction.attributes },
      type: instruction.type,
      range,
      representation: instruction.representation,
      inliningId: instruction.inliningId,
      trailer: instruction.trailer,
    };
  }

  #claimValue({ value, offset, type, location }: Use): ValueRecipe {
    const place = this.#unclaimed.findIndex((blank) => shape.offsets[blank] === offset + 1);
    if (place < 0) this.#fits = false;
    return { kind: value.kind, blank: this.#unclaimed.splice(place, 1)[0] ?? 0, type, location };
  }

  #claimBound(bound: RangeBound): number {
    return bound.kind === 'symbol' ? this.#claimNext(bound.value.id) : 0;
  }

  #claimNext(number: number): number {
    const blank = this.#unclaimed.shift();
    if (blank === undefined || shape.numbers[blank] !== number) this.#fits = false;
    return blank ?? 0;
  }
}

/** A recipe must keep no graph alive. */
function withoutGraph(bound: RangeBound): RangeBound {
  return bound.kind === 'symbol' ? { ...bound, value: new Value('ssa', 0) } : bound;
}
