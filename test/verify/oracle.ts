// SSA form by its definition, sharing no code with the verifier: slow, and plain enough to trust.

export const instructionsIn = (block) => [...block.initialDefinitions, ...block.phis, ...block.body];

const successorsOf = (block) => [...block.entrySuccessors, ...block.body.flatMap((each) => each.successors)];

export function environmentOf(node) {
  return node.environment === undefined ? [] : entriesOf(node.environment);
}

function entriesOf(frame) {
  return frame === undefined ? [] : [...frame.entries, ...entriesOf(frame.outer)];
}

/** The blocks that B0 reaches without passing `avoided`. */
export function reachedWithout(graph, avoided) {
  const reached = new Set(avoided === graph.entry ? [] : [graph.entry]);
  for (const block of reached)
    for (const next of successorsOf(block)) if (next !== avoided) reached.add(next);
  return reached;
}

/** The names of the values that are defined twice, or that some path brings to a use undefined. */
export function valuesAtFault(graph): string[] {
  const places = new Map();
  const faulty = new Set<string>();
  for (const block of graph.blocks) {
    instructionsIn(block).forEach(({ result }, at) => {
      if (result?.kind !== 'ssa') return;
      if (places.has(result)) faulty.add(result.name);
      places.set(result, { block, at });
    });
  }
  const escapes = new Map(graph.blocks.map((block) => [block, reachedWithout(graph, block)]));
  const need = ({ value }, block, at) => {
    const place = places.get(value);
    const isThere = place && (place.block === block ? place.at < at : !escapes.get(place.block).has(block));
    if (value.kind === 'ssa' && !isThere) faulty.add(value.name);
  };
  for (const block of graph.blocks) {
    const sources = graph.blocks
      .filter((other) => successorsOf(other).includes(block))
      .sort((a, b) => a.id - b.id);
    for (const use of environmentOf(block))
      need(use, block, block.initialDefinitions.length + block.phis.length);
    instructionsIn(block).forEach((instruction, at) => {
      const isPhi = block.phis.includes(instruction);
      instruction.inputs.forEach((use, k) =>
        isPhi ? need(use, sources[k], Infinity) : need(use, block, at),
      );
      for (const use of environmentOf(instruction)) need(use, block, at);
    });
  }
  return [...faulty];
}
