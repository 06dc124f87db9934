/* Passes that are wrong on purpose, to show that the evaluator notices. */
import { computeLoops } from '../../../lib/analysis/loops.js';
import { gvn } from '../../../lib/optimize/gvn.js';
import type { Pass } from '../../../lib/optimize/pass.js';

/** Trusts names though it was not told to. */
export const credulousGvn: Pass = {
  ...gvn,
  run: (graph, context) => gvn.run(graph, { ...context, options: { trustNames: true } }),
};

/** Hoists each load of a parameter's field to the function's entry, as if nothing could guard it. */
export const recklessLicm: Pass = {
  name: 'reckless',
  run(graph, context) {
    const loops = computeLoops(graph);
    for (const block of graph.blocks.filter((each) => loops.depthOf(each) > 0)) {
      block.body = block.body.filter((load) => {
        const owner = load.opcode.name === 'LoadField' ? load.inputs[0]!.value.definition : undefined;
        if (!owner?.opcode.classes.has('parameter')) return true;
        context.explain('hoisted', load, 'its object is a parameter');
        owner.block!.body.unshift(load);
        return false;
      });
    }
  },
};
