import { oncePer } from '../common/memoize.js';
import { Block } from './block.js';
import { FlowGraph } from './graph.js';
import { Environment, Instruction, type Node, Use } from './instruction.js';
import { linkNewGraph } from './link.js';
import { Value } from './value.js';

/**
 * Replaces each Value inside immutable data: attributes, Dart values, types, ranges. Parts that name no value
 * are shared, not copied.
 */
export function replaceValues<Data>(data: Data, replace: (value: Value) => Value): Data {
  if (typeof data !== 'object' || data === null || data instanceof Set) return data;
  if (data instanceof Value) return replace(data) as Data;
  const before: [unknown, unknown][] =
    data instanceof Map ? [...(data as Map<unknown, unknown>)] : Object.entries(data);
  const after = before.map(([key, part]): [unknown, unknown] => [key, replaceValues(part, replace)]);
  if (after.every(([, part], index) => Object.is(part, before[index]![1]))) return data;
  if (data instanceof Map) return new Map(after) as Data;
  return (Array.isArray(data) ? after.map(([, part]) => part) : Object.fromEntries(after)) as Data;
}

/** A copy of an environment and of its outer frames, with the entries that `copyEntry` makes. */
export function copyEnvironment(innermost: Environment, copyEntry: (entry: Use) => Use): Environment {
  const copyFrame = (frame: Environment): Environment =>
    Object.assign(new Environment(), frame, { entries: frame.entries.map(copyEntry) });
  const copy = copyFrame(innermost);
  for (let frame = copy; frame.outer !== undefined; frame = frame.outer) frame.outer = copyFrame(frame.outer);
  return copy;
}

/** A linked copy that shares nothing mutable with the original. It keeps the source and the offsets. */
export function cloneGraph(graph: FlowGraph): FlowGraph {
  const valueOf = oncePer(
    (value: Value): Value => Object.assign(new Value(value.kind, value.id), value, { definition: undefined }),
  );
  const blockOf = oncePer((block: Block) => new Block(block.id));

  const cloneUse = (use: Use): Use =>
    Object.assign(new Use(use.value), use, {
      value: valueOf(use.value),
      type: replaceValues(use.type, valueOf),
    });

  const cloneEnvironment = ({ environment }: Node): Environment | undefined =>
    environment && copyEnvironment(environment, cloneUse);

  const cloneInstruction = (instruction: Instruction): Instruction => {
    const comparison = instruction.comparison && cloneInstruction(instruction.comparison);
    return Object.assign(new Instruction(instruction.opcode), instruction, {
      comparison,
      inputs: comparison?.inputs ?? instruction.inputs.map(cloneUse),
      result: instruction.result && valueOf(instruction.result),
      successors: instruction.successors.map(blockOf),
      attributes: { ...replaceValues(instruction.attributes, valueOf) },
      type: replaceValues(instruction.type, valueOf),
      range: replaceValues(instruction.range, valueOf),
      environment: cloneEnvironment(instruction),
    });
  };

  const cloneBlock = (block: Block): Block =>
    Object.assign(blockOf(block), block, {
      initialDefinitions: block.initialDefinitions.map(cloneInstruction),
      phis: block.phis.map(cloneInstruction),
      body: block.body.map(cloneInstruction),
      entrySuccessors: block.entrySuccessors.map(blockOf),
      declaredPredecessors: block.declaredPredecessors?.map(blockOf),
      environment: cloneEnvironment(block),
      predecessors: [],
    });

  const copy = Object.assign(new FlowGraph(graph.entry), graph, {
    entry: blockOf(graph.entry),
    blocks: graph.blocks.map(cloneBlock),
    facts: new Set(graph.facts),
    missing: [...graph.missing],
  });
  linkNewGraph(copy);
  return copy;
}
