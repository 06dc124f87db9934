/* A pass changes few of a graph's lines, and to copy what a line gave before is faster than to read it again. */
import { NO_OFFSET } from '../../diagnostics/source.js';
import { type AttributeName, setAttribute } from '../../il/attributes.js';
import { Block } from '../../il/block.js';
import type { GraphBuilder } from '../../il/builder.js';
import type { FlowGraph } from '../../il/graph.js';
import { Environment, Instruction, Use } from '../../il/instruction.js';
import { Value } from '../../il/value.js';
import { type Cursor, detached } from './cursor.js';
import { readInstruction } from './read-instruction.js';

const MOST_LINES = 8192;
const LONGEST_LINE = 400;

/** By the text after the position. Their offsets count from there. */
const models = new Map<string, Instruction>();

type Names = Pick<GraphBuilder, 'value' | 'block'>;

/** For a model, which must keep no graph alive. */
const LOOSE_NAMES: Names = { value: (id, kind) => new Value(kind!, id), block: (id) => new Block(id) };

function copyUses(uses: readonly Use[], names: Names, shift: number): Use[] {
  return uses.map(({ value, offset, type, location }) => {
    const copy = new Use(names.value(value.id, value.kind), offset === NO_OFFSET ? offset : offset + shift);
    copy.type = type;
    copy.location = location;
    return copy;
  });
}

function copyFrames(frame: Environment | undefined, names: Names, shift: number): Environment | undefined {
  if (frame === undefined) return undefined;
  const copy = new Environment(copyUses(frame.entries, names, shift));
  copy.outer = copyFrames(frame.outer, names, shift);
  return copy;
}

/** Copies the fields that a line can set. `cloneGraph`, which copies any field, is slower than reading. */
function copyOf(model: Instruction, names: Names, shift: number): Instruction {
  const { opcode, result, comparison, successors, attributes } = model;
  const copy =
    comparison === undefined
      ? new Instruction(opcode, copyUses(model.inputs, names, shift))
      : new Instruction(opcode, undefined, copyOf(comparison, names, shift));
  if (result !== undefined) copy.result = names.value(result.id, result.kind);
  if (successors.length > 0) copy.successors = successors.map(({ id }) => names.block(id));
  let name: AttributeName;
  for (name in attributes) setAttribute(copy.attributes, name, attributes[name]);
  copy.environment = copyFrames(model.environment, names, shift);
  copy.offset = model.offset + shift;
  copy.deoptId = model.deoptId;
  copy.inliningId = model.inliningId;
  copy.trailer = model.trailer;
  copy.type = model.type;
  copy.range = model.range;
  copy.representation = model.representation;
  return copy;
}

/** A symbolic bound names a value of one graph. Whether an unknown opcode is IL depends on what stands before it. */
function dependsOnlyOnText({ opcode, range, comparison }: Instruction): boolean {
  if (!opcode.isKnown || range?.min.kind === 'symbol' || range?.max.kind === 'symbol') return false;
  return comparison === undefined || dependsOnlyOnText(comparison);
}

/** Gives what `readInstruction` gives, but may leave the cursor anywhere. */
export function recallInstruction(cursor: Cursor, position: number | undefined): Instruction | undefined {
  const { line, at, pairCount } = cursor;
  if (cursor.isCut || line.length > LONGEST_LINE) return readInstruction(cursor, position);
  const start = cursor.lineOffset + at;
  const model = models.get(line.slice(at));
  if (model !== undefined) {
    const copy = copyOf(model, cursor.builder, start);
    copy.position = position;
    return copy;
  }
  cursor.line = detached(line);
  const instruction = readInstruction(cursor, position);
  if (instruction !== undefined && cursor.pairCount === pairCount && dependsOnlyOnText(instruction)) {
    if (models.size >= MOST_LINES) models.clear();
    models.set(cursor.line.slice(at), copyOf(instruction, LOOSE_NAMES, -start));
  }
  return instruction;
}

let lastTitle: Pick<FlowGraph, 'name' | 'pass'> | undefined;

/** In a dump of one pass each graph is of another function, and remembering lines costs more than it saves. */
export function instructionReaderFor({ name, pass }: FlowGraph): typeof readInstruction {
  const mayRepeat = lastTitle !== undefined && (name === lastTitle.name || pass !== lastTitle.pass);
  lastTitle = { name, pass };
  return mayRepeat ? recallInstruction : readInstruction;
}
