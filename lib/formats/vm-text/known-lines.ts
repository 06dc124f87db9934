/* A dump's lines have few shapes, and to fill the blanks of a known one is several times as fast as to read a line. */
import { ByteCache } from '../../common/byte-cache.js';
import { detached } from '../../common/memoize.js';
import type { GraphBuilder } from '../../il/builder.js';
import { Environment, Instruction, Use } from '../../il/instruction.js';
import type { Range, RangeBound } from '../../il/range.js';
import type { Cursor } from './cursor.js';
import { LineShape } from './line-shape.js';
import { readInstruction } from './read-instruction.js';
import { type Recipe, recipeFor, type ValueRecipe } from './recipe.js';

const shape = new LineShape();
const recipes = new ByteCache<Recipe>(15);

/**
 * Gives what `readInstruction` gives, but may leave the cursor anywhere. With `isReadOnly`, the instruction
 * shares its attributes with all of its shape.
 */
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
  const { opcode, result, comparison, range, deoptIdBlank, boundBlanks, successorBlanks, frames } = recipe;
  const { numbers } = shape;
  const instruction = new Instruction(
    opcode,
    usesOf(recipe.inputs, builder),
    comparison && instructionOf(comparison, builder, start, isReadOnly),
  );
  if (result !== undefined) instruction.result = builder.value(numbers[result.blank]!, result.kind);
  if (deoptIdBlank !== undefined) instruction.deoptId = numbers[deoptIdBlank]!;
  if (successorBlanks.length > 0)
    instruction.successors = successorBlanks.map((blank) => builder.block(numbers[blank]!));
  for (let depth = frames.length - 1; depth >= 0; depth--) {
    const frame = new Environment(usesOf(frames[depth]!, builder));
    frame.outer = instruction.environment;
    instruction.environment = frame;
  }
  if (isReadOnly) instruction.attributes = recipe.attributes;
  else Object.assign(instruction.attributes, recipe.attributes);
  instruction.offset = start + recipe.offset;
  instruction.type = recipe.type;
  instruction.range = boundBlanks && range ? rangeOf(range, boundBlanks, builder) : range;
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
  const recipe = recipeFor(instruction, shape);
  if (recipe !== undefined) recipes.set(shape.codes, 0, shape.length, recipe);
  return instruction;
}
