import type { Random } from '../../lib/common/random.js';
import { cloneGraph, replaceValues } from '../../lib/il/clone.js';
import { eachInstruction, eachUse, type FlowGraph } from '../../lib/il/graph.js';
import { linkGraph } from '../../lib/il/link.js';
import type { Value } from '../../lib/il/value.js';

function renumberValues(graph: FlowGraph, random: Random) {
  const values = new Set<Value>();
  const note = (value: Value) => (value.kind === 'ssa' && values.add(value), value);
  eachUse(graph, (use) => replaceValues([use.value, use.type], note));
  eachInstruction(graph, (outer) => {
    for (const { result, range, attributes, type } of [outer, outer.comparison ?? outer]) {
      replaceValues([result, range, attributes, type], note);
    }
  });
  const pairs = new Set([...values].filter((value) => value.isPair).map((value) => value.id));
  const firsts = [...values].map(({ id }) => id).filter((id) => !pairs.has(id - 1));
  const ids = new Map(random.shuffled(firsts).map((id, place) => [id, 3 * place + 7]));
  for (const value of values) value.id = ids.get(value.id) ?? ids.get(value.id - 1)! + 1;
}

/** The same graph with other numbers for its values and blocks, and its blocks and constants in another order. */
export function scramble(original: FlowGraph, random: Random, { keepsTableOrder = false } = {}): FlowGraph {
  const graph = cloneGraph(original);
  renumberValues(graph, random);
  const rest = graph.blocks.filter((block) => block !== graph.entry);
  const sources = new Map(rest.map((block) => [block, block.declaredPredecessors ?? block.predecessors]));
  random.shuffled(rest).forEach((block, place) => {
    block.id = 2 * place + 1;
  });
  for (const [block, from] of sources) {
    const places = from.map((_, place) => place).sort((a, b) => from[a].id - from[b].id);
    block.declaredPredecessors &&= places.map((place) => from[place]);
    for (const { inputs } of block.phis)
      inputs.splice(0, inputs.length, ...places.map((place) => inputs[place]));
  }
  graph.blocks = [graph.entry, ...random.shuffled(rest)];
  graph.entry.initialDefinitions = random.shuffled(graph.entry.initialDefinitions);
  graph.entry.entrySuccessors = random.shuffled(graph.entry.entrySuccessors);
  eachInstruction(graph, (jump) => {
    if (jump.opcode.successorCount === 'any' && !keepsTableOrder)
      jump.successors = random.shuffled(jump.successors);
  });
  linkGraph(graph);
  return graph;
}
