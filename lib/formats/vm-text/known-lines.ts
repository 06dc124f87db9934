/* A pass changes few of a graph's lines, and to copy what a line gave before is faster than to read it again. */
import { ByteCache } from '../../common/byte-cache.js';
import { detached } from '../../common/memoize.js';
import { NO_OFFSET } from '../../diagnostics/source.js';
import { GraphBuilder } from '../../il/builder.js';
import type { FlowGraph } from '../../il/graph.js';
import { Environment, Instruction, Use } from '../../il/instruction.js';
import type { Cursor } from './cursor.js';
import { readInstruction } from './read-instruction.js';

/** By the text after the position. Their offsets count from there. */
const models = new ByteCache<Instruction>(14);

/** The models have values and blocks of their own, so as to keep no graph alive. It is renewed, or it would only grow. */
let modelNames = new GraphBuilder();
let modelCount = 0;
const MODELS_PER_BUILDER = 16384;

function copyUses(uses: readonly Use[], names: GraphBuilder, shift: number): Use[] {
  const copies = new Array<Use>(uses.length);
  for (let at = 0; at < uses.length; at++) {
    const { value, offset, type, location } = uses[at]!;
    const copy = new Use(names.value(value.id, value.kind), offset === NO_OFFSET ? offset : offset + shift);
    copy.type = type;
    copy.location = location;
    copies[at] = copy;
  }
  return copies;
}

function copyFrames(
  frame: Environment | undefined,
  names: GraphBuilder,
  shift: number,
): Environment | undefined {
  if (frame === undefined) return undefined;
  const copy = new Environment(copyUses(frame.entries, names, shift));
  copy.outer = copyFrames(frame.outer, names, shift);
  return copy;
}

/** Copies the fields that a line can set. `cloneGraph`, which copies any field, is slower than reading. */
function copyOf(model: Instruction, names: GraphBuilder, shift: number): Instruction {
  const { opcode, result, comparison, successors, attributes } = model;
  const copy =
    comparison === undefined
      ? new Instruction(opcode, copyUses(model.inputs, names, shift))
      : new Instruction(opcode, undefined, copyOf(comparison, names, shift));
  if (result !== undefined) copy.result = names.value(result.id, result.kind);
  if (successors.length > 0) copy.successors = successors.map(({ id }) => names.block(id));
  Object.assign(copy.attributes, attributes);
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
  if (cursor.isCut) return readInstruction(cursor, position);
  const { codes, base, at, length } = cursor;
  const model = models.get(codes, base + at, base + length);
  if (model === undefined) return learnInstruction(cursor, position);
  const copy = copyOf(model, cursor.builder, cursor.lineOffset + at);
  copy.position = position;
  return copy;
}

function learnInstruction(cursor: Cursor, position: number | undefined): Instruction | undefined {
  const { codes, base, at, length, pairCount } = cursor;
  cursor.line = detached(cursor.line);
  const instruction = readInstruction(cursor, position);
  if (instruction !== undefined && cursor.pairCount === pairCount && dependsOnlyOnText(instruction)) {
    if (++modelCount % MODELS_PER_BUILDER === 0) modelNames = new GraphBuilder();
    models.set(codes, base + at, base + length, copyOf(instruction, modelNames, -cursor.lineOffset - at));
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
