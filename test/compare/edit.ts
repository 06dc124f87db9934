/* Single edits. Each changes a count that no renumbering changes, so the result is certainly another graph. */
import type { Random } from '../../lib/common/random.js';
import { type Block, instructionsOf } from '../../lib/il/block.js';
import { cloneGraph } from '../../lib/il/clone.js';
import type { FlowGraph } from '../../lib/il/graph.js';
import { Instruction, Use } from '../../lib/il/instruction.js';
import { linkGraph } from '../../lib/il/link.js';
import { opcodeNamed } from '../../lib/il/opcodes/table.js';

type Edit = (instructions: Instruction[], graph: FlowGraph, random: Random) => boolean;

function some<Thing>(things: Thing[], random: Random): Thing | undefined {
  return things.length === 0 ? undefined : random.pick(things);
}

export const EDITS: Record<string, Edit> = {
  operand(instructions, _, random) {
    const uses = instructions.flatMap(({ inputs }) => inputs).filter(({ value }) => value.definition);
    const use = some(uses, random);
    const count = (definition?: Instruction) =>
      uses.filter(({ value }) => value.definition === definition).length;
    const other = some(
      instructions.filter(({ result }) => result?.kind === 'ssa'),
      random,
    );
    const old = use?.value.definition;
    if (!old || !other || other.result!.definition === old) return false;
    if (other.opcode === old.opcode && count(other) === count(old) - 1) return false;
    use.value = other.result!;
    return true;
  },
  opcode(_, graph, random) {
    const { body } = random.pick(graph.blocks);
    const old = some(
      body.filter(({ opcode }) => !opcode.isControl && !opcode.classes.has('move')),
      random,
    );
    if (old === undefined) return false;
    const opcode = opcodeNamed(old.opcode.name === 'BinarySmiOp' ? 'BinaryInt64Op' : 'BinarySmiOp');
    body[body.indexOf(old)] = Object.assign(new Instruction(opcode), old, { opcode });
    return true;
  },
  constant(instructions, _, random) {
    const constant = some(
      instructions.filter(({ attributes }) => attributes.value !== undefined),
      random,
    );
    if (constant !== undefined) constant.attributes.value = { kind: 'int', value: 123456789012n };
    return constant !== undefined;
  },
  edge(instructions, graph, random) {
    const jump = some(
      instructions.filter(({ successors }) => successors.length > 0),
      random,
    );
    if (jump === undefined) return false;
    const place = random.below(jump.successors.length);
    const [old, target] = [jump.successors[place], random.pick(graph.blocks)];
    if (old === target || target.predecessors.length === old.predecessors.length - 1) return false;
    jump.successors = jump.successors.with(place, target);
    return true;
  },
  'sense of a branch'(instructions, _, random) {
    const size = (block: Block) => block.body.filter(({ opcode }) => !opcode.classes.has('move')).length;
    const lopsided = instructions.filter(
      ({ comparison, successors: [yes, no] }) => comparison && size(yes) !== size(no),
    );
    const branch = some(lopsided, random);
    if (branch !== undefined) branch.successors = branch.successors.toReversed();
    return branch !== undefined;
  },
  'order of instructions'(_, graph, random) {
    const { body } = random.pick(graph.blocks);
    const place = random.below(Math.max(1, body.length - 1));
    const [first, second] = [body[place], body[place + 1]];
    if (!second || first.opcode === second.opcode) return false;
    if ([first, second].some(({ opcode }) => opcode.isControl || opcode.classes.has('move'))) return false;
    body.splice(place, 2, second, first);
    return true;
  },
  'added instruction'(instructions, graph, random) {
    const block = some(
      graph.blocks.filter(({ body }) => body.length > 0),
      random,
    );
    const input = some(
      instructions.filter(({ result }) => result?.kind === 'ssa'),
      random,
    );
    if (!block || !input) return false;
    block.body.splice(
      random.below(block.body.length),
      0,
      new Instruction(opcodeNamed('CheckSmi'), [new Use(input.result!)]),
    );
    return true;
  },
};

/** A copy with one edit, or undefined when the graph has no place for it. */
export function edited(original: FlowGraph, kind: string, random: Random): FlowGraph | undefined {
  const graph = cloneGraph(original);
  if (!EDITS[kind](graph.blocks.flatMap(instructionsOf), graph, random)) return undefined;
  linkGraph(graph);
  return graph;
}
