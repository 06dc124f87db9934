/*
 * The line cache, whose one entry point is `recallInstruction`. The lines of a dump have few shapes (see shape.ts).
 * The first line of a shape is parsed, and gives a recipe (see recipe.ts); for later ones, only the numbers are read.
 */
import { detached } from '../../../common/memoize.js';
import type { GraphBuilder } from '../../../il/builder.js';
import { Environment, Instruction, Use } from '../../../il/instruction.js';
import type { Range, RangeBound } from '../../../il/range.js';
import type { Cursor } from '../cursor.js';
import { LineShape, ShapeMap } from './shape.js';
import { readInstruction } from '../read-instruction.js';
import { type Recipe, recipeFor, type ValueRecipe } from './recipe.js';

const shape = new LineShape();
const recipes = new ShapeMap<Recipe>();

/** Gives what `readInstruction` gives, but may leave the cursor anywhere. */
export function recallInstruction(cursor: Cursor, position: number | undefined): Instruction | undefined {
  if (cursor.isCut || !shape.scan(cursor)) return readInstruction(cursor, position);
  const recipe = recipes.get(shape);
  if (recipe === undefined) return learnInstruction(cursor, position);
  const instruction = instructionOf(recipe, cursor.builder, cursor.lineOffset + cursor.at);
  instruction.position = position;
  return instruction;
}

function instructionOf(recipe: Recipe, builder: GraphBuilder, start: number): Instruction {
  const { opcode, result, comparison, range, deoptIdBlank, boundBlanks, successorBlanks, frames } = recipe;
  const { numbers } = shape;
  const instruction = new Instruction(
    opcode,
    usesOf(recipe.inputs, builder),
    comparison && instructionOf(comparison, builder, start),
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
  if (recipe.attributes !== undefined) instruction.attributes = { ...recipe.attributes };
  instruction.offset = start + recipe.offset;
  instruction.type = recipe.type;
  instruction.range = boundBlanks && range ? rangeOf(range, boundBlanks, builder) : range;
  instruction.representation = recipe.representation;
  if (recipe.otherFields !== undefined) Object.assign(instruction, recipe.otherFields);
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
  // The recipe will hold slices of the line.
  cursor.line = detached(cursor.line);
  const instruction = readInstruction(cursor, position);
  // Reading a pair marks its value for the whole graph.
  if (instruction === undefined || cursor.pairCount !== pairCount) return instruction;
  const recipe = recipeFor(instruction, shape);
  // A shape does not tell one character outside ASCII from another.
  if (recipe !== undefined && !/[^\0-\x7f]/.test(cursor.line)) recipes.set(shape, recipe);
  return instruction;
}
